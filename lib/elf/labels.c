// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Gives each label only the code that is shown to belong to it. The next symbol is just an upper
 * bound, as a stripped file has functions without a symbol. So a label also ends where an FDE
 * starts or ends and, in a stripped file, where control flow from the label ends.
 */
#include "lib/elf/labels.h"

#include <string.h>

#include "lib/elf/idioms.h"
#include "lib/maps/cfi_check.h"

struct label {
	const struct symbol *symbol;
	const struct section *section;
	uint64_t start, end; /* equal if it names nothing */
	bool described;	     /* an FDE covers @start */
	uint64_t fde_start;
	bool branched_to, called; /* from the routine before it */
	uint64_t looped_from;	  /* the last jump or branch back to it */
};

struct survey {
	const struct elf_file *file;
	const section_vec *sections;
	VEC(struct label) labels;
	bool has_locals; /* There are local symbols, so the file was not stripped. */
	bool has_sized_functions;
};

/*
 * Collects the labels. Of several names for one address, it takes the last, which ranks highest. It
 * skips labels that lie inside a symbol with a size.
 */
static bool collect(struct survey *survey, const symbol_vec *symbols)
{
	uint64_t covered = 0;

	vec_for_each(symbol, symbols) {
		const uint64_t next =
			symbol + 1 < symbols->at + symbols->count ? symbol[1].address : UINT64_MAX;
		struct label label = { .symbol = symbol, .start = symbol->address };

		survey->has_locals |= !symbol->external;
		survey->has_sized_functions |= symbol->function && symbol->size;
		covered = max(covered, symbol->address + symbol->size);
		if (symbol->address < covered || symbol->address == next ||
		    !symbol_may_name_code(symbol))
			continue;
		label.section = section_at(survey->sections, label.start);
		if (!label.section || !label.section->code)
			continue;
		label.end = min(next, label.section->address + label.section->size);
		if (!vec_push(&survey->labels, label))
			return false;
	}
	return true;
}

static void cut_at_fde(uint64_t start, uint64_t end, void *context)
{
	struct survey *survey = context;
	const size_t after = vec_count_up_to(&survey->labels, start, start);

	for (size_t i = after ? after - 1 : 0; i < survey->labels.count; i++) {
		struct label *label = &survey->labels.at[i];

		if (label->start < start) {
			label->end = min(label->end, start);
			continue;
		}
		/* FDEs overlap only in a damaged file, where they could cost quadratic time. */
		if (label->start >= end || label->described)
			break;
		label->described = true;
		label->fde_start = start;
		label->end = min(label->end, end);
	}
}

/*
 * A compiler gives each function an FDE and a typed symbol at its start. So where symbols were
 * stripped, any other label in an FDE only marks a place in a function that has lost its name.
 */
static void drop_markers(struct survey *survey)
{
	const struct label *kept = NULL;

	if (survey->has_locals ||
	    (!survey->has_sized_functions && elf_section_named(survey->file->handle, ".symtab")))
		return;
	vec_for_each(label, &survey->labels) {
		if (!label->described)
			continue;
		if ((label->symbol->function && label->start == label->fde_start) ||
		    (kept && kept->fde_start == label->fde_start))
			kept = label;
		else
			label->end = label->start;
	}
}

static void note_target(struct survey *survey, const struct insn *insn, uint64_t pc)
{
	const size_t after = vec_count_up_to(&survey->labels, start, insn->target);
	struct label *label = after ? &survey->labels.at[after - 1] : NULL;

	if (!label || label->start != insn->target)
		return;
	label->called |= insn->flow == FLOW_CALL;
	label->branched_to |= insn->flow == FLOW_BRANCH;
	if (insn->flow != FLOW_CALL && insn->target <= pc)
		label->looped_from = pc;
}

/*
 * Decodes from @label on, and returns the address of the first instruction that control cannot
 * reach from those before it, or @limit.
 */
