/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Traces a program for the oracle under qemu-user: writes to descriptor 3 which bytes each
 * instruction touched, and the program's marks in between. truth.c reads the lines.
 *
 * code=ADDRESS is where the ELF file puts its first code. With globals=START-END, only
 * accesses to those ELF addresses are recorded. With heap=8le or the like, which gives the
 * size and the byte order of a word, only accesses to the blocks that the allocator announces
 * are recorded, as counts.
 */
#include <inttypes.h>
#include <string.h>

#include "harness/plugin/blocks.h"
#include "harness/plugin/channel.h"
#include "harness/plugin/trace.h"

#define SEEN_BITS 20
#define FIRST_PAGE_END 4096

/*
 * The accesses that the trace already has. A collision evicts an entry, which only costs a repeated
 * line. Each mark starts a new epoch, in which all accesses are new again.
 */
static struct seen {
	const struct insn *insn;
	struct range range;
	uint64_t epoch_and_direction;
} seen[1 << SEEN_BITS];

static FILE *trace;
static bool has_begun;
static uint64_t code, bias, epoch;
static uint64_t watch_start, watch_end = UINT64_MAX;
static struct heap heap;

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

static void record(struct insn *insn, struct range range, bool other)
{
	bool watched = range.start - bias - watch_start < watch_end - watch_start;

	if (!watched && !insn->text)
		return;
	flockfile(trace);
	insn_introduce(insn, trace);
	if (watched && is_new(insn, range, other)) {
		insn_print_access(insn, other, trace);
		fprintf(trace, "\t%" PRIx64 "\t%" PRIu64 "\t%u\n", range.start, range.size,
			insn_row(insn, other));
	}
	funlockfile(trace);
}

static void count(struct insn *insn, struct range range, bool other)
{
	flockfile(trace);
	heap_count(&heap, insn, range, other);
	funlockfile(trace);
}

static void begin_trace(const struct qemu_insn *first)
{
	heap.guest_base = (uintptr_t)qemu_plugin_insn_haddr(first) - qemu_plugin_insn_vaddr(first);
	bias = qemu_plugin_start_code() - code;
	/* QEMU puts every other mapping of a 64-bit program above the program's file. */
	heap.lowest_address = max(heap.word_size == 8 ? bias : 0, FIRST_PAGE_END);
	has_begun = true;
	fprintf(trace, "bias\t%" PRIx64 "\n", bias);
}

static void on_translate(uint64_t id unused, struct qemu_block *block)
{
	const struct qemu_insn *first = qemu_plugin_tb_get_insn(block, 0);
	uint64_t start = qemu_plugin_insn_vaddr(first);

	if (!has_begun)
		begin_trace(first);
	if (start >= qemu_plugin_start_code() && start < qemu_plugin_end_code())
		execution_watch(block, bias);
}

static void on_syscall(uint64_t id unused, unsigned int cpu unused, int64_t number unused,
		       uint64_t descriptor, uint64_t line, uint64_t length, uint64_t a4 unused,
		       uint64_t a5 unused, uint64_t a6 unused, uint64_t a7 unused,
		       uint64_t a8 unused)
{
	char mark[MAX_MARK];

	execution_finish();
	if ((uint32_t)descriptor != ORACLE_DESCRIPTOR)
		return;
	/* A 32-bit guest's arguments arrive sign-extended. */
	if ((int64_t)line < 0)
		line = (uint32_t)line;
	snprintf(mark, sizeof(mark), "%.*s", (int)length, (const char *)(heap.guest_base + line));
	flockfile(trace);
	if (!heap_take_mark(&heap, mark, trace))
		fprintf(trace, "%s\n", mark);
	epoch++;
	funlockfile(trace);
}

static bool parse_options(const struct options *options)
{
	const char *start = option(options, "code"), *globals = option(options, "globals");
	const char *word = option(options, "heap");
	char *rest;

	if (!start)
		return false;
	code = parse_number(start, &rest, 0);
	if (globals && !*rest) {
		watch_start = parse_number(globals, &rest, 0);
		watch_end = parse_number(rest + (*rest == '-'), &rest, 0);
	}
	if (word) {
		if (*word != '4' && *word != '8')
			return false;
		heap.word_size = (unsigned int)(*word - '0');
		heap.is_big_endian = strcmp(word + 1, "be") == 0;
	}
	return !*rest;
}

bool oracle_install(uint64_t id, const struct options *options)
{
	if (!parse_options(options)) {
		fputs("oracle: expected code=ADDRESS[,globals=START-END][,heap=8le]\n", stderr);
		return false;
	}
	trace = trace_open(id);
	if (!trace)
		return false;
	execution_init(heap.word_size ? count : record);
	watch_translations(id, on_translate);
	qemu_plugin_register_vcpu_syscall_cb(id, on_syscall);
	return true;
}
