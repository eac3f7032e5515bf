// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Follows where one instruction moves SP, the return address and the registers that calls keep. */
#include "lib/unwind/infer/shape.h"

#include "lib/unwind/infer/callee.h"

static const struct term unknown = { .kind = TERM_UNKNOWN };

void shape_start(struct shape *shape, uint64_t pc, uint32_t mode)
{
	*shape = (struct shape){ .pc = pc, .state.mode = mode };
	for (reg_t reg = 0; reg < REG_LIMIT; reg++)
		shape->regs[reg] = term_of(reg);
}

static struct term held_by(const struct term *regs, reg_t reg)
{
	return reg == REG_NONE ? term_of(REG_NONE) : regs[reg];
}

static bool is_number(struct term term)
{
	return term.kind == TERM_SUM && term.base == REG_NONE;
}

static struct term plus(struct term term, int64_t distance)
{
	if (!distance)
		return term;
	if (term.kind != TERM_SUM || distance < -MAX_FRAME - term.offset ||
	    distance > MAX_FRAME - term.offset)
		return unknown;
	term.offset += (int32_t)distance;
	return term;
}

/* A large frame's size is first put in a register. */
static struct term evaluate(const struct term *regs, const struct sum *sum)
{
	struct term base = held_by(regs, sum->base), index = held_by(regs, sum->index);

	if (sum->special != BASE_NONE || sum->pc_relative)
		return unknown;
	if (is_number(index))
		return plus(plus(base, (int64_t)index.offset * sum->scale), sum->disp);
	if (is_number(base) && sum->scale == 1 && !sum->index_bits)
		return plus(plus(index, base.offset), sum->disp);
	return unknown;
}

static struct spill *spill_at(struct shape *shape, struct term place)
{
	for (unsigned int i = 0; i < shape->spill_count; i++)
		if (term_equal(shape->spills[i].place, place))
			return &shape->spills[i];
	return NULL;
}

static struct term load(struct shape *shape, struct term place)
{
	const struct spill *spill = spill_at(shape, place);

	if (spill)
		return spill->value;
	place.kind = TERM_LOADED;
	return place;
}

static bool is_preserved(const struct frame_abi *abi, reg_t reg)
{
	return reg != REG_NONE && (reg == abi->link || regset_has(&abi->callee_saved, reg));
}

/*
 * Records only the stores by which a prologue saves a register. A prologue may first copy the link
 * register to another. After a tail call, it stores again what the previous epilogue loaded.
 */
static bool store(struct shape *shape, const struct frame_abi *abi, struct term place, reg_t src,
		  struct term value)
{
	struct spill *spill = spill_at(shape, place);
	bool saves = value.kind == TERM_RETURNS ||
		     (is_preserved(abi, src) && (src == abi->link || value.kind == TERM_LOADED)) ||
		     (term_equal(value, term_of(value.base)) && is_preserved(abi, value.base));

	if (!spill && saves && shape->spill_count == MAX_SPILLS)
		return false;
	if (!spill && saves)
		spill = &shape->spills[shape->spill_count++];
	if (spill)
		*spill = (struct spill){ place, value };
	return true;
}

/* Only the loop that probes a large frame compares SP, with the value that it will end with. */
static void skip_probes(struct shape *shape, const struct frame_abi *abi, struct term end)
{
	if (end.kind == TERM_SUM && !is_number(end))
		shape->regs[abi->sp] = end;
}

static bool is_frame_base(const struct frame_abi *abi, reg_t reg)
{
	return reg == abi->sp || reg == abi->fp || (reg && reg == abi->arch->mode_frame_pointer);
}

/* @before has the registers as they were before the instruction, and the current temporaries. */
static bool apply_op(struct shape *shape, const struct frame_abi *abi, struct term *before,
		     const struct op *op)
{
	struct term sum = evaluate(before, &op->sum), result = unknown;
	bool is_word = op->size == abi->slot_size && !op->conditional;
	bool in_frame = is_word && sum.kind == TERM_SUM && !is_number(sum);

	if (op->kind == OP_STORE)
		return !in_frame || !is_frame_base(abi, sum.base) ||
		       store(shape, abi, sum, op->src,
			     op->src == REG_NONE ? unknown : before[op->src]);
	if (op->kind == OP_COMPARE && (op->src == abi->sp || op->sum.base == abi->sp))
		skip_probes(shape, abi, op->src == abi->sp ? sum : held_by(before, op->src));
	if (op->kind == OP_SUM && is_word)
		result = sum;
	else if (op->kind == OP_OR && is_word && is_number(sum) &&
		 is_number(held_by(before, op->src)))
		result = (struct term){ sum.offset | held_by(before, op->src).offset, REG_NONE,
					TERM_SUM };
	else if (op->kind == OP_LOAD && in_frame)
		result = load(shape, sum);
	/* An epilogue may load SP from the copy that lies at a fixed place above it. */
	if (result.kind == TERM_LOADED && op->dst == abi->sp && abi->arch->chain_copy)
		result = plus(sum, -abi->arch->chain_copy);
	if (op->dst != REG_NONE)
		shape->regs[op->dst] = result;
	if (op->dst == REG_TEMP0 || op->dst == REG_TEMP1)
		before[op->dst] = result;
	return true;
}

void shape_call(struct shape *shape, const struct frame_abi *abi, struct callee_effect effect)
{
	struct term sp = shape->regs[abi->sp];

	if (shape->called.kind != TERM_SUM ||
	    (sp.kind == TERM_SUM && sp.base == shape->called.base &&
	     sp.offset > shape->called.offset))
		shape->called = sp;
	shape->crossed_call = shape->after_call = true;
	shape->regs[abi->sp] = plus(sp, effect.popped);
	shape->assumed_pop |= !effect.seen;
	for (const reg_t *reg = abi->regs; reg < abi->regs + abi->reg_count; reg++)
		if (!regset_has(&abi->callee_saved, *reg))
			shape->regs[*reg] = unknown;
	if (abi->link != REG_NONE)
		shape->regs[abi->link].kind = TERM_RETURNS;
}

/* A call of a PC thunk does not count as a call: it needs no frame, and always returns. */
static void apply_call(struct shape *shape, const struct mapped_file *file,
		       const struct frame_abi *abi, const struct insn *call)
{
	const struct callee_effect effect = effect_of_call(file, call);

	if (effect.thunk_reg == REG_NONE)
		shape_call(shape, abi, effect);
	else
		shape->regs[effect.thunk_reg] = unknown;
}

bool shape_apply(struct shape *shape, const struct mapped_file *file, const struct frame_abi *abi,
		 const struct insn *insn)
{
	struct term before[ARRAY_SIZE(shape->regs)];

	shape->regs[REG_TEMP0] = shape->regs[REG_TEMP1] = unknown;
	memcpy(before, shape->regs, sizeof(before));
	for (unsigned int word = 0; word < ARRAY_SIZE(insn->written.bits); word++)
		for (uint64_t left = insn->written.bits[word]; left; left &= left - 1)
			shape->regs[64 * word + (unsigned int)__builtin_ctzll(left)] = unknown;
	for (const struct op *op = insn->ops; op < insn->ops + insn->op_count; op++)
		if (!apply_op(shape, abi, before, op))
			return false;
	shape->pc += insn->length;
	shape->after_call &= insn->is_nop;
	if (insn->flow == FLOW_CALL)
		apply_call(shape, file, abi, insn);
	return true;
}
