/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The files that a profile's code came from, and their copies in perf's cache. */
#ifndef HARNESS_PROFILE_BINARY_H
#define HARNESS_PROFILE_BINARY_H

#include <gelf.h>

#include "harness/support/system.h"

#define MAX_BUILD_ID 20
/* perf's name for a kernel, and the symbol at which its mapping starts. */
#define KERNEL_BINARY "[kernel.kallsyms]"
#define KERNEL_START "_stext"
/* perf's name for memory that has no file. */
#define NO_FILE "//anon"

struct binary {
	/* The file's name in the recording. */
	const char *name;
	uint8_t id[MAX_BUILD_ID], id_size;
	bool is_kernel;
};

/* Returns NULL if @path is not an ELF file. The file is mapped, and no descriptor stays open. */
Elf *binary_open(const char *path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Elf, elf_end)

/* False if @elf has no build id. */
bool binary_read_id(struct binary *binary, Elf *elf);
/* Describes a file, and keeps a copy so that the recording outlives the next build. */
const struct binary *binary_keep(const char *path);
/* Keeps @path as the file @kind of a binary that has a build id. */
void binary_keep_as(const struct binary *binary, const char *kind, const char *path);
/* Returns a binary with only a name, for code that has no file or whose file is gone. */
const struct binary *binary_named(const char *name, bool is_kernel);

#endif
