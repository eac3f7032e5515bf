/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What a call does to the state: whom it calls, what they take and give, and what they clobber. */
#ifndef LIB_INFER_CALLS_H
#define LIB_INFER_CALLS_H

#include "lib/infer/analysis.h"

enum callee_kind {
	CALLEE_UNKNOWN,	       /* follows the ABI, as far as we can tell */
	CALLEE_COMPILED,       /* has a DIE from a compiler */
	CALLEE_TRACER,	       /* mcount and the like: changes nothing */
	CALLEE_POPPING_TRACER, /* but for the word that its caller has pushed for it */
	CALLEE_THREAD_POINTER, /* returns that, and changes nothing else */
	CALLEE_WRITE_BARRIER,  /* Go's, which changes only @cell */
	CALLEE_TLS_RESOLVER,   /* __tls_get_addr() */
	CALLEE_PC_THUNK,       /* puts its return address in @cell */
	CALLEE_RETPOLINE,      /* goes to the address in @cell */
};

struct argument {
	const struct dws_type *type; /* a pointer */
	int32_t stack_offset;	     /* from SP before the call, if @cell is CELL_NONE */
	uint8_t cell;
};

struct callee {
	uint64_t key;
	enum callee_kind kind;
	const struct dws_type *result; /* NULL if unknown */
	uint32_t unit;		       /* that defines it, if it is CALLEE_COMPILED */
	bool noreturn;
	bool cloned; /* its arguments and result may not be those that it declares */
	uint8_t cell;
	uint8_t argument_count;
	struct argument arguments[MAX_ARGUMENTS];
};

/* The size of the largest aggregate that general registers return. */
static inline unsigned int largest_result(const struct analysis *an)
{
	return (an->image->arch->code->one_word_results ? 1 : 2) * word_size(an);
}

/* signature.c. None gives NULL. @target is 0 for an indirect call. */
const struct callee *callee_of_call(struct analysis *an, uint64_t target, uint64_t return_pc);
const struct callee *callee_of_type(struct analysis *an, const struct dws_type *function);
const struct callee *callee_of_function(struct analysis *an, struct die_ref function,
					uint64_t entry);

/* Whether the ABI may return this aggregate in floating-point registers, whatever its size says. */
bool may_return_in_floats(const struct analysis *an, const struct dws_type *result);

/* stubs.c: what the first instructions at an address amount to. */
struct stub {
	uint64_t key;
	uint64_t destination; /* where a PLT entry or veneer leads; else the address itself */
	const char *name;     /* of the symbol there, or NULL */
	struct callee callee; /* as far as the code and the name tell */
};

const struct stub *stub_at(struct analysis *an, uint64_t address);

/* Whether a step calls for fresh memory. The debug info does not say, so the name must. */
bool allocates(struct analysis *an, const struct step *step);

/* calls.c: the control flow of the current step, after its operations. Returns the cells changed.
 */
uint64_t run_call(struct analysis *an);
void run_exit(struct analysis *an);
/* Types what the routine's caller has passed, with the hidden pointer to a large result. */
void learn_parameters(struct analysis *an);
/* Sets the register that the CFA is based on at @pc, as the CFI has it. */
void frame_from_cfi(struct analysis *an, uint64_t pc);

#endif
