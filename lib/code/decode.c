// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Decodes a routine into steps whose operations name cells. */
#include "lib/code/code.h"
#include "lib/elf/code_map.h"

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

/*
 * A branch with the same predicate as the step before it, or the opposite one, becomes a predicated
 * jump. Any other branch gets no predicate.
 */
static void set_predicate(const struct code *code, struct step *step, uint8_t predicate)
{
	const struct step *last = code->steps.count ? &code->steps.at[code->steps.count - 1] : NULL;

	if (step->flow == FLOW_BRANCH) {
		if (!last || last->changes_flags || (last->predicate | 1) != (predicate | 1))
			return;
		step->flow = FLOW_JUMP;
	}
	step->predicate = predicate;
}

/* Call it after the last step is added, since the array of operations may move until then. */
static void link_steps(struct code *code)
{
	struct op *ops = code->ops.at;

	vec_for_each(step, &code->steps) {
		step->ops = ops;
		ops += step->op_count;
		if (step->flow == FLOW_JUMP || step->flow == FLOW_BRANCH)
			step->target_step = step_at(code, step->target);
	}
}

struct decoding {
	struct code *code;
	code_overflow_fn *overflow;
	void *context;
};

static void drop_steps(const struct decoding *decoding)
{
	struct code *code = decoding->code;

	link_steps(code);
	decoding->overflow(code, decoding->context);
	code->steps.count = code->ops.count = code->access_count = 0;
	code->too_long = true;
}

static bool add_step(struct code *code, uint64_t pc, const struct insn *insn)
{
	const uint8_t *cell_of = code->regs.cell_of;
	struct step *step;
	struct op *op;
	uint64_t read = 0;

	if (!vec_reserve(&code->steps, code->steps.count + 1) ||
	    !vec_reserve(&code->ops, code->ops.count + INSN_MAX_OPS))
		return false;
	step = &code->steps.at[code->steps.count];
	*step = (struct step){
		.pc = pc,
		.target = insn->target_reg == REG_NONE ? insn->target : 0,
		.written = written_cells(&code->regs, &insn->written),
		.target_step = NO_INDEX,
		.first_access = code->access_count,
		.table = NO_INDEX,
		.op_count = insn->op_count,
		.length = insn->length,
		.flow = insn->flow,
		.condition = insn->zero_test == REG_NONE ? insn->condition : COND_OTHER,
		.target_cell = cell_of[insn->target_reg],
		.zero_cell = cell_of[insn->zero_test],
		.branches_on_zero = insn->condition == COND_EQUAL,
		.changes_flags = insn->writes_flags || insn->flow == FLOW_CALL,
		.is_nop = insn->is_nop,
	};
	code->written |= step->written;
	if (insn->predicate)
		set_predicate(code, step, insn->predicate);
	code->steps.count++;
	op = &code->ops.at[code->ops.count];
	code->ops.count += insn->op_count;
	for (const struct op *from = insn->ops, *end = from + insn->op_count; from < end;
	     from++, op++) {
		*op = *from;
		if (step->predicate)
			op->conditional = false;
		op->dst = cell_of[from->dst];
		op->src = cell_of[from->src];
		op->sum.base = cell_of[from->sum.base];
		op->sum.index = cell_of[from->sum.index];
		read |= cells_read_by(op);
		code->access_count += op_is_access(from);
	}
	step->read = read;
	return true;
}

/* What the floating-point registers hold, as the code is read in address order. */
struct floats {
	struct regset loaded, integers;
	uint32_t loads[REG_LIMIT]; /* the operation that loaded each */
	uint32_t run_start;	   /* the first operation after the last jump or call */
};

/*
 * Corrects the register class of loads and stores. A float that is loaded and then stored may be
 * any bytes, as compilers copy memory through those registers. A value that a conversion takes or
 * gives as an integer is an integer.
 */
static void classify_floats(struct code *code, const struct insn *insn, struct floats *floats)
{
	uint32_t first = (uint32_t)code->ops.count - insn->op_count;

	if (insn->integer_source && regset_has(&floats->loaded, insn->integer_source) &&
	    floats->loads[insn->integer_source] >= floats->run_start)
		code->ops.at[floats->loads[insn->integer_source]].reg_class = CLASS_INTEGER;
	for (unsigned int i = 0; i < insn->op_count; i++) {
		const struct op *op = &insn->ops[i];

		if (op->kind != OP_STORE || op->reg_class != CLASS_FLOAT)
			continue;
		if (regset_has(&floats->loaded, op->src))
			code->ops.at[first + i].reg_class =
				code->ops.at[floats->loads[op->src]].reg_class = CLASS_VECTOR;
		else if (regset_has(&floats->integers, op->src))
			code->ops.at[first + i].reg_class = CLASS_INTEGER;
	}
}

