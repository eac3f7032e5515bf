// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Puts the input behind a valid header as the records of an entry, and makes a report with it. */
#include <dwarfscope.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libdeflate.h>
#include <stdio.h>
#include <unistd.h>

#include "cases/fuzz/support/fuzz.h"
#include "lib/cache/format.h"

_Static_assert(sizeof(struct entry_header) == 32, "cache.mk cuts that much off the seed");

static char folder[] = "/tmp/fuzz-cache-XXXXXX";
static glob_t entries;
static struct entry_header header;

/* So that ASan sees whether the text is there. */
static void touch_text(const char *text)
{
	static volatile size_t length;

	length += text ? strlen(text) : 0;
}

static void read_layout(struct dws_report *report, uint64_t type_id)
{
	const struct dws_layout *layout;

	if (dws_report_layout(report, type_id, report, &layout))
		abort();
	for (size_t i = 0; i < layout->field_count; i++) {
		touch_text(layout->fields[i]->path);
		touch_text(layout->fields[i]->type);
	}
}

static void read_report(struct dws_report *report)
{
	const struct dws_report_query query = { sizeof(query), .event = DWS_ALL_EVENTS,
						.keys = DWS_KEY_TYPEOFF | DWS_KEY_SYMOFF |
							DWS_KEY_SRCLINE };
	const struct dws_annotation *annotation;
	const struct dws_rows *rows;

	if (dws_report_table(report, &query, &rows))
		abort();
	for (size_t i = 0; i < rows->count; i++) {
		touch_text(rows->at[i]->type);
		touch_text(rows->at[i]->member);
		touch_text(rows->at[i]->file);
		read_layout(report, rows->at[i]->type_id);
	}
	/* The first has samples. The second is analysed, so that the entry is written again. */
	assert(dws_report_annotate(report, "next_count", 0, &annotation, NULL) != -ENOMEM);
	assert(dws_report_annotate(report, "copy_item", 0, &annotation, NULL) != -ENOMEM);
}

static void make_report(void)
{
	const struct dws_recording_options places = { sizeof(places), SYMFS, NULL, SYMFS, SYMFS };
	const struct dws_report_options options = { sizeof(options), .jobs = 1, .cache = folder };
	struct dws_recording *recording;
	struct dws_report *report;

	if (dws_recording_open(RECORDING, &places, &recording, NULL) ||
	    dws_report_new(recording, &options, &report, NULL))
		abort();
	read_report(report);
	dws_report_free(report);
	dws_recording_close(recording);
}

static void remove_folder(void)
{
	for (size_t i = 0; i < entries.gl_pathc; i++)
		unlink(entries.gl_pathv[i]);
	rmdir(folder);
}

/* A first report tells the entry's name and its key. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	char pattern[sizeof(folder) + 2];
	int fd;

	(void)argc, (void)argv;
	if (unsetenv("DEBUGINFOD_URLS") || !mkdtemp(folder) || atexit(remove_folder))
		abort();
	make_report();
	snprintf(pattern, sizeof(pattern), "%s/*", folder);
	if (glob(pattern, 0, NULL, &entries) || entries.gl_pathc != 1)
		abort();
	fd = open(entries.gl_pathv[0], O_RDONLY | O_CLOEXEC);
	if (read(fd, &header, sizeof(header)) != sizeof(header) || close(fd))
		abort();
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	int fd = open(entries.gl_pathv[0], O_WRONLY | O_TRUNC | O_CLOEXEC);

	header.size = size;
	header.checksum = libdeflate_crc32(0, data, size);
	if (write(fd, &header, sizeof(header)) != sizeof(header) ||
	    write(fd, data, size) != (ssize_t)size || close(fd))
		abort();
	make_report();
	return 0;
}
