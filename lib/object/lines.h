/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The source lines of an ELF file. The units are needed only to list the line tables. The cache
 * stores that list, so an object that is only an outline (see object.h) has lines too.
 */
#ifndef LIB_OBJECT_LINES_H
#define LIB_OBJECT_LINES_H

#include "lib/dwarf/index.h"
#include "lib/object/line_table.h"

#define NO_LINE_TABLE UINT64_MAX

struct dws_object;

struct line_unit {
	uint64_t offset;    /* of its table in .debug_line; or NO_LINE_TABLE */
	const char *folder; /* the folder in which the unit was compiled, or NULL */
	bool is_read;
	struct line_table table;
};

/* Whose code a source file is, ordered from the user's own to the system's. */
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

/* If the file or the line is unknown, both are 0. The file lives as long as its struct lines. */
struct source_line {
	const struct line_file *file;
	unsigned int line;
};

/* A zeroed struct is empty. */
struct lines {
	bool listed;
	VEC(struct line_unit) units;
	VEC(struct unit_range) ranges; /* as the index has them */
	struct table files;
	struct arena arena; /* Its failed flag is set when memory runs out. */
};

/*
 * Lists the line tables, once. If they are not yet listed, the units of @object must have been
 * read. Returns false when memory runs out.
 */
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
