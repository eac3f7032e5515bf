// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Infers a rule by following the code on to a return, whose epilogue shows where each register was
 * saved. That needs no symbol. A path that crosses a call is the last resort: the call may never
 * return, and then another function follows.
 */
#include "lib/unwind/infer/callee.h"
#include "lib/elf/idioms.h"
#include "lib/unwind/infer/shape.h"

#define MAX_STEPS 2048
#define NEARBY_STEPS 40
#define SEEN_BITS 12

struct search {
	struct paths paths;
	unsigned int steps_left;
	uint32_t seen[1 << SEEN_BITS]; /* low halves of addresses, by open addressing */
};

/* False if the place was visited, or the work is used up. */
static bool visit(struct search *search, const struct shape *shape)
{
	const uint32_t key = (uint32_t)shape->pc;
	size_t at = key * UINT32_C(0x9e3779b9) >> (32 - SEEN_BITS);

	if (!search->steps_left)
		return false;
	search->steps_left--;
	if (shape->predicate)
		return true;
	for (; search->seen[at]; at = (at + 1) % ARRAY_SIZE(search->seen))
		if (search->seen[at] == key)
			return false;
	search->seen[at] = key;
	return true;
}

/* Once the link register was popped, any jump through a register is a tail call. */
static bool is_tail_call(const struct frame_abi *abi, const struct shape *shape,
			 const struct insn *insn)
{
	const struct term link = shape->regs[abi->link], sp = shape->regs[abi->sp];

	return insn->flow == FLOW_JUMP && insn->target_reg != REG_NONE &&
	       link.kind == TERM_LOADED && sp.kind == TERM_SUM && link.base == sp.base &&
	       link.offset < sp.offset + abi->arch->cfa_bias;
}

/*
 * Whether @insn leaves the function. Sets *@by to the register with the return address, or to
 * REG_NONE if that is on the stack.
 */
static bool leaves(const struct frame_abi *abi, const struct shape *shape, const struct insn *insn,
		   reg_t *by)
{
	*by = insn->flow == FLOW_RETURN && insn->target_reg != REG_NONE ? insn->target_reg :
									  abi->link;
	if (insn->flow == FLOW_RETURN || abi->link == REG_NONE)
		return insn->flow == FLOW_RETURN;
	return (insn->flow == FLOW_BRANCH && insn->target_reg == abi->link) ||
	       is_tail_call(abi, shape, insn);
}

static bool is_slot(struct term term, struct term cfa)
{
	return term.kind == TERM_LOADED && term.base == cfa.base;
}

/*
 * A function makes its calls from within a frame, and takes that down before it returns. So SP at
 * the return must be above SP at every call on the path.
 */
static bool called_from_frame(const struct shape *shape, struct term sp)
{
	return shape->called.kind != TERM_SUM || shape->called.base != sp.base ||
	       shape->called.offset < sp.offset;
}

static bool draft_rule(const struct frame_abi *abi, const struct shape *shape, reg_t by,
		       struct draft *draft)
{
	struct term cfa = shape->regs[abi->sp], target = cfa;
	struct rule *rule = &draft->rule;

	if (cfa.kind != TERM_SUM || cfa.base == REG_NONE || !called_from_frame(shape, cfa) ||
	    (cfa.base == abi->sp && cfa.offset < 0))
		return false;
	target.kind = TERM_LOADED;
	if (by != REG_NONE)
		target = shape->regs[by];
	if (target.base == REG_NONE ||
	    (!is_slot(target, cfa) && !term_equal(target, term_of(target.base))))
		return false;
	cfa.offset += abi->pushed_by_call;
	*rule = (struct rule){
		.kind = RULE_INFERRED,
		.cfa_reg = cfa.base,
		.cfa_offset = cfa.offset,
		.return_reg = is_slot(target, cfa) ? REG_NONE : target.base,
		.return_offset = target.offset - cfa.offset,
	};
	for (reg_t reg = 0; reg < PLAIN_REGS; reg++) {
		if (reg == abi->sp || !regset_has(&abi->callee_saved, reg))
			continue;
		if (term_equal(shape->regs[reg], term_of(reg)))
			rule->kept |= BIT_ULL(reg);
		else if (is_slot(shape->regs[reg], cfa))
			draft_add_slot(draft, reg, shape->regs[reg].offset - cfa.offset);
	}
	return true;
}

/*
 * Whether padding after a call must end a path. A path that runs on into the next function is
 * usually rejected anyway, as its link register still points after the call. That test fails
 * without a link register, and where data lies between functions.
 */
static bool padding_ends_code(const struct paths *paths)
{
	return paths->abi->link == REG_NONE || paths->file->code->modes;
}

static bool reaches_return(struct search *search, struct shape *shape, struct draft *draft)
{
	struct paths *paths = &search->paths;
	struct insn insn;
	reg_t by;

	while (visit(search, shape) && paths_fetch(paths, shape, &insn)) {
		if (shape->after_call && is_padding_after_call(paths->file->code, &insn) &&
		    padding_ends_code(paths))
			return false;
		if (!shape_apply(shape, paths->file, paths->abi, &insn))
			return false;
		if (leaves(paths->abi, shape, &insn, &by) &&
		    draft_rule(paths->abi, shape, by, draft))
			return true;
		if (!paths_follow(paths, shape, &insn))
			return false;
		if (insn.flow == FLOW_CALL && shape->after_call) {
			paths_postpone(paths, shape);
			return false;
		}
	}
	return false;
}

bool infer_from_return(const struct mapped_file *file, const struct frame_abi *abi,
		       const struct route *route, struct draft *draft, bool *crossed_call)
{
	struct search search = { .paths = { .file = file, .abi = abi },
				 .steps_left = route->nearby ? NEARBY_STEPS : MAX_STEPS };
	struct shape shape;
	struct insn call;

	draft->rule = (struct rule){ .kind = RULE_NONE };
	shape_start(&shape, route->goal + route->in_call, route->mode);
	if (route->in_call && file_call_before(file, shape.pc, &call))
		shape_call(&shape, abi, effect_of_call(file, &call));
	else if (route->in_call)
		return true;
	while (!reaches_return(&search, &shape, draft) && paths_next(&search.paths, &shape) &&
	       !(route->nearby && shape.crossed_call))
		continue;
	*crossed_call = shape.crossed_call;
	draft->assumed_pop = shape.assumed_pop;
	return paths_end(&search.paths);
}
