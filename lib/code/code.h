/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The instructions of one routine, and their control-flow graph. A thread reuses one struct for all
 * its routines. A function that fails notes that in the budget, and leaves its result incomplete.
 */
#ifndef LIB_CODE_CODE_H
#define LIB_CODE_CODE_H

#include "lib/code/budget.h"
#include "lib/code/kernel_edges.h"
#include "lib/code/registers.h"
#include "lib/dwarf/routine.h"

#define NO_INDEX UINT32_MAX
/* A value's origin has only enough bits to number this many steps. */
#define MAX_STEPS ((1 << 22) - 1)
/* Long runs of code are cut into blocks, so that one word has a bit for each step of a block. */
#define MAX_BLOCK_STEPS 64

/* One instruction. */
struct step {
	uint64_t pc;
	uint64_t target;
	uint64_t written, read; /* a bit for each register cell */
	struct op *ops;
	uint32_t block;
	uint32_t target_step;  /* of a direct jump or branch within the routine; else NO_INDEX */
	uint32_t table;	       /* the jump table that it goes through, or NO_INDEX */
	uint32_t first_access; /* how many accesses the steps before it make */
	uint8_t op_count;
	uint8_t length;
	uint8_t flow;	   /* enum flow */
	uint8_t condition; /* enum condition */
	/* It is set if the step may be skipped. Steps with one predicate share a block. */
	uint8_t predicate;
	uint8_t target_cell;
	uint8_t zero_cell; /* as zero_test in struct insn */
	bool branches_on_zero : 1;
	bool changes_flags : 1;
	bool is_nop : 1;
	bool is_tail : 1; /* It is a nop or a stack load that belongs to the call before it. */
	bool never_returns : 1; /* It calls a function that is known not to return. */
	bool stands_apart : 1;	/* It starts a replacement, which nothing falls into. */
	bool leader : 1;
};

/* The steps that start in 32 bytes of code. */
struct signpost {
	uint32_t first_step;
	uint32_t starts; /* a bit for each byte */
};

struct edge {
	uint32_t from, to;
};

struct table_target {
	uint32_t step;
	uint32_t entry; /* the number of the table's entry; NO_INDEX if several lead there */
};

struct jump_table {
	uint64_t address;
	int64_t base;
	uint32_t first, count; /* in @table_targets */
};

/* Block 0 is the function's caller. A jump table has a block without steps too. */
struct block {
	uint32_t first_step;
	uint32_t first_pred, pred_count;
	uint32_t first_succ, succ_count;
	uint32_t order; /* in reverse postorder; NO_INDEX if it is left out */
	uint32_t twin;	/* the block that a kernel may patch over this one's start, or 0 */
	uint8_t step_count;
	bool orphan; /* It is reached in a way that we do not know. */
	bool padding;
	bool loop_head;
};

struct code {
	const struct image *image;
	const struct kernel_edges *kernel_edges;
	struct budget *budget;

	/* What is to be decoded */
	const struct language *language;
	range_vec parts;	      /* in address order */
	replacement_vec replacements; /* the parts that a kernel's alternatives patch in */
	uint64_t entry;

	/* Its instructions */
	VEC(struct step) steps;
	VEC(struct op) ops;
	VEC(struct signpost) guide; /* from @entry on */
	uint64_t written;	    /* the cells that any step writes */
	uint32_t access_count;
	/* The routine has more instructions than @steps can take, so that is empty. */
	bool too_long;

	/* Its graph */
	VEC(struct edge) hidden_edges; /* between steps */
	VEC(struct jump_table) tables;
	VEC(struct table_target) table_targets;
	VEC(struct block) blocks;
	VEC(struct edge) edges; /* between blocks */
	VEC(uint32_t) preds;
	VEC(uint32_t) succs;
	VEC(uint32_t) order;
	bool has_orphans;

	struct registers regs;
};

/* code.c */
void code_open(struct code *code, const struct image *image,
	       const struct kernel_edges *kernel_edges, struct budget *budget);
void code_close(struct code *code);
/* Starts another routine, whose parts and entry the caller then sets. */
void code_start(struct code *code, const struct language *language);

