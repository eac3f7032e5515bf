// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Infers the rule for code that has no CFI, by following it from its entry. A frame has one shape
 * at each instruction, whichever path led there, so the first path found will do.
 */
#include "lib/unwind/rule.h"

#define MAX_CODE (1U << 20)
/* The general registers of every machine that has a decoder. */
#define FOLLOWED 32
#define LOST INT32_MIN

/* Offsets are from the CFA. */
struct shape {
	uint64_t pc;
	int32_t sp, fp;		 /* or LOST */
	uint32_t changed;	 /* registers that no longer hold the caller's value */
	int32_t saved[FOLLOWED]; /* where that value is; or 0 */
};

enum mark {
	MARK_VISITED = 1,
	MARK_JUMPED_TO = 2,
};

typedef VEC(struct shape) shape_vec;

struct search {
	const struct mapped_file *file;
	const struct frame_abi *abi;
	const struct route *route;
	uint8_t *marks; /* for each byte of the route */
	shape_vec forks;
	shape_vec doubtful; /* followed last */
	bool failed;
};

static uint32_t bit_of(reg_t reg)
{
	return reg < FOLLOWED ? 1U << reg : 0;
}

static int32_t frame_offset(const struct frame_abi *abi, const struct shape *shape,
			    const struct sum *sum)
{
	int32_t base = sum->base == abi->sp ? shape->sp : sum->base == abi->fp ? shape->fp : LOST;

	if (base == LOST || sum->index != REG_NONE || sum->special != BASE_NONE ||
	    sum->disp < -MAX_FRAME - base || sum->disp > MAX_FRAME - base)
		return LOST;
	return base + (int32_t)sum->disp;
}

static bool is_preserved(const struct frame_abi *abi, reg_t reg)
{
	return reg < FOLLOWED && reg != abi->sp &&
	       (reg == abi->link || regset_has(&abi->callee_saved, reg));
}

/* As signing the link register is: it is still the return address. */
static bool is_self_copy(const struct op *op)
{
	return op->kind == OP_SUM && op->sum.base == op->dst && op->sum.index == REG_NONE &&
	       !op->sum.disp;
}

static void apply_op(const struct frame_abi *abi, const struct shape *before, const struct op *op,
		     struct shape *shape)
{
	int32_t offset = frame_offset(abi, before, &op->sum);

	if (op->kind != OP_STORE && op->dst == abi->link && !is_self_copy(op))
		shape->changed |= bit_of(op->dst);
	if (offset == LOST || op->conditional || op->size != abi->arch->word_size)
		return;
	if (op->kind == OP_SUM && op->dst == abi->sp) {
		shape->sp = offset;
	} else if (op->kind == OP_SUM && op->dst == abi->fp) {
		shape->fp = offset;
	} else if (op->kind == OP_STORE && is_preserved(abi, op->src)) {
		if (!(before->changed & bit_of(op->src)) && !before->saved[op->src])
			shape->saved[op->src] = offset;
	} else if (op->kind == OP_LOAD && is_preserved(abi, op->dst)) {
		if (offset && before->saved[op->dst] == offset) {
			shape->changed &= ~bit_of(op->dst);
			shape->saved[op->dst] = 0;
		}
	}
}

static void apply_insn(const struct frame_abi *abi, const struct insn *insn, struct shape *shape)
{
	const struct shape before = *shape;

	shape->changed |= (uint32_t)insn->written.bits[0] & ~bit_of(abi->link);
	if (insn->flow == FLOW_CALL)
		shape->changed |= bit_of(abi->link);
	else if (regset_has(&insn->written, abi->sp))
		shape->sp = LOST;
	if (regset_has(&insn->written, abi->fp))
		shape->fp = LOST;
	for (const struct op *op = insn->ops; op < insn->ops + insn->op_count; op++)
		apply_op(abi, &before, op, shape);
	shape->pc += insn->length;
}

/* Outside the route, all is visited. */
static uint8_t marks_at(const struct search *search, uint64_t pc)
{
	const struct route *route = search->route;

	return pc >= route->start && pc < route->end ? search->marks[pc - route->start] :
						       MARK_VISITED;
}

/* False if the place was visited. */
static bool set_mark(struct search *search, uint64_t pc, enum mark mark)
{
	if (marks_at(search, pc) & MARK_VISITED)
		return false;
	search->marks[pc - search->route->start] |= mark;
	return true;
}

