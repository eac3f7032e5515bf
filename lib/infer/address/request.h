/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The state of resolving one access, which the files of this folder share. */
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

/*
 * resolve.c: adds the fits of @address, moved by @elements times its stride. Returns whether there
 * were any.
 */
bool fit_at(struct request *request, struct value address, int64_t elements, const char **variable);

/* indexes.c: adds the fits of an address that has a stride. */
void fit_indexed(struct request *request, const struct value *address);

/* beyond.c: finds fits for a pointer or a choice whose own type has none. */
void fit_beyond(struct request *request, const struct value *address);

/*
 * Whether an indexed address past a header lies in a struct that begins with that header, as
 * opposed to being an unrolled loop's access to an array of headers.
 */
bool is_rest_of_relative(const struct analysis *an, struct view view, unsigned int flags);

/* lower_bounds.c: adds the arrays whose first element is not element 0. */
void fit_lower_bounds(const struct request *request, const struct value *address);

#endif
