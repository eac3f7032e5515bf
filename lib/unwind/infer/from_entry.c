// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Infers a rule by following a function from its entry. A frame has one shape at each instruction,
 * whichever path led there, so the first path found will do.
 */
#include "lib/unwind/infer/shape.h"

#define MAX_CODE (1U << 20)

enum mark {
	MARK_VISITED = 1,
	MARK_JUMPED_TO = 2,
};

struct search {
	struct paths paths;
	const struct route *route;
	size_t steps_left; /* a bound for predicated paths, which ignore the marks */
	uint8_t *marks;	   /* for each byte of the route */
};

/* Addresses outside the route count as visited. */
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
	struct decoder_state state = { .mode = search->route->mode };
	struct insn insn;

	for (uint64_t pc = search->route->start; pc < search->route->end; pc += insn.length)
		if (!file_decode_next(search->paths.file, &state, pc, &insn))
			insn.length = search->paths.abi->arch->code->alignment;
		else if ((insn.flow == FLOW_JUMP || insn.flow == FLOW_BRANCH) &&
			 insn.target_reg == REG_NONE)
			set_mark(search, insn.target, MARK_JUMPED_TO);
}

static bool reaches_goal(struct search *search, struct shape *shape)
{
	const struct route *route = search->route;
	struct paths *paths = &search->paths;
	struct insn insn;

	for (;
	     search->steps_left && (shape->predicate || set_mark(search, shape->pc, MARK_VISITED));
	     search->steps_left--) {
		const bool crossed_call = shape->crossed_call, assumed_pop = shape->assumed_pop;
		const struct term sp = shape->regs[paths->abi->sp];

		if (!route->in_call && shape->pc == route->goal)
			return true;
		if (!paths_fetch(paths, shape, &insn) ||
		    !shape_apply(shape, paths->file, paths->abi, &insn))
			return false;
		if (route->in_call && insn.flow == FLOW_CALL && shape->pc == route->goal + 1) {
			/* The callee has not yet returned. */
			shape->crossed_call = crossed_call;
			shape->assumed_pop = assumed_pop;
			shape->regs[paths->abi->sp] = sp;
			return true;
		}
		if (route->in_stub && insn.flow == FLOW_JUMP && insn.target_reg != REG_NONE)
			continue;
		if (!paths_follow(paths, shape, &insn))
			return false;
		/* A call that never returns is followed by code that is reached another way. */
		if (shape->after_call && marks_at(search, shape->pc) == MARK_JUMPED_TO) {
			paths_postpone(paths, shape);
			return false;
		}
	}
	return false;
}

static bool is_in_frame(const struct frame_abi *abi, struct term term)
{
	return term.kind == TERM_SUM && term.base == abi->sp;
}

/* Finds where the value that @reg had at the entry was stored, as an offset from the entry's SP. */
static bool find_slot(const struct frame_abi *abi, const struct shape *shape, reg_t reg,
		      int32_t *offset)
{
	for (unsigned int i = 0; i < shape->spill_count; i++) {
		const struct spill *spill = &shape->spills[i];

		if (is_in_frame(abi, spill->place) && term_equal(spill->value, term_of(reg))) {
			*offset = spill->place.offset;
			return true;
		}
	}
	return false;
}

/* @cfa is the CFA's offset from the SP at the entry. */
static bool find_return_address(const struct frame_abi *abi, const struct shape *shape, int32_t cfa,
				struct rule *rule)
{
	int32_t offset;

	rule->return_reg = REG_NONE;
	if (abi->link == REG_NONE) {
		rule->return_offset = -(int32_t)abi->slot_size;
		return true;
	}
	if (!term_equal(shape->regs[abi->link], term_of(abi->link)) &&
	    find_slot(abi, shape, abi->link, &offset)) {
		rule->return_offset = offset - cfa;
		return true;
	}
	for (const reg_t *reg = abi->regs; reg < abi->regs + abi->reg_count; reg++)
		if (term_equal(shape->regs[*reg], term_of(abi->link)) &&
		    rule->return_reg != abi->link)
			rule->return_reg = *reg;
	return rule->return_reg != REG_NONE;
}

static void draft_rule(const struct frame_abi *abi, const struct route *route,
		       const struct shape *shape, struct draft *draft)
{
	const int32_t cfa = abi->pushed_by_call + route->pushed;
	const reg_t fp = route->mode ? abi->arch->mode_frame_pointer : abi->fp;
	const reg_t base = is_in_frame(abi, shape->regs[abi->sp]) ? abi->sp : fp;
	struct rule *rule = &draft->rule;
	int32_t offset;

	if (!is_in_frame(abi, shape->regs[base]) || !find_return_address(abi, shape, cfa, rule))
		return;
	rule->kind = RULE_INFERRED;
	rule->cfa_reg = base;
	rule->cfa_offset = cfa - shape->regs[base].offset;
	for (reg_t reg = 0; reg < PLAIN_REGS; reg++) {
		if (reg == abi->sp || !regset_has(&abi->callee_saved, reg))
			continue;
		if (term_equal(shape->regs[reg], term_of(reg)))
			rule->kept |= BIT_ULL(reg);
		else if (find_slot(abi, shape, reg, &offset))
			draft_add_slot(draft, reg, offset - cfa);
	}
}

bool infer_from_entry(const struct mapped_file *file, const struct frame_abi *abi,
		      const struct route *route, struct draft *draft, bool *crossed_call)
{
	struct search search = { .paths = { .file = file, .abi = abi },
				 .route = route,
				 .steps_left = MAX_CODE };
	struct shape shape;
	bool found;

	draft->rule = (struct rule){ .kind = RULE_NONE };
	if (route->end - route->start - 1 >= MAX_CODE)
		return true;
	search.marks = calloc((size_t)(route->end - route->start), 1);
	if (!search.marks)
		return false;
	shape_start(&shape, route->start, route->mode);
	mark_jumps(&search);
	do
		found = reaches_goal(&search, &shape);
	while (!found && !paths_are_full(&search.paths) && paths_next(&search.paths, &shape));
	if (found)
		draft_rule(abi, route, &shape, draft);
	*crossed_call = shape.crossed_call;
	draft->assumed_pop = shape.assumed_pop;
	free(search.marks);
	return paths_end(&search.paths);
}