static void follow_floats(const struct code *code, const struct insn *insn, struct floats *floats)
{
	uint32_t first = (uint32_t)code->ops.count - insn->op_count;

	for (unsigned int i = 0; i < ARRAY_SIZE(insn->written.bits); i++) {
		floats->loaded.bits[i] &= ~insn->written.bits[i];
		floats->integers.bits[i] &= ~insn->written.bits[i];
	}
	if (insn->flow != FLOW_NEXT && insn->flow != FLOW_BRANCH) {
		floats->integers = (struct regset){};
		floats->run_start = (uint32_t)code->ops.count;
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

/* While no register is tracked, only an instruction that moves or converts a float matters. */
static bool concerns_floats(const struct insn *insn, const struct floats *floats)
{
	bool concerns = insn->integer_result;

	for (unsigned int i = 0; i < ARRAY_SIZE(floats->loaded.bits); i++)
		concerns |= (floats->loaded.bits[i] | floats->integers.bits[i]) != 0;
	for (unsigned int i = 0; i < insn->op_count; i++)
		concerns |= insn->ops[i].reg_class == CLASS_FLOAT;
	return concerns;
}

/* A kernel pads its sections with megabytes of traps, so a run of them is merged into one step. */
static bool extend_padding(struct code *code, uint64_t pc, const struct insn *insn)
{
	struct step *last = code->steps.count ? &code->steps.at[code->steps.count - 1] : NULL;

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

/* Bytes that do not decode become a step with FLOW_STOP. */
static bool decode_run(const struct decoding *decoding, const struct section *section,
		       struct range run, uint32_t mode)
{
	struct code *code = decoding->code;
	const struct arch_code *abi = code->image->arch->code;
	struct decoder_state state = { .mode = mode };
	struct floats floats;
	struct insn insn;

	floats.loaded = floats.integers = (struct regset){};
	floats.run_start = 0;
	for (uint64_t pc = run.start; pc < run.end; pc += insn.length) {
		if (!abi->decode(&state, section->bytes + (pc - section->address), run.end - pc, pc,
				 &insn))
			insn = (struct insn){ .length = abi->alignment,
					      .flow = FLOW_STOP,
					      .target_reg = REG_NONE };
		if (insn.executes)
			follow_execute(code->image, &insn);
		if (extend_padding(code, pc, &insn))
			continue;
		if (code->steps.count == MAX_STEPS)
			drop_steps(decoding);
		if (!add_step(code, pc, &insn))
			return false;
		if (!concerns_floats(&insn, &floats))
			continue;
		classify_floats(code, &insn, &floats);
		follow_floats(code, &insn, &floats);
	}
	return true;
}

static bool decode_around_data(const struct decoding *decoding, const struct section *section,
			       struct range run, uint32_t mode)
{
	const struct code *code = decoding->code;
	size_t size = run.end - run.start;
	bool *is_data = arena_new(&code->budget->arena, bool, size);

	if (!is_data)
		return false;
	code->image->arch->code->modes->find_data(
		mode, section->bytes + (run.start - section->address), size, run.start, is_data);
	for (size_t at = 0, end = 0; at < size; at = end) {
		while (end < size && is_data[end] == is_data[at])
			end++;
		if (!is_data[at] &&
		    !decode_run(decoding, section,
				(struct range){ run.start + at, run.start + end }, mode))
			return false;
	}
	return true;
}

/* Data among the code has no steps. */
static bool decode_part(const struct decoding *decoding, const struct range *part)
{
	struct code *code = decoding->code;
	const struct section *section = image_section_at(code->image, part->start);
	const struct arch *arch = code->image->arch;
	struct code_run run;

	for (uint64_t pc = part->start; pc < part->end; pc = run.end) {
		run = code_run_at(code->image, section, pc, part->end);
		if (run.mode == MODE_DATA)
			continue;
		if (arch->mode_frame_pointer)
			code->regs.frame_pointer =
				code->regs.cell_of[run.mode ? arch->mode_frame_pointer :
							      arch_reg_by_role(arch,
									       ROLE_FRAME_POINTER)
								      ->dwarf];
		if (!(run.may_hide_data ? decode_around_data : decode_run)(
			    decoding, section, (struct range){ pc, run.end }, run.mode))
			return false;
	}
	return true;
}

/* Builds the guide of step_from(), from the entry to the end of the part that has it. */
static void make_guide(struct code *code)
{
	const struct range *part = code->parts.at;
	uint32_t step = step_from(code, code->entry);

	while (part + 1 < code->parts.at + code->parts.count && part->end <= code->entry)
		part++;
	for (uint64_t pc = code->entry; pc < part->end; pc += SIGNPOST_BYTES) {
		struct signpost post = { step, 0 };

		for (; step < code->steps.count && code->steps.at[step].pc - pc < SIGNPOST_BYTES;
		     step++)
			post.starts |= UINT32_C(1) << (code->steps.at[step].pc - pc);
		if (!vec_push(&code->guide, post)) {
			code->budget->arena.failed = true;
			return;
		}
	}
}

static void mark_tails(struct code *code)
{
	for (struct step *step = code->steps.at + 1; step < code->steps.at + code->steps.count;
	     step++) {
		const struct op *op = step->ops;

		step->is_tail =
			step[-1].flow == FLOW_CALL &&
			(step->is_nop || (step->op_count && op->kind == OP_LOAD && op->stack_op));
	}
}

void code_decode(struct code *code, code_overflow_fn *overflow, void *context)
{
	struct decoding decoding = { code, overflow, context };

	vec_for_each(part, &code->parts)
		note_success(code->budget, decode_part(&decoding, part));
	if (code->too_long)
		drop_steps(&decoding);
	if (has_failed(code->budget) || code->too_long)
		return;
	make_guide(code);
	link_steps(code);
	if (code->image->arch->code->calls_have_tails && code->steps.count)
		mark_tails(code);
}
