/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the debug info tells of the contents of a source file. */
#ifndef LIB_OBJECT_SOURCE_H
#define LIB_OBJECT_SOURCE_H

#include "lib/object/object.h"

struct source_text {
	const char *text;     /* ends with a NUL */
	VEC(uint32_t) starts; /* of its lines */
};

/*
 * Whether @source has, at its line, the name of a function that the unit at @pc places in the
 * source file at @path.
 */
bool source_has_function(struct dws_object *object, uint64_t pc, const char *path,
			 const struct source_text *source);

#endif
