/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The plugin's job under qemu-user: it writes to descriptor 3 which bytes each instruction of the
 * program touched, and the program's marks in between. truth.c reads the lines.
 *
 * code=ADDRESS is where the ELF file puts its first code. With globals=START-END, only accesses to
 * those ELF addresses are recorded.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "harness/plugin/channel.h"
#include "harness/plugin/plugin.h"

#define TRACE_DESCRIPTOR 3
/* The program shares our descriptors, and must not meet this one. */
#define HIDDEN_DESCRIPTOR 900
#define SEEN_BITS 20

struct insn {
	uint64_t pc;   /* as in the ELF file */
	char *text;    /* until it is written */
	bool compares; /* two places, which it reads in turns */
};

struct range {
	uint64_t start, size;
};

/*
 * QEMU reports a wide access in pieces, and a repeated string instruction once for each round.
 * The pieces are joined here until the next instruction starts.
 */
static __thread struct execution {
	struct insn *insn;
	struct range ranges[2]; /* loaded and stored, or the two that are compared */
	bool turn;
} current __attribute__((tls_model("initial-exec")));

/* Forgets on a collision, which only costs a repeated line. A mark starts a new epoch. */
static struct seen {
	const struct insn *insn;
	struct range range;
	uint64_t epoch_and_direction;
} seen[1 << SEEN_BITS];

static FILE *trace;
static void *insns; /* a tree of struct insn */
static bool has_begun;
static uint64_t code, bias, epoch;
static uint64_t watch_start, watch_end = UINT64_MAX;
static uintptr_t guest_base;

static bool is_new(const struct insn *insn, struct range range, bool store)
{
	struct seen key = { insn, range, epoch << 1 | store };
	uint64_t hash =
		((insn->pc * 2 + store) * 0x9e3779b97f4a7c15 + range.start) * 0xbf58476d1ce4e5b9;
	struct seen *slot = &seen[hash >> (64 - SEEN_BITS)];

	if (slot->insn == insn && slot->range.start == range.start &&
	    slot->range.size == range.size && slot->epoch_and_direction == key.epoch_and_direction)
		return false;
	*slot = key;
	return true;
}

static void introduce(struct insn *insn)
{
	for (char *at = insn->text; (at = strpbrk(at, "\t\n"));)
		*at = ' ';
	fprintf(trace, "insn\t%" PRIx64 "\t%s\n", insn->pc, insn->text);
	free(insn->text);
	insn->text = NULL;
}

/* As in a copy, the row of a comparison's second operand comes first. */
static void record(struct insn *insn, struct range *range, bool other)
{
	bool watched = range->start - bias - watch_start < watch_end - watch_start;
	const char *row = other ? "\t1" : "\t2";

	if (range->size && (watched || insn->text)) {
		flockfile(trace);
		if (insn->text)
			introduce(insn);
		if (watched && is_new(insn, *range, other))
			fprintf(trace, "%s\t%" PRIx64 "\t%" PRIx64 "\t%" PRIu64 "%s\n",
				other && !insn->compares ? "store" : "load", insn->pc, range->start,
				range->size, insn->compares ? row : "");
		funlockfile(trace);
	}
	range->size = 0;
}

static void finish_execution(void)
{
	if (current.ranges[0].size)
		record(current.insn, &current.ranges[0], false);
	if (current.ranges[1].size)
		record(current.insn, &current.ranges[1], true);
}

static void on_execute(unsigned int cpu unused, void *insn)
{
	if (insn != current.insn) {
		finish_execution();
		current.insn = insn;
		current.turn = false;
	}
}

static void on_access(unsigned int cpu unused, uint32_t access, uint64_t address, void *insn)
{
	uint64_t size = UINT64_C(1) << qemu_plugin_mem_size_shift(access);
	struct range *range;
	bool other;

	if (insn != current.insn)
		return;
	other = current.insn->compares ? current.turn : qemu_plugin_mem_is_store(access);
	current.turn = !current.turn;
	range = &current.ranges[other];
	if (range->size && address == range->start + range->size) {
		range->size += size;
	} else if (range->size && address + size == range->start) {
		*range = (struct range){ address, range->size + size };
	} else {
		record(insn, range, other);
		*range = (struct range){ address, size };
	}
}

