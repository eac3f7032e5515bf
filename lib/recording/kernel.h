/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The kernel's address space, which all processes share: vmlinux, modules and BPF programs. */
#ifndef LIB_RECORDING_KERNEL_H
#define LIB_RECORDING_KERNEL_H

#include <dwarfscope/maps.h>
#include <dwarfscope/object.h>

#include "lib/elf/symbols.h"
#include "lib/recording/binaries.h"
#include "lib/recording/names.h"

#define KERNEL_NAME "[kernel.kallsyms]"

/* A section of a module's code. */
struct module_section {
	uint64_t offset, size; /* where the kernel put it, from the module's start */
	uint64_t placed;       /* where libdwfl put it */
	const char *name;
	bool adrift; /* @offset is not known */
};

/* The ELF file of vmlinux or of a module, read when first needed. */
struct kernel_file {
	uint64_t key; /* its binary's */
	struct kernel_file *next;
	const char *path;
	const char *debug_path; /* the debug path, with its own debug file if found */
	Dwfl *dwfl;
	uint64_t bias; /* of libdwfl's addresses */
	symbol_vec symbols;
	VEC(struct module_section) sections;
	bool object_tried;
	struct dws_object *object;
};

struct kernel_part {
	uint64_t start, end;
	struct binary *binary;
	const char *symbol; /* of a BPF program or a trampoline; NULL for a module */
};

/*
 * The parts are sorted by start. A recorded size may be too large, so a part also ends where the
 * next one starts.
 */
typedef VEC(struct kernel_part) part_vec;

struct inline_chain;

struct kernel {
	struct binaries *binaries;
	const char *folder; /* of the recording, which may hold a copy of kallsyms */
	part_vec modules;
	part_vec symbols; /* These come and go, even inside the recorded range of a module. */
	struct table files;
	struct kernel_file *last_file;

	struct binary *core;
	const char *anchor; /* the symbol whose address was recorded */
	uint64_t anchor_address;
	uint64_t core_start;
	bool hidden; /* kptr_restrict left that address 0 */
	bool core_read;
	struct kernel_file *vmlinux;
	uint64_t slide; /* from vmlinux's addresses to those at run time */
	bool kallsyms_read;
	struct names kallsyms;
	uint64_t kallsyms_slide;
};

/* The functions below fail only with -ENOMEM. */

/* kernel_file.c: @file is NULL if libdwfl cannot read it. */
must_check int kernel_file_of(struct kernel *kernel, const struct binary *binary,
			      struct kernel_file **file);
/* The debug path for the file at @path, which may be any that a site names. */
const char *kernel_debug_path(const struct kernel *kernel, const char *path);
/* Whether the user's vmlinux, which has these @facts, has symbols, or a debug file with them. */
bool vmlinux_has_symbols(struct binaries *binaries, const struct elf_facts *facts);
void kernel_files_free(struct kernel *kernel);
/* Sets the site's function from an address of libdwfl's. */
void kernel_file_name(struct kernel *kernel, const struct kernel_file *file, uint64_t placed,
		      struct dws_site *site);

/* kernel.c */
must_check int kernel_map(struct kernel *kernel, const char *name, struct build_id id,
			  uint64_t start, uint64_t length, uint64_t offset);
/* With no @symbol, it removes what starts there. */
must_check int kernel_set_symbol(struct kernel *kernel, const char *symbol, bool is_bpf,
				 uint64_t start, uint64_t length);
/* Looks for vmlinux, once, and sets @core and @vmlinux. */
must_check int kernel_read_core(struct kernel *kernel);
void kernel_free(struct kernel *kernel);

/* Fills @site for its address, and gives the binary that it lies in. */
must_check int kernel_locate(struct kernel *kernel, struct dws_site *site, struct binary **binary);
/* Like kernel_locate(), for a data address. Only data inside vmlinux can be located. */
must_check int kernel_locate_data(struct kernel *kernel, struct dws_site *site);
/* As maps_chain(). */
must_check int kernel_chain(struct kernel *kernel, const struct binary *binary,
			    const struct dws_site *site, bool with_lines,
			    struct inline_chain **chain);

#endif
