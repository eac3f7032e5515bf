// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Infers the rule for code that has no CFI, from both the entry and a return of its function.
 * Either search can go wrong at a call, which may not return or may pop its arguments. So where
 * they differ, only a search that crossed no call is believed.
 */
#include "lib/elf/idioms.h"
#include "lib/unwind/infer/shape.h"

/* Where callees may pop, the ABI has SP a multiple of this at a call. */
#define CALL_ALIGNMENT 16
#define LONGEST_PROLOGUE 256
#define BEFORE_PUSH 16
#define PROLOGUE_REACH UINT64_C(512)

/*
 * If a callee popped a word that we did not see, the inferred frame has a size that the ABI
 * forbids. gcc breaks the alignment only for a callee that it knows, and we can read such a one.
 */
static void drop_if_misaligned(const struct frame_abi *abi, const struct route *route,
			       struct draft *draft)
{
	struct rule *rule = &draft->rule;

	if (abi->arch->code->callee_may_pop && rule->kind != RULE_NONE && draft->assumed_pop &&
	    route->in_call && rule->cfa_reg == abi->sp && rule->cfa_offset % CALL_ALIGNMENT)
		*rule = (struct rule){ .kind = RULE_NONE };
}

static bool agree(const struct rule *a, const struct rule *b)
{
	return a->kind == b->kind && a->cfa_reg == b->cfa_reg && a->cfa_offset == b->cfa_offset;
}

static bool pushes_link(const struct frame_abi *abi, const struct insn *insn)
{
	for (const struct op *op = insn->ops; op < insn->ops + insn->op_count; op++)
		if (op->kind == OP_STORE && op->src == abi->link && op->sum.base == abi->sp)
			return !insn->predicate && regset_has(&insn->written, abi->sp);
	return false;
}

/*
 * For a function that has no symbol and never returns, such as a thread's first. In Arm code, the
 * last push of the link register before the goal is taken as the function's start, if the goal can
 * be reached from there.
 */
static bool infer_from_push(const struct mapped_file *file, const struct frame_abi *abi,
			    struct route route, struct draft *draft)
{
	const uint64_t unit = route.mode ? file->code->alignment : abi->slot_size;
	struct insn insn;
	bool in_doubt;

	route.end = route.goal + NAMELESS_REACH;
	for (route.start = route.goal & -unit; route.goal - route.start < NAMELESS_REACH;
	     route.start -= unit)
		if (file_decode(file, route.start + route.mode, &insn) && pushes_link(abi, &insn))
			break;
	if (route.goal - route.start >= NAMELESS_REACH)
		return true;
	/* A variadic function pushes its argument registers before that. */
	for (uint64_t push = route.start, pc = push - unit; push - pc <= BEFORE_PUSH; pc -= unit) {
		if (!file_decode(file, pc + route.mode, &insn) || insn.flow != FLOW_NEXT)
			break;
		if (insn.op_count && insn.ops->sum.base == abi->sp && insn.ops->sum.disp < 0 &&
		    regset_has(&insn.written, abi->sp))
			route.start = pc;
	}
	return infer_from_entry(file, abi, &route, draft, &in_doubt);
}

static bool pushes_saved_register(const struct frame_abi *abi, const struct insn *insn)
{
	for (const struct op *op = insn->ops; op < insn->ops + insn->op_count; op++)
		if (op->kind == OP_STORE && op->stack_op && regset_has(&abi->callee_saved, op->src))
			return true;
	return false;
}

/*
 * Finds the start of a function without a symbol, on machines where calls push the return address.
 * A function starts where no code falls into it, and pushes a register before its first branch or
 * call. Returns 0 unless the code runs on from such a place to @goal.
 */
static uint64_t last_prologue(const struct mapped_file *file, const struct frame_abi *abi,
			      uint64_t goal)
{
	bool cut_off = false, after_call = false;
	uint64_t block = 0, start = 0, furthest = 0;
	struct insn insn;

	for (uint64_t pc = goal - min(goal, PROLOGUE_REACH); pc <= goal; pc += insn.length) {
		if (!file_decode(file, pc, &insn)) {
			insn.length = file->code->alignment;
			cut_off = true;
			continue;
		}
		if (insn.is_nop) {
			cut_off |= after_call && is_padding_after_call(file->code, &insn);
			continue;
		}
		block = cut_off ? pc : block;
		if (block && pushes_saved_register(abi, &insn))
			start = block;
		else if (cut_off && pc > furthest)
			start = 0;
		if (insn.flow == FLOW_BRANCH && insn.target <= goal)
			furthest = max(furthest, insn.target);
		block = insn.flow == FLOW_NEXT ? block : 0;
		after_call = insn.flow == FLOW_CALL;
		cut_off = insn.flow != FLOW_NEXT && insn.flow != FLOW_BRANCH && !after_call;
	}
	return start;
}

