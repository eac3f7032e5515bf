// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Tells A32, Thumb and data apart: by mapping symbols, and by the bytes where there are none. */
#include <string.h>

#include "arch/arm/code.h"
#include "arch/arm/lower.h"
#include "util/bytes.h"

#define SAMPLE_WORDS 16

/* "$a", "$t" and "$d" may be followed by a dot and any text. */
static bool mapping_symbol(const char *name, uint32_t *mode)
{
	if (name[0] != '$' || !name[1] || !strchr("atd", name[1]) || (name[2] && name[2] != '.'))
		return false;
	*mode = name[1] == 'd' ? MODE_DATA : name[1] == 't' ? MODE_THUMB : MODE_A32;
	return true;
}

/*
 * Most A32 instructions have the condition "always", and a function's first instruction has no
 * flags to test. Only about one Thumb halfword in twelve starts with the same four bits.
 */
static uint32_t guess_mode(const uint8_t *bytes, size_t size, uint64_t pc)
{
	size_t words = min(size / WORD_BYTES, SAMPLE_WORDS), always = 0;

	if (pc % WORD_BYTES || !words || bytes[3] >> 4 < ALWAYS)
		return MODE_THUMB;
	for (size_t i = 0; i < words; i++)
		always += bytes[i * WORD_BYTES + 3] >> 4 == ALWAYS;
	return 5 * always >= 2 * words ? MODE_A32 : MODE_THUMB;
}

struct survey {
	const uint8_t *bytes;
	bool *is_data;
	uint32_t start, size;
	uint32_t addresses[ARM_PC]; /* the pc-relative constant in each register, or 0 */
	uint32_t bound;		    /* the constant of the last comparison */
	uint32_t count; /* a table's entries, if a branch has just checked an index; or 0 */
};

/* Marks the bytes as data, in whole halfwords, since code resumes at a halfword. */
static void mark(struct survey *survey, uint32_t at, unsigned int size)
{
	uint32_t start = at & ~1U, end;

	if (at >= survey->size || size > survey->size - at)
		return;
	end = min((at + size + 1) & ~1U, survey->size);
	memset(survey->is_data + start, true, end - start);
}

/* An entry counts halfwords from its table, or is an address, or a distance from the table. */
static uint32_t target_of(const struct survey *survey, uint32_t table, uint32_t at,
			  unsigned int size)
{
	uint32_t entry = (uint32_t)bytes_load(survey->bytes + at, size, false);

	if (size < WORD_BYTES)
		return table + 2 * entry;
	return (entry - survey->start < survey->size ? entry - survey->start : table + entry) & ~1U;
}

/* A table ends after its known count of entries, and before any code that it leads to. */
static void mark_table(struct survey *survey, uint32_t table, unsigned int size)
{
	uint64_t counted = survey->count ? table + (uint64_t)survey->count * size : UINT32_MAX;

	for (uint32_t at = table, end = (uint32_t)min(counted, survey->size);
	     at < end && size <= end - at; at += size) {
		uint32_t target = target_of(survey, table, at, size);

		if (target >= survey->size)
			return;
		mark(survey, at, size);
		if (target > at)
			end = min(end, target);
	}
}

static void note_load(struct survey *survey, const struct op *op)
{
	uint32_t base = op->sum.base < ARM_PC ? survey->addresses[op->sum.base] : 0;
	uint32_t at = base + (uint32_t)op->sum.disp - survey->start;

	if (!base && (op->sum.base != REG_NONE || !op->sum.pc_relative))
		return;
	if (op->sum.index == REG_NONE)
		mark(survey, at, op->size);
	else if (op->sum.scale == op->size)
		mark_table(survey, at, op->size);
}

static void note_range_check(struct survey *survey, const struct insn *insn)
{
	const struct op *op = insn->ops;
	bool has_bound = insn->op_count && op->kind == OP_COMPARE && op->sum.base == REG_NONE;

	if (insn->writes_flags)
		survey->bound = has_bound ? (uint32_t)op->sum.disp : UINT32_MAX;
	if (insn->flow != FLOW_NEXT)
		survey->count = insn->condition == COND_ABOVE ? survey->bound + 1 : 0;
}

static void note_instruction(struct survey *survey, const struct insn *insn)
{
	const struct op *op;

	for (op = insn->ops; op < insn->ops + insn->op_count; op++)
		if (op->kind == OP_LOAD)
			note_load(survey, op);
	for (reg_t reg = 0; reg < ARM_PC; reg++)
		if (regset_has(&insn->written, reg) ||
		    (insn->flow != FLOW_NEXT && !insn->predicate))
			survey->addresses[reg] = 0;
	op = insn->ops;
	if (insn->op_count && op->kind == OP_SUM && op->dst < ARM_PC && op->sum.pc_relative &&
	    op->sum.base == REG_NONE && op->sum.index == REG_NONE)
		survey->addresses[op->dst] = (uint32_t)op->sum.disp;
}

/*
 * Literals and tables are found by their pc-relative loads. Nearly all lie after the load, so one
 * pass is enough.
 */
static void find_data(uint32_t mode, const uint8_t *bytes, size_t size, uint64_t pc, bool *is_data)
{
	struct survey survey = {
		.bytes = bytes, .is_data = is_data, .start = (uint32_t)pc, .size = (uint32_t)size
	};
	struct decoder_state state = { .mode = mode };
	struct insn insn;

	for (size_t at = 0; at < size;) {
		if (is_data[at] ||
		    !arm_code.decode(&state, bytes + at, size - at, pc + at, &insn)) {
			at += arm_code.alignment;
			continue;
		}
		note_instruction(&survey, &insn);
		note_range_check(&survey, &insn);
		at += insn.length;
	}
}

const struct code_modes arm_modes = {
	.mapping_symbol = mapping_symbol,
	.guess_mode = guess_mode,
	.find_data = find_data,
};
