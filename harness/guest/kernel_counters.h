/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Hands the kernel's own coverage to the host, after the boot and after each test. */
#ifndef HARNESS_GUEST_KERNEL_COUNTERS_H
#define HARNESS_GUEST_KERNEL_COUNTERS_H

/*
 * This file holds each .gcda file as a line `SIZE PATH` followed by its bytes. PATH includes the
 * folder of the object.
 */
#define KERNEL_COUNTERS_FILE "%s/counters-%u"

/* If DWS_KERNEL_COUNTERS names a folder, writes the next such file there, numbered from 0. */
void kernel_counters_save(void);

#endif
