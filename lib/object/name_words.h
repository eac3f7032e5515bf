/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* C++ and Rust names as lists of words, so that two spellings of one name can be compared. */
#ifndef LIB_OBJECT_NAME_WORDS_H
#define LIB_OBJECT_NAME_WORDS_H

#include "util/vec.h"

/* An identifier, "::", "->" or one other character. It points into the name. */
struct word {
	const char *at;
	size_t length;
};

typedef VEC(struct word) word_vec;

/* What a typed name leaves out of a full one. A smaller sum is a better fit. */
enum omission {
	OMITS_CLONE = 1,     /* such as .isra.0 */
	OMITS_QUALIFIER = 2, /* the const of a method, or a part of a parameter's type */
	OMITS_PART = 4,	     /* outer scopes or template arguments */
	OTHER_PARAMETERS = 8,
	NO_FIT = 16,
};

/*
 * Replaces @words with those of the @length bytes at @text, in the demangler's spelling:
 * "const long int *" becomes "long const *". ABI tags are left out unless @tags. False when
 * memory runs out.
 */
must_check bool words_read(word_vec *words, const char *text, size_t length, bool tags);

/* These return a sum of enum omission. With @rooted, @typed starts at the outermost scope. */
unsigned int words_fit_name(const word_vec *typed, bool rooted, const word_vec *name);
/* Both lists start with the parenthesis. */
unsigned int words_fit_parameters(const word_vec *typed, const word_vec *parameters);

/*
 * Returns a word of @typed that every matching mangled name must contain. The word is empty if
 * there is no such word.
 */
struct word words_needle(const word_vec *typed);

#endif
