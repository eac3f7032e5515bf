/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* One mapped ELF file, shared by all address spaces. Addresses here are the file's own. */
#ifndef LIB_MAPS_FILE_H
#define LIB_MAPS_FILE_H

#include <dwarfscope/maps.h>
#include <elfutils/libdwfl.h>

#include "arch/arch.h"
#include "util/vec.h"

struct segment {
	uint64_t offset;
	uint64_t size; /* in the file */
	uint64_t address;
};

struct file_symbol {
	uint64_t start;
	uint64_t end;
	uint64_t reach; /* the highest end of this and all earlier symbols */
	const char *name;
	char *pretty; /* made at the first look-up */
	bool sized;
	uint8_t binding;
};

enum file_state {
	FILE_UNREAD,
	FILE_USABLE,
	FILE_UNUSABLE,
};

struct mapped_file {
	char *path;
	char *image; /* stands for the file; or NULL */
	size_t image_size;
	enum file_state state;

	/* The rest is set while it is usable. */
	const struct arch *arch;
	bool big_endian;
	VEC(struct segment) segments;
	Elf *elf;
	Dwfl *dwfl; /* holds this one module, with no load bias */
	Dwfl_Module *module;
	bool indexed;
	VEC(struct file_symbol) symbols;
	struct dwfl_step *step; /* lib/unwind's: what libdwfl's callbacks are working on */
};

struct dws_files {
	void *tree; /* of struct mapped_file, for tsearch() */
	char *debug_path;
	Dwfl_Callbacks callbacks;
	void (*warn)(const char *message, void *context);
	void *context;
};

/* The set's entry for what @mapping maps, still unread if it is new. NULL if memory runs out. */
struct mapped_file *files_get(struct dws_files *files, const struct dws_mapping *mapping);

/* Sets the callbacks with which libdwfl finds a mapped file and its debug file. */
void file_set_callbacks(Dwfl_Callbacks *callbacks);
/* Reads the file unless that was tried. Fails with -ENOEXEC if it is not usable, or -ENOMEM. */
must_check int file_read(struct mapped_file *file, const struct dws_files *files);
/* Frees all that file_read() and file_symbol() made. */
void file_release(struct mapped_file *file);

/* The address that a segment gives the byte at @offset. False if no segment has it. */
bool file_address(const struct mapped_file *file, uint64_t offset, uint64_t *address);
/* The @size bytes that are loaded at @address, or NULL. */
const uint8_t *file_bytes(const struct mapped_file *file, uint64_t address, size_t size);

/* Sets @symbol to the function that holds @address, or NULL. Fails with -ENOMEM. */
must_check int file_symbol(struct mapped_file *file, uint64_t address,
			   const struct file_symbol **symbol);

#endif
