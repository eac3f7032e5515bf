/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The analysis of one routine: decode it, build its graph, run the dataflow to a fixed point, and
 * read an answer for each access. One thread uses one analysis for routine after routine.
 */
#ifndef LIB_INFER_ANALYSIS_H
#define LIB_INFER_ANALYSIS_H

#include "lib/dwarf/language.h"
#include "lib/dwarf/locals.h"
#include "lib/dwarf/routine.h"
#include "lib/code/kernel_edges.h"
#include "lib/answer/rows.h"
#include "lib/infer/value.h"

/*
 * The state is an array of cells: the general registers, then word-sized stack slots. In a
 * decoded routine, the operations name cells in place of DWARF registers.
 */
#define MAX_REGISTER_CELLS 40
#define MAX_CELLS 168
#define CELL_TEMP0 252
#define CELL_TEMP1 253
#define CELL_OTHER 254 /* a register that we do not follow */
#define CELL_NONE REG_NONE

#define NO_INDEX UINT32_MAX
#define MAX_ARGUMENTS 8

/* The limits for one routine. Origins have room for the numbers of this many steps. */
#define MAX_STEPS ((1 << 22) - 1)
#define MAX_LIST_BYTES (256 << 20)
#define MAX_STATE_BYTES (1 << 30)
#define MAX_WORK (1 << 30) /* in looks at a fact, an edge or a table's entry */

struct registers {
	uint8_t cell_of[256]; /* by reg_t */
	const char *names[MAX_REGISTER_CELLS];
	uint8_t count;
	uint8_t sp, frame_pointer;
	uint8_t arguments[MAX_ARGUMENTS], argument_count;
	uint8_t results[2];
	uint8_t entry_cfa_offset, cfa_bias; /* as in arch.h, for the routine's language */
	uint64_t caller_saved;
	uint64_t preserved; /* what a function saves before it changes it: the return address too */
};

/* One instruction. */
struct step {
	uint64_t pc;
	uint64_t target;
	uint64_t written; /* cells */
	const struct callee *callee;
	const struct accessor *ends; /* it makes the result of this inlined function */
	uint32_t first_op;
	uint32_t block;
	uint32_t table; /* the jump table that it goes through, or NO_INDEX */
	uint8_t op_count;
	uint8_t length;
	uint8_t flow;	   /* enum flow */
	uint8_t condition; /* enum condition */
	uint8_t predicate; /* of a step that may be skipped: it has a block with others like it */
	uint8_t target_cell;
	bool changes_flags;
	bool is_nop;
	bool ends_chain;   /* it @ends an inlined function, whose earlier steps made its base */
	bool is_tail;	   /* of the call before it */
	bool moves_memory; /* it is in a small inlined function that takes a void pointer */
	bool stands_apart; /* it starts a replacement, which nothing falls into */
	bool leader;
};

/* The steps that start in 32 bytes of code. */
struct signpost {
	uint32_t first_step;
	uint32_t starts; /* a bit for each byte */
};

struct edge {
	uint32_t from, to;
};

struct jump_table {
	uint64_t address;
	int64_t base;
	uint32_t first, count; /* in @table_targets */
};

struct state {
	struct value *cells;
	uint32_t count; /* later slots are unknown; 0 if no path has come here yet */
	uint32_t capacity;
};

/* Block 0 is the function's caller. A jump table has a block without steps too. */
struct block {
	uint32_t first_step, step_count;
	uint32_t first_pred, pred_count;
	uint32_t first_succ, succ_count;
	uint32_t first_fact, fact_count;
	uint64_t fact_starts; /* a bit for each step at which one starts */
	uint64_t fact_cells;  /* of those that last longer than a step */
	uint64_t live;	      /* the registers whose values on entry can matter */
	uint32_t order;	      /* in reverse postorder; NO_INDEX if left out */
	uint32_t mark;
	uint32_t twin; /* the block of a replacement for this one's start, or 0 */
	bool orphan;   /* reached in a way that we do not know */
	bool padding;
	bool loop_head;
	bool dirty;
	bool unanswered; /* in a loop: it has run since its rows were written */
	size_t first_row;
	struct state in; /* only of a loop head */
	struct state out;
};

/* Over some steps of one block, a register points at @view; or a slot, if it is @stored. */
struct fact {
	struct view view;
	uint32_t block;
	uint32_t first_step, end_step; /* equal for a fact that holds only between two steps */
	uint32_t variable;
	int32_t slot_offset; /* from @cell, or from the CFA for CELL_NONE */
	uint8_t cell;
	bool stored;
	bool early;	   /* the register may not hold the variable yet */
	bool unless_frame; /* of the frame pointer's register, where that holds something else */
};

