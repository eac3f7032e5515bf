/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* From the value of an address to the members that an access through it touches. */
#ifndef LIB_ANSWER_RESOLVE_H
#define LIB_ANSWER_RESOLVE_H

#include <string.h>

#include "lib/infer/analysis.h"

struct resolution {
	enum dws_status status; /* DWS_STATUS_TYPED stands for any number of fits */
	enum dws_storage storage;
	enum reason reason;
	const char *variable;
	bool through_cast;
	struct fits fits;
};

void resolve(struct analysis *an, const struct value *address, const struct probe *probe,
	     bool store, struct resolution *resolution);

/* No fits. That is final for a push or a pop, whatever variable may be there. */
void resolve_nothing(struct resolution *resolution);

/* The address of a variable as a pointer into its type. False if there is no one variable. */
bool variable_view(struct analysis *an, const struct value *address, struct view *view);

/* The struct or union that the last member on the path belongs to. */
static inline const struct dws_type *fit_owner(const struct fit *fit)
{
	for (unsigned int depth = fit->path.depth; depth > 1; depth--)
		if (fit->path.steps[depth - 2])
			return type_element(fit->path.steps[depth - 2]->type);
	return fit->type;
}

static inline bool same_path(const struct fit *a, const struct fit *b)
{
	return a->type == b->type && a->path.depth == b->path.depth &&
	       memcmp(a->path.steps, b->path.steps, a->path.depth * sizeof(*a->path.steps)) == 0;
}

/* Whether it is a pointer to another of its own struct. */
static inline bool fit_is_link(const struct fit *fit)
{
	return fit->leaf->kind == TYPE_POINTER && type_same(type_target(fit->leaf), fit_owner(fit));
}

static inline void drop_fits(struct fits *fits, size_t first, size_t end)
{
	memmove(fits->at + first, fits->at + end, (fits->count - end) * sizeof(*fits->at));
	fits->count -= end - first;
}

/* A place that none of the fits has. */
static inline uint8_t next_place(const struct fits *fits)
{
	uint64_t taken = 0;

	for (size_t i = 0; i < fits->count; i++)
		taken |= BIT_ULL(fits->at[i].place);
	return ~taken ? (uint8_t)__builtin_ctzll(~taken) : 0;
}

/* answer.c: adds the row of an access of the current step. */
void add_row(struct analysis *an, const struct op *op, const struct value *address,
	     struct resolution *resolution);

/* narrow.c: what an instruction shows by itself of the data that it moves. */
struct probe probe_for(const struct analysis *an, const struct op *op, const struct value *address);
/* Drops the readings of an access that the code around it rules out. */
void narrow(struct analysis *an, const struct op *op, const struct value *address,
	    struct resolution *resolution);

/*
 * bit_fields.c: the bits of an access that the code around it uses or changes; 0 if unknown.
 * In a unit @of_fields, a copy uses them all.
 */
uint64_t bits_in_use(struct analysis *an, const struct op *op, bool of_fields);

/* kept_bits.c: the bits that a store changes, if it writes the others back as they were; or 0. */
uint64_t bits_changed(const struct analysis *an, const struct step *step, const struct op *store);

/* Whether the value that @op loads is scaled, subtracted or ordered, as only a number is. */
bool is_reckoned_with(struct analysis *an, const struct op *op);
/* Whether the value that @op loads is stored as it is, in another place than the stack. */
bool is_copied(struct analysis *an, const struct op *op);
/* Whether the bytes that @op loads soon get a new value, which keeps none of their bits. */
bool is_recomputed(struct analysis *an, const struct op *op);

/* synonyms.c. Drops the marked fits, except at a place where that would leave none. */
void drop_marked(struct fits *fits, const bool marked[MAX_FITS]);
void drop_synonyms(struct fits *fits);
/* Two types that hold the access in the same inner struct become that struct. */
void meet_in_common_struct(struct fits *fits);

/* explain.c: NULL when memory runs out. */
const char *explain(struct analysis *an, const struct op *op, const struct value *address,
		    const struct resolution *resolution);

/* loop_bounds.c: drops the fits if the loop is known to run past their array. */
void check_loop_bound(const struct analysis *an, const struct op *op, const struct value *address,
		      struct resolution *resolution);
/* Whether the block does nothing but move several words and step its pointers. */
bool only_copies(const struct analysis *an, const struct block *block);
/* Call with the state at @loop's exit. If @loop is a copy, moves its pointers to their ends. */
void leave_copy_loop(struct analysis *an, const struct block *loop);

/* jump_tables.c: whether what lies at @address, in no variable, leads into the routine. */
bool starts_jump_table(const struct analysis *an, const struct value *address, uint32_t entry_size);

#endif
