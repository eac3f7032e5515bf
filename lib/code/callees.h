/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The functions that a routine calls, and where they take and return pointers. */
#ifndef LIB_CODE_CALLEES_H
#define LIB_CODE_CALLEES_H

#include "lib/code/code.h"
#include "lib/dwarf/locals.h"

enum callee_kind {
	CALLEE_UNKNOWN,	       /* follows the ABI, as far as we can tell */
	CALLEE_COMPILED,       /* has a DIE from a compiler */
	CALLEE_TRACER,	       /* mcount and the like: changes nothing */
	CALLEE_POPPING_TRACER, /* a tracer that also pops a word which its caller pushed */
	CALLEE_THREAD_POINTER, /* returns the thread pointer, and changes nothing else */
	CALLEE_WRITE_BARRIER,  /* Go's, which changes only @cell */
	CALLEE_TLS_RESOLVER,   /* __tls_get_addr() */
	CALLEE_PC_THUNK,       /* puts its return address in @cell */
	CALLEE_RETPOLINE,      /* goes to the address in @cell */
};

struct argument {
	const struct type *pointee;
	int32_t stack_offset; /* from SP before the call, if @cell is CELL_NONE */
	uint8_t cell;
};

struct callee {
	enum callee_kind kind;
	uint32_t unit;		   /* that defines it, if it is CALLEE_COMPILED */
	const struct type *result; /* NULL if unknown */
	uint64_t integer_cells;	   /* the registers that pass word-sized integer arguments */
	bool takes_aggregate;	   /* by value */
	bool noreturn;
	bool cloned; /* Its arguments and result may not be those that it declares. */
	uint8_t cell;
	uint8_t argument_count;
	struct argument arguments[]; /* those that are pointers */
};

/* What the first instructions at an address amount to. */
struct stub {
	uint64_t destination; /* where a PLT entry or veneer leads; else the address itself */
	const char *name;     /* of the symbol there, or NULL */
	bool is_external;     /* That symbol is external, and is not that of a clone. */
	const struct callee *callee; /* if the code or the name tells enough; else NULL */

	/* What the debug info has at the destination, once a call has needed that */
	struct die_ref function;
	uint32_t unit;
	bool has_function, has_unit;
};

/* A zeroed struct is empty. It caches what it finds, as most calls repeat an earlier one. */
struct callees {
	const struct code *code;
	struct home *home;
	const struct locals *locals; /* of the routine */
	const struct callee *self;   /* the routine itself; NULL without debug info */
	/* Liveness takes every call to read all caller-saved registers. */
	bool reads_all_arguments;
	const struct callee **of_step; /* for each call and tail call */

	uint32_t unit; /* the unit whose types the cached signatures use */
	struct table signatures;
	struct arena signature_arena;
	struct table stubs;
	struct arena stub_arena;
	struct locals parameters;
};

/* Finds the callee of each step, and marks in @code the calls that never return. */
void callees_find(struct callees *callees, struct code *code, struct home *home,
		  const struct locals *locals, struct die_ref function);
void callees_free(struct callees *callees);

/* Neither gives NULL. @target is 0 for an indirect call. */
const struct callee *callee_of_call(struct callees *callees, uint64_t target, uint64_t return_pc);
const struct callee *callee_of_type(struct callees *callees, const struct type *function);

/* stubs.c. It gives NULL when memory runs out. */
struct stub *stub_at(struct callees *callees, uint64_t address);

/* arguments.c: a callee that is being described, with room for its arguments. */
union callee_draft {
	struct callee callee;
	char room[sizeof(struct callee) + MAX_ARGUMENTS * sizeof(struct argument)];
};

void place_by_abi(struct callees *callees, const struct type *function, struct callee *callee);
void place_by_locations(struct callees *callees, const struct entry *function, uint64_t entry,
			struct callee *callee);
/* Whether the ABI may return this aggregate in floating-point registers, whatever its size says. */
bool may_return_in_floats(const struct image *image, const struct type *result);

/* Whether an aggregate without a destructor is returned word by word in general registers. */
bool returns_in_words(const struct code *code, const struct type *result);

/* The size of the largest aggregate that general registers return. */
static inline unsigned int largest_result(const struct arch *arch)
{
	return (arch->code->one_word_results ? 1U : 2U) * arch->word_size;
}

/*
 * liveness.c: adds to @live, which has a word for each block, the registers that the block or its
 * successors read before they write them.
 */
void find_live_registers(const struct callees *callees, uint64_t *live);

#endif
