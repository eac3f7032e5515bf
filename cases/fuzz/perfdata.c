// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads a perf.data twice, from a file and from a pipe: once for its stacks, once for a report. */
#include <dwarfscope.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cases/fuzz/support/fuzz.h"
#include "util/macros.h"

#define PIPE_SIZE 65536
/* A few bytes of zstd hold far more, which only slows the search. */
#define MAX_SAMPLES 1024

static char root[] = "/tmp/fuzz-symfs-XXXXXX", program[sizeof(root) + 2];

/*
 * The library asks this before it touches a recorded path. A build id lets it look outside the
 * symfs, and so does "..", but a mutated path must lead nowhere else.
 */
int access(const char *name, int type)
{
	if (strncmp(name, root, strlen(root)) == 0 && name[strlen(root)] == '/' &&
	    !strstr(name, ".."))
		return faccessat(AT_FDCWD, name, type, 0);
	errno = ENOENT;
	return -1;
}

static void remove_root(void)
{
	unlink(program);
	rmdir(root);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	(void)argc, (void)argv;
	if (unsetenv("DEBUGINFOD_URLS") || !mkdtemp(root) || atexit(remove_root))
		abort();
	snprintf(program, sizeof(program), "%s/a", root);
	if (symlink(PROGRAM, program) || access(program, R_OK))
		abort();
	return 0;
}

/* NULL if it is refused. */
static struct dws_recording *open_bytes(const uint8_t *data, size_t size, bool piped)
{
	const struct dws_recording_options options = { sizeof(options), root, NULL, root, root };
	struct dws_recording *recording;
	struct dws_error error;
	char path[32];
	int ends[2];

	if (!piped)
		ends[1] = dup(ends[0] = memfd_create("perf.data", 0));
	if ((piped && pipe(ends)) || write(ends[1], data, size) != (ssize_t)size)
		abort();
	close(ends[1]);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", ends[0]);
	if (dws_recording_open(path, &options, &recording, &error))
		assert(error.code == -EINVAL && strstr(error.message, path));
	close(ends[0]);
	return recording;
}

/* So that ASan sees whether the text is still there. */
static void read_text(const char *text)
{
	static volatile size_t length;

	length += text ? strlen(text) : 0;
}

static int read_site(const struct dws_site *site, void *context)
{
	(void)context;
	assert(!site->path || strncmp(site->path, root, strlen(root)) == 0);
	read_text(site->object);
	read_text(site->symbol);
	return 0;
}

static void read_sample(struct dws_recording *recording, const struct dws_recorded_sample *sample)
{
	const struct dws_stack_options options = { .size = sizeof(options), .inlined = true };
	const struct dws_site *ip, *address;
	const char *stop;

	read_text(sample->comm);
	read_text(sample->event->name);
	if (dws_recording_locate_ip(recording, &ip) ||
	    dws_recording_locate_data(recording, &address) || read_site(ip, NULL) ||
	    read_site(address, NULL) ||
	    dws_recording_stack(recording, &options, read_site, NULL, &stop, NULL) || !stop)
		abort();
}

static uint64_t read_stacks(struct dws_recording *recording)
{
	const struct dws_recorded_sample *sample;
	const struct dws_note *note;
	uint64_t count = 0;

	for (; count < MAX_SAMPLES && !dws_recording_next(recording, &sample, NULL) && sample;
	     count++)
		read_sample(recording, sample);
	for (size_t n = 0; (note = dws_recording_note(recording, n)); n++)
		read_text(note->message);
	return count;
}

static uint64_t samples_in(const struct dws_report *report, const struct dws_sums *sums)
{
	uint64_t count = 0;

	for (size_t event = 0; dws_report_event(report, event); event++)
		count += dws_sums_at(sums, event)->samples;
	return count;
}

static const struct dws_rows *table_of(struct dws_report *report, uint32_t keys)
{
	const struct dws_report_query query = { sizeof(query), keys, DWS_ALL_EVENTS, NULL, report };
	const struct dws_rows *rows;

	if (dws_report_table(report, &query, &rows))
		abort();
	return rows;
}

static uint64_t samples_in_table(struct dws_report *report, uint32_t keys)
{
	const struct dws_rows *rows = table_of(report, keys);
	uint64_t count = 0;

	for (size_t i = 0; i < rows->count; i++)
		count += samples_in(report, rows->at[i]->counts);
	return count;
}

/* A layout has its type's samples, and those where it is embedded. */
static void read_layout(struct dws_report *report, const struct dws_row *row)
{
	const struct dws_layout *layout;

	if (dws_report_layout(report, row->type_id, report, &layout))
		abort();
	assert(samples_in(report, layout->counts) >= samples_in(report, row->counts));
	for (size_t i = 0; i < layout->field_count; i++)
		read_text(layout->fields[i]->path);
}

static void read_types(struct dws_report *report)
{
	const struct dws_rows *types = table_of(report, DWS_KEY_TYPE);
	const struct dws_annotation *annotation;
	const struct dws_sharing *sharing;

	for (size_t i = 0; i < types->count; i++)
		read_layout(report, types->at[i]);
	for (size_t n = 0; (sharing = dws_report_sharing(report, n)); n++)
		read_text(sharing->member);
	if (!dws_report_annotate(report, "next_count", 0, &annotation, NULL))
		assert(annotation->accesses->count == 2);
	if (!dws_report_annotate(report, "absent", 0, &annotation, NULL))
		abort();
}

/* Whatever the keys, the rows add up to all samples. */
static void read_report(struct dws_recording *recording, uint64_t samples)
{
	const struct dws_report_options options = { sizeof(options), .threads = true, .jobs = 1 };
	const uint32_t keys = DWS_KEY_REASON - 1;
	struct dws_report *report;
	int result = dws_report_new(recording, &options, &report, NULL);

	assert(!result || result == -ENOTSUP || result == -E2BIG);
	if (result)
		return;
	assert(samples_in_table(report, keys & ~DWS_KEYS_OF_TYPES) == samples);
	assert(samples_in_table(report, keys) + samples_in_table(report, DWS_KEY_REASON) ==
	       samples);
	read_types(report);
	dws_report_free(report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct dws_recording *recording =
		size <= PIPE_SIZE ? open_bytes(data, size, size % 2) : NULL;
	uint64_t samples;

	if (!recording)
		return 0;
	samples = read_stacks(recording);
	dws_recording_close(recording);
	if (samples == MAX_SAMPLES)
		return 0;
	recording = open_bytes(data, size, !(size % 2));
	assert(recording);
	read_report(recording, samples);
	dws_recording_close(recording);
	return 0;
}
