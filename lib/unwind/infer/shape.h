/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the code on one path has done to the registers and the stack since the path's start. */
#ifndef LIB_UNWIND_INFER_SHAPE_H
#define LIB_UNWIND_INFER_SHAPE_H

#include "lib/unwind/infer/callee.h"
#include "lib/unwind/rule.h"

/* ppc64 saves 18 general registers and as many others. */
#define MAX_SPILLS 64
/* A search with this many paths waiting is given up. */
#define MAX_WAITING 4096

enum term_kind {
	TERM_UNKNOWN,
	TERM_SUM,     /* @offset plus the initial value of @base, or plus 0 for REG_NONE */
	TERM_LOADED,  /* what memory initially held at that sum */
	TERM_RETURNS, /* the return address of a call on the path */
};

struct term {
	int32_t offset;
	reg_t base;
	uint8_t kind; /* enum term_kind */
};

struct spill {
	struct term place, value;
};

struct shape {
	uint64_t pc;
	struct decoder_state state;
	uint8_t predicate;  /* if not 0, the instructions that have this one are taken to run */
	uint16_t declined;  /* a bit for each predicate whose instructions run on a forked path */
	bool crossed_call;  /* The path crossed a call, which may not return, or on i386 may pop. */
	bool assumed_pop;   /* what one of those calls pops was not seen */
	bool after_call;    /* Only padding has followed the last call. */
	struct term called; /* the highest SP at a call */
	unsigned int spill_count;
	struct term regs[REG_TEMP1 + 1];
	struct spill spills[MAX_SPILLS];
};

typedef VEC(struct shape) shape_vec;

static inline bool term_equal(struct term a, struct term b)
{
	return a.kind == b.kind && a.base == b.base && a.offset == b.offset;
}

/* What @reg held at the start. */
static inline struct term term_of(reg_t reg)
{
	return (struct term){ .base = reg, .kind = TERM_SUM };
}

void shape_start(struct shape *shape, uint64_t pc, uint32_t mode);
/* What any call does to the registers. */
void shape_call(struct shape *shape, const struct frame_abi *abi, struct callee_effect effect);
/* Moves on to the next instruction. False if the path can no longer be followed. */
must_check bool shape_apply(struct shape *shape, const struct mapped_file *file,
			    const struct frame_abi *abi, const struct insn *insn);

/* A search through code, which follows one path at a time and keeps the others for later. */
struct paths {
	const struct mapped_file *file;
	const struct frame_abi *abi;
	shape_vec sure, doubtful; /* the latter are followed last, oldest first */
	size_t doubtful_done;
	bool failed; /* for lack of memory */
};

/*
 * Decodes the path's next instruction. A predicated one is returned as a no-op of the same length,
 * and a forked path runs it. False if the path ends.
 */
must_check bool paths_fetch(struct paths *paths, struct shape *shape, struct insn *insn);
static inline bool paths_are_full(const struct paths *paths)
{
	return paths->sure.count + paths->doubtful.count >= MAX_WAITING;
}

/* Takes a direct jump, or forks at a branch. False if the path ends, as at any other jump. */
must_check bool paths_follow(struct paths *paths, struct shape *shape, const struct insn *insn);
void paths_postpone(struct paths *paths, const struct shape *shape);
must_check bool paths_next(struct paths *paths, struct shape *shape);
/* False if memory ran out. */
must_check bool paths_end(struct paths *paths);

/*
 * Each gives an inferred rule or RULE_NONE, and whether a call lay on the path that it rests on.
 * False if memory runs out.
 */
must_check bool infer_from_entry(const struct mapped_file *file, const struct frame_abi *abi,
				 const struct route *route, struct draft *draft,
				 bool *crossed_call);
must_check bool infer_from_return(const struct mapped_file *file, const struct frame_abi *abi,
				  const struct route *route, struct draft *draft,
				  bool *crossed_call);

#endif
