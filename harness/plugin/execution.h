/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Follows which bytes each execution of an instruction touches, for the oracle's jobs. */
#ifndef HARNESS_PLUGIN_EXECUTION_H
#define HARNESS_PLUGIN_EXECUTION_H

#include <stdio.h>

#include "harness/plugin/plugin.h"

#pragma GCC visibility push(hidden)

struct insn {
	uint64_t pc;   /* as in the ELF file */
	char *text;    /* the disassembly, or NULL once the trace has it */
	bool compares; /* it compares two places, which it reads in turns */
};

struct range {
	uint64_t start, size;
};

/* @other is true for a store, and for the second place of a comparison. */
typedef void access_fn(struct insn *insn, struct range range, bool other);

/* @report gets each access once its instruction has ended. */
void execution_init(access_fn *report);
/* @bias is what was added to the ELF file's addresses. */
void execution_watch(const struct qemu_block *block, uint64_t bias);
/* Reports what this thread's last instruction touched. */
void execution_finish(void);

/* Writes the instruction's line, unless the trace has it. */
void insn_introduce(struct insn *insn, FILE *trace);
/* Writes the first fields of the line for an access: its direction and its pc. */
void insn_print_access(const struct insn *insn, bool other, FILE *trace);
/* Returns the access's row, counted from 1, or 0 if its direction is enough to find the row. */
unsigned int insn_row(const struct insn *insn, bool other);

#pragma GCC visibility pop

#endif