/* A wrong start mostly gives a frame whose size the ABI does not allow. */
static bool infer_from_prologue(const struct mapped_file *file, const struct frame_abi *abi,
				struct route route, struct draft *draft)
{
	bool in_doubt;

	if (abi->link != REG_NONE || file->code->callee_may_pop)
		return true;
	route.start = last_prologue(file, abi, route.goal);
	route.end = route.goal + PROLOGUE_REACH;
	if (!route.start)
		return true;
	if (!infer_from_entry(file, abi, &route, draft, &in_doubt))
		return false;
	if (draft->rule.cfa_reg != abi->sp || draft->rule.cfa_offset <= 0 ||
	    draft->rule.cfa_offset % CALL_ALIGNMENT)
		draft->rule = (struct rule){ .kind = RULE_NONE };
	return true;
}

bool infer_rule(const struct mapped_file *file, const struct frame_abi *abi,
		const struct route *route, struct draft *draft)
{
	bool entry_in_doubt = false, return_in_doubt, conflict;
	struct rule *rule = &draft->rule;
	struct draft ahead;

	*rule = (struct rule){ .kind = RULE_NONE };
	if (!file->code)
		return true;
	if (!infer_from_entry(file, abi, route, draft, &entry_in_doubt))
		return false;
	if (route->in_stub)
		return true;
	if (!infer_from_return(file, abi, route, &ahead, &return_in_doubt))
		return false;
	if (!route->end && ahead.rule.kind == RULE_NONE && route->in_call)
		return abi->arch->exidx_type ? infer_from_push(file, abi, *route, draft) :
					       infer_from_prologue(file, abi, *route, draft);
	if (agree(rule, &ahead.rule))
		return true;
	drop_if_misaligned(abi, route, draft);
	drop_if_misaligned(abi, route, &ahead);
	if (ahead.rule.kind == RULE_NONE)
		return true;
	/* The rules do not agree, but that is a conflict only if they use the same CFA register. */
	conflict = ahead.rule.cfa_reg == rule->cfa_reg;
	if (rule->kind == RULE_NONE || (conflict && !return_in_doubt)) {
		*draft = ahead;
		rule->slots = draft->slots;
	} else if (conflict && entry_in_doubt) {
		*rule = (struct rule){ .kind = RULE_NONE };
	}
	return true;
}

/*
 * The rules conflict if they put the CFA at different offsets from SP, or if @described uses a
 * frame pointer that still, or again, holds the caller's value.
 */
static bool contradicts(const struct frame_abi *abi, const struct rule *inferred,
			const struct rule *described)
{
	if (inferred->kind == RULE_NONE || inferred->cfa_reg != abi->sp)
		return false;
	if (described->cfa_reg == abi->sp)
		return inferred->cfa_offset != described->cfa_offset;
	return described->cfa_reg < PLAIN_REGS && (inferred->kept & BIT_ULL(described->cfa_reg));
}

bool infer_correction(const struct mapped_file *file, const struct frame_abi *abi,
		      struct route route, const struct rule *described, struct draft *draft)
{
	bool in_doubt = true;

	draft->rule = (struct rule){ .kind = RULE_NONE };
	route.nearby = true;
	route.end = min(route.end, route.start + LONGEST_PROLOGUE);
	if (!file->code)
		return true;
	if (!infer_from_return(file, abi, &route, draft, &in_doubt) ||
	    (draft->rule.kind == RULE_NONE && route.goal < route.end &&
	     !infer_from_entry(file, abi, &route, draft, &in_doubt)))
		return false;
	if (in_doubt || !contradicts(abi, &draft->rule, described))
		draft->rule = (struct rule){ .kind = RULE_NONE };
	return true;
}
