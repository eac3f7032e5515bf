/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Writes a definition as source text again. */
#ifndef LIB_REORDER_SPELL_H
#define LIB_REORDER_SPELL_H

#include "lib/reorder/definition.h"

struct speller {
	struct definitions *all;
	bool is_plain_c;
	unsigned int depth;
	size_t bytes; /* of all texts so far */
	bool failed;  /* Something has no spelling, or the text is too long. */
};

/* A declaration is @specifiers, a space and @declarator, such as "const char" and "*argv[]". */
struct spelling {
	const char *specifiers;
	const char *declarator;
	struct die named; /* the type that the specifiers end in, unless that is void */
};

/* declarator.c. On a failure these give an empty text, and never NULL. */
printf_like(2, 3) const char *spelled(struct speller *speller, const char *format, ...);
/*
 * Returns @name, or "" for NULL. Fails the speller if the name, which comes from the debug info,
 * could end a line or a comment.
 */
const char *checked_name(struct speller *speller, const char *name);
const char *type_keyword(const struct entry *type);
/* Declares @name, which may be empty, with the DW_AT_type of @entity. */
struct spelling spell_entity(struct speller *speller, const struct entry *entity, const char *name);
/* Such as "virtual int area(int) const". */
const char *spell_virtual(struct speller *speller, const struct entry *function);

/* spell.c */
/* An aggregate or an enum with its body. Each line but the first is indented from the left edge. */
const char *spell_body(struct speller *speller, const struct entry *type);
/* Whether the two are declared together, with one type that has no name: `enum { A } x, y;`. */
bool share_declaration(const struct item *a, const struct item *b);
/*
 * Returns the whole definition, or NULL if it cannot be spelled. @remarks has a comment for each
 * item, which is put after that member. @line is the size of a cache line.
 */
const char *spell_definition(struct definitions *all, const struct definition *definition,
			     const struct arrangement *arrangement, uint32_t line,
			     const char *const *remarks);

#endif
