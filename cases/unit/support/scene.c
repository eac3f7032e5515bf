// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Writes and opens the recordings of the report's tests. */
#include "cases/unit/support/scene.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cases/unit/support/loader.h"
#include "cases/unit/unit.h"
#include "lib/perfdata/format.h"
#include "util/macros.h"

#define BIAS 0x10000000
#define LIBRARY_SHIFT 0x10000000
#define EXACT_TYPE 99
#define FIELDS                                                                               \
	(WRITER_BASIC_FIELDS | PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_CPU | PERF_SAMPLE_ADDR | \
	 PERF_SAMPLE_PHYS_ADDR | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC)

static const struct writer_event events[SCENE_EVENTS] = {
	[PRECISE] = { "cycles:pp", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, .precise = 2 },
	[ASKED] = { "cycles:P", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, .precise = 3 },
	[CLOCK] = { "cpu-clock:ppp", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, .precise = 3 },
	[COUNTER] = { "cache-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES },
	[FAULTS] = { "page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS },
	[WATCH] = { "mem:0x1000", PERF_TYPE_BREAKPOINT },
	[LOADS] = { "cpu/mem-loads,ldlat=30/P", PERF_TYPE_RAW, 0x1cd, .precise = 2 },
	[STORES] = { "cpu/mem-stores/P", PERF_TYPE_RAW, 0x82d0, .precise = 2 },
	[ACCESSES] = { "accesses", EXACT_TYPE, EXACT_ACCESSES, .precise = 2, .pmu = EXACT_PMU },
	[MISSES] = { "misses", EXACT_TYPE, EXACT_MISSES, .precise = 2, .pmu = EXACT_PMU },
};

static char *program_of(const char *build)
{
	char fixture[64], *program;

	snprintf(fixture, sizeof(fixture), FIXTURE("profiled/%s"), build);
	program = realpath(fixture, NULL);
	ck_assert_ptr_nonnull(program);
	return program;
}

uint64_t symbol_address(const char *build, const char *name)
{
	cleanup_free char *program = program_of(build);

	return BIAS + symbol_value(program, name);
}

/* Sets the recording's index of each event that it has. */
static void add_events(struct writer *writer, const struct shot *shots, size_t *indexes)
{
	size_t count = 0;

	for (enum scene_event event = 0; event < SCENE_EVENTS; event++) {
		const struct shot *shot = shots;

		while (shot->count && shot->event != event)
			shot++;
		if (!shot->count)
			continue;
		ck_assert_uint_lt(count, ARRAY_SIZE(writer->events) - 1);
		writer->events[count] = events[event];
		writer->events[count].sample_type =
			FIELDS | (events[event].pmu ? PERF_SAMPLE_RAW : 0);
		indexes[event] = count++;
	}
}

static void add_process(struct writer *writer, int32_t pid, const char *comm, const char *program)
{
	writer->pid = writer->tid = pid;
	writer_comm(writer, comm, true);
	ck_assert(writer_map_elf(writer, program, program, BIAS, NULL));
	writer_fork(writer, pid, pid + 1);
}

/* Only the first process maps it. */
static void add_library(struct writer *writer, const struct shot *shots)
{
	cleanup_free char *library = NULL;

	while (shots->count && !shots->library)
		shots++;
	if (!shots->count)
		return;
	library = program_of(shots->library);
	ck_assert(writer_map_elf(writer, library, library, BIAS + LIBRARY_SHIFT, NULL));
}

static uint64_t ip_of(const char *build, const struct shot *shot)
{
	if (shot->library)
		return shot->offset + symbol_address(shot->library, shot->function) + LIBRARY_SHIFT;
	return shot->offset + (shot->function ? symbol_address(build, shot->function) : 0);
}

static void add_shot(struct writer *writer, const char *build, const struct shot *shot,
		     size_t event)
{
	struct writer_bytes raw = {};
	struct writer_sample sample = {
		.event = event,
		.misc = (shot->kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER) |
			(shot->exact || events[shot->event].precise == 2 ?
				 PERF_RECORD_MISC_EXACT_IP :
				 0),
		.ip = ip_of(build, shot),
		.address = shot->address +
			   (shot->variable ? symbol_address(build, shot->variable) : 0),
		.period = shot->period ?: 1,
		.weight = shot->latency,
		.data_source = shot->source,
		.physical_address = shot->physical,
		.raw = &raw,
	};

	put_number(&raw, sizeof(shot->low_bits), shot->low_bits);
	writer->pid = (int32_t)(shot->pid ?: SCENE_PID);
	writer->tid = (int32_t)(shot->tid ?: SCENE_PID);
	writer->cpu = (int32_t)shot->cpu;
	writer->time += shot->time;
	for (unsigned int i = 0; i < shot->count; i++)
		writer_sample(writer, &sample);
	free(raw.at);
}

void write_scene(char path[SCENE_PATH_SIZE], const char *build, const struct shot *shots)
{
	struct writer writer = { .time = 1 };
	cleanup_free char *program = program_of(build);
	size_t indexes[SCENE_EVENTS];

	add_events(&writer, shots, indexes);
	add_process(&writer, SCENE_PID, "app", program);
	add_library(&writer, shots);
	add_process(&writer, SCENE_OTHER_PID, "other", program);
	for (const struct shot *shot = shots; shot->count; shot++)
		add_shot(&writer, build, shot, indexes[shot->event]);
	save_scene(path, &writer);
}

void save_scene(char path[SCENE_PATH_SIZE], struct writer *writer)
{
	snprintf(path, SCENE_PATH_SIZE, "/tmp/scene-XXXXXX");
	ck_assert_int_eq(close(mkstemp(path)), 0);
	ck_assert(writer_save(writer, path));
	writer_free(writer);
}

struct scene open_scene(const char *build, const struct dws_report_options *options,
			const struct shot *shots)
{
	char path[SCENE_PATH_SIZE];

	write_scene(path, build, shots);
	return read_scene(path, options);
}

struct scene read_scene(const char *path, const struct dws_report_options *options)
{
	struct dws_report_options sized = options ? *options : (struct dws_report_options){};
	struct dws_error error;
	struct scene scene;

	sized.size = sizeof(sized);
	ck_assert_msg(!dws_recording_open(path, NULL, &scene.recording, &error) &&
			      !dws_report_new(scene.recording, &sized, &scene.report, &error),
		      "%s", error.message);
	unlink(path);
	return scene;
}

void close_scene(struct scene *scene)
{
	dws_report_free(scene->report);
	dws_recording_close(scene->recording);
}

uint64_t id_of(const struct scene *scene, const char *name)
{
	uint64_t id;

	ck_assert_int_eq(dws_report_find_type(scene->report, name, 0, &id, NULL), 0);
	return id;
}

static void put_word(FILE *out, long start, const char *word)
{
	if (word)
		fprintf(out, "%s%s", ftell(out) > start ? " " : "", word);
}

static void put_row(FILE *out, const struct dws_row *row)
{
	const char *words[] = { row->object ? basename(row->object) : NULL,
				row->file ? basename(row->file) : NULL,
				row->comm,
				row->op,
				row->mem,
				row->snoop,
				row->tlb,
				row->reason };
	long start = ftell(out);
	char id[16];

	put_word(out, start, row->type);
	if (row->member)
		fprintf(out, ".%s+%" PRIu64, row->member, row->offset);
	if (row->last_cache_line)
		fprintf(out, "#%" PRIu64, row->cache_line);
	if (row->last_cache_line == DWS_NO_END)
		fputc('+', out);
	else if (row->last_cache_line > row->cache_line)
		fprintf(out, "-%" PRIu64, row->last_cache_line);
	put_word(out, start, row->symbol);
	if (row->address)
		fprintf(out, "+%" PRIu64, row->symbol_offset);
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		put_word(out, start, words[i]);
	snprintf(id, sizeof(id), "%" PRId32, row->tid ?: row->pid);
	put_word(out, start, row->tid || row->pid ? id : NULL);
	fprintf(out, "=%" PRIu64, dws_sums_at(row->counts, 0)->weight);
	if (row->before)
		fprintf(out, "<%" PRIu64, dws_sums_at(row->before, 0)->weight);
}

const char *rows_as_text(const struct dws_rows *rows)
{
	static char text[1024];
	FILE *out = fmemopen(text, sizeof(text), "w");

	*text = '\0';
	for (size_t i = 0; i < rows->count; i++) {
		fputs(i ? "; " : "", out);
		put_row(out, rows->at[i]);
	}
	fclose(out);
	return text;
}

const char *table_as_text(const struct scene *scene, uint32_t keys)
{
	struct dws_report_query query = { .size = sizeof(query), .keys = keys };
	const struct dws_rows *rows;

	ck_assert_int_eq(dws_report_table(scene->report, &query, &rows), 0);
	return rows_as_text(rows);
}
