/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A function's variables with their places, and its call sites, from one walk of its DIEs. */
#ifndef LIB_DWARF_LOCALS_H
#define LIB_DWARF_LOCALS_H

#include "lib/dwarf/accessor.h"
#include "lib/dwarf/location.h"

/* All inlined copies of a variable share one. */
struct declaration {
	struct die die;
	const struct type *type;
	const struct type *pointee; /* NULL unless the type is a pointer */
	const char *name;	    /* once variable_name() has read it */
};

struct variable {
	struct declaration *declaration;
	const struct type *type;
	uint16_t depth; /* of its scope: 0 for the function's own */
	bool parameter; /* of the function itself */
	bool is_result; /* Go lists a function's results among its parameters. */
};

const char *variable_name(const struct variable *variable);

/* For the pcs in @range, which may be empty, a variable or a piece of it is at @place. */
struct binding {
	struct range range;
	struct place place;
	uint32_t variable;
	bool fixed; /* the variable has no other place: @range is one of its scope's */
};

struct call_site {
	uint64_t return_pc;
	const uint8_t *callee; /* the address of its DIE, as a key */
	struct die die;
};

/* Reads the DIE of the function that is called there. */
bool call_site_callee(const struct call_site *site, struct entry *callee);

struct inlined_call {
	const struct accessor *accessor;
	size_t first_range, range_count; /* in @scopes */
};

/* Code that LTO has inlined from another unit than that of the code around it. */
struct foreign_code {
	struct range range;
	struct unit_reader *unit;
};

/* A zeroed one is empty. Reading another function reuses its memory. */
struct locals {
	VEC(struct variable) variables;	  /* in the order of their DIEs */
	VEC(struct binding) bindings;	  /* in the same order */
	VEC(struct call_site) calls;	  /* by return address */
	VEC(struct inlined_call) inlined; /* of accessors, in the order of their DIEs */
	VEC(struct die) all_inlined;	  /* of any function, in the same order */
	VEC(struct range) scopes;
	struct unit_reader *source_unit;
	VEC(struct foreign_code) foreign; /* in the order of their DIEs */
	bool past_limit;		  /* there were too many, so it has none */
};

enum locals_extent {
	ALL_LOCALS,
	ONLY_PARAMETERS,
};

/* @function may be NULL. The result lasts as long as @home. When memory runs out, debug_failed() tells. */
void locals_read(struct locals *locals, struct home *home, const struct entry *function,
		 enum locals_extent extent);
/* The unit whose source has the code at @pc, and which describes its types; or NULL. */
struct unit_reader *source_unit_at(const struct locals *locals, uint64_t pc);
void locals_free(struct locals *locals);

#endif
