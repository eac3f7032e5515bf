/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* How a guest's program tells the QEMU plugin that a test has ended. */
#ifndef HARNESS_GUEST_MARKER_H
#define HARNESS_GUEST_MARKER_H

/* The plugin knows the marker as code that directly follows this text, on any architecture. */
#define MARKER_TEXT "dwarfscope: the segment ends now"
#define MARKER_SIZE 32

/* Ends a segment of the kernel's trace, and begins the next. Without the plugin it does nothing. */
void marker_send(void);

#endif
