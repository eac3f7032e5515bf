/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The stack frame: its variables, the slots that the state follows, and saved registers. */
#ifndef LIB_INFER_FRAME_H
#define LIB_INFER_FRAME_H

#include "lib/code/registers.h"
#include "lib/dwarf/locals.h"
#include "lib/infer/domain/value.h"

struct analysis;

/* The registers and the stack slots together. */
#define MAX_CELLS 168
#define MAX_OCCUPANTS 4

/* SP after it has been aligned is an unknown distance from the CFA, so it gets a place far away. */
#define REALIGNED_FRAME (-(INT64_C(1) << 30))

struct frame_range {
	int64_t start, end;
};

/* Over some steps, [@start, @end) from a register or the CFA holds a variable or a piece of it. */
struct stack_variable {
	uint64_t place; /* @base and @start, to sort by */
	int64_t start, end;
	int64_t reach; /* the highest @end so far among the entries with this base */
	const struct binding *binding;
	uint32_t first_step, end_step; /* the steps at which it can count */
	uint8_t base;		       /* a cell, or CELL_NONE for the CFA */
};

/* The stack variables that can count in one stretch of steps, by place. */
struct region {
	struct stack_variable *at;
	size_t count;
};

struct slot {
	int64_t offset;
	bool escaped;
	bool loaded;
};

struct frame {
	VEC(struct stack_variable) variables;
	struct region *regions; /* in the arena */
	unsigned int region_shift;
	VEC(struct frame_range) escapes;
	VEC(struct frame_range) saves; /* of preserved registers */
	struct slot slots[MAX_CELLS];  /* by cell */
};

/* A variable that holds a byte of the frame. */
struct occupant {
	const struct variable *variable;
	int64_t address; /* of its first byte, from the CFA */
	struct frame_range extent;
	bool is_nearby; /* The variable's scope is only close to the current step. */
};

/* Returns the cell of the register @reg, or CELL_NONE for the CFA. */
static inline uint8_t cell_of_place(const struct registers *regs, uint16_t reg)
{
	if (reg == PLACE_CFA)
		return CELL_NONE;
	return reg < REG_LIMIT ? regs->cell_of[reg] : CELL_OTHER;
}

static inline bool is_stored(const struct place *place)
{
	return place->kind == PLACE_MEMORY || place->kind == PLACE_STORED_VALUE ||
	       place->kind == PLACE_INDIRECT;
}

/* stack_variables.c */
void start_frame(struct analysis *an);
void frame_free(struct frame *frame);
/*
 * Finds the variables at @offset from the CFA at the current step, or just after it for a @store.
 * Returns their number.
 */
size_t occupants_of(const struct analysis *an, int64_t offset, bool store,
		    struct occupant occupants[MAX_OCCUPANTS]);

/* Types the word that @op loads from @address by the variables that are said to be there. */
void learn_located(struct analysis *an, const struct op *op, const struct value *address,
		   struct value *loaded);

/*
 * slots.c: returns the cell of the word at @offset from the CFA. If there is none, makes one if
 * @create is set and there is room, and otherwise returns NULL.
 */
struct value *slot_at(struct analysis *an, int64_t offset, bool create);
void forget_slots(struct analysis *an, int64_t offset, uint64_t size);
void forget_escaped_slots(struct analysis *an);
/* Notes that we lose track of @value. If it points into the frame, other code may write there. */
void note_escape(struct analysis *an, const struct value *value);
/* Whether @op at @offset saves or restores a register for the caller. */
bool is_register_save(struct analysis *an, const struct op *op, int64_t offset);
/* Whether a slot is only ever stored to, as an outgoing argument is. */
bool is_write_only(const struct analysis *an, int64_t offset);

#endif
