// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Decodes a routine into steps whose operations name cells. */
#include <string.h>

#include "lib/elf/code_map.h"
#include "lib/infer/calls.h"

static void add_register(struct registers *regs, const struct arch_reg *reg)
{
	uint8_t cell = regs->count++;

	regs->cell_of[reg->dwarf] = cell;
	regs->names[cell] = reg->name;
	if (reg->roles & ROLE_SP)
		regs->sp = cell;
	else if (reg->roles & (ROLE_CALLEE_SAVED | ROLE_RETURN_ADDRESS) && !reg->argument)
		regs->preserved |= BIT_ULL(cell);
	if (!(reg->roles & (ROLE_SP | ROLE_CALLEE_SAVED)))
		regs->caller_saved |= BIT_ULL(cell);
	if (reg->roles & ROLE_FRAME_POINTER)
		regs->frame_pointer = cell;
	if (reg->argument && reg->argument <= MAX_ARGUMENTS) {
		regs->arguments[reg->argument - 1] = cell;
		regs->argument_count = max(regs->argument_count, reg->argument);
	}
	if (reg->result && reg->result <= ARRAY_SIZE(regs->results))
		regs->results[reg->result - 1] = cell;
}

static bool is_followed(const struct arch *arch, const struct arch_reg *reg)
{
	if (reg->dwarf < 0 || reg->dwarf >= REG_LIMIT)
		return false;
	return (reg->roles & ROLE_GENERAL) ||
	       (arch->code && reg->dwarf < 64 && (arch->code->spill_registers >> reg->dwarf & 1));
}

static uint64_t cell_bit(const struct registers *regs, reg_t reg)
{
	return regs->cell_of[reg] < regs->count ? BIT_ULL(regs->cell_of[reg]) : 0;
}

/* Under a convention other than C's, a call may return a value in any register but a fixed one. */
static void leave_c_convention(struct registers *regs, const struct arch_code *code,
			       const struct language *language)
{
	uint64_t fixed = BIT_ULL(regs->sp) | cell_bit(regs, code->thread_pointer ?: REG_NONE) |
			 cell_bit(regs, code->global_pointer ?: REG_NONE);

	if (language->go) {
		fixed |= cell_bit(regs, code->go.goroutine);
		/* Only the return address and the frame pointer are saved, and the CFA has no bias.
		 */
		regs->preserved &=
			regs->caller_saved |
			(regs->frame_pointer < regs->count ? BIT_ULL(regs->frame_pointer) : 0);
		regs->entry_cfa_offset -= regs->cfa_bias;
		regs->cfa_bias = 0;
	}
	regs->caller_saved = low_bits(regs->count) & ~fixed;
}

void registers_init(struct registers *regs, const struct arch *arch,
		    const struct language *language)
{
	*regs = (struct registers){
		.frame_pointer = CELL_OTHER,
		.entry_cfa_offset = arch->code ? arch->code->entry_cfa_offset : 0,
		.cfa_bias = arch->cfa_bias,
	};
	memset(regs->cell_of, CELL_OTHER, sizeof(regs->cell_of));
	regs->cell_of[REG_TEMP0] = CELL_TEMP0;
	regs->cell_of[REG_TEMP1] = CELL_TEMP1;
	regs->cell_of[REG_NONE] = CELL_NONE;
	arch_for_each_reg(reg, arch)
		if (is_followed(arch, reg) && regs->count < MAX_REGISTER_CELLS)
			add_register(regs, reg);
	if (arch->code && !language->c_registers)
		leave_c_convention(regs, arch->code, language);
}

static uint64_t written_cells(const struct registers *regs, const struct regset *written)
{
	uint64_t cells = 0;

	for (unsigned int i = 0; i < ARRAY_SIZE(written->bits); i++) {
		for (uint64_t left = written->bits[i]; left; left &= left - 1) {
			uint8_t cell = regs->cell_of[i * 64 + (unsigned int)__builtin_ctzll(left)];

			if (cell < regs->count)
				cells |= BIT_ULL(cell);
		}
	}
	return cells;
}

/* A branch under the same test as the steps before it is a jump that ends their block. */
static void set_predicate(const struct analysis *an, struct step *step, uint8_t predicate)
{
	const struct step *last = an->steps.count ? &an->steps.at[an->steps.count - 1] : NULL;

	if (step->flow == FLOW_BRANCH) {
		if (!last || last->changes_flags || (last->predicate | 1) != (predicate | 1))
			return;
		step->flow = FLOW_JUMP;
	}
	step->predicate = predicate;
}

/* A routine of too many steps is decoded in pieces, only to list its accesses. */
static void drop_steps(struct analysis *an)
{
	add_unanswered_rows(an);
	an->steps.count = an->ops.count = 0;
	an->too_long = true;
}

