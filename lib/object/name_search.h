/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Finds the functions or types that a person means by a name. The caller tests each candidate
 * against the search and adds the matches that it wants. name_search_finish() then keeps the best.
 */
#ifndef LIB_OBJECT_NAME_SEARCH_H
#define LIB_OBJECT_NAME_SEARCH_H

#include <dwarfscope/error.h>

#include "lib/object/name_words.h"
#include "util/arena.h"

enum search_flag {
	SEARCH_FUNCTIONS = 1, /* The name may have a return type and parameters. */
	SEARCH_PARTS = 2,     /* The name may lack outer scopes and template arguments. */
};

struct name_match {
	uint64_t key;	   /* chosen by the caller */
	unsigned int fit;  /* a sum of enum omission */
	const char *name;  /* in full, demangled, and without parameters */
	const char *shown; /* the same, with parameters if they were typed */
};

struct name_search {
	const char *name;
	size_t length;
	unsigned int flags;
	unsigned int details; /* enum name_detail: the details that the typed name includes */
	bool mangled, rooted, tagged, cold;
	word_vec typed, parameters;
	const char *needle;
	word_vec words; /* the words of the latest candidate */

	VEC(struct name_match) matches;
	bool lists_candidates; /* The error message lists the candidates. */
	struct arena arena;    /* If memory runs out, name_search_finish() reports it. */
};

/* @name must outlive the search. */
void name_search_start(struct name_search *search, const char *name, unsigned int flags);
void name_search_free(struct name_search *search);

/* Quickly tests a candidate's name without its scopes. Returns false only if it cannot match. */
bool name_search_may_fit(const struct name_search *search, const char *name);
/*
 * These fill @match and return true if the candidate matches at all. @symbol may be mangled, and
 * must outlive the search.
 */
bool name_search_symbol(struct name_search *search, const char *symbol, struct name_match *match);
bool name_search_type(struct name_search *search, const char *name, struct name_match *match);
void name_search_add(struct name_search *search, struct name_match match, uint64_t key);

/*
 * Leaves the best matches in @matches, in the order in which they were added. Fails with -ENOENT,
 * -ENOMEM, or -ENOTUNIQ if the name is a part of several different names. A failure leaves no
 * matches, and its message does not name a file.
 */
int name_search_finish(struct name_search *search, struct dws_error *error);

#endif
