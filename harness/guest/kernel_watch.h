/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Watches the kernel's log and its taints while tests run. */
#ifndef HARNESS_GUEST_KERNEL_WATCH_H
#define HARNESS_GUEST_KERNEL_WATCH_H

#include <stdbool.h>
#include <stdint.h>

#define SPLAT_TITLE_SIZE 256

struct kernel_watch {
	/* /dev/kmsg, or -1 if this user may not read it. */
	int fd;
	/* The sequence number of the first record that no runner has seen. */
	uint64_t next_record;
	uint64_t taints;
	/* Set if the boot counts as a part of the test. Messages before a splat are not printed. */
	bool skims;
	/* The file that hands @next_record and @taints from one runner to the next, or NULL. */
	const char *state_path;
};

/* What the kernel reported during one test. */
struct splats {
	/* Globs for the titles that the test provokes on purpose, up to a NULL. */
	const char *const *expected;
	/* The first title that matched one of the globs, and the first that matched none. */
	char first_expected[SPLAT_TITLE_SIZE];
	char first_unexpected[SPLAT_TITLE_SIZE];
	unsigned long lines;
};

/*
 * With a @state_path, the watch goes on where the last one ended, or starts at the boot if the file
 * is absent. Without one it starts now.
 */
void kernel_watch_begin(struct kernel_watch *watch, const char *state_path);
/* Prints the new lines of the log as KTAP diagnostics, and notes their titles in @splats. */
void kernel_watch_read(struct kernel_watch *watch, struct splats *splats);
/* As kernel_watch_read(), and notes new taints too. Call it when a test has ended. */
void kernel_watch_settle(struct kernel_watch *watch, struct splats *splats);
void kernel_watch_end(const struct kernel_watch *watch);

#endif
