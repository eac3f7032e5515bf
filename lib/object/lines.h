/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The source lines of a file. Only the list of its line tables comes from its units. The cache
 * stores that list, so that an outline has lines too.
 */
#ifndef LIB_OBJECT_LINES_H
#define LIB_OBJECT_LINES_H

#include "lib/dwarf/index.h"
#include "lib/object/line_table.h"

#define NO_LINE_TABLE UINT64_MAX

struct dws_object;

struct line_unit {
	uint64_t offset;    /* of its table in .debug_line; or NO_LINE_TABLE */
	const char *folder; /* in which it was compiled; or NULL */
	bool is_read;
	struct line_table table;
};

/* From the nearest to the user to the farthest. */
enum source_owner {
	OWNER_USER,
	OWNER_INCLUDE, /* The file lies below some other folder named "include". */
	OWNER_PACKAGE, /* A package manager has fetched it. */
	OWNER_SYSTEM,
};

/* A source file as one unit names it. */
struct line_file {
	const char *path;   /* NULL if the table is damaged */
	const uint8_t *md5; /* NULL unless the table has one */
	enum source_owner owner;
};

/* Both are 0 if either is not known. The file lasts as long as its struct lines. */
struct source_line {
	const struct line_file *file;
	unsigned int line;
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
/* NULL if the code at @pc has no unit, or memory runs out. */
struct line_unit *lines_unit_at(struct lines *lines, struct image *image, uint64_t pc);
struct source_line line_of_code(struct lines *lines, struct image *image,
				const struct line_unit *unit, uint64_t pc);
/* @file is a number in the unit's table. */
struct source_line line_in_file(struct lines *lines, struct image *image,
				const struct line_unit *unit, uint32_t file, uint32_t line);

#endif