/* Over @range, [@start, @end) from a register or the CFA holds a variable or a piece of it. */
struct stack_variable {
	uint64_t place; /* @base and @start, to sort by */
	int64_t start, end;
	int64_t reach; /* the highest end up to here, among those with this base */
	const struct binding *binding;
	uint32_t first_step, end_step; /* at which it can count */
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

struct frame_range {
	int64_t start, end;
};

/* A store to a slot without a variable: a spill, or an argument if nothing here loads it. */
struct stack_store {
	size_t row;
	int64_t offset;
};

/* A step at which a later use could type a value. */
struct need {
	const struct uses *uses;
	uint32_t step;
};

enum round {
	ROUND_SOLVE,
	ROUND_ANSWER,
};

struct analysis {
	struct debug *debug;
	const struct image *image;
	struct registers regs;
	struct table signatures, stubs; /* their entries are in the debug's arena */
	struct locals callee_locals;
	const struct kernel_edges *kernel_edges;

	/* The routine */
	struct routine routine;
	range_vec parts;
	replacement_vec replacements; /* those of the parts that are no code of its own */
	uint64_t entry;
	const struct language *language;
	const struct callee *self; /* NULL without debug info */
	struct locals locals;
	struct arena arena;
	VEC(struct step) steps;
	VEC(struct op) ops;
	VEC(struct signpost) guide; /* from @guide_start on */
	uint64_t guide_start;
	bool too_long;	  /* for @steps, so it has none, and its rows are done */
	uint64_t written; /* the cells that any step writes */
	uint64_t work;

	/* Its graph */
	VEC(struct edge) hidden_edges; /* between steps */
	VEC(struct jump_table) tables;
	VEC(uint32_t) table_targets;
	VEC(struct block) blocks;
	VEC(struct edge) edges; /* between blocks */
	VEC(uint32_t) preds;
	VEC(uint32_t) succs;
	VEC(uint32_t) order;
	uint32_t marks;
	bool has_orphans;

	/* What the debug info says of it */
	VEC(struct fact) facts, unsorted_facts;
	VEC(struct stack_variable) stack_variables;
	struct region *regions; /* in the arena */
	unsigned int region_shift;
	VEC(const struct binding *) sums;

	/* What the dataflow finds */
	struct slot slots[MAX_CELLS];
	uint32_t cell_count;
	VEC(struct frame_range) escapes;
	VEC(struct frame_range) saves; /* of preserved registers */
	VEC(struct stack_store) stack_stores;
	struct table table_loads, uses;
	struct virtual_load *virtual_loads; /* for each step, once there is one */
	bool recalls;			    /* later uses are known and count */
	VEC(struct need) needs;

