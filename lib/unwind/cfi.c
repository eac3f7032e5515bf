// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Asks libdw for the row of CFI at an address, and compiles each row once. */
#include <search.h>

#include "lib/unwind/cache.h"

/*
 * After DW_CFA_restore_state, libdw reports the start of the remembered row as the row's start. So
 * a row is identified by its end, and starts at the lowest address for which libdw has returned it.
 */
struct row {
	uint64_t first, last;
	struct rule rule;
};

static int compare_rows(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	return (a->first > b->last) - (a->last < b->first);
}

static struct row *known_row(const struct cfi_rows *rows, uint64_t first, uint64_t last)
{
	const struct row key = { .first = first, .last = last };
	struct row **found = (struct row **)tfind(&key, &rows->tree, compare_rows);

	return found ? *found : NULL;
}

static void free_row(void *row)
{
	const struct rule *rule = &((struct row *)row)->rule;

	if (rule->kind == RULE_GENERAL)
		free(rule->row);
}

void cfi_rows_free(struct cfi_rows *rows)
{
	tdestroy(rows->tree, free_row);
}

bool keep_rule(struct arena *arena, const struct draft *draft, struct rule *rule)
{
	*rule = draft->rule;
	if (!rule->slot_count)
		return true;
	rule->slots = arena_copy(arena, draft->slots, rule->slot_count * sizeof(*draft->slots));
	return rule->slots;
}

/* Takes @frame over. NULL when memory runs out. */
static struct row *add_row(struct file_rules *rules, struct cfi_rows *rows, Dwarf_Frame *frame,
			   uint64_t first, uint64_t last)
{
	struct row *row = arena_new(rules->arena, struct row, 1);
	struct draft draft;
	bool added = false;

	if (row) {
		*row = (struct row){ .first = first, .last = last };
		compile_row(&rules->abi, frame, &draft);
		added = keep_rule(rules->arena, &draft, &row->rule) &&
			tsearch(row, &rows->tree, compare_rows);
	}
	if (!added || row->rule.kind != RULE_GENERAL)
		free(frame);
	return added ? row : NULL;
}

/* Sets @row to NULL if there is none. False when memory runs out. */
static bool row_in(struct file_rules *rules, struct cfi_rows *rows, uint64_t address,
		   struct row **row)
{
	Dwarf_Frame *frame;
	struct row *later;
	Dwarf_Addr end;

	*row = known_row(rows, address, address);
	if (*row || !rows->cfi || dwarf_cfi_addrframe(rows->cfi, address - rows->bias, &frame))
		return true;
	dwarf_frame_info(frame, NULL, &end, NULL);
	end += rows->bias;
	later = known_row(rows, address, end - 1);
	if (later && later->last == end - 1 && !known_row(rows, address, later->first - 1)) {
		free(frame);
		later->first = address;
		*row = later;
		return true;
	}
	/* Rows overlap where the linker left the CFI of a discarded function. */
	*row = add_row(rules, rows, frame, address, later || end <= address ? address : end - 1);
	return *row;
}

static bool row_at(struct file_rules *rules, uint64_t address, struct row **row)
{
	if (!row_in(rules, &rules->eh_frame, address, row))
		return false;
	if (*row)
		return true;
	if (file_debug_frame(rules->file, &rules->debug_frame.cfi))
		return false;
	rules->debug_frame.bias = rules->file->debug_frame_bias;
	return row_in(rules, &rules->debug_frame, address, row);
}

/*
 * A signal handler returns to the first byte of its trampoline. Most trampolines start their CFI a
 * byte early for that reason, but those in the i386 vDSO of recent kernels do not.
 */
bool rule_from_cfi(struct file_rules *rules, uint64_t address, bool exact, struct rule *rule)
{
	struct row *row, *next = NULL;

	if (!row_at(rules, address, &row))
		return false;
	if (!exact && (!row || row->last == address) && !row_at(rules, address + 1, &next))
		return false;
	if (next && next->rule.is_signal)
		row = next;
	*rule = row ? row->rule : (struct rule){ .kind = RULE_NONE };
	return true;
}
