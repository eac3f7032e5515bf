/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* How a guest's program signals to the QEMU plugin. Without the plugin, a marker does nothing. */
#ifndef HARNESS_GUEST_MARKER_H
#define HARNESS_GUEST_MARKER_H

/*
 * On every architecture, the plugin recognises a marker by the text that directly
 * precedes its code.
 */
#define MARKER_SIZE 32
#define SEGMENT_MARKER "dwarfscope: the segment ends now"
#define TEST_START_MARKER "dwarfscope: the test starts here"
#define TEST_END_MARKER "dwarfscope: the test is over now"

/* Ends a segment of the kernel's trace, and begins the next. */
void marker_send(void);
/* A profile counts what happens between these two calls. */
void marker_start_test(void);
void marker_end_test(void);

#endif
