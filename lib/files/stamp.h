/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Tells whether a file is still the one that was looked at before, and whether it has changed. */
#ifndef LIB_FILES_STAMP_H
#define LIB_FILES_STAMP_H

#include <dwarfscope/error.h>
#include <libelf.h>
#include <time.h>

#include "util/arena.h"
#include "util/vec.h"

#define SECOND UINT64_C(1000000000)

/* What the file system says of a file. Times are in nanoseconds since 1970. */
struct stamp {
	uint64_t device, inode, size;
	uint64_t born;	   /* 0 if the file system does not keep it */
	uint64_t modified; /* mtime, which a program may set */
	uint64_t changed;  /* ctime, which chmod, rename and link also advance */
	uint32_t links, mode;
};

/* Identifies the ELF file that a search chose. Any file with the same build id counts as it. */
struct identity {
	struct stamp stamp;
	uint64_t build; /* a hash of its build id; 0 if it has none */
};

/* All zero on failure. */
struct stamp stamp_of(int fd);
uint64_t clock_now(clockid_t clock);
uint64_t build_hash(Elf *elf);
bool same_identity(const struct identity *a, const struct identity *b);

/*
 * Fails if the file that had @stamp is still at @path, and was since cut short (-EIO) or written to
 * (-ESTALE). A file that was deleted or replaced keeps its contents for whoever has mapped it.
 */
int stamp_check(const struct stamp *stamp, const char *path, struct dws_error *error);

/*
 * As open_regular_file() and, with @may_be_packed, then unpack_opened(). It also fails as
 * stamp_check() does unless the descriptor is of the @expected file, which may be NULL for any.
 */
int open_expected(const char *path, bool may_be_packed, const struct identity *expected,
		  struct stamp *stamp, struct dws_error *error);

/* A file that is mapped. */
struct watched {
	const char *path;
	struct stamp stamp;
};

typedef VEC(struct watched) watched_vec;

/* Adds a file to @files, with a copy of @path in @arena. Marks the arena if memory runs out. */
void watch_file(watched_vec *files, struct arena *arena, const char *path, struct stamp stamp);
/* stamp_check() for each. */
int watched_check(const watched_vec *files, struct dws_error *error);

#endif
