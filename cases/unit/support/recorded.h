/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Saves made-up recordings in a scratch folder, and writes down what the library reads in them. */
#ifndef CASES_UNIT_SUPPORT_RECORDED_H
#define CASES_UNIT_SUPPORT_RECORDED_H

#include <dwarfscope.h>
#include <errno.h>
#include <string.h>

#include "cases/unit/support/loader.h"
#include "cases/unit/support/scratch.h"
#include "cases/unit/unit.h"
#include "cases/tools/perfdata/writer.h"
#include "util/macros.h"

/* Builds of fixtures/recorded.c for x86_64, and their ids. */
#define PROGRAM FIXTURE("recorded/program")
#define REBUILT FIXTURE("recorded/rebuilt")
#define VMLINUX FIXTURE("recorded/vmlinux")
#define MODULE FIXTURE("recorded/tick-tock.ko")
#define PROGRAM_ID "1111111111111111"
#define REBUILT_ID "2222222222222222"
#define VMLINUX_ID "33333333333333333333333333333333"
#define MODULE_ID "4444444444444444"

#define BIAS UINT64_C(0x50000000)
#define USER PERF_RECORD_MISC_USER
#define KERNEL PERF_RECORD_MISC_KERNEL

/*
 * Gives each test of @tcase a new @writer, of one event on x86_64 with thread 10 running, and new
 * @reading options, whose symfs is the scratch folder "root" and whose cache is "cache".
 */
void use_recordings(TCase *tcase);
extern struct writer writer;
extern struct dws_recording_options reading;

/* Saves @writer in the scratch folder, and returns the path. */
const char *save_recording(void);

/* Installs the program under the symfs as /bin/program, and maps it BIAS higher. */
void run_program(void);
/* Where a symbol of that program is at run time. */
uint64_t in_program(const char *symbol);
#define add_sample(...) writer_sample(&writer, &(struct writer_sample){ __VA_ARGS__ })

/* These fail the test where the library returns an error. The recording is closed with the test. */
struct dws_recording *open_recording(const char *path);
const struct dws_recorded_sample *next_sample(struct dws_recording *recording);

/*
 * A line for each sample, such as "name: busy<*tick<[/bin/x]<? callchain", where * marks an inlined
 * frame, a frame without a symbol shows its object, and ? has neither. The stop is left out if it
 * is no_stack. Then a line for each note, such as "missing 2 /bin/x", with no scratch path.
 */
const char *stacks_in(const char *path, bool inlined);
#define assert_stacks(expected) ck_assert_str_eq(stacks_in(save_recording(), false), (expected))
/* Likewise for @writer through a pipe, into whose buffer it must fit. */
const char *stacks_from_stdin(void);
/* Such as "load L2 HitM miss remote": the operation, level, snoop, TLB and flags. */
const char *memory_words(const struct dws_memory *memory);
/* The messages of the notes that stacks_in() met last. */
const char *last_notes(void);
#define assert_has(text, part) \
	ck_assert_msg(strstr((text), (part)), "no '%s' in: %s", (part), (text))

#endif
