/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The rules that know one idiom of a library, a language or a compiler. Each has its own file. */
#ifndef LIB_INFER_RULES_RULES_H
#define LIB_INFER_RULES_RULES_H

#include "lib/infer/address/resolve.h"

/*
 * A rule for a pointer that was just loaded from @address, which is the member of @fit. It returns
 * whether it applies, and if so changes *@loaded. members.c lists these rules.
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

/* accessors.c: what is known of a step from the small inlined function that it came from. */
struct inlined_step {
	const struct accessor *ends; /* the function whose result the step makes, or NULL */
	bool ends_chain;	     /* The function's earlier steps made the base register. */
	bool moves_memory;	     /* The function takes a void pointer. */
};

void place_accessors(struct analysis *an);
/* Types the @result of @op, in a step that ends an accessor, if nothing else has. */
void learn_yield(struct analysis *an, const struct op *op, struct value *result);

/* across.c. Each returns a view without a type if the summaries show none. */
struct view callee_result(struct analysis *an, const struct step *call);
struct view callee_parameter(struct analysis *an, const struct step *call, uint8_t cell);
struct view callers_argument(struct analysis *an, uint8_t cell);

/* allocators.c: whether a step calls a function that allocates memory, or that may free it. */
bool allocates(const struct analysis *an, const struct step *step);
bool frees(const struct analysis *an, const struct step *step);

/*
 * containers.c: if a function takes a link or its container and returns a link, the result is in
 * the same container. Call this before the call's effects are applied to the state.
 */
void follow_link_call(struct analysis *an, const struct callee *callee, struct value *result);

/* go.c: forgets the slots in which a callee may have left results. Call this after each call. */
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

/*
 * names.c: whether a member may tell the kind of its object, and whether a struct looks like the
 * common header of several kinds of object.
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

/* unions.c. Call note_operands() before a step, to note what the step does with its registers. */
void note_operands(struct analysis *an);
void note_passed(struct analysis *an, const struct callee *callee);
void note_returned(struct analysis *an, const struct type *result);
/* What the later operations of the current step do with the value that @load gives. */
unsigned int treatments_in_step(const struct analysis *an, const struct op *load);
/* If the step compares that value with a pointer, returns what the pointer points at. */
struct view pointer_compared_in_step(const struct analysis *an, const struct op *load);
/*
 * Call if the base of @op came from a union. If just one of the union's pointers explains all the
 * @fits, the base gets that pointer's type.
 */
void learn_from_access(struct analysis *an, const struct op *op, const struct fits *fits);

/*
 * virtual.c. Call when the current step loads the value of @origin from @address. Notes the load of
 * a vtable's address or of a virtual base's offset, and types a loaded virtual function.
 */
void note_virtual_load(struct analysis *an, uint32_t origin, const struct value *address,
		       const struct fits *fits, struct value *loaded);
/* If @object plus @distance is a virtual base, points @object at that base and returns true. */
bool reach_virtual_base(const struct analysis *an, struct value *object,
			const struct value *distance);

#endif
