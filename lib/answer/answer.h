/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* From the members that an access may touch to those that the code around it shows. */
#ifndef LIB_ANSWER_ANSWER_H
#define LIB_ANSWER_ANSWER_H

#include "lib/infer/rules/rules.h"

/* For a probe's @also. */
#define ALSO_PARTS (1U << FIT_PART)
#define ALSO_SPANS (1U << FIT_SPAN)
#define ALSO_OTHER_CLASS (1U << FIT_SIZE)

/* The store that ends the last change of bit-fields, and the bits that it changes. */
struct write_back {
	const struct op *store;
	uint64_t bits;
};

/* An address as an offset from a value, or from the sum of two. A base of 0 is none. */
struct based_address {
	uint64_t base;
	int64_t offset;
};

struct based_address based_address_of(const struct analysis *an, const struct op *op);

/* What the accesses of one routine have shown of its objects. A zeroed one is empty. */
struct routine_notes {
	struct whole_access *wholes;	 /* for each access */
	struct table variants;		 /* that certain accesses have used, by object */
	struct based_address *loads;	 /* for each operation that loads an integer member */
	struct table uses;		 /* of the routines around, by subject */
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

/* What the readings of an access are held against. */
struct evidence {
	const struct domain *domain;
	const struct fits *fits; /* all the readings */
	struct view view;
};

typedef bool fit_test(const struct fit *fit, const struct evidence *evidence);

/* narrow.c: drops the readings of an access that the code around it rules out. */
void narrow(const struct question *question);

/* Drops those that fail @test, unless all readings of their place do. */
void keep_if(const struct question *question, fit_test *test, struct view view);
bool passes_any(const struct question *question, fit_test *test, struct view view);

/* union_values.c: by the use of the value that is loaded, and by the value that is stored. */
void narrow_by_use(const struct question *question);
void narrow_by_stored_value(const struct question *question);
/* These make a copy from one union to another, and a store of zero, an access to the whole union.
 */
void widen_copy(const struct question *question);
void widen_clearing(const struct question *question);
/* Whether the value is loaded for another union or an aggregate, or stored from one. */
bool is_moved_whole(const struct question *question);

/* variants.c. The first must see each access, once it has been narrowed. */
void note_variant(const struct question *question);
void narrow_by_company(const struct question *question);
/* A word that is a Rust enum's tag as well as a field of one variant counts as the tag. */
void prefer_tag(const struct question *question);

/* tags.c. The first must see each access, and the second each of a routine that is summarised. */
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
/* The fit whose entry in @names, which may be NULL, the enum's @value is named after; or SIZE_MAX.
 */
size_t named_by_value(const struct question *question, struct tag_member tag, uint64_t value,
		      const char *const names[MAX_FITS]);

/* parts.c: names only a part of the struct, where the pointer may stand for that part. */
void narrow_to_part(const struct question *question);
/* Names the struct that a container's node holds for the user, and not the node. */
void narrow_to_element(const struct question *question);

/* doubts.c: a bit for each fit_quality that may be a union's true one, though others fit better. */
unsigned int doubts_of(const struct question *question, uint64_t mask);
/* Whether the access may be one half of a 64-bit member. */
bool may_be_half(const struct question *question);
bool may_store_float(const struct question *question);
/* The load that made the value of @origin; NULL for any other operation, and for the stack. */
const struct op *load_of_origin(const struct analysis *an, uint32_t origin);

/*
 * bit_fields.c: the bits of an access that the code around it uses or changes; 0 if unknown.
 * In a unit @of_fields, a copy uses them all.
 */
uint64_t bits_in_use(const struct question *question, bool of_fields);
/* Whether the value that @op loads is scaled, subtracted or ordered, as only a number is. */
bool is_reckoned_with(const struct analysis *an, const struct op *op);
/* Whether the value that @op loads is stored as it is, in another place than the stack. */
bool is_copied(const struct analysis *an, const struct op *op);
/* Whether the bytes that @op loads soon get a new value, which keeps none of their bits. */
bool is_recomputed(const struct analysis *an, const struct op *op);

/* kept_bits.c: the bits that a store changes, if it writes the others back as they were; or 0. */
uint64_t bits_changed(const struct analysis *an, const struct step *step, const struct op *store);

/* synonyms.c. Drops the marked fits, except at a place where that would leave none. */
void drop_marked(struct fits *fits, const bool marked[MAX_FITS]);
void drop_synonyms(const struct question *question);
void drop_rcu_heads(const struct question *question);
/* Of a number and the struct of its pieces, the one that the access matches remains. */
void drop_overlays(const struct question *question);
/* Readings that all end in a member of one name and type become the plainest of them. */
void merge_twins(const struct question *question);
/* Two types that hold the access in the same inner struct become that struct. */
void meet_in_common_struct(const struct question *question);

/* explain.c: a new string, or NULL when memory runs out. */
char *explain(const struct question *question, rule_set reasons);

#endif
