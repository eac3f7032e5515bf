/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The source lines of a file. Only the list of its line tables comes from its units. The cache
 * stores that list, so that an outline has lines too.
 */
#ifndef LIB_DIGEST_LINES_H
#define LIB_DIGEST_LINES_H

#include "lib/digest/line_table.h"
#include "lib/object/object.h"

#define NO_LINE_TABLE UINT64_MAX

struct line_unit {
	uint64_t offset;    /* of its table in .debug_line; or NO_LINE_TABLE */
	const char *folder; /* in which it was compiled; or NULL */
	bool is_read;
	struct line_table table;
};

/* A source file as one unit names it. */
struct line_file {
	const char *path;   /* NULL if the table is damaged */
	const uint8_t *md5; /* NULL unless the table has one */
};

/* A zeroed one is empty. */
struct lines {
	bool listed;
	VEC(struct line_unit) units;
	VEC(struct unit_range) ranges; /* as the index has them */
	struct table files;
	struct arena arena; /* Its flag tells a lack of memory. */
};

/* @object needs its units, unless they are listed already. False when memory runs out. */
must_check bool lines_list(struct lines *lines, struct dws_object *object);
void lines_free(struct lines *lines);
/* The file of the code at @pc, which lasts as long as @lines; or NULL if it has no line. */
const struct line_file *lines_at(struct lines *lines, struct dws_object *object, uint64_t pc,
				 unsigned int *line);

#endif
