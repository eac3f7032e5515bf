/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Reads the line table of one unit. libdw would need the unit's DIE, and it allocates and sorts all
 * rows, which for a kernel takes ten times as long as the rest of a report from the cache.
 */
#ifndef LIB_OBJECT_LINE_TABLE_H
#define LIB_OBJECT_LINE_TABLE_H

#include "lib/elf/image.h"
#include "util/bytes.h"

#define MD5_SIZE 16

/* The state of the line program at a row, from which a look-up runs it again. */
struct line_mark {
	uint64_t address, end; /* the code that the rows up to the next mark cover */
	uint32_t left;	       /* bytes of the program after the row */
	uint32_t file, line;
};

/* A zeroed table has no rows. */
struct line_table {
	struct reader program;
	struct reader names; /* the lists of folders and files */
	const uint8_t *operand_counts;
	uint16_t version;
	uint8_t offset_size, address_unit, line_range, opcode_base;
	int8_t line_base;
	VEC(struct line_mark) marks; /* by address */
};

/* A string of the table. It is @text, or else lies at @offset in @section. */
struct line_string {
	const char *text, *section;
	uint64_t offset;
};

struct line_entry {
	struct line_string name;
	uint64_t folder;    /* for a file, the number of its folder */
	const uint8_t *md5; /* a file's checksum, or NULL */
};

/*
 * Reads the table at the start of @bytes. A damaged table just yields fewer rows. Returns false
 * when memory runs out.
 */
must_check bool line_table_read(struct line_table *table, const struct image *image,
				struct reader bytes);
void line_table_free(struct line_table *table);

/* These return false if the table has no such row, file or folder. */
bool line_table_row(const struct line_table *table, uint64_t pc, uint32_t *file, uint32_t *line);
bool line_table_file(const struct line_table *table, uint64_t number, struct line_entry *file);
bool line_table_folder(const struct line_table *table, uint64_t number, struct line_entry *folder);

#endif
