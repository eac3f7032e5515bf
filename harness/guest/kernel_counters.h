/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Hands the kernel's own coverage to the host, after the boot and after each test. */
#ifndef HARNESS_GUEST_KERNEL_COUNTERS_H
#define HARNESS_GUEST_KERNEL_COUNTERS_H

/* Each .gcda file is in it as a line `SIZE PATH`, with its object's folder, and then its bytes. */
#define KERNEL_COUNTERS_FILE "%s/counters-%u"

/* Writes the next such file, from number 0, to the folder in DWS_KERNEL_COUNTERS, if that is set.
 */
void kernel_counters_save(void);

#endif