static bool add_step(struct analysis *an, uint64_t pc, const struct insn *insn)
{
	const uint8_t *cell_of = an->regs.cell_of;
	struct step step = {
		.pc = pc,
		.target = insn->target_reg == REG_NONE ? insn->target : 0,
		.written = written_cells(&an->regs, &insn->written),
		.first_op = (uint32_t)an->ops.count,
		.table = NO_INDEX,
		.op_count = insn->op_count,
		.length = insn->length,
		.flow = insn->flow,
		.condition = insn->zero_test == REG_NONE ? insn->condition : COND_OTHER,
		.target_cell = cell_of[insn->target_reg],
		.changes_flags = insn->writes_flags || insn->flow == FLOW_CALL,
		.is_nop = insn->is_nop,
	};

	an->written |= step.written;
	if (insn->predicate)
		set_predicate(an, &step, insn->predicate);
	if (!vec_reserve(&an->ops, an->ops.count + INSN_MAX_OPS) || !vec_push(&an->steps, step))
		return false;
	for (unsigned int i = 0; i < insn->op_count; i++) {
		struct op *op = &an->ops.at[an->ops.count++];

		*op = insn->ops[i];
		op->conditional &= !step.predicate;
		op->dst = cell_of[op->dst];
		op->src = cell_of[op->src];
		op->sum.base = cell_of[op->sum.base];
		op->sum.index = cell_of[op->sum.index];
	}
	return true;
}

/* What the float registers hold, along the code in address order. */
struct floats {
	struct regset loaded, integers;
	uint32_t loads[REG_LIMIT]; /* the operation that loaded each */
	uint32_t run_start;	   /* the first operation after the last jump or call */
};

/*
 * A float that is only stored again may be any bytes: compilers copy through those registers. One
 * that a conversion takes or gives as an integer is that.
 */
static void classify_floats(struct analysis *an, const struct insn *insn, struct floats *floats)
{
	uint32_t first = (uint32_t)an->ops.count - insn->op_count;

	if (insn->integer_source && regset_has(&floats->loaded, insn->integer_source) &&
	    floats->loads[insn->integer_source] >= floats->run_start)
		an->ops.at[floats->loads[insn->integer_source]].reg_class = CLASS_INTEGER;
	for (unsigned int i = 0; i < insn->op_count; i++) {
		const struct op *op = &insn->ops[i];

		if (op->kind != OP_STORE || op->reg_class != CLASS_FLOAT)
			continue;
		if (regset_has(&floats->loaded, op->src))
			an->ops.at[first + i].reg_class =
				an->ops.at[floats->loads[op->src]].reg_class = CLASS_VECTOR;
		else if (regset_has(&floats->integers, op->src))
			an->ops.at[first + i].reg_class = CLASS_INTEGER;
	}
}

static void follow_floats(const struct analysis *an, const struct insn *insn, struct floats *floats)
{
	uint32_t first = (uint32_t)an->ops.count - insn->op_count;

	for (unsigned int i = 0; i < ARRAY_SIZE(insn->written.bits); i++) {
		floats->loaded.bits[i] &= ~insn->written.bits[i];
		floats->integers.bits[i] &= ~insn->written.bits[i];
	}
	if (insn->flow != FLOW_NEXT && insn->flow != FLOW_BRANCH) {
		floats->integers = (struct regset){};
		floats->run_start = (uint32_t)an->ops.count;
	}
	if (insn->integer_result)
		regset_add(&floats->integers, insn->integer_result);
	for (unsigned int i = 0; i < insn->op_count; i++) {
		const struct op *op = &insn->ops[i];

		if (op->kind == OP_LOAD && op->reg_class == CLASS_FLOAT && op->dst < REG_LIMIT) {
			regset_add(&floats->loaded, op->dst);
			floats->loads[op->dst] = first + i;
		}
	}
}

/* A kernel pads its sections with megabytes of traps, which one step can stand for many of. */
static bool extend_padding(struct analysis *an, uint64_t pc, const struct insn *insn)
{
	struct step *last = an->steps.count ? &an->steps.at[an->steps.count - 1] : NULL;

	if (!insn->is_nop || insn->flow != FLOW_TRAP || !last || !last->is_nop ||
	    last->flow != FLOW_TRAP || last->pc + last->length != pc ||
	    last->length + insn->length > UINT8_MAX)
		return false;
	last->length += insn->length;
	return true;
}

void follow_execute(const struct image *image, struct insn *insn)
{
	const struct section *section = image_section_at(image, insn->target);
	struct decoder_state state = { .carry = insn->executes };
	uint64_t at = section ? insn->target - section->address : 0;
	struct insn executed;

	if (!section || !section->bytes ||
	    !image->arch->code->decode(&state, section->bytes + at, section->size - at,
				       insn->target, &executed))
		return;
	executed.length = insn->length;
	*insn = executed;
}

