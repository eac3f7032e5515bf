/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Where things are in the debug info: which unit covers an address, and each unit's functions,
 * globals and definitions. All threads share the index. It holds no pointer into a libdw handle,
 * and it grows on demand: a unit is scanned when first needed, and the catalog of the whole file is
 * built only when a unit lacks something.
 */
#ifndef LIB_DWARF_INDEX_H
#define LIB_DWARF_INDEX_H

#include <pthread.h>

#include "lib/elf/image.h"
#include "lib/typedb/table.h"

#define NO_UNIT UINT32_MAX

struct debug;
struct peers;

/* Refers to a DIE in a way that is valid in every libdw handle. A distance of 0 means no DIE. */
struct die_ref {
	uint32_t unit;
	uint32_t distance; /* from the unit's own DIE */
};

/* Packs @ref into one number. The numbers sort by unit, and then by position in the unit. */
static inline uint64_t die_ref_key(struct die_ref ref)
{
	return (uint64_t)ref.unit << 32 | ref.distance;
}

/* One address range of a function. */
struct function_part {
	uint64_t start, end;
	struct die_ref die;
};

struct global_entry {
	uint64_t address;
	struct die_ref die;
	uint32_t piece_offset, piece_size; /* both 0 unless the compiler split the variable */
};

struct named_entry {
	uint64_t name; /* hash of the linkage name, or definition_key() */
	uint64_t form; /* of a struct: hash of its size and line, which tells namesakes apart */
	struct die_ref die;
};

typedef VEC(struct global_entry) global_vec;
typedef VEC(struct named_entry) named_vec;

/* What one unit holds, or all of them. Each array is sorted by its first field. */
struct contents {
	VEC(struct function_part) functions; /* of one unit only */
	global_vec globals;
	global_vec thread_locals;
	named_vec variable_declarations;
	named_vec function_declarations; /* of one unit only */
	named_vec definitions;		 /* of structs and unions */
	struct die_ref get_current;	 /* in a kernel */
	bool missing;			 /* its split part cannot be opened */
};

enum unit_home {
	HOME_INFO,
	HOME_TYPES, /* DWARF 4's .debug_types */
	HOME_ALT,   /* the dwz file */
};

struct unit {
	Dwarf_Off offset;
	enum unit_home home;
	_Atomic bool split_checked; /* libdw may open its .dwo file */
	struct contents *_Atomic contents;
};

struct unit_range {
	uint64_t start, end;
	uint32_t unit;
};

struct index {
	const struct image *image;
	struct type_table types;
	VEC(struct unit) units;
	VEC(struct unit_range) ranges;
	_Atomic size_t next_to_scan; /* for the catalog */
	pthread_mutex_t catalog_lock;
	struct contents *_Atomic catalog;
	bool without_catalog;	  /* If it is set, the catalog stays empty. */
	struct peers *peers;	  /* NULL if no other file may complete its types */
	_Atomic bool lacks_parts; /* some unit's contents are missing */
};

/* An index has no units until they are listed. */
void index_open(struct index *index, const struct image *image);
must_check bool index_list_units(struct index *index);
void index_close(struct index *index);

/* The unit whose code holds @pc, or NO_UNIT. @around is the largest range with that answer. */
uint32_t index_unit_at(const struct index *index, uint64_t pc, struct range *around);

/* Neither fails: for NO_UNIT, and when memory runs out, the contents are empty. */
const struct contents *unit_contents(struct debug *debug, uint32_t unit);
const struct contents *catalog(struct debug *debug);

/* The entries called @name start at the result and end at *@end. */
const struct named_entry *entries_named(const named_vec *entries, uint64_t name,
					const struct named_entry **end);

/* scan.c: fills @contents from the unit's DIEs, unsorted. False when memory runs out. */
must_check bool scan_unit(struct debug *debug, uint32_t unit, struct contents *contents);

#endif
