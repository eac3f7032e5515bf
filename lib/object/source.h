/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the debug info tells of the contents of a source file. */
#ifndef LIB_OBJECT_SOURCE_H
#define LIB_OBJECT_SOURCE_H

#include "lib/object/object.h"

struct source_text {
	const char *text;     /* ends with a NUL */
	VEC(uint32_t) starts; /* the offset of each line */
};

/*
 * Whether @source can be the file at @path: some function that the unit at @pc declares in that
 * file must appear by name at its declared line.
 */
bool source_has_function(struct dws_object *object, uint64_t pc, const char *path,
			 const struct source_text *source);

#endif
