/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The rules that know one idiom of a library, a language or a compiler. Each has its own file. */
#ifndef LIB_INFER_RULES_RULES_H
#define LIB_INFER_RULES_RULES_H

#include "lib/infer/address/resolve.h"

/*
 * A rule for a pointer that was just loaded from @address, which is the member of @fit. It returns
 * whether it applies, and then changes *@loaded. memory.c has the list of these.
 */
typedef bool member_rule_fn(const struct analysis *an, const struct value *address,
			    const struct fit *fit, struct value *loaded);

member_rule_fn load_array_bound; /* array_bounds.c */
member_rule_fn load_back_link;	 /* back_links.c */
member_rule_fn load_node_link;	 /* containers.c */
member_rule_fn load_elements;	 /* containers.c */

static inline bool member_name_has(const struct member *member, const char *one, const char *other)
{
	return member->name && (strstr(member->name, one) || strstr(member->name, other));
}

/* accessors.c: what a step owes to the small inlined function that it came from. */
struct inlined_step {
	const struct accessor *ends; /* It makes the result of this function. */
	bool ends_chain;	     /* The function's earlier steps made its base. */
	bool moves_memory;	     /* The function takes a void pointer. */
};

void place_accessors(struct analysis *an);
/* Types the @result of @op, in a step that ends an accessor, if nothing else has. */
void learn_yield(struct analysis *an, const struct op *op, struct value *result);

/* across.c. Each gives no type if the summaries show none. */
struct view callee_result(struct analysis *an, const struct step *call);
struct view callee_parameter(struct analysis *an, const struct step *call, uint8_t cell);
struct view callers_argument(struct analysis *an, uint8_t cell);

/* allocators.c: whether a step calls for fresh memory, or gives some back. */
bool allocates(const struct analysis *an, const struct step *step);
bool frees(const struct analysis *an, const struct step *step);

/* containers.c: a function that takes a link or its container and returns a link stays in that
 * container. Call before the call. */
void follow_link_call(struct analysis *an, const struct callee *callee, struct value *result);

/* go.c. Call the first after a call: it forgets the slots in which the callee may leave results. */
void go_forget_results(struct analysis *an);
/* Whether @op of the current step only makes a nil pointer fault. */
bool go_is_nil_check(const struct analysis *an, const struct op *op);

/* kernel.c: whether a word at @address holds the task or a CPU's offset, which is then *@loaded. */
bool load_kernel_base(struct analysis *an, const struct value *address,
		      const struct resolution *resolution, struct value *loaded);

/* loop_bounds.c: drops the fits if the loop is known to run past their array. */
void check_loop_bound(const struct analysis *an, const struct op *op, const struct value *address,
		      struct resolution *resolution);
/* Call with the state at @loop's exit. If @loop is a copy, moves its pointers to their ends. */
void leave_copy_loop(struct analysis *an, const struct block *loop);

/* names.c: whether a member may tell the kind of its object, and whether a struct has such a one.
 */
bool looks_like_tag(const struct member *member);
bool looks_like_header(const struct type *type);

/* How many of a member's words a name has. Case, plurals and a prefix do not count. */
enum kinship {
	KIN_NONE,
	KIN_SOME,
	KIN_ALL,
};

enum kinship kinship_of(const char *name, const char *member);
/* Whether @function has all the words of @member, and ends with the last of them. */
bool is_accessor_of(const char *function, const char *member);
/* Whether an enum's @value is @member plus words that the enum's @other value has too. */
bool is_value_for(const char *value, const char *other, const char *member);

/* unions.c. The first is called before a step, and notes what that does with its registers. */
void note_operands(struct analysis *an);
void note_passed(struct analysis *an, const struct callee *callee);
void note_returned(struct analysis *an, const struct type *result);
/* What the later operations of the current step do with the value that @load gives. */
unsigned int treatments_in_step(const struct analysis *an, const struct op *load);
/* What the pointer points at that the step compares that value with; or no type. */
struct view pointer_compared_in_step(const struct analysis *an, const struct op *load);
/* The base of @op came from a union. If the access has @fits in one type, it points to that. */
void learn_from_access(struct analysis *an, const struct op *op, const struct fits *fits);

/* virtual.c. The current step loads the value of @origin from @address: notes a table in that. */
void note_virtual_load(struct analysis *an, uint32_t origin, const struct value *address,
		       const struct fits *fits, struct value *loaded);
/* Whether @object plus @distance is a virtual base; then sets @object to it. */
bool reach_virtual_base(const struct analysis *an, struct value *object,
			const struct value *distance);

#endif
