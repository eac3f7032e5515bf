/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * What a report knows of the code of one file. A digest is what remains of the analysis of one
 * routine, and a point is an address that was asked about. Neither refers to the debug info, so
 * lib/cache can store them, and a later run can answer the same points without reading the units.
 */
#ifndef LIB_DIGEST_DIGEST_H
#define LIB_DIGEST_DIGEST_H

#include "lib/code/preceding.h"
#include "lib/digest/sketch.h"
#include "lib/object/object.h"
#include "util/parallel.h"

/* The reason of each access in a sketch. */
#define REASON_NOT_ANALYSED "not-analysed"

struct verdict_reading {
	const struct type *type;
	uint64_t offset;
	const char *member; /* empty for a scalar */
};

/* What an access touches. Many accesses share one verdict. */
struct verdict {
	uint64_t key;		       /* a hash of the rest, which is the same in every run */
	const char *reason;	       /* NULL if it has readings */
	const char *from;	       /* as in struct dws_access */
	struct verdict_reading holder; /* the member that @from starts with, if it has a type */
	uint32_t stride;	       /* of the address's variable part; 0 if it has none */
	uint16_t size;
	uint8_t kind; /* enum dws_access_kind */
	uint8_t reading_count;
	struct verdict_reading readings[]; /* all at one offset of one type, as in a union */
};

struct digest_access {
	uint64_t pc;
	const struct verdict *verdict;
};

struct access_list {
	const struct digest_access *at;
	size_t count;
};

/* The access that an imprecise sample at @pc is attributed to. */
struct landing {
	uint64_t pc;
	uint64_t access; /* if it is PRECEDING_FOUND */
	enum preceding preceding;
};

struct digest {
	uint64_t key;  /* of its routine */
	size_t number; /* among those of the file */
	struct {
		const struct range *at;
		size_t count; /* 0 until the routine has been analysed */
	} parts;
	struct access_list accesses; /* in address order */
	struct packed_calls calls;   /* only where the digests are to be stored */

	/*
	 * One landing for each instruction, if they were kept for later points. The
	 * cache omits them.
	 */
	struct {
		const struct landing *at;
		size_t count;
	} landings;
};

enum point_status {
	POINT_WAITING,
	POINT_ANSWERED,
	POINT_OUTSIDE_CODE, /* so it has no digest */
	POINT_INSIDE_INSTRUCTION,
};

struct point {
	struct landing landing;
	enum point_status status;
	const struct digest *digest;
	uint64_t part_end; /* the end of the routine's part that holds the point */
};

/*
 * A typedef of a type. An alias without a name records that the file has been searched for
 * that type's typedefs.
 */
struct alias {
	uint64_t type_id; /* type_public_id() */
	const char *name;
};

/* The results and the scratch space of one thread. */
struct digester {
	struct arena arena;
	struct table verdicts;
	row_vec rows;
	struct inline_packer packer;
};

/* The digests and points of one file. A zeroed struct can be closed. */
struct digests {
	struct dws_object *object;
	bool sketches; /* Routines are only decoded, and no access has a type. */
	bool stored;   /* They go into the cache, whose readers have no DIEs to ask. */
	bool changed;  /* Points or aliases were added since the cache was read or written. */

	struct arena arena;
	struct table digest_table, point_table;
	VEC(struct digest *) all;
	VEC(struct point *) points;
	size_t answered; /* The points from this one on are waiting. */
	VEC(struct alias) aliases;

	/* These describe the peers that the answers from the cache depend on. */
	uint64_t peers_key;    /* 0 if no type was looked for in other files */
	VEC(size_t) consulted; /* the numbers of peers */

	struct cold_parts cold_parts;
	struct digester *digesters[MAX_THREADS];
};

/* digest.c. The functions that return a pointer return NULL when memory runs out. */
void digests_open(struct digests *digests, struct dws_object *object, bool sketches);
void digests_close(struct digests *digests);
/* A new point waits for answer_points(). */
struct point *point_of(struct digests *digests, uint64_t pc);
/* A new digest is empty. */
struct digest *digest_of(struct digests *digests, uint64_t key);
struct access_list accesses_in(const struct digest *digest, struct range range);
bool digest_holds(const struct digest *digest, uint64_t pc);

static inline bool has_waiting_points(const struct digests *digests)
{
	return digests->answered < digests->points.count;
}

/* verdict.c */
uint64_t verdict_key(const struct verdict *verdict);
/* NULL when memory runs out. */
const struct verdict *verdict_of_row(struct digester *digester, const struct row *row,
				     bool sketched);

/* points.c. points_start() fails as dws_types_range() does if the file cannot be analysed. */
int points_start(struct digests *digests, struct dws_error *error);
/*
 * Answers the waiting points of all @files. Each object needs its units, unless it is sketched.
 * With @keep_landings, later points in the same routines cost no analysis. False when memory runs
 * out, after which the files can only be closed.
 */
must_check bool answer_points(struct digests *const *files, size_t count, unsigned int threads,
			      bool keep_landings);

#endif
