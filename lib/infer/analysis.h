/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The dataflow over one routine. It gives each register and stack slot a value before each step,
 * and hands each access to a callback once its address is final. A thread reuses one analysis for
 * all of its routines.
 */
#ifndef LIB_INFER_ANALYSIS_H
#define LIB_INFER_ANALYSIS_H

#include "lib/code/callees.h"
#include "lib/infer/facts.h"
#include "lib/infer/frame.h"
#include "lib/infer/summary.h"
#include "lib/infer/uses.h"

/* The values of the cells: the general registers, and then word-sized stack slots. */
struct state {
	struct value *cells;
	uint32_t count; /* later slots are unknown; 0 if no path has come here yet */
	uint32_t capacity;
};

/* What the dataflow keeps for one block. */
struct block_flow {
	struct state in; /* kept only for a loop head */
	struct state out;
	struct block_facts facts;
	uint32_t mark;	 /* for a search of the graph */
	bool dirty;	 /* The block must run again. */
	bool unanswered; /* The block is in a loop, and has run since its accesses were answered. */
};

enum round {
	ROUND_SOLVE,
	ROUND_ANSWER,
};

#define ANY_PLACE INT32_MIN

/* A store through a pointer, or a call that gets it. */
struct change {
	uint64_t moment;
	uint32_t origin;
	int32_t place; /* the delta of the store's address, or ANY_PLACE */
};

struct resolution;

/* Receives an access of the current step. If an access comes twice, the later call counts. */
typedef void access_fn(void *context, const struct op *op, const struct value *address,
		       struct resolution *resolution);

struct analysis {
	struct domain domain;
	access_fn *answer;
	void *context;
	struct summary_source *summaries; /* NULL while a summary is being made */
	struct summary *summary;	  /* the summary being made, or NULL */

	/* The earlier stages */
	const struct image *image;
	const struct code *code;
	const struct registers *regs;
	const struct locals *locals;
	struct callees *callees;
	struct budget *budget;

	/* Each of these belongs to the files that implement it. */
	struct facts facts;
	struct frame frame;
	struct later_uses uses;
	VEC(struct change) changes;
	struct inlined_step *inlined;	    /* for each step; or NULL */
	struct virtual_load *virtual_loads; /* for each step, once there is one */
	struct local_call *exits;	    /* for each step, in a summary */
	const uint32_t *dominators;	    /* once they have been needed */
	struct table table_loads;
	struct memo memo;

	struct block_flow *flows; /* for each block */
	uint64_t *live; /* for each block: the registers whose values on entry can matter */
	uint32_t marks;

	/* The current position and state */
	enum round round;
	uint32_t block, step;
	const struct state *current; /* a saved state that equals @cells; or NULL */
	uint32_t cell_count;
	struct value temps[2];
	struct value jump_target;
	struct value cells[MAX_CELLS];
};

/* analysis.c. A zeroed analysis can be closed. */
void analysis_open(struct analysis *an, access_fn *answer, void *context);
void analysis_close(struct analysis *an);
/* Completes the graph of @code with its jump tables, and prepares for solve(). */
void analysis_start(struct analysis *an, struct code *code, struct callees *callees,
		    rule_set rules_off);

/* Call only while accesses are answered. Returns NULL when memory runs out. */
const uint32_t *dominators_of(struct analysis *an);

/* changes.c: the current step stores through @pointer, or passes it to a function. */
void note_change(struct analysis *an, const struct value *pointer, bool is_call);
/*
 * Whether a step between @since and the current one may have changed the object that the value of
 * @origin points to. A store counts only if it is at @place, and a call always counts.
 */
bool may_have_changed(const struct analysis *an, uint32_t origin, int32_t place, uint32_t since);

/*
 * summary.c: call note_for_summary() before each call, jump and return, and finish_summary() at
 * the end.
 */
void note_for_summary(struct analysis *an);
void finish_summary(struct analysis *an, struct summary *summary);

/* solve.c: answers the dirty blocks and those that they change. Returns false at the work limit. */
bool solve(struct analysis *an);
/* Runs each block once, and returns whether that adds a jump table to @code. */
bool sweep_for_tables(struct analysis *an, struct code *code);

/* state.c: joins @other into the current state. */
void join_state(struct analysis *an, const struct state *other, bool back_edge);

/* transfer.c. run_step() returns the cells that the current step writes. */
uint64_t run_step(struct analysis *an);
struct value evaluate_sum(struct analysis *an, const struct sum *sum);

