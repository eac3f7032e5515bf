/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The answers for a stretch of code, in a compact form that outlives the types that they name. */
#ifndef LIB_ANSWER_ROWS_H
#define LIB_ANSWER_ROWS_H

#include <dwarfscope/types.h>

#include "lib/typedb/layout.h"

struct row {
	uint64_t pc;
	const struct dws_answer *const *answers;
	const char *variable;
	const char *explanation;
	uint16_t size;
	uint8_t answer_count;
	uint8_t kind;	 /* enum dws_access_kind */
	uint8_t status;	 /* enum dws_status */
	uint8_t storage; /* enum dws_storage */
	uint8_t reason;	 /* enum reason */
	bool stack_based;
};

/* What a name or a fit, known by its pointers, was stored as. */
struct recent {
	uint64_t key;
	union {
		const char *text;
		const struct stored_answer *answer;
	};
};

/* A zeroed one is empty. Equal texts and answers are stored once. */
struct rows {
	VEC(struct row) list;
	struct arena arena;
	struct table texts, answers;
	bool explain;
	struct recent recent[4096];
};

/* Each sets @rows->arena.failed when memory runs out. NULL gives NULL. */
const char *rows_text(struct rows *rows, const char *text);
/* Quicker, for a text that lasts as long as the types do. */
const char *rows_name(struct rows *rows, const char *name);
/* Sets the row's answers to the distinct ones among @fits. */
void rows_answer(struct rows *rows, struct row *row, const struct fits *fits);
/* Only for an answer of dws_types_range(): the threads of a whole walk drop their types. */
const struct dws_type *answer_type(const struct dws_answer *answer);
/* For when the types go, and their addresses may be reused. */
void rows_forget_types(struct rows *rows);
/* Drops the rows. The answers stay for later ones, unless explanations would pile up with them. */
void rows_clear(struct rows *rows);
void rows_free(struct rows *rows);

#endif
