// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Compares choices, makes the value of a declared type, and names the reasons. */
#include "lib/infer/domain/value.h"

bool choices_equal(const struct choices *a, const struct choices *b)
{
	if (a->count != b->count)
		return false;
	for (size_t i = 0; a != b && i < a->count; i++)
		if (!view_equal(a->at[i], b->at[i]))
			return false;
	return true;
}

struct value value_of_type(const struct domain *domain, const struct type *type, enum rule rule)
{
	if (type->kind != TYPE_POINTER)
		return value_unknown(REASON_INTEGER);
	if (type->target->kind == TYPE_VOID)
		return value_unknown(REASON_VOID_POINTER);
	if (!uses_rule(domain, rule))
		return value_unknown(REASON_RULE_LEFT_OUT);
	return value_of_view((struct view){ .type = type_pointee(domain->home, type) }, rule);
}

const char *reason_name(enum reason reason)
{
	static const char *const names[] = {
		[REASON_NO_LOCATION] = "no-location",
		[REASON_VOID_POINTER] = "void-pointer",
		[REASON_INTEGER] = "integer",
		[REASON_CALL_RESULT] = "call-result",
		[REASON_ARITHMETIC] = "arithmetic",
		[REASON_DIFFERENCE] = "difference",
		[REASON_PATHS_DISAGREE] = "paths-disagree",
		[REASON_NO_PATH] = "no-path",
		[REASON_INSTRUCTION] = "instruction",
		[REASON_OUTSIDE_TYPE] = "outside-type",
		[REASON_NO_MEMBER] = "no-member",
		[REASON_INDEX] = "index",
		[REASON_INCOMPLETE_TYPE] = "incomplete-type",
		[REASON_SPILL] = "spill",
		[REASON_NO_VARIABLE] = "no-variable",
		[REASON_ABSOLUTE] = "absolute",
		[REASON_THREAD_BLOCK] = "thread-block",
		[REASON_SEGMENT] = "segment",
		[REASON_NIL_CHECK] = "nil-check",
		[REASON_NO_DEBUG_INFO] = "no-debug-info",
		[REASON_WORK_LIMIT] = "work-limit",
		[REASON_TYPE_LIMIT] = "type-limit",
		[REASON_RULE_LEFT_OUT] = "rule-left-out",
	};

	return names[reason];
}
