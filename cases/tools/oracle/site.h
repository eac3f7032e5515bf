/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* One execution's bytes inside one object, and the scalars that lie there. */
#ifndef CASES_TOOLS_ORACLE_SITE_H
#define CASES_TOOLS_ORACLE_SITE_H

#include "cases/tools/oracle/world.h"

#define MAX_STEPS 32

struct site {
	struct object object;
	int64_t offset; /* negative if the access began in the object before */
	uint64_t size;
	unsigned int row; /* the one row of the answer that it is for, from 1; or 0 */
	bool any_byte;	  /* an answer may start with any member that is touched */
	uint8_t word_size;
	uint8_t words; /* an enum word_value for each of the first words touched */
};

/* One level on the way from an object to a scalar in it. */
struct step {
	const struct layout *layout;
	uint64_t start, size;	   /* in the object */
	const struct field *field; /* that leads here; NULL for an element or the whole object */
};

struct leaf {
	const struct step *steps; /* the object first, the scalar last */
	unsigned int count;
};

typedef void leaf_fn(const struct leaf *leaf, void *context);

/*
 * Visits the scalars that overlap the site: in a union those of the active member, or of every
 * member that the word's value allows if none is known. Of an array, it visits the first two
 * elements that are touched.
 */
void site_for_each_leaf(const struct site *site, leaf_fn *visit, void *context);

/* Forgets the value of each word for which that value would rule out every member. */
void site_settle_words(struct site *site);

/* Whether the leaf is a byte that only stands in an element's place. */
bool leaf_is_storage(const struct leaf *leaf);

/* Narrows the site to the @nth of @parts equal shares. */
void site_take_share(struct site *site, unsigned int nth, unsigned int parts);

struct site_survey {
	bool any;	/* a scalar is touched, and not just padding */
	bool raw;	/* storage whose declared type says nothing */
	bool bit_field; /* a bit-field is among the scalars */
	uint64_t first; /* the first byte that is no padding */
};

struct site_survey site_survey(const struct site *site);

/* The outermost type and the path to the first scalar. The caller frees both strings. */
struct description {
	char *type;
	char *member; /* NULL for a scalar */
	uint64_t offset;
};

struct description site_describe(const struct site *site);

#endif