static void mark_jumps(struct search *search)
{
	struct insn insn;

	for (uint64_t pc = search->route->start;
	     pc < search->route->end && file_decode(search->file, pc, &insn); pc += insn.length)
		if ((insn.flow == FLOW_JUMP || insn.flow == FLOW_BRANCH) &&
		    insn.target_reg == REG_NONE)
			set_mark(search, insn.target, MARK_JUMPED_TO);
}

/* False if the path ends at @insn. */
static bool follow_flow(struct search *search, const struct insn *insn, struct shape *shape)
{
	struct shape fork = *shape;

	fork.pc = insn->target;
	if (insn->flow == FLOW_JUMP && insn->target_reg != REG_NONE)
		return search->route->in_stub;
	if (insn->flow == FLOW_JUMP)
		*shape = fork;
	else if (insn->flow == FLOW_BRANCH)
		search->failed |= !vec_push(&search->forks, fork);
	return insn->flow != FLOW_RETURN && insn->flow != FLOW_STOP && insn->flow != FLOW_TRAP;
}

static bool reaches_goal(struct search *search, struct shape *shape)
{
	const struct route *route = search->route;
	bool after_call = false;
	struct insn insn;

	while (set_mark(search, shape->pc, MARK_VISITED)) {
		if (!route->in_call && shape->pc == route->goal)
			return true;
		if (!file_decode(search->file, shape->pc, &insn))
			return false;
		apply_insn(search->abi, &insn, shape);
		if (route->in_call && insn.flow == FLOW_CALL && shape->pc == route->goal + 1)
			return true;
		if (!follow_flow(search, &insn, shape))
			return false;
		/* A call that never returns is followed by code that is reached another way. */
		after_call = insn.flow == FLOW_CALL || (after_call && insn.is_nop);
		if (after_call && marks_at(search, shape->pc) == MARK_JUMPED_TO) {
			search->failed |= !vec_push(&search->doubtful, *shape);
			return false;
		}
	}
	return false;
}

static bool next_path(struct search *search, struct shape *shape)
{
	shape_vec *paths = search->forks.count ? &search->forks : &search->doubtful;

	if (!paths->count)
		return false;
	*shape = paths->at[--paths->count];
	return true;
}

static bool find_return_address(const struct frame_abi *abi, const struct shape *shape,
				struct rule *rule)
{
	rule->return_reg = REG_NONE;
	if (abi->link == REG_NONE)
		rule->return_offset = -(int32_t)abi->arch->code->entry_cfa_offset;
	else if (shape->changed & bit_of(abi->link))
		rule->return_offset = shape->saved[abi->link];
	else
		rule->return_reg = abi->link;
	return rule->return_reg != REG_NONE || rule->return_offset;
}

static void draft_rule(const struct frame_abi *abi, const struct shape *shape, struct draft *draft)
{
	struct rule *rule = &draft->rule;

	if ((shape->sp == LOST && shape->fp == LOST) || !find_return_address(abi, shape, rule))
		return;
	rule->kind = RULE_INFERRED;
	rule->cfa_reg = shape->sp == LOST ? abi->fp : abi->sp;
	rule->cfa_offset = shape->sp == LOST ? -shape->fp : -shape->sp;
	rule->kept = abi->callee_saved.bits[0] & ~(uint64_t)shape->changed;
	for (reg_t reg = 0; reg < FOLLOWED; reg++)
		if (reg != abi->link && shape->saved[reg] && (shape->changed & bit_of(reg)))
			draft_add_slot(draft, reg, shape->saved[reg]);
}

bool infer_rule(const struct mapped_file *file, const struct frame_abi *abi,
		const struct route *route, struct draft *draft)
{
	struct search search = { .file = file, .abi = abi, .route = route };
	struct shape shape = { .pc = route->entry, .fp = LOST };
	bool found;

	draft->rule = (struct rule){ .kind = RULE_NONE };
	if (!abi->arch->code || route->end - route->start - 1 >= MAX_CODE)
		return true;
	search.marks = calloc((size_t)(route->end - route->start), 1);
	if (!search.marks)
		return false;
	shape.sp = -(abi->arch->code->entry_cfa_offset + route->pushed);
	mark_jumps(&search);
	do
		found = reaches_goal(&search, &shape);
	while (!found && next_path(&search, &shape));
	if (found)
		draft_rule(abi, &shape, draft);
	vec_free(&search.forks);
	vec_free(&search.doubtful);
	free(search.marks);
	return !search.failed;
}
