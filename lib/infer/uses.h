/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Spreads a fact to every copy of a value, and lets a later use type an earlier access. */
#ifndef LIB_INFER_USES_H
#define LIB_INFER_USES_H

#include "lib/infer/domain/value.h"

struct analysis;

/* What the code does with a value that it has loaded from a union. */
enum treatment {
	TREATED_AS_INTEGER = 1 << 0, /* It goes where an integer is declared. */
	TREATED_AS_FLOAT = 1 << 1,
	TREATED_AS_POINTER = 1 << 2,
	TREATED_AS_ADDRESS = 1 << 3, /* Memory is accessed through it. */
	TREATED_AS_CODE = 1 << 4,
	TREATED_AS_FACTOR = 1 << 5, /* It is multiplied, shifted or mixed with other bits. */
	TREATED_AS_TERM = 1 << 6,   /* It is added to another value, subtracted or ordered. */
	TREATED_AS_WHOLE = 1 << 7,  /* It goes into another union, or is passed in an aggregate. */
	TREATED_OTHERWISE = 1 << 8, /* On some path nothing that we follow reads it. */
};

/* A step at which a later use could type a value. */
struct need {
	struct uses *uses;
	uint32_t step;
};

struct later_uses {
	struct table by_origin;
	VEC(struct need) needs;
	bool of_unions; /* Some of the uses are of a value from a union. */
	bool are_known; /* All uses have been collected, and the second round applies them. */
};

#define MAX_USES 6

struct step_list {
	uint32_t count;
	uint32_t at[MAX_USES];
};

/* Appends @step, unless the list is full or already ends with it. */
void add_step(struct step_list *steps, uint32_t step);
/* Whether every path from @step that returns passes one of the @uses. */
bool use_must_follow(struct analysis *an, const struct step_list *uses, uint32_t step);

void start_uses(struct analysis *an);

/* The program treats the value in @holder, and so its copies, as pointing to @fact. */
void learn(struct analysis *an, struct value *holder, struct view fact, enum rule rule);
/* Like learn(), for a value that goes where @type is declared. */
void learn_declared(struct analysis *an, struct value *holder, const struct type *type,
		    enum rule rule);

/* Like learn(), for an integer. A pointer keeps its type, unless it came from a union. */
void learn_number(struct analysis *an, struct value *holder);

/* Notes a treatment of @value, if it came from a union. */
void note_treatment(struct analysis *an, const struct value *value, enum treatment treatment);
/* Notes that @value is used as a pointer to @view, without typing it. */
void note_pointer_use(struct analysis *an, const struct value *value, struct view view,
		      bool is_guess);
/* @value, from a union, becomes @joined where paths meet, and shares its treatments. */
void note_join(struct analysis *an, const struct value *value, const struct value *joined);
/*
 * Returns the treatments of the value that the current step loads from a union. They are known only
 * in the second round, so the first gets 0.
 */
unsigned int treatments_of(struct analysis *an, uint32_t origin);

/* The routine reaches an element of @type from its neighbour. That counts in the second round. */
void note_elements(struct analysis *an, const struct type *type);
/*
 * Calls note_elements() once the routine has accessed the same member of two elements, as an
 * unrolled loop does.
 */
void note_element_access(struct analysis *an, const struct type *type, int32_t offset);
bool has_elements(struct analysis *an, const struct type *type);

/* Whether the uses are known. If they are not, the current step will be answered again. */
bool is_second_round(struct analysis *an);

/* @value goes to the current step's callee as a void pointer, in @cell. */
void note_untyped_argument(struct analysis *an, const struct value *value, uint8_t cell);
/*
 * For a summary, call watch_parameters() on entry. use_of_parameter() then returns the type that
 * all paths use a parameter as.
 */
void watch_parameters(struct analysis *an);
struct view use_of_parameter(struct analysis *an, uint8_t cell);

/*
 * Call before @cell becomes part of a sum. If its value has no type, it gets the one that a later
 * use or another routine shows. @is_base says that @cell is the base of an access.
 */
void recall_use(struct analysis *an, uint8_t cell, bool is_base);
/* Returns the type that later uses give the value of @origin, if any, and sets *@rule. */
struct view later_use(struct analysis *an, uint32_t origin, enum rule *rule);
/* Returns a larger type that every path from here on gives the value of @origin, if any. */
struct view certain_use(struct analysis *an, uint32_t origin);
/* Makes dirty the blocks in which a later use counts, and returns whether there are any. */
bool recall_uses(struct analysis *an);

#endif