/* memory.c: runs the @nth operation of the current step, and returns the value that it loads. */
struct value run_access(struct analysis *an, const struct op *op, unsigned int nth);

/* members.c: returns the value of the word at @address, given the members that it @fits. */
struct value value_of_members(const struct analysis *an, const struct value *address,
			      const struct fits *fits);
/* Returns the value of the word at @offset in an aggregate that is kept in registers. */
struct value word_of_aggregate(const struct analysis *an, const struct type *type, uint32_t offset);

/* calls.c: these run a call, and a jump or return. run_call() returns the cells that it changes. */
uint64_t run_call(struct analysis *an);
void run_exit(struct analysis *an);
/* Returns the cell of @argument, or NULL. Stack arguments start at SP + @stack_shift. */
struct value *argument_holder(struct analysis *an, const struct argument *argument,
			      int64_t stack_shift);
/* Types what the routine's caller has passed, with the hidden pointer to a large result. */
void learn_parameters(struct analysis *an);
/* Sets the register that the CFA is based on at @pc, as the CFI has it. */
void frame_from_cfi(struct analysis *an, uint64_t pc);

/*
 * jump_tables.c: finds the table that the current step jumps through, and adds it to @code. Returns
 * whether it found one.
 */
bool find_jump_table(struct analysis *an, struct code *code);
/* Whether @address is in no symbol, and holds an entry that leads into the routine. */
bool starts_jump_table(const struct analysis *an, const struct value *address, uint32_t entry_size);

/* fixed_registers.c */
struct value special_base(struct analysis *an, enum special_base base);
/* Returns a pointer to the struct that all units know by @tag. */
struct value pointer_to_struct(struct analysis *an, const char *tag, enum rule rule);
/* Gives the thread pointer's and the global pointer's registers their values. */
void set_fixed_registers(struct analysis *an);

static inline const struct step *current_step(const struct analysis *an)
{
	return &an->code->steps.at[an->step];
}

static inline struct block_flow *flow_of(const struct analysis *an, const struct block *block)
{
	return &an->flows[block - an->code->blocks.at];
}

static inline unsigned int word_size(const struct analysis *an)
{
	return an->domain.word_size;
}

static inline struct value read_cell(const struct analysis *an, uint8_t cell)
{
	if (cell < CELL_TEMP0)
		return an->cells[cell];
	if (cell <= CELL_TEMP1)
		return an->temps[cell - CELL_TEMP0];
	return cell == CELL_NONE ? value_at(VALUE_NUMBER, 0) : value_unknown(REASON_INSTRUCTION);
}

/* Returns the value that the store @op writes. */
static inline struct value stored_operand(const struct analysis *an, const struct op *op)
{
	if (op->has_imm)
		return value_constant(&an->domain, (int64_t)op->imm, false);
	return op->src == CELL_NONE ? value_unknown(REASON_INSTRUCTION) : read_cell(an, op->src);
}

static inline bool has_operand(const struct op *op, uint8_t cell)
{
	return op->src == cell || op->sum.base == cell || op->sum.index == cell;
}

/* Returns the stub of the function that @step calls or jumps to directly, or NULL. */
static inline const struct stub *stub_called(const struct analysis *an, const struct step *step)
{
	if (!step->target || !an->callees->of_step[step - an->code->steps.at])
		return NULL;
	return stub_at(an->callees, step->target);
}

/* Whether accesses are being answered in the first round, which collects uses for the second. */
static inline bool is_collecting(const struct analysis *an)
{
	return an->round == ROUND_ANSWER && !an->uses.are_known;
}

static inline uint32_t join_origin(uint32_t block, unsigned int cell)
{
	return ORIGIN_JOIN | block << ORIGIN_SHIFT | cell;
}

/* An instruction makes a value for each operation, and one for each cell that it only clobbers. */
static inline uint32_t step_origin(uint32_t step, unsigned int tag)
{
	return (step + 1) << ORIGIN_SHIFT | tag;
}

/* Returns the number of the block, for an origin that join_origin() made. */
static inline uint32_t origin_block(uint32_t origin)
{
	return (origin & ~ORIGIN_JOIN) >> ORIGIN_SHIFT;
}

/* Returns the number of the step, for an origin that step_origin() made. */
static inline uint32_t origin_step(uint32_t origin)
{
	return (origin >> ORIGIN_SHIFT) - 1;
}

#define CLOBBER_TAG(cell) (INSN_MAX_OPS + (cell))

#endif