	/* Where it stands */
	enum round round;
	uint32_t block, step;
	struct value cells[MAX_CELLS];
	struct value temps[2];
	struct value jump_target;
	const struct op *write_back; /* the store that ends the last change of bit-fields */
	uint64_t changed_bits;
	struct rows *rows;
};

static inline const struct step *current_step(const struct analysis *an)
{
	return &an->steps.at[an->step];
}

static inline const struct op *ops_of(const struct analysis *an, const struct step *step)
{
	return &an->ops.at[step->first_op];
}

static inline bool is_unresolved_jump(const struct step *step)
{
	return step->flow == FLOW_JUMP && step->target_cell != CELL_NONE && step->table == NO_INDEX;
}

static inline bool op_is_access(const struct op *op)
{
	return op->kind == OP_LOAD || op->kind == OP_STORE || op->kind == OP_UPDATE;
}

static inline unsigned int word_size(const struct analysis *an)
{
	return an->image->arch->word_size;
}

/* Ends the work on this routine as a lack of memory would, but on this routine only. */
static inline bool give_up(struct analysis *an)
{
	an->arena.failed = an->arena.past_limit = true;
	return false;
}

static inline bool spend(struct analysis *an, uint64_t work)
{
	an->work += work;
	return an->work <= MAX_WORK || give_up(an);
}

/* Pushes onto one of the analysis's arrays, and notes a failure in its arena. */
#define push_or_fail(an, vec, ...)                                         \
	((vec)->count >= MAX_LIST_BYTES / sizeof(__typeof__(*(vec)->at)) ? \
		 give_up(an) :                                             \
		 vec_push(vec, __VA_ARGS__) || !((an)->arena.failed = true))

static inline uint32_t join_origin(uint32_t block, unsigned int cell)
{
	return ORIGIN_JOIN | block << ORIGIN_SHIFT | cell;
}

/* An instruction makes a value for each operation, and one for each cell that it only clobbers. */
static inline uint32_t step_origin(uint32_t step, unsigned int tag)
{
	return (step + 1) << ORIGIN_SHIFT | tag;
}

#define CLOBBER_TAG(cell) (INSN_MAX_OPS + (cell))

/* analysis.c */
void analysis_open(struct analysis *an, struct debug *debug,
		   const struct kernel_edges *kernel_edges);
void analysis_close(struct analysis *an);
/* Adds a row for each access of the routine, in address order. False when memory runs out. */
must_check bool analyse(struct analysis *an, const struct routine *routine, struct rows *rows);
/* Drops the types that the thread has read, once they take much memory. */
void analysis_trim(struct analysis *an);

/* code.c */
void registers_init(struct registers *regs, const struct arch *arch,
		    const struct language *language);
void decode_routine(struct analysis *an);
/* Makes an instruction that executes another do what that one does, if it can be read. */
void follow_execute(const struct image *image, struct insn *insn);
/* The step at exactly @pc, or NO_INDEX. */
uint32_t step_at(const struct analysis *an, uint64_t pc);
/* The first step at or after @pc; the count of steps if there is none. */
uint32_t step_from(const struct analysis *an, uint64_t pc);

/* replacements.c. The first is routine_at(), but gives a replacement the function of its site. */
bool routine_or_replacement_at(struct debug *debug, const struct kernel_edges *edges, uint64_t pc,
			       struct routine *routine);
void add_replacement_parts(struct analysis *an);
void mark_replacements(struct analysis *an);

/* graph.c */
void build_graph(struct analysis *an);
void order_blocks(struct analysis *an, bool with_orphans);

/* liveness.c: sets @live of the blocks in the order. */
void find_live_registers(struct analysis *an);

/* jump_tables.c: notes the table that the current step jumps through. True if that is news. */
bool find_jump_table(struct analysis *an);
/* NULL if the block has none. */
const struct op *last_comparison(const struct analysis *an, const struct block *block);

/* facts.c */
void place_facts(struct analysis *an);
/* Applies those that come into force, or may have been overwritten, before the current step. */
void apply_facts(struct analysis *an, uint64_t written);
/* What the register or the stored word that a binding names points at, if the binding shows it. */
bool view_of_binding(const struct analysis *an, const struct binding *binding, struct view *view);
/* Types @address, the value of @sum, if a variable is said to be that sum. */
void learn_sum(struct analysis *an, const struct sum *sum, struct value *address);
/* The next fact after @last, or the first, on @value now; and what it says that @value points at.
 */
const struct fact *next_fact_on(const struct analysis *an, const struct value *value,
				const struct fact *last, struct view *view);
/* A pointer variable that holds @value now, or NULL. */
const char *variable_holding(const struct analysis *an, const struct value *value);

/* solve.c: answers the dirty blocks and those that they change. False past the work limit. */
bool solve(struct analysis *an);
/* Runs each block once, and returns whether that shows a new jump table. */
bool sweep_for_tables(struct analysis *an);

/* join.c. @inductive: on a loop's back edge, @b is @a moved on. */
struct value value_join(struct analysis *an, const struct value *a, const struct value *b,
			bool inductive);
void join_state(struct analysis *an, const struct state *other, bool back_edge);

/* fixed_registers.c */
struct value special_base(struct analysis *an, enum special_base base);
/* Whether @fit is a member that holds the task or the CPU's offset, which is then *@loaded. */
bool load_from_cpu_block(struct analysis *an, const struct fit *fit, struct value *loaded);
/* Gives the thread pointer's and the global pointer's registers their values. */
void set_fixed_registers(struct analysis *an);

/* transfer.c */
/* Returns the cells that it wrote. */
uint64_t run_step(struct analysis *an);
struct value read_cell(const struct analysis *an, uint8_t cell);
struct value evaluate_sum(struct analysis *an, const struct sum *sum);

/* uses.c: the program treats the value in @holder, and so its copies, as pointing to @fact. */
void learn(struct analysis *an, struct value *holder, struct view fact, enum source source);
/* The same, for a value that goes where @type is declared. */
void learn_declared(struct analysis *an, struct value *holder, const struct dws_type *type,
		    enum source source);
/* @cell is about to serve as a base: gives it the type of a later use, if it has none. */
void recall_use(struct analysis *an, uint8_t cell);
/* The type that later uses give the value of this origin, or a view of no type. */
struct view later_use(struct analysis *an, uint32_t origin);

/* A larger type than it has now, which every path from here on gives it; or no type. */
struct view certain_use(struct analysis *an, uint32_t origin);

/* Makes dirty the blocks in which a later use counts, and returns whether there are any. */
bool recall_uses(struct analysis *an);

/* answer.c: adds an unknown row for each access of the steps, as they are past a limit. */
void add_unanswered_rows(struct analysis *an);
/* Marks the stores of outgoing arguments, which show once all blocks have run. */
void mark_arguments(struct analysis *an);

/* memory.c: does the @nth operation of the current step. Returns the value that it loads. */
struct value run_access(struct analysis *an, const struct op *op, unsigned int nth);

#endif
