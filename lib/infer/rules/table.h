/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The rules by which an access gets its answer. Each can be named, scored and switched off. */
#ifndef LIB_INFER_RULES_TABLE_H
#define LIB_INFER_RULES_TABLE_H

#include <dwarfscope/types.h>

#include "util/macros.h"

enum rule {
	/* These give a value its type. */
	RULE_VARIABLE,
	RULE_PARAMETER,
	RULE_LOAD,
	RULE_RESULT,
	RULE_ARGUMENT,
	RULE_STORE,
	RULE_RETURN,
	RULE_JOIN,
	RULE_VIRTUAL,
	RULE_CURRENT,
	RULE_CPU_BLOCK,
	RULE_EARLY_VARIABLE,
	RULE_UNION_POINTER,
	RULE_UNION_JOIN,
	RULE_LATER_USE,
	RULE_ALLOCATION,
	RULE_WIDER_USE,
	RULE_ACCESSOR,
	RULE_CALLERS,
	RULE_CALLEE_RESULT,
	RULE_CALLEE_USE,

	/* These say more of a value. */
	RULE_LOOP_END,
	RULE_CPU_OFFSET,
	RULE_COPY_LOOP,
	RULE_UNTAG,
	RULE_NEXT_ELEMENT,
	RULE_ARRAY_BOUNDS,
	RULE_BACK_LINK,
	RULE_CONTAINER,

	/* These find the object that an address lies in. */
	RULE_GLOBAL,
	RULE_THREAD_LOCAL,
	RULE_STACK,
	RULE_CAST,
	RULE_DOWNCAST,
	RULE_NEIGHBOUR,
	RULE_STACK_NEARBY,
	RULE_BYTES,
	RULE_BIASED_INDEX,
	RULE_RIVAL_ARRAYS,
	RULE_CHILDREN,
	RULE_LOWER_BOUNDS,
	RULE_LOOP_BOUND,
	RULE_NIL_CHECK,
	RULE_PART,

	/* These choose among the members that hold the same bytes. */
	RULE_COMMON_STRUCT,
	RULE_BITS,
	RULE_UNION_SHAPE,
	RULE_UNION_VARIABLE,
	RULE_UNION_SYNONYM,
	RULE_UNION_OVERLAY,
	RULE_UNION_USE,
	RULE_UNION_STORE,
	RULE_UNION_COPY,
	RULE_TAG,
	RULE_UNION_COMPANY,
	RULE_UNION_CLEAR,
	RULE_NICHE,
	RULE_NAMESAKE,
	RULE_TWINS,

	RULE_COUNT,
};

/* A bit for each rule. */
typedef uint64_t rule_set;

#define RULE(rule) BIT_ULL(rule)

_Static_assert(RULE_COUNT <= 64, "a rule_set has a bit for each");

extern const struct dws_rule rules[RULE_COUNT];

/* Adds the rules of a comma-separated list. Returns the first name that is no rule's, or NULL. */
const char *read_rule_names(const char *list, rule_set *set);

#endif
