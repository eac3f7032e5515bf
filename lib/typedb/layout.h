/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Which members of a type an access touches, and which objects hold a byte of it. */
#ifndef LIB_TYPEDB_LAYOUT_H
#define LIB_TYPEDB_LAYOUT_H

#include "lib/typedb/type.h"

#define MAX_PATH_DEPTH 64
#define MAX_FITS 64
#define MAX_PATH_TEXT 1024

/* The place `offset + k * stride` bytes into a type, for some whole k. */
struct view {
	const struct type *type;
	int32_t offset;
	uint32_t stride;
};

struct probe {
	uint64_t mask; /* the bits of the accessed value that the code uses; 0 if not known */
	uint32_t size;
	uint8_t reg_class; /* enum reg_class */
	bool as_bytes;	   /* it moves several bytes as such, and no wider number */
	uint8_t also;	   /* a bit for each fit_quality that a union keeps beside its best */
};

struct path {
	unsigned int depth;
	const struct member *steps[MAX_PATH_DEPTH]; /* NULL for an array's index */
};

enum fit_quality {
	FIT_SPAN,  /* several members or elements, or bit-fields */
	FIT_PART,  /* part of a scalar */
	FIT_SIZE,  /* a whole scalar, through a register of another class */
	FIT_EXACT, /* a whole scalar */
};

struct fit {
	const struct type *type; /* the outermost; of an array, its element */
	uint64_t offset;	 /* in @type, with variable indexes as 0 */
	const struct type *leaf; /* the scalar, or the smallest object that holds a span */
	uint64_t leaf_offset;
	uint64_t mask;
	uint64_t array_left; /* bytes from the view to the end of the indexed array */
	enum fit_quality quality;
	uint8_t place;	    /* fits that share it are readings of the same bytes, as in a union */
	bool leaf_repeats;  /* the span runs on into the next elements */
	bool in_bare_array; /* The object is an array of @type. */
	bool first_element; /* the view's offset lies in the first element of the indexed array */
	bool whole_steps;   /* and the stride is the size of its elements */
	struct path path;   /* to @leaf; last, so that a copy can leave out the unused steps */
};

struct fits {
	size_t count;
	bool in_union;	   /* so size and class may have narrowed them */
	bool by_shape;	   /* and they have */
	bool by_class;	   /* and dropped a whole scalar, as of a float for an integer register */
	bool of_relatives; /* They are in several structs, any of which a header may be cast to. */
	bool bit_fields;   /* a mask would narrow them */
	bool past_limit;   /* a type was too deep or too wide to search, and added none */
	struct fit at[MAX_FITS];
};

/* Cheaper than an initializer, which would clear all of @at. */
static inline void fits_clear(struct fits *fits)
{
	fits->count = 0;
	fits->of_relatives = false;
	fits->in_union = fits->by_shape = fits->by_class = fits->bit_fields = fits->past_limit =
		false;
}

/* Further than this from an object, an offset holds a constant that may have wrapped around. */
#define NEAR_OFFSET (1 << 20)

static inline bool offset_is_far(const struct type *type, int64_t offset)
{
	return (offset < 0 ? -(uint64_t)offset : (uint64_t)offset) / 4 >
	       NEAR_OFFSET / 4 + type->size;
}

/*
 * Adds each reading of an access at @view. With @repeats, the type is one of an array of them, as
 * far as the stride shows that or the type is a scalar.
 */
void layout_fit(struct view view, bool repeats, const struct probe *probe, struct fits *fits);

/* The scalars, bit-fields and unions that a fit covers, in order. */
typedef void layout_member_fn(const struct path *path, void *context);
void layout_members(const struct fit *fit, uint32_t size, layout_member_fn *visit, void *context);
/* The one bit-field that the mask of a fit lies in; or NULL. */
const struct member *layout_bit_field(const struct fit *fit, uint32_t size);
/* Such as "in.items[].key"; empty for a scalar. */
void path_text(const struct path *path, char text[MAX_PATH_TEXT]);

/*
 * Visits the objects that hold the byte at @view, outermost first, each as a view of the same
 * byte, until @visit returns true; and returns whether it did. It enters unions if @unions is set.
 */
typedef bool layout_object_fn(struct view object, void *context);
bool layout_objects(struct view view, bool unions, layout_object_fn *visit, void *context);

/* Whether @type begins with a @header, or repeats its members, as C's way of inheriting does. */
bool layout_starts_with(const struct type *type, const struct type *header);

/*
 * Visits the arrays in @view's type whose elements are as long as its stride, in order. Of an array
 * of aggregates it enters one element: the one nearest to @view. A flexible array has no size.
 */
typedef void layout_array_fn(int64_t start, uint64_t size, void *context);
void layout_arrays(struct view view, layout_array_fn *visit, void *context);

static inline uint64_t gcd(uint64_t a, uint64_t b)
{
	while (b) {
		uint64_t rest = a % b;

		a = b;
		b = rest;
	}
	return a;
}

#endif
