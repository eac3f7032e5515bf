// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A proof follows from the debug info, the instructions and the ABI. A hint follows from names, or
 * from what programs and compilers usually do.
 */
#include "lib/infer/rules/table.h"

#include <string.h>

/* clang-format off */
#define PROOF(name, summary) { name, summary, true }
#define HINT(name, summary) { name, summary, false }

const struct dws_rule rules[RULE_COUNT] = {
	[RULE_VARIABLE] = PROOF("variable",
		"A pointer variable types the value in its register or slot, and all copies of it."),
	[RULE_PARAMETER] = PROOF("parameter",
		"The function's own prototype types what its caller has passed."),
	[RULE_LOAD] = PROOF("load",
		"A value that is loaded from a member or a global has the declared type."),
	[RULE_RESULT] = PROOF("result",
		"The callee's prototype types the result of a call."),
	[RULE_ARGUMENT] = PROOF("argument",
		"The callee's prototype types the arguments of a call."),
	[RULE_STORE] = PROOF("store",
		"A value that is stored in a pointer has the type of that pointer."),
	[RULE_RETURN] = PROOF("return",
		"The function's own prototype types the value that it returns."),
	[RULE_JOIN] = PROOF("join",
		"Where paths meet, two pointers become one to a struct that both point at, or a choice."),
	[RULE_VIRTUAL] = PROOF("virtual",
		"A class gives a virtual call its prototype, and a virtual base its type."),
	[RULE_CURRENT] = PROOF("current",
		"The register that the ABI keeps for the current task or goroutine points to it."),
	[RULE_CPU_BLOCK] = PROOF("cpu-block",
		"A kernel's paca or lowcore is at a fixed place, and leads to the task and the CPU."),
	[RULE_EARLY_VARIABLE] = HINT("early-variable",
		"A variable that has one register for all of its scope types a void pointer there."),
	[RULE_UNION_POINTER] = HINT("union-pointer",
		"A word from a union of pointers and numbers is a pointer if it is used as one."),
	[RULE_UNION_JOIN] = HINT("union-join",
		"A path that points into a union means the member that another path points at."),
	[RULE_LATER_USE] = HINT("later-use",
		"An untyped value takes the type of a use that every returning path reaches."),
	[RULE_ALLOCATION] = HINT("allocation",
		"The result of operator new, or of a function named like *alloc*, has one type."),
	[RULE_WIDER_USE] = HINT("wider-use",
		"An access outside the known struct is in the larger one of a use that must follow."),
	[RULE_ACCESSOR] = HINT("accessor",
		"A small inlined function types the value that its last instruction makes."),
	[RULE_CALLERS] = HINT("callers",
		"An untyped parameter of a static function has the type that all of its callers pass."),
	[RULE_CALLEE_RESULT] = HINT("callee-result",
		"A function that returns a void pointer returns the type that all of its paths do."),
	[RULE_CALLEE_USE] = HINT("callee-use",
		"An untyped argument has the type that all paths of the callee use it as."),

	[RULE_LOOP_END] = PROOF("loop-end",
		"A counter or a pointer that leaves its loop because it equals the end is at that end."),
	[RULE_CPU_OFFSET] = HINT("cpu-offset",
		"A kernel's this_cpu_off and __per_cpu_offset lead to its per-CPU variables."),
	[RULE_COPY_LOOP] = HINT("copy-loop",
		"A loop that only moves words leaves its pointers past the bytes that it has copied."),
	[RULE_UNTAG] = HINT("untag",
		"A pointer to a struct keeps its type when its lowest bits are cleared."),
	[RULE_NEXT_ELEMENT] = HINT("next-element",
		"A variable that points whole structs away from a pointer shows an array of them."),
	[RULE_ARRAY_BOUNDS] = HINT("array-bounds",
		"Adjacent begin and end pointers, as in a std::vector, point into an array."),
	[RULE_BACK_LINK] = HINT("back-link",
		"A list's T **prev points at a single link, and into no array."),
	[RULE_CONTAINER] = HINT("container",
		"A link or a byte pointer of a standard container leads to its nodes or elements."),

	[RULE_GLOBAL] = PROOF("global",
		"A fixed address lies in the variable that the debug info or a symbol has there."),
	[RULE_THREAD_LOCAL] = PROOF("thread-local",
		"An offset from the thread pointer lies in the thread-local variable there."),
	[RULE_STACK] = PROOF("stack",
		"An address in the frame lies in the variable that is in scope there."),
	[RULE_CAST] = HINT("cast",
		"An access that the known type cannot hold is in a second type of the same address."),
	[RULE_DOWNCAST] = HINT("downcast",
		"An access past a header is in one of the unit's structs that begin with it."),
	[RULE_NEIGHBOUR] = HINT("neighbour",
		"An access that lands on a distinctive member, whole structs away, is in an array."),
	[RULE_STACK_NEARBY] = HINT("stack-nearby",
		"A slot belongs to a variable whose scope is a few instructions away."),
	[RULE_BYTES] = HINT("bytes",
		"A wide access through a char pointer is one of characters where it copies bytes."),
	[RULE_BIASED_INDEX] = HINT("biased-index",
		"An index that lands in no array belongs to one that is a few elements away."),
	[RULE_RIVAL_ARRAYS] = HINT("rival-arrays",
		"The arrays that a constant in the index could have led away from are candidates."),
	[RULE_CHILDREN] = HINT("children",
		"An index over the adjacent links of a node picks one of them."),
	[RULE_LOWER_BOUNDS] = HINT("lower-bounds",
		"An array whose first index is not 0 is indexed from where its element 0 would be."),
	[RULE_LOOP_BOUND] = HINT("loop-bound",
		"A loop that runs past the array at its start names no member."),
	[RULE_NIL_CHECK] = HINT("nil-check",
		"Go loads a pointer's first byte and drops it only to make a nil pointer fault."),
	[RULE_PART] = HINT("part",
		"A pointer that may be a list's head, or only a struct's common part, names that part."),

	[RULE_COMMON_STRUCT] = PROOF("common-struct",
		"Two candidates that hold the access in the same inner struct become that struct."),
	[RULE_BITS] = HINT("bits",
		"The masks and shifts around an access tell the bit-fields or members that it is for."),
	[RULE_UNION_SHAPE] = HINT("union-shape",
		"The member of a union is one that fits the access by size and register class."),
	[RULE_UNION_VARIABLE] = HINT("union-variable",
		"A variable that points to one member of a union shows that member to be in use."),
	[RULE_UNION_SYNONYM] = HINT("union-synonym",
		"Padding is no candidate, and a member with two names has the shorter one."),
	[RULE_UNION_OVERLAY] = HINT("union-overlay",
		"Of a number and the struct of its pieces, an access is to the one that it matches."),
	[RULE_UNION_USE] = HINT("union-use",
		"What the code does with a loaded value rules out members of a union."),
	[RULE_UNION_STORE] = HINT("union-store",
		"The value that is stored rules out members of a union."),
	[RULE_UNION_COPY] = HINT("union-copy",
		"A value that only moves from one union to another is a copy of the whole union."),
	[RULE_TAG] = HINT("tag",
		"A tag that is tested or stored means the member that it does in the functions around."),
	[RULE_UNION_COMPANY] = HINT("union-company",
		"A struct in a union stays in use after an access that is certain to be to it."),
	[RULE_UNION_CLEAR] = HINT("union-clear",
		"A store of zero over all of a union is one to the whole union."),
	[RULE_NICHE] = PROOF("niche",
		"A word that is a Rust enum's tag and a field of one variant is named as the enum."),
	[RULE_NAMESAKE] = HINT("namesake",
		"A small inlined function that is named after one of the candidates means that one."),
	[RULE_TWINS] = HINT("twins",
		"Members of a union, or of a type and its cast, with one name and type are one."),
};
/* clang-format on */

const struct dws_rule *dws_rule_at(size_t nth)
{
	return nth < RULE_COUNT ? &rules[nth] : NULL;
}

static enum rule rule_named(const char *name, size_t length)
{
	enum rule rule = 0;

	while (rule < RULE_COUNT &&
	       (strlen(rules[rule].name) != length || memcmp(rules[rule].name, name, length) != 0))
		rule++;
	return rule;
}

const char *read_rule_names(const char *list, rule_set *set)
{
	while (*list) {
		size_t length = strcspn(list, ",");
		enum rule rule = rule_named(list, length);

		if (rule == RULE_COUNT)
			return list;
		*set |= RULE(rule);
		list += length + (list[length] == ',');
	}
	return NULL;
}
