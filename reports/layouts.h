/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* How a run's structs differ from the base's, and which of their lines its tests touch. */
#ifndef REPORTS_LAYOUTS_H
#define REPORTS_LAYOUTS_H

#include "harness/support/support.h"

#define LAYOUTS_FILE "layouts.json"
/* The size of a cache line, which is the default of `dwarfscope layout`. */
#define CACHE_LINE 64

enum side {
	SIDE_OLD,
	SIDE_NEW,
	SIDE_COUNT,
};

struct touches {
	uint64_t accesses, misses;
};

struct touched_line {
	uint64_t number;
	struct touches touches;
	/* The names of the members that were touched in it, the most used first. */
	GPtrArray *members;
};

struct hot_struct {
	const char *name;
	struct hot_side {
		/* The struct's size, or 0 if the tests did not touch it on this side. */
		uint64_t size;
		struct touches touches;
		/* struct touched_line *, in order. */
		GPtrArray *lines;
	} sides[SIDE_COUNT];
};

struct layouts {
	/* NULL unless the run had a base, and structs to compare. */
	const char *base;
	/*
	 * json_object *: the rows that `dwarfscope layout` printed, or NULL if the base's
	 * structs are unknown.
	 */
	GPtrArray *changed;
	/* struct hot_struct *, those with the most misses first; NULL without a profile. */
	GPtrArray *hot;
	bool has_old_profile;
};

/* Adds what @folder holds, which may be nothing. The shards of a run add up. */
bool layouts_read(struct layouts *layouts, const char *folder, GError **error);

/* A struct that changed, and the runs in which it changed in one and the same way. */
struct struct_variant {
	json_object *change;
	/* const char * */
	GPtrArray *runs;
};

struct changed_struct {
	/* The name includes the unit if several structs have the same name. */
	const char *name;
	/* struct struct_variant * */
	GPtrArray *variants;
	/* The names of the runs that were compared, and in which the struct did not change. */
	GPtrArray *unchanged;
	/* The most bytes that it gained in any run. */
	int64_t growth;
};

/* @runs holds struct run *. Returns struct changed_struct *, those that grew most first. */
GPtrArray *layouts_changed(const GPtrArray *runs);
/* Returns the number under @key on one side of a struct's or a member's change, or NULL. */
json_object *change_figure(json_object *change, enum side side, const char *key);
int64_t change_growth(json_object *change);
/* "grew from 8 to 12 bytes on i386". */
const char *variant_summary(const struct struct_variant *variant);
/* If any struct changed, adds a check that lists those whose size did. The check never fails. */
void check_layouts(GPtrArray *checks, const GPtrArray *runs);

#endif
