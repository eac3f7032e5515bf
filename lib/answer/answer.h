/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Narrows the members that an access may touch, by what the code around the access shows. */
#ifndef LIB_ANSWER_ANSWER_H
#define LIB_ANSWER_ANSWER_H

#include "lib/infer/rules/rules.h"

/* For a probe's @also. */
#define ALSO_PARTS (1U << FIT_PART)
#define ALSO_SPANS (1U << FIT_SPAN)
#define ALSO_OTHER_CLASS (1U << FIT_SIZE)

/* The store that ends the latest read-modify-write of bit-fields, and the bits that it changes. */
struct write_back {
	const struct op *store;
	uint64_t bits;
};

/* An address as an offset from a value, or from the sum of two. @base is 0 if it is unknown. */
struct based_address {
	uint64_t base;
	int64_t offset;
};

struct based_address based_address_of(const struct analysis *an, const struct op *op);

/* What the accesses of one routine have shown of its objects. A zeroed one is empty. */
struct routine_notes {
	struct whole_access *wholes;	 /* for each access */
	struct table variants;		 /* those used by unambiguous accesses, by object */
	struct based_address *loads;	 /* for each operation that loads an integer member */
	struct table uses;		 /* the tag uses of nearby routines, by subject */
	const struct named_call **calls; /* for each step */
};

/* An access of the current step, whose resolution is being narrowed. */
struct question {
	struct analysis *an;
	const struct op *op;
	const struct value *address;
	struct resolution *resolution;
	struct write_back *write_back;
	struct routine_notes *notes;
};

/* The low bits of an aligned pointer, in which programs keep tags. */
#define TAG_BITS 7

/* The evidence that a fit_test compares each fit with. */
struct evidence {
	const struct domain *domain;
	const struct fits *fits; /* all the fits of the access */
	struct view view;
};

typedef bool fit_test(const struct fit *fit, const struct evidence *evidence);

/* narrow.c: drops the fits of an access that the code around it rules out. */
void narrow(const struct question *question);

/* Drops the fits that fail @test, except at a place where all of them fail. */
void keep_if(const struct question *question, fit_test *test, struct view view);
bool passes_any(const struct question *question, fit_test *test, struct view view);

/* union_values.c: these narrow by how a loaded value is used, and by what value is stored. */
void narrow_by_use(const struct question *question);
void narrow_by_stored_value(const struct question *question);
/* These make a copy between unions, and a store of zero, an access to the whole union. */
void widen_copy(const struct question *question);
void widen_clearing(const struct question *question);
/* Whether the value is loaded for another union or an aggregate, or stored from one. */
bool is_moved_whole(const struct question *question);

/* variants.c. Call note_variant() for each access to a union, once it has been narrowed. */
void note_variant(const struct question *question);
void narrow_by_company(const struct question *question);
/* A word that is a Rust enum's tag as well as a field of one variant counts as the tag. */
void prefer_tag(const struct question *question);

/*
 * tags.c. Call note_possible_tag() for each access, and note_tag_uses() for each access of a
 * routine that is being summarised.
 */
void note_possible_tag(const struct question *question);
void note_tag_uses(const struct question *question);
void narrow_by_tag(const struct question *question);
bool has_tested_tag(const struct question *question);

/* A member that may be a tag. */
struct tag_member {
	const struct type *owner;
	const struct member *member;
};

/* namesakes.c */
void narrow_by_names(const struct question *question);
/*
 * Returns the index of the name in @names that the enumerator with @value is named after, or
 * SIZE_MAX. @names has one entry for each fit, and an entry may be NULL.
 */
size_t named_by_value(const struct question *question, struct tag_member tag, uint64_t value,
		      const char *const names[MAX_FITS]);

/* parts.c: names only a part of the struct, where the pointer may stand for that part. */
void narrow_to_part(const struct question *question);
/* Names the struct that a container's node holds for the user, and not the node. */
void narrow_to_element(const struct question *question);

/*
 * doubts.c: returns a bit for each fit_quality that the true member of a union may have, even
 * though another member fits better.
 */
unsigned int doubts_of(const struct question *question, uint64_t mask);
/* Whether the access may be one half of a 64-bit member. */
bool may_be_half(const struct question *question);
bool may_store_float(const struct question *question);
/*
 * Returns the load that made the value of @origin. Returns NULL for a load from the stack, and for
 * any other operation.
 */
const struct op *load_of_origin(const struct analysis *an, uint32_t origin);

/*
 * bit_fields.c: returns the bits of an access that the code around it uses or changes, or 0 if they
 * are unknown. @of_fields says that the word holds bit-fields, and then a copy of the word counts
 * as a use of all its bits.
 */
uint64_t bits_in_use(const struct question *question, bool of_fields);
/* Whether the value that @op loads is scaled, subtracted or ordered, as only a number is. */
bool is_reckoned_with(const struct analysis *an, const struct op *op);
/* Whether the value that @op loads is stored unchanged, somewhere other than the stack. */
bool is_copied(const struct analysis *an, const struct op *op);
/* Whether the bytes that @op loads soon get a new value, which keeps none of their bits. */
bool is_recomputed(const struct analysis *an, const struct op *op);

/* kept_bits.c: returns the bits that a store changes if it writes the rest back unchanged, or 0. */
uint64_t bits_changed(const struct analysis *an, const struct step *step, const struct op *store);

/* synonyms.c. Drops the marked fits, except at a place where that would leave none. */
void drop_marked(struct fits *fits, const bool marked[MAX_FITS]);
void drop_synonyms(const struct question *question);
void drop_rcu_heads(const struct question *question);
/*
 * In a union of a number and a struct of its pieces, keeps the member that has the access's size.
 */
void drop_overlays(const struct question *question);
/* Merges fits that all end in a member of the same name and type into the plainest of them. */
void merge_twins(const struct question *question);
/* If two fits of different types lead through the same inner struct, names that struct instead. */
void meet_in_common_struct(const struct question *question);

/* explain.c: a new string, or NULL when memory runs out. */
char *explain(const struct question *question, rule_set reasons);

#endif
