// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads the targets of a switch's or a computed goto's table. */
#include "lib/infer/analysis.h"

#define MAX_ENTRIES 65536
#define MAX_BLOCKS_BACK 3
#define ENTRY_COST 8 /* counted against MAX_WORK */

/*
 * Returns the bound of a branch that itself compares two registers, or 0. On the way to the table
 * the index is the lower of the two, so the other is the bound.
 */
static uint64_t register_bound(const struct state *state, const struct step *branch,
			       const struct op *check, bool taken)
{
	bool src_is_lower = taken == (branch->condition <= COND_BELOW_OR_EQUAL);
	bool strict = taken == (branch->condition == COND_BELOW || branch->condition == COND_ABOVE);
	uint8_t cell = src_is_lower ? check->sum.base : check->src;

	if (cell >= state->count || !value_is_exact(&state->cells[cell], VALUE_NUMBER))
		return 0;
	return (uint64_t)state->cells[cell].offset + !strict;
}

/* The count of entries that the range check before the jump allows, or 0 if there is none. */
static uint64_t checked_count(const struct analysis *an)
{
	const struct block *block = &an->code->blocks.at[an->block];

	for (int back = 0; back < MAX_BLOCKS_BACK && block->pred_count; back++) {
		const struct block *next = block;
		const struct step *last;
		const struct op *check;

		block = &an->code->blocks.at[an->code->preds.at[block->first_pred]];
		if (!block->step_count)
			break;
		last = last_step_of(an->code, block);
		if (current_step(an)->predicate) /* the jump needs no branch around it */
			last = current_step(an);
		else if (last->flow != FLOW_BRANCH)
			continue;
		check = last_comparison(an->code, block);
		if (last->condition < COND_BELOW || !check || check->sum.index != CELL_NONE)
			break;
		if (check->sum.base != CELL_NONE)
			return check == last->ops ? register_bound(&flow_of(an, block)->out, last,
								   check, next != block + 1) :
						    0;
		return ((uint64_t)check->sum.disp & low_bits(check->size * 8)) +
		       (last->condition == COND_ABOVE || last->condition == COND_BELOW_OR_EQUAL);
	}
	return 0;
}

static bool read_target(const struct analysis *an, const struct value *jump, uint64_t nth,
			uint64_t *target)
{
	unsigned int size = jump->table->entry_size;
	uint64_t address = jump->table->address + nth * size, entry;
	const struct linked_word *word = image_word_at(an->image, address);

	/* If the target marks its data among the code, a table ends at the next instruction. */
	if (an->image->arch->code->modes && step_at(an->code, address) != NO_INDEX)
		return false;
	if (word)
		entry = word->value;
	else if (!image_read(an->image, address, size, &entry))
		return false;
	if (jump->flags & VALUE_SIGNED)
		entry = (uint64_t)sign_extend(entry, size * 8);
	*target = image_code_address(an->image, (uint64_t)jump->offset + entry * jump->stride);
	return true;
}

bool starts_jump_table(const struct analysis *an, const struct value *address, uint32_t entry_size)
{
	uint64_t table = image_address(an->image, (uint64_t)address->offset), entry, relative;

	if (address->kind != VALUE_ADDRESS || (entry_size != 4 && entry_size != 8) ||
	    image_symbol_at(an->image, table) || !image_read(an->image, table, entry_size, &entry))
		return false;
	relative = table + (uint64_t)sign_extend(entry, entry_size * 8);
	return step_at(an->code, image_code_address(an->image, entry)) != NO_INDEX ||
	       step_at(an->code, image_code_address(an->image, relative)) != NO_INDEX;
}

static uint64_t entry_count(const struct analysis *an, const struct table_load *load)
{
	const struct symbol *symbol = image_symbol_at(an->image, load->address);

	if (symbol && !symbol->function)
		return (symbol->address + symbol->size - load->address) / load->entry_size;
	return checked_count(an);
}

/* Without a count, the table ends at the first entry that is no instruction of the routine. */
static void read_targets(struct analysis *an, struct code *code, const struct value *jump,
			 struct jump_table *table)
{
	uint64_t count = entry_count(an, jump->table), target;
	cleanup_free uint32_t *seen = calloc(code->steps.count, sizeof(*seen)); /* the place + 1 */

	note_success(an->budget, seen);
	for (uint64_t n = 0; seen && n < min(count ?: MAX_ENTRIES, MAX_ENTRIES); n++) {
		uint32_t step;

		if (!spend(an->budget, ENTRY_COST) || !read_target(an, jump, n, &target))
			break;
		step = step_at(code, target);
		if (step == NO_INDEX && !count)
			break;
		if (step == NO_INDEX)
			continue;
		if (seen[step])
			code->table_targets.at[table->first + seen[step] - 1].entry = NO_INDEX;
		else if (push_or_fail(an->budget, &code->table_targets,
				      (struct table_target){ step, (uint32_t)n }))
			seen[step] = ++table->count;
	}
}

/* A jump to the pc plus an index goes to one of the plain jumps that follow it. */
static void list_jumps(struct analysis *an, struct code *code, struct jump_table *table)
{
	for (uint32_t n = an->step + 1; n < code->steps.count; n++) {
		const struct step *step = &code->steps.at[n];

		if (step->flow == FLOW_JUMP && step->target_cell == CELL_NONE)
			table->count += push_or_fail(an->budget, &code->table_targets,
						     (struct table_target){ n, NO_INDEX });
		else if (!step->is_nop)
			break;
	}
}

bool find_jump_table(struct analysis *an, struct code *code)
{
	const struct value *jump = &an->jump_target;
	struct step *step = &code->steps.at[an->step];
	struct jump_table table = { .base = jump->offset,
				    .first = (uint32_t)code->table_targets.count };

	if (jump->kind != VALUE_ENTRY &&
	    (jump->kind != VALUE_ADDRESS || (!jump->stride && !step->predicate)))
		return false;
	if (!spend(an->budget, code->tables.count + code->steps.count / 64))
		return false;
	table.address = jump->kind == VALUE_ENTRY ? jump->table->address : step->pc;
	for (uint32_t i = 0; i < code->tables.count; i++) {
		if (code->tables.at[i].address == table.address &&
		    code->tables.at[i].base == table.base) {
			step->table = i;
			return true;
		}
	}
	if (jump->kind == VALUE_ENTRY)
		read_targets(an, code, jump, &table);
	else
		list_jumps(an, code, &table);
	if (!table.count || !push_or_fail(an->budget, &code->tables, table))
		return false;
	step->table = (uint32_t)code->tables.count - 1;
	return true;
}
