// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Follows control flow one path at a time, and keeps those that fork off. */
#include "lib/unwind/infer/shape.h"

static void fork_path(struct paths *paths, const struct shape *shape)
{
	paths->failed |= !paths_are_full(paths) && !vec_push(&paths->sure, *shape);
}

void paths_postpone(struct paths *paths, const struct shape *shape)
{
	paths->failed |= !vec_push(&paths->doubtful, *shape);
}

static void make_idle(struct insn *insn)
{
	insn->flow = FLOW_NEXT;
	insn->op_count = 0;
	insn->written = (struct regset){};
}

/* Arm, the only machine with predicates, numbers them below 16. */
static uint16_t predicate_bit(const struct insn *insn)
{
	return (uint16_t)BIT_ULL(insn->predicate % 16);
}

/*
 * A forked path, on which the predicated instructions run, is kept only if they transfer control,
 * as an early return does. Otherwise the frame is the same without them.
 */
bool paths_fetch(struct paths *paths, struct shape *shape, struct insn *insn)
{
	struct decoder_state before = shape->state;

	if (!file_decode_next(paths->file, &shape->state, shape->pc, insn))
		return false;
	if (shape->predicate && insn->predicate == shape->predicate) {
		for (unsigned int i = 0; i < insn->op_count; i++)
			insn->ops[i].conditional = false;
		return true;
	}
	if (shape->predicate) {
		make_idle(insn);
		return insn->predicate;
	}
	if (!insn->predicate) {
		shape->declined = 0;
		return true;
	}
	if (!(shape->declined & predicate_bit(insn)) &&
	    (insn->flow != FLOW_NEXT || regset_has(&insn->written, paths->abi->sp))) {
		struct shape taken = *shape;

		taken.state = before;
		taken.predicate = insn->predicate;
		shape->declined |= predicate_bit(insn);
		fork_path(paths, &taken);
	}
	make_idle(insn);
	return true;
}

bool paths_follow(struct paths *paths, struct shape *shape, const struct insn *insn)
{
	const bool direct = insn->target_reg == REG_NONE;
	const struct decoder_state fresh = { .mode = shape->state.mode };

	if (insn->flow == FLOW_BRANCH && direct) {
		struct shape taken = *shape;

		taken.pc = insn->target;
		taken.state = fresh;
		taken.predicate = 0;
		fork_path(paths, &taken);
	} else if (insn->flow == FLOW_JUMP && direct) {
		shape->state = fresh;
		/* A jump that changes the mode goes just past some padding. */
		if (insn->target - shape->pc == insn->length)
			shape->state.mode = file_mode(paths->file, insn->target);
		shape->pc = insn->target;
		shape->predicate = 0;
		return true;
	}
	return insn->flow == FLOW_NEXT ||
	       (!shape->predicate && (insn->flow == FLOW_CALL || insn->flow == FLOW_BRANCH));
}

bool paths_next(struct paths *paths, struct shape *shape)
{
	if (paths->sure.count)
		*shape = paths->sure.at[--paths->sure.count];
	else if (paths->doubtful_done < paths->doubtful.count)
		*shape = paths->doubtful.at[paths->doubtful_done++];
	else
		return false;
	return true;
}

bool paths_end(struct paths *paths)
{
	vec_free(&paths->sure);
	vec_free(&paths->doubtful);
	return !paths->failed;
}