static void begin_trace(const struct qemu_insn *first)
{
	guest_base = (uintptr_t)qemu_plugin_insn_haddr(first) - qemu_plugin_insn_vaddr(first);
	bias = qemu_plugin_start_code() - code;
	has_begun = true;
	fprintf(trace, "bias\t%" PRIx64 "\n", bias);
}

/* s390x's. Of all that an exrl can execute, QEMU reports the accesses of comparisons alone. */
static bool compares_places(const char *text)
{
	return has_prefix(text, "clc ") || has_prefix(text, "clst ") || has_prefix(text, "exrl ");
}

static int by_pc(const void *a, const void *b)
{
	return compare(((const struct insn *)a)->pc, ((const struct insn *)b)->pc);
}

static struct insn *find_insn(const struct qemu_insn *handle)
{
	struct insn key = { .pc = qemu_plugin_insn_vaddr(handle) - bias };
	struct insn **known = tfind(&key, &insns, by_pc), *insn;

	if (known)
		return *known;
	insn = allocated(malloc(sizeof(*insn)));
	*insn = (struct insn){ .pc = key.pc, .text = qemu_plugin_insn_disas(handle) };
	insn->compares = compares_places(insn->text);
	return *(struct insn **)allocated(tsearch(insn, &insns, by_pc));
}

/* qemu-user translates one block at a time. */
static void on_translate(uint64_t id unused, struct qemu_block *block)
{
	const struct qemu_insn *first = qemu_plugin_tb_get_insn(block, 0);
	uint64_t start = qemu_plugin_insn_vaddr(first);

	if (!has_begun)
		begin_trace(first);
	if (start < qemu_plugin_start_code() || start >= qemu_plugin_end_code())
		return;
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
		struct qemu_insn *handle = qemu_plugin_tb_get_insn(block, i);
		struct insn *insn = find_insn(handle);

		qemu_plugin_register_vcpu_insn_exec_cb(handle, on_execute, QEMU_NO_REGISTERS, insn);
		qemu_plugin_register_vcpu_mem_cb(handle, on_access, QEMU_NO_REGISTERS,
						 QEMU_LOADS_AND_STORES, insn);
	}
}

static void on_syscall(uint64_t id unused, unsigned int cpu unused, int64_t number unused,
		       uint64_t descriptor, uint64_t line, uint64_t length, uint64_t a4 unused,
		       uint64_t a5 unused, uint64_t a6 unused, uint64_t a7 unused,
		       uint64_t a8 unused)
{
	finish_execution();
	if ((uint32_t)descriptor != ORACLE_DESCRIPTOR)
		return;
	/* A 32-bit guest's arguments arrive sign-extended. */
	if ((int64_t)line < 0)
		line = (uint32_t)line;
	flockfile(trace);
	fprintf(trace, "%.*s\n", (int)length, (const char *)(guest_base + line));
	epoch++;
	funlockfile(trace);
}

static void on_exit_program(uint64_t id unused, void *data unused)
{
	fputs("end\n", trace);
	fflush(trace);
}

static bool parse_options(const char *start, const char *globals)
{
	char *rest;

	if (!start)
		return false;
	code = strtoull(start, &rest, 0);
	if (globals && !*rest) {
		watch_start = strtoull(globals, &rest, 0);
		watch_end = strtoull(rest + (*rest == '-'), &rest, 0);
	}
	return !*rest;
}

bool oracle_install(uint64_t id, const struct options *options)
{
	int descriptor = fcntl(TRACE_DESCRIPTOR, F_DUPFD_CLOEXEC, HIDDEN_DESCRIPTOR);
	const char *start = option(options, "code"), *globals = option(options, "globals");

	if (descriptor < 0 || !(trace = fdopen(descriptor, "a"))) {
		perror("oracle: descriptor 3");
		return false;
	}
	close(TRACE_DESCRIPTOR);
	if (!parse_options(start, globals)) {
		fputs("oracle: expected code=ADDRESS[,globals=START-END]\n", stderr);
		return false;
	}
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
	qemu_plugin_register_vcpu_syscall_cb(id, on_syscall);
	qemu_plugin_register_atexit_cb(id, on_exit_program, NULL);
	return true;
}