/* Bytes that do not decode are a step that nothing follows. */
static bool decode_run(struct analysis *an, const struct section *section, struct range run,
		       uint32_t mode)
{
	const struct arch_code *code = an->image->arch->code;
	struct decoder_state state = { .mode = mode };
	struct floats floats = { 0 };
	struct insn insn;

	for (uint64_t pc = run.start; pc < run.end; pc += insn.length) {
		if (!code->decode(&state, section->bytes + (pc - section->address), run.end - pc,
				  pc, &insn))
			insn = (struct insn){ .length = code->alignment,
					      .flow = FLOW_STOP,
					      .target_reg = REG_NONE };
		if (insn.executes)
			follow_execute(an->image, &insn);
		if (extend_padding(an, pc, &insn))
			continue;
		if (an->steps.count == MAX_STEPS)
			drop_steps(an);
		if (!add_step(an, pc, &insn))
			return false;
		classify_floats(an, &insn, &floats);
		follow_floats(an, &insn, &floats);
	}
	return true;
}

static bool decode_around_data(struct analysis *an, const struct section *section, struct range run,
			       uint32_t mode)
{
	size_t size = run.end - run.start;
	bool *is_data = arena_new(&an->arena, bool, size);

	if (!is_data)
		return false;
	an->image->arch->code->modes->find_data(
		mode, section->bytes + (run.start - section->address), size, run.start, is_data);
	for (size_t at = 0, end = 0; at < size; at = end) {
		while (end < size && is_data[end] == is_data[at])
			end++;
		if (!is_data[at] &&
		    !decode_run(an, section, (struct range){ run.start + at, run.start + end },
				mode))
			return false;
	}
	return true;
}

/* Data among the code has no steps. */
static bool decode_part(struct analysis *an, const struct range *part)
{
	const struct section *section = image_section_at(an->image, part->start);
	const struct arch *arch = an->image->arch;
	struct code_run run;

	for (uint64_t pc = part->start; pc < part->end; pc = run.end) {
		run = code_run_at(an->image, section, pc, part->end);
		if (run.mode == MODE_DATA)
			continue;
		if (arch->mode_frame_pointer)
			an->regs.frame_pointer =
				an->regs.cell_of[run.mode ?
							 arch->mode_frame_pointer :
							 arch_reg_by_role(arch, ROLE_FRAME_POINTER)
								 ->dwarf];
		if (!(run.may_hide_data ? decode_around_data : decode_run)(
			    an, section, (struct range){ pc, run.end }, run.mode))
			return false;
	}
	return true;
}

#define SIGNPOST_BYTES 32

/* Each range of each variable is looked up, so most of the code has a guide to save the search. */
uint32_t step_from(const struct analysis *an, uint64_t pc)
{
	uint64_t into = pc - an->guide_start;
	const struct signpost *post;

	if (into / SIGNPOST_BYTES >= an->guide.count)
		return pc ? (uint32_t)vec_count_up_to(&an->steps, pc, pc - 1) : 0;
	post = &an->guide.at[into / SIGNPOST_BYTES];
	return post->first_step + (uint32_t)__builtin_popcount(
					  post->starts & (uint32_t)low_bits(into % SIGNPOST_BYTES));
}

/* Over the part that has the entry. */
static void make_guide(struct analysis *an)
{
	const struct range *part = an->parts.at;
	uint32_t step = step_from(an, an->entry);

	while (part + 1 < an->parts.at + an->parts.count && part->end <= an->entry)
		part++;
	an->guide_start = an->entry;
	for (uint64_t pc = an->entry; pc < part->end; pc += SIGNPOST_BYTES) {
		struct signpost post = { step, 0 };

		for (; step < an->steps.count && an->steps.at[step].pc - pc < SIGNPOST_BYTES;
		     step++)
			post.starts |= UINT32_C(1) << (an->steps.at[step].pc - pc);
		if (!vec_push(&an->guide, post)) {
			an->arena.failed = true;
			return;
		}
	}
}

uint32_t step_at(const struct analysis *an, uint64_t pc)
{
	uint32_t step = step_from(an, pc);

	return step < an->steps.count && an->steps.at[step].pc == pc ? step : NO_INDEX;
}

static void mark_tails(struct analysis *an)
{
	for (struct step *step = an->steps.at + 1; step < an->steps.at + an->steps.count; step++) {
		const struct op *op = ops_of(an, step);

		step->is_tail =
			step[-1].flow == FLOW_CALL &&
			(step->is_nop || (step->op_count && op->kind == OP_LOAD && op->stack_op));
	}
}

static void find_callee(struct analysis *an, struct step *step)
{
	bool has_tail = step + 1 < an->steps.at + an->steps.count && step[1].is_tail;

	step->callee = callee_of_call(an, step->target, step->pc + step->length);
	if (has_tail && !step[1].is_nop && step->callee->noreturn)
		step[1].flow = FLOW_STOP;
}

void decode_routine(struct analysis *an)
{
	an->steps.count = an->ops.count = an->guide.count = 0;
	vec_for_each(part, &an->parts)
		an->arena.failed |= !decode_part(an, part);
	if (an->too_long)
		drop_steps(an);
	if (an->arena.failed || an->too_long)
		return;
	make_guide(an);
	if (an->image->arch->code->calls_have_tails && an->steps.count)
		mark_tails(an);
	vec_for_each(step, &an->steps)
		if (step->flow == FLOW_CALL ||
		    (step->flow == FLOW_JUMP && step_at(an, step->target) == NO_INDEX))
			find_callee(an, step);
}
