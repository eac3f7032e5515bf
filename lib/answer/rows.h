/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The answers for a stretch of code, in a compact form. */
#ifndef LIB_ANSWER_ROWS_H
#define LIB_ANSWER_ROWS_H

#include "lib/infer/rules/table.h"
#include "lib/typedb/layout.h"
#include "util/vec.h"

struct row {
	uint64_t pc;
	const struct dws_answer *const *answers;
	const char *variable, *from;
	const struct dws_answer *holder; /* the member that @from starts with; or NULL */
	char *explanation;		 /* The row owns it. */
	rule_set rules;
	uint32_t stride; /* of the address's variable part; 0 if it has none */
	uint16_t size;
	uint8_t answer_count;
	uint8_t kind;	 /* enum dws_access_kind */
	uint8_t status;	 /* enum dws_status */
	uint8_t storage; /* enum dws_storage */
	uint8_t reason;	 /* enum reason */
	bool stack_based;
};

typedef VEC(struct row) row_vec;

/* Drops the rows from index @first on. */
void rows_cut(row_vec *rows, size_t first);
void rows_free(row_vec *rows);

/* Holds one copy of each text and answer that rows point to. A zeroed store is empty. */
struct answer_store {
	struct arena arena; /* Its flag is set when memory runs out. */
	struct table texts, answers;
	struct table type_names; /* by the type's id */
	struct table sources;	 /* the texts for `from`, by a hash of their parts */
	struct table fits;	 /* the answer for each fit, by a hash of the fit */
	/* A direct-mapped cache, since most names soon come again at the same address. */
	struct {
		const char *name, *stored;
	} recent_names[1024];
};

/* Returns the store's copy of a name from the debug info, or NULL if @name is NULL. */
const char *store_name(struct answer_store *store, const char *name);
/* Sets the row's answers to the distinct ones among @fits. */
void store_answers(struct answer_store *store, struct row *row, const struct fits *fits);
void store_free(struct answer_store *store);
const struct type *answer_type(const struct dws_answer *answer);

#endif
