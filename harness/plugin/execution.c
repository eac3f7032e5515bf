// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * QEMU reports a wide access in pieces, and a repeated string instruction once for each round.
 * The pieces are joined here until the next instruction starts.
 */
#include "harness/plugin/execution.h"

#include <inttypes.h>
#include <search.h>
#include <string.h>

static __thread struct execution {
	struct insn *insn;
	struct range ranges[2]; /* loaded and stored, or the two that are compared */
	bool turn;
} current __attribute__((tls_model("initial-exec")));

static void *insns; /* a tree of struct insn */
static access_fn *report_access;

void execution_init(access_fn *report)
{
	report_access = report;
}

void insn_introduce(struct insn *insn, FILE *trace)
{
	if (!insn->text)
		return;
	for (char *at = insn->text; (at = strpbrk(at, "\t\n"));)
		*at = ' ';
	fprintf(trace, "insn\t%" PRIx64 "\t%s\n", insn->pc, insn->text);
	free(insn->text);
	insn->text = NULL;
}

void insn_print_access(const struct insn *insn, bool other, FILE *trace)
{
	fprintf(trace, "%s\t%" PRIx64, other && !insn->compares ? "store" : "load", insn->pc);
}

/* As in a copy, the row of a comparison's second operand comes first. */
unsigned int insn_row(const struct insn *insn, bool other)
{
	return insn->compares ? 2 - other : 0;
}

static void finish_range(bool other)
{
	if (current.ranges[other].size)
		report_access(current.insn, current.ranges[other], other);
	current.ranges[other].size = 0;
}

void execution_finish(void)
{
	finish_range(false);
	finish_range(true);
}

static void on_execute(unsigned int cpu unused, void *insn)
{
	if (insn != current.insn) {
		execution_finish();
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
		finish_range(other);
		*range = (struct range){ address, size };
	}
}

/*
 * These s390x instructions compare two places in memory. An exrl can execute other instructions
 * too, but QEMU reports its accesses only for a comparison.
 */
static bool compares_places(const char *text)
{
	return has_prefix(text, "clc ") || has_prefix(text, "clst ") || has_prefix(text, "exrl ");
}

static int by_pc(const void *a, const void *b)
{
	return compare(((const struct insn *)a)->pc, ((const struct insn *)b)->pc);
}

static struct insn *find_insn(const struct qemu_insn *handle, uint64_t bias)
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

/* No lock is needed, since qemu-user and a guest with one CPU translate one block at a time. */
void execution_watch(const struct qemu_block *block, uint64_t bias)
{
	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block); i++) {
		struct qemu_insn *handle = qemu_plugin_tb_get_insn(block, i);
		struct insn *insn = find_insn(handle, bias);

		qemu_plugin_register_vcpu_insn_exec_cb(handle, on_execute, QEMU_NO_REGISTERS, insn);
		qemu_plugin_register_vcpu_mem_cb(handle, on_access, QEMU_NO_REGISTERS,
						 QEMU_LOADS_AND_STORES, insn);
	}
}
