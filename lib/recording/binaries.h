/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The files that a recording names, and which file on this machine stands for each. */
#ifndef LIB_RECORDING_BINARIES_H
#define LIB_RECORDING_BINARIES_H

#include "lib/elf/file.h"
#include "lib/perfdata/header.h"

#define BUILD_ID_MAX 20

struct build_id {
	uint8_t size; /* 0 if there is none */
	uint8_t bytes[BUILD_ID_MAX];
	char hex[2 * BUILD_ID_MAX + 1];
};

/* The samples that a problem affected. Each counts once, however many of its frames were hit. */
struct cost {
	uint64_t samples;
	uint64_t last; /* the recording's sample count when this was last charged */
};

/* What is kept of a struct elf_file once a search has closed it. */
struct elf_facts {
	struct build_id id;
	struct identity identity;
	uint32_t generation;  /* of its inode; 0 if the file system does not tell */
	bool has_fixed_inode; /* the file system gives it the same number at all times */
	const struct arch *arch;
	bool relocatable;
	bool has_symbols, has_debug_info;
	bool lacks_code;    /* it is a separate debug file */
	bool truncated;	    /* its section headers lie past its end */
	uint64_t low, high; /* the addresses that its segments span */
	struct segment code[4];
	size_t code_count;
};

/* What a mapping without a build id says of its file. All that is not recorded is 0. */
struct origin {
	uint64_t device, inode, generation;
	uint64_t time;	  /* of the mapping, by the clock of the samples */
	uint64_t arrived; /* when its record had come through a pipe, by the wall clock */
};

struct binary {
	uint64_t key;
	const char *name;
	struct build_id id; /* as recorded */
	struct origin origin;
	struct binary *namesake; /* the previous binary of this name whose mapping has no id */
	const char *placeholder; /* a name for lib/maps that opens nothing */
	bool anonymous;
	struct cost cost; /* samples that lack a file or a name because of this binary */

	bool searched;
	const char *path; /* of the file that stands for it; or NULL */
	struct elf_facts facts;
	const char *debug_file; /* of vmlinux or a module: a file with its debug info; or NULL */
	const void *image;	/* in place of a file: our own vDSO */
	size_t image_size;
	const char *refused; /* why a file was not taken, with its path; or NULL */
	int refusal;	     /* the same as a negative errno value */
	bool mismatched;     /* it was of another build */
	bool wrong_id;	     /* perf read @id from a file that had already replaced this one */
};

/* When memory runs out, functions here give NULL or find nothing, and set @arena.failed. */
struct binaries {
	struct arena arena;
	struct dws_recording_options options; /* our copy, with the defaults */
	const char
		*debug_folders; /* the debug path, and perf's caches, which keep debug files too */
	const struct header *header;
	const struct arch *arch; /* the kernel's; or NULL */
	VEC(struct binary *) all;
	struct stamp recording;	  /* of its file; zero for a pipe */
	watched_vec kernel_files; /* those that were mapped for their symbols */
	struct table names, by_identity, by_object;
	struct table expected; /* a struct expected_file for each path that was chosen */
	struct recent_object {
		const char *object;
		struct binary *binary;
	} recent[16]; /* a cache of @by_object by pointer, since every frame needs a look-up */
};

/* elf_facts.c */
struct build_id build_id_of(const uint8_t *bytes, size_t size);
/* Old recordings pad every id to 20 bytes, and do not say how long it is. */
struct build_id build_id_unpadded(const uint8_t *bytes);
bool build_id_equal(const struct build_id *a, const struct build_id *b);
/* The GNU build id among ELF notes in the host's byte order. */
struct build_id build_id_in_notes(struct reader notes);
/* Fails as open_expected() does. With @may_be_packed, a compressed file is inflated. */
must_check int elf_facts_of_file(const char *path, bool may_be_packed, struct elf_facts *facts,
				 struct dws_error *error);
must_check int elf_facts_of_image(char *image, size_t size, struct elf_facts *facts);

/* binaries.c */
void binaries_open(struct binaries *binaries, const struct dws_recording_options *options,
		   const struct header *header);
void binaries_close(struct binaries *binaries);
/* Returns the same pointer for all equal texts. */
const char *binaries_intern(struct binaries *binaries, const char *text);
/* @id is what the mapping itself recorded, and may be empty. */
struct binary *binaries_get(struct binaries *binaries, const char *name, struct build_id id);
/* Like binaries_get(), for a mapping of code without an id. Each inode is a separate binary. */
struct binary *binaries_get_inode(struct binaries *binaries, const char *name,
				  struct origin origin);
/*
 * Gives @name an id. Returns a binary of that name that was searched for before the id was known,
 * and must be searched for again. Call this until it returns NULL.
 */
struct binary *binaries_learn_id(struct binaries *binaries, const char *name, struct build_id id);
/* The binary that lib/maps calls @object, which is its path or its placeholder. */
struct binary *binaries_by_object(struct binaries *binaries, const char *object);
void binaries_add_object(struct binaries *binaries, const char *object, struct binary *binary);

/* Chooses the file at @path, which @facts describe, as the file of @binary. */
void binaries_choose(struct binaries *binaries, struct binary *binary, const char *path,
		     const struct elf_facts *facts);

/* origin.c */
/*
 * For a binary without an id, returns NULL if the file may be the one that was mapped. Otherwise
 * returns the reason why it is not.
 */
const char *doubt_of_origin(const struct binaries *binaries, const struct binary *binary,
			    const struct elf_facts *facts);
/* Whether the file took the place of @binary before perf, at its end, read the build ids. */
bool came_while_recording(const struct binaries *binaries, const struct binary *binary,
			  const struct elf_facts *facts);

/* search.c: each searches only once for a binary, and sets its fields from @searched on. */
void search_program(struct binaries *binaries, struct binary *binary);
void search_vmlinux(struct binaries *binaries, struct binary *binary);
void search_module(struct binaries *binaries, struct binary *binary);
/* The path of @binary's file @name, such as "/elf", in perf's cache; NULL if it has no id. */
const char *cache_path(struct binaries *binaries, const struct binary *binary, const char *name);
/* Whether this machine runs the release of the kernel that was recorded. */
bool runs_recorded_release(const struct binaries *binaries);

#endif
