// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads /dev/kmsg, which has every message whatever the console's log level is. */
#include "harness/guest/kernel_watch.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/guest/splat.h"

/* The kernel refuses a read that is too short for the record. */
#define MAX_RECORD 8192
/* A test's log gets this many of the kernel's lines. */
#define MAX_LINES 2000
#define ESCAPED_NEWLINE "\\x0a"

/* The letter of each bit of kernel.tainted, from bit 0. */
#define TAINT_LETTERS "PFSRMBUDAWCIOELKXTNJ"
/* These taints come from out-of-tree modules, unsigned modules and tests. */
#define HARMLESS_TAINTS "OEN"
/* The taints that splats set: a bad page or object, an oops, a warning and a soft lockup. */
#define SPLAT_TAINTS "BDWL"

static uint64_t read_taints(void)
{
	FILE *file = fopen("/proc/sys/kernel/tainted", "re");
	char text[32] = "0";

	if (!file)
		return 0;
	if (!fgets(text, sizeof(text), file))
		text[0] = '\0';
	fclose(file);
	return strtoull(text, NULL, 10);
}

static void load_state(struct kernel_watch *watch)
{
	FILE *file = fopen(watch->state_path, "re");
	char text[64], *rest;

	if (!file)
		return;
	if (fgets(text, sizeof(text), file)) {
		watch->next_record = strtoull(text, &rest, 10);
		watch->taints = strtoull(rest, NULL, 10);
	}
	fclose(file);
}

void kernel_watch_begin(struct kernel_watch *watch, const char *state_path)
{
	*watch = (struct kernel_watch){
		.fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC),
		.taints = read_taints(),
		.skims = getenv("DWS_BOOT_COUNTS"),
		.state_path = state_path,
	};
	if (state_path && watch->fd < 0)
		err(EXIT_FAILURE, "/dev/kmsg");
	if (state_path)
		load_state(watch);
	else if (watch->fd >= 0)
		lseek(watch->fd, 0, SEEK_END);
}

void kernel_watch_end(const struct kernel_watch *watch)
{
	FILE *file = watch->state_path ? fopen(watch->state_path, "we") : NULL;

	if (file)
		fprintf(file, "%" PRIu64 " %" PRIu64 "\n", watch->next_record, watch->taints);
	if (watch->state_path && (!file || fclose(file)))
		err(EXIT_FAILURE, "%s", watch->state_path);
}

static void note_title(struct splats *splats, const char *title)
{
	char *first = splats->first_unexpected;

	for (const char *const *glob = splats->expected; glob && *glob; glob++)
		if (fnmatch(*glob, title, 0) == 0)
			first = splats->first_expected;
	if (!*first)
		snprintf(first, SPLAT_TITLE_SIZE, "%.*s", SPLAT_TITLE_SIZE - 1, title);
}

static void take_line(struct kernel_watch *watch, struct splats *splats, const char *line)
{
	if (is_splat_title(line)) {
		note_title(splats, line);
		watch->skims = false;
	}
	if (!watch->skims && ++splats->lines <= MAX_LINES)
		printf("# kernel: %s\n", line);
}

/* A record is `LEVEL,NUMBER,TIME,FLAGS;TEXT`, and then lines of attributes. */
static void take_record(struct kernel_watch *watch, struct splats *splats, char *record)
{
	const char *number = strchr(record, ',');
	char *text = strchr(record, ';');
	uint64_t sequence = number ? strtoull(number + 1, NULL, 10) : 0;

	if (!text || sequence < watch->next_record)
		return;
	if (sequence > watch->next_record && watch->next_record)
		note_title(splats, "its log overran, which may have cost a splat");
	watch->next_record = sequence + 1;
	text[strcspn(text, "\n")] = '\0';
	text++;
	for (char *end; (end = strstr(text, ESCAPED_NEWLINE));
	     text = end + strlen(ESCAPED_NEWLINE)) {
		*end = '\0';
		take_line(watch, splats, text);
	}
	take_line(watch, splats, text);
}

void kernel_watch_read(struct kernel_watch *watch, struct splats *splats)
{
	while (watch->fd >= 0) {
		char record[MAX_RECORD + 1];
		ssize_t size = read(watch->fd, record, MAX_RECORD);

		/* After EPIPE the next read gives the oldest record that is left. */
		if (size <= 0 && (size == 0 || errno != EPIPE))
			break;
		if (size > 0) {
			record[size] = '\0';
			take_record(watch, splats, record);
		}
	}
	fflush(stdout);
}

static void note_taint(struct splats *splats, unsigned int bit)
{
	char letter = (char)(bit < strlen(TAINT_LETTERS) ? TAINT_LETTERS[bit] : '?');
	char title[SPLAT_TITLE_SIZE];

	if (strchr(HARMLESS_TAINTS, letter) ||
	    (*splats->first_expected && strchr(SPLAT_TAINTS, letter)))
		return;
	snprintf(title, sizeof(title), "taint %c (bit %u) is new", letter, bit);
	note_title(splats, title);
}

void kernel_watch_settle(struct kernel_watch *watch, struct splats *splats)
{
	uint64_t added = read_taints() & ~watch->taints;

	kernel_watch_read(watch, splats);
	watch->taints |= added;
	for (unsigned int bit = 0; added; bit++, added >>= 1)
		if (added & 1)
			note_taint(splats, bit);
}
