/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The layouts of all structs of a build, and what differs between those of two builds. */
#ifndef DWARFSCOPE_STRUCTS_H
#define DWARFSCOPE_STRUCTS_H

#include <dwarfscope/object.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The structs, classes and unions of some files. One thread at a time may use a set, and sets share
 * nothing with each other. A set keeps no file open.
 */
struct dws_structs;

/* An empty set, or NULL when memory runs out. */
struct dws_structs *dws_structs_new(void);
void dws_structs_free(struct dws_structs *structs);

/*
 * Adds the structs of an ELF file, or of a file that dws_structs_save() wrote. @options may be
 * NULL. Fails as dws_object_open() does, and with -ENOTSUP for a saved file of another version.
 * After a failure the set may hold a part of the file's structs.
 */
int dws_structs_add(struct dws_structs *structs, const char *path,
		    const struct dws_object_options *options, struct dws_error *error);
/* Returns the number of structs. Each definition of a name counts, but its copies do not. */
size_t dws_structs_count(const struct dws_structs *structs);
/* Writes the set in a form that any host can read. Fails with the error of open(2) or write(2). */
int dws_structs_save(const struct dws_structs *structs, const char *path, struct dws_error *error);

/* The library allocates the next four structs, and may add fields at their ends. */

struct dws_struct {
	const char *name; /* with its keyword; one without a tag has the name of its typedef */
	const char *unit; /* the first compilation unit that defines it, or "" */
	uint64_t size;
	/* If false, a member's size is unknown or a base is virtual, and the next three are 0. */
	bool knows_holes;
	uint64_t holes, hole_bytes; /* the gaps of whole bytes between members */
	uint64_t padding;	    /* the bytes after the last member */
};

/* The members of an unnamed struct or union, and of a Rust variant, count as their owner's. */
struct dws_struct_member {
	const char *path; /* such as "u.pair.key"; "(base T)" or "(tag)" if it has no name */
	const char *type;
	uint64_t offset, size;
	uint32_t bit_offset, bit_size; /* as in struct dws_member */
	bool knows_size;	       /* false if its type is only declared */
};

/* @before is NULL for a member that was added, and @after for one that was removed. */
struct dws_member_change {
	const struct dws_struct_member *before, *after;
};

struct dws_struct_change {
	const struct dws_struct *before, *after; /* one of them is NULL, as for a member */
	bool differs; /* Both are there, and their sizes or their members differ. */
	/* If a set has several structs of this name, a unit that defines this one; else NULL. */
	const char *unit;
	/* Those that moved, changed size or were added, in their new order; then the removed. */
	size_t member_count;
	const struct dws_member_change *const *members;
};

/* A result other than 0 ends the comparison, which then returns it. */
typedef int dws_struct_change_fn(const struct dws_struct_change *change, void *context);

/*
 * Visits the structs that differ, those that grew most first, and then those that only one set has.
 * A change lives until the function returns. With a @name, which is taken as dws_report_find_type()
 * takes it, it visits the structs of that name alone, whether they differ or not. Fails with
 * -ENOENT, -ENOTUNIQ or -ENOMEM.
 */
int dws_structs_compare(const struct dws_structs *before, const struct dws_structs *after,
			const char *name, dws_struct_change_fn *visit, void *context,
			struct dws_error *error);

#ifdef __cplusplus
}
#endif

#endif
