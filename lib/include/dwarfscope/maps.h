/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Address spaces: which file, and which function in it, a run-time address belongs to. */
#ifndef DWARFSCOPE_MAPS_H
#define DWARFSCOPE_MAPS_H

#include <stddef.h>
#include <stdint.h>

#include <dwarfscope/error.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The files that any number of address spaces map. Each is read once, when an address in it is
 * first needed, and needs no debug info. One thread at a time may use a set and its address
 * spaces. Strings that they give out live until the set is freed.
 */
struct dws_files;

struct dws_files_options {
	size_t size;
	const char *debug_path; /* folders of debug files, colon-separated; or NULL. Copied. */
	/* Told once of each needed file that cannot be used, and why. May be NULL. */
	void (*warn)(const char *message, void *context);
	void *context;
};

/* @options may be NULL. Fails with -EINVAL or -ENOMEM. */
int dws_files_new(const struct dws_files_options *options, struct dws_files **files);
/* Free its address spaces first. Like all functions that free or close, it accepts NULL. */
void dws_files_free(struct dws_files *files);

/* The mappings of one sampled process. Using them is using their files: one thread at a time. */
struct dws_maps;

/* An empty address space, as after exec. Fails with -ENOMEM. */
int dws_maps_new(struct dws_files *files, struct dws_maps **maps);
/* A copy, as after fork. Fails with -ENOMEM. */
int dws_maps_copy(const struct dws_maps *maps, struct dws_maps **copy);
void dws_maps_free(struct dws_maps *maps);

/* Anonymous memory is otherwise taken for a JIT compiler's code, and unwound by frame pointers. */
enum dws_mapping_flag {
	DWS_MAPPING_DATA = 1 << 0,   /* it is not executable */
	DWS_MAPPING_MISSING = 1 << 1 /* it stands for a file that was not found */
};

/* As in PERF_RECORD_MMAP or /proc/PID/maps. */
struct dws_mapping {
	size_t size;
	uint64_t start;
	uint64_t length;
	uint64_t offset; /* in the file */
	/* Only a regular file is ever opened. NULL, "//anon" and "[...]" name no file. */
	const char *path;
	/* An ELF image to use in place of the file, as for "[vdso]"; or NULL. It is copied. */
	const void *image;
	size_t image_size;
	uint64_t flags; /* enum dws_mapping_flag */
};

/*
 * Replaces whatever was mapped in that range. Mappings that hold no code may be left out. Fails
 * with -EINVAL or -ENOMEM, and then changes nothing.
 */
int dws_maps_add(struct dws_maps *maps, const struct dws_mapping *mapping, struct dws_error *error);

struct dws_location {
	size_t size;
	const char *object; /* the mapping's path */
	const char *symbol; /* demangled, or "NAME@plt"; NULL outside any function */
	uint64_t symbol_offset;
	uint64_t elf_address; /* the address less the load bias: what dws_object_*() take */
};

/*
 * Fails with -ENOENT if nothing is mapped at @address, or -ENOMEM. Where the mapping is of no
 * segment of a usable ELF file, it sets only the object and returns -ENOEXEC.
 */
int dws_maps_locate(struct dws_maps *maps, uint64_t address, struct dws_location *location);

/*
 * The demangled names of the functions that were inlined at @address, innermost first, from the
 * file's debug info; none where it has none. For a return address, pass the byte before it. The
 * list lives as long as the files. Fails with -ENOMEM.
 */
int dws_maps_inlined(struct dws_maps *maps, uint64_t address, const char *const **list,
		     size_t *count);

#ifdef __cplusplus
}
#endif

#endif
