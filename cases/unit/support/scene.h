/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Made-up recordings of cases/unit/fixtures/profiled.cc, and reports on them as text. */
#ifndef CASES_UNIT_SUPPORT_SCENE_H
#define CASES_UNIT_SUPPORT_SCENE_H

#include <dwarfscope/report.h>

#include "cases/tools/perfdata/writer.h"

/* A shot names only what matters to its test. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define SCENE_PID 100
#define SCENE_OTHER_PID 200 /* it is called "other", and maps the same file */
#define SCENE_HEAP 0x50000000

/* A recording has those that it has samples of, up to four, in this order. */
enum scene_event {
	PRECISE,  /* "cycles:pp", whose samples are marked exact, as in LOADS and STORES */
	ASKED,	  /* "cycles:P", whose samples are not */
	CLOCK,	  /* "cpu-clock:ppp" */
	COUNTER,  /* "cache-misses" */
	FAULTS,	  /* "page-faults" */
	WATCH,	  /* "mem:0x1000", a breakpoint */
	LOADS,	  /* "cpu/mem-loads,ldlat=30/P" */
	STORES,	  /* "cpu/mem-stores/P" */
	ACCESSES, /* "accesses" of an exact profile, which goes only with MISSES */
	MISSES,	  /* "misses" */
	SCENE_EVENTS
};

/* Some equal samples. A list ends with a count of 0. */
struct shot {
	unsigned int count;
	const char *function; /* NULL: @offset is the whole address */
	uint64_t offset;
	enum scene_event event;
	uint64_t period;   /* 1 if 0 */
	uint32_t pid, tid; /* SCENE_PID if 0 */
	uint32_t cpu;
	uint64_t time;
	const char *variable; /* if set, @address is from its start */
	uint64_t address, physical;
	uint64_t latency, source;
	bool exact, kernel;
	uint32_t low_bits;   /* of ACCESSES and MISSES: those of all addresses, below a leading 1 */
	const char *library; /* another build, which has @function; a scene has at most one */
};

#define SHOTS(...) ((const struct shot[]){ __VA_ARGS__, {} })

#define LOAD_FROM(level) (PERF_MEM_S(OP, LOAD) | PERF_MEM_S(LVL, HIT) | PERF_MEM_S(LVL, level))
#define HITM PERF_MEM_S(SNOOP, HITM)
#define STORE PERF_MEM_S(OP, STORE)

#define SCENE_PATH_SIZE 32

/* At run time. */
uint64_t symbol_address(const char *build, const char *name);
/* @build is a file of fixtures/profiled. The caller removes @path. */
void write_scene(char path[SCENE_PATH_SIZE], const char *build, const struct shot *shots);
/* Frees @writer. */
void save_scene(char path[SCENE_PATH_SIZE], struct writer *writer);

struct scene {
	struct dws_recording *recording;
	struct dws_report *report;
};

/* @options may be NULL, and needs no size. */
struct scene open_scene(const char *build, const struct dws_report_options *options,
			const struct shot *shots);
/* The same, of a file, which it removes. */
struct scene read_scene(const char *path, const struct dws_report_options *options);
void close_scene(struct scene *scene);
/* The id of the type @name, which the report must have. */
uint64_t id_of(const struct scene *scene, const char *name);

/*
 * The fields that each row has, then its weight in the first event, and after '<' the baseline's:
 * "struct order.open+8=3; struct link.next+0=1<2". The text lives until the next call.
 */
const char *rows_as_text(const struct dws_rows *rows);
const char *table_as_text(const struct scene *scene, uint32_t keys);

#endif