/*
 * replacements.c. As routine_at(), but for code that a kernel's alternatives patch in, it gives the
 * function that is patched.
 */
bool routine_or_replacement_at(struct debug *debug, const struct kernel_edges *edges, uint64_t pc,
			       struct routine *routine);
/* Adds to the parts the code that a kernel's alternatives patch into them. */
void code_add_replacements(struct code *code, struct debug *debug);

/* decode.c. A routine that is too long is handed to @overflow in pieces, each as its steps. */
typedef void code_overflow_fn(const struct code *code, void *context);
void code_decode(struct code *code, code_overflow_fn *overflow, void *context);
/* If @insn executes another instruction that can be read, gives @insn the effects of that one. */
void follow_execute(const struct image *image, struct insn *insn);

/* graph.c. Call code_mark_leaders() once, and the other two again after each new jump table. */
void code_mark_leaders(struct code *code);
void code_build_graph(struct code *code);
void code_order_blocks(struct code *code, bool with_orphans);

/*
 * dominators.c: the immediate dominator of each block, in the routine's arena. NULL when memory
 * runs out.
 */
const uint32_t *find_dominators(const struct code *code);
/* Whether all paths to @block pass @earlier. It is also false if the two are too far apart. */
bool dominates(const uint32_t *dominators, uint32_t earlier, uint32_t block);

/* known_zero.c: where a copy runs only after its source tested as 0, makes it load the constant. */
void code_fold_known_zeros(struct code *code);

/* shapes.c. The last comparison in @block, or NULL. */
const struct op *last_comparison(const struct code *code, const struct block *block);
/* Whether @block does nothing but move several words and step its pointers. */
bool only_copies(const struct code *code, const struct block *block);
/* The one step that can run before @step, or NULL. */
const struct step *only_predecessor(const struct code *code, const struct step *step);

#define for_each_op(op, step) \
	for (const struct op *op = (step)->ops; op < (step)->ops + (step)->op_count; op++)

#define SIGNPOST_BYTES 32

/*
 * The first step at or after @pc, or the count of steps if there is none. This runs for each range
 * of each variable, so @guide replaces the binary search for most addresses.
 */
static inline uint32_t step_from(const struct code *code, uint64_t pc)
{
	uint64_t into = pc - code->entry;
	const struct signpost *post;

	if (into / SIGNPOST_BYTES >= code->guide.count)
		return pc ? (uint32_t)vec_count_up_to(&code->steps, pc, pc - 1) : 0;
	post = &code->guide.at[into / SIGNPOST_BYTES];
	return post->first_step +
	       count_ones(post->starts & (uint32_t)low_bits(into % SIGNPOST_BYTES));
}

/* The step at exactly @pc, or NO_INDEX. */
static inline uint32_t step_at(const struct code *code, uint64_t pc)
{
	uint32_t step = step_from(code, pc);

	return step < code->steps.count && code->steps.at[step].pc == pc ? step : NO_INDEX;
}

/* Only for a block that has steps. */
static inline const struct step *last_step_of(const struct code *code, const struct block *block)
{
	return &code->steps.at[block->first_step + block->step_count - 1];
}

static inline bool is_unresolved_jump(const struct step *step)
{
	return step->flow == FLOW_JUMP && step->target_cell != CELL_NONE && step->table == NO_INDEX;
}

static inline bool has_unresolved_jump(const struct code *code)
{
	vec_for_each(step, &code->steps)
		if (is_unresolved_jump(step))
			return true;
	return false;
}

/* How many accesses of the routine come before @access, which is one of @step's. */
static inline uint32_t access_number(const struct step *step, const struct op *access)
{
	uint32_t number = step->first_access;

	for (const struct op *op = step->ops; op < access; op++)
		number += op_is_access(op);
	return number;
}

/* The registers that an operation reads. */
static inline uint64_t cells_read_by(const struct op *op)
{
	return bit_of_cell(op->src) | bit_of_cell(op->sum.base) | bit_of_cell(op->sum.index) |
	       (op->conditional ? bit_of_cell(op->dst) : 0);
}

static inline bool step_has_access(const struct step *step)
{
	for_each_op(op, step)
		if (op_is_access(op))
			return true;
	return false;
}

#endif