static uint64_t follow_code(struct survey *survey, const struct label *label, uint64_t limit)
{
	const struct arch_code *code = survey->file->code;
	const uint8_t *bytes = label->section->bytes + (label->start - label->section->address);
	struct decoder_state state = { .mode = label->symbol->mode };
	uint64_t pc = label->start, furthest = pc, jumped_to = 0;
	enum flow before = FLOW_NEXT;
	struct insn insn;

	if (code && code->modes && !label->symbol->function)
		state.mode = code->modes->guess_mode(bytes, (size_t)(limit - pc), pc);
	while (code && pc < limit &&
	       code->decode(&state, bytes + (pc - label->start), (size_t)(limit - pc), pc, &insn)) {
		const bool is_transfer = insn.flow == FLOW_JUMP || insn.flow == FLOW_BRANCH ||
					 insn.flow == FLOW_CALL;
		const bool is_direct = is_transfer && insn.target_reg == REG_NONE;

		/* Padding follows a tail call, or a call that does not return. */
		if (pc > furthest && before != FLOW_NEXT && before != FLOW_BRANCH &&
		    (before == FLOW_CALL ? is_padding_after_call(code, &insn) :
					   insn.is_nop || jumped_to <= pc))
			break;
		if (is_direct)
			note_target(survey, &insn, pc);
		furthest = max(furthest, jumped_to);
		jumped_to = is_direct && insn.flow != FLOW_CALL && insn.target < limit ?
				    insn.target :
				    0;
		before = insn.predicate ? FLOW_BRANCH : insn.flow;
		if (before == FLOW_BRANCH)
			furthest = max(furthest, jumped_to);
		pc += insn.length;
	}
	return min(pc, limit);
}

/* NASM calls the local labels of a routine NAME.loop. */
static bool is_named_after(const struct label *label, const struct label *routine)
{
	const size_t length = strlen(routine->symbol->name);

	return strncmp(label->symbol->name, routine->symbol->name, length) == 0 &&
	       label->symbol->name[length] == '.';
}

static bool may_be_inside(const struct label *label, const struct label *routine)
{
	return label[-1].end == label->start && label->section == routine->section &&
	       !label->symbol->function && !label->symbol->external &&
	       (routine->symbol->function || routine->symbol->external ||
		is_named_after(label, routine));
}

/* Extends @routine over the labels of its own branches and loops. Returns the next label. */
static struct label *measure(struct survey *survey, struct label *routine)
{
	const struct label *end = survey->labels.at + survey->labels.count;
	const bool needs_code = !survey->has_locals && !routine->described;
	struct label *next = routine + 1, *last = routine;
	uint64_t code_end, loop_end;

	while (last + 1 < end && may_be_inside(last + 1, routine))
		(++last)->branched_to = false;
	if (last == routine && !needs_code)
		return next;
	code_end = follow_code(survey, routine, last->end);
	for (loop_end = routine->looped_from; next <= last; next++) {
		loop_end = max(loop_end, next->looped_from);
		if (!is_named_after(next, routine) &&
		    (next->start >= code_end || next->called ||
		     (!next->branched_to && next->start > loop_end)))
			break;
		routine->end = next->end;
	}
	if (needs_code)
		routine->end = code_end;
	return next;
}

static bool add_labels(struct survey *survey, symbol_vec *labels)
{
	const struct label *end = survey->labels.at + survey->labels.count;

	for (struct label *label = survey->labels.at, *next; label < end; label = next) {
		struct symbol symbol = *label->symbol;

		next = measure(survey, label);
		symbol.size = label->end - label->start;
		if (symbol.size && !vec_push(labels, symbol))
			return false;
	}
	return true;
}

bool labels_find(const struct elf_file *file, const section_vec *sections,
		 const symbol_vec *symbols, symbol_vec *labels)
{
	struct survey survey = { .file = file, .sections = sections };
	bool done = collect(&survey, symbols);

	if (done && survey.labels.count) {
		if (!file->relocatable)
			eh_frame_each_range(file->handle, cut_at_fde, &survey);
		drop_markers(&survey);
		done = add_labels(&survey, labels);
	}
	vec_free(&survey.labels);
	return done;
}
