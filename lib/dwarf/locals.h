/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A function's variables with their places, and its call sites, from one walk of its DIEs. */
#ifndef LIB_DWARF_LOCALS_H
#define LIB_DWARF_LOCALS_H

#include "lib/dwarf/accessor.h"
#include "lib/dwarf/location.h"

struct variable {
	Dwarf_Die die;
	const struct dws_type *type;
	struct origin *origin; /* what it shares with other inlined copies; or NULL */
	const char *name;      /* once variable_name() has read it */
	uint16_t depth;	       /* of its scope: 0 for the function's own */
	bool parameter;	       /* of the function itself */
};

const char *variable_name(struct variable *variable);

/* For the pcs in @range, which may be empty, a variable or a piece of it is at @place. */
struct binding {
	struct range range;
	struct place place;
	uint32_t variable;
	bool fixed; /* the variable has no other place: @range is one of its scope's */
};

struct call_site {
	uint64_t return_pc;
	Dwarf_Die callee;
	size_t nth; /* in the order of their DIEs */
};

struct inlined_call {
	const struct accessor *accessor;
	size_t first_range, range_count; /* in @scopes */
};

/* A zeroed one is empty. Reading another function reuses its memory. */
struct locals {
	VEC(struct variable) variables;	  /* in the order of their DIEs */
	VEC(struct binding) bindings;	  /* in the same order */
	VEC(struct call_site) calls;	  /* by return address */
	VEC(struct inlined_call) inlined; /* of accessors, in the order of their DIEs */
	VEC(struct range) scopes;
	struct unit_reader unit;
	bool past_limit; /* there were too many, so it has none */
};

enum locals_extent {
	ALL_LOCALS,
	ONLY_PARAMETERS,
};

/* When memory runs out it sets @debug->arena.failed. */
void locals_read(struct locals *locals, struct debug *debug, struct die_ref function,
		 enum locals_extent extent);
void locals_free(struct locals *locals);

#endif
