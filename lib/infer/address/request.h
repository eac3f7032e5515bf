/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The resolution of one access while it is under way, which the files of this folder share. */
#ifndef LIB_INFER_ADDRESS_REQUEST_H
#define LIB_INFER_ADDRESS_REQUEST_H

#include "lib/infer/address/resolve.h"

struct request {
	struct analysis *an;
	const struct probe *probe;
	struct resolution *resolution;
	uint8_t place; /* for the fits that are added next */
	bool store;
	bool has_target;
};

/* resolve.c: adds the fits of @address, moved by @elements times its stride. False for none. */
bool fit_at(struct request *request, struct value address, int64_t elements, const char **variable);

/* indexes.c: adds the fits of an address that has a stride. */
void fit_indexed(struct request *request, const struct value *address);

/* beyond.c: sets the fits of a pointer or a choice that has found none in its own type. */
void fit_beyond(struct request *request, const struct value *address);

/* Whether an index past a header is one of a struct that begins with it, and no unrolled loop's. */
bool is_rest_of_relative(const struct analysis *an, struct view view, unsigned int flags);

/* lower_bounds.c: adds the arrays whose first element is not element 0. */
void fit_lower_bounds(const struct request *request, const struct value *address);

#endif
