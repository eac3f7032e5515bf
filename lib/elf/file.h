/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * An open ELF file, and what its headers say. An image, a mapped file and a candidate of a search
 * all start as one. Each of those decides for itself which files it refuses.
 */
#ifndef LIB_ELF_FILE_H
#define LIB_ELF_FILE_H

#include "arch/arch.h"
#include "lib/elf/sections.h"
#include "lib/files/stamp.h"

struct segment {
	uint64_t offset, size; /* in the file */
	uint64_t address, memory_size, alignment;
	bool code;
};

struct section {
	uint64_t address, size;
	const char *name;
	uint8_t *bytes; /* NULL if the file holds none */
	size_t number;
	bool code;
	bool constant; /* once relocated */
	bool percpu;
};

typedef VEC(struct section) section_vec;

/* A zeroed struct is a closed file. */
struct elf_file {
	char *path;
	int fd;
	bool holds_fd;
	Elf *handle;	      /* of a private mapping, so that headers and code can be patched */
	const uint8_t *bytes; /* NULL if the file can be neither mapped nor read */
	size_t size;
	struct identity identity;

	bool is_elf; /* if not, the rest is zero */
	GElf_Ehdr header;
	const struct arch *arch;      /* NULL for an unknown machine */
	const struct arch_code *code; /* NULL if we cannot decode this file */
	bool big_endian, relocatable;
	size_t section_count; /* 0 if the section headers lie past the end */
	const uint8_t *id;    /* the build id */
	size_t id_size;

	bool inflates_too_far; /* if so, the rest is zero */
	const char *link;      /* the name in .gnu_debuglink, or NULL */
	GElf_Word link_crc;
	bool has_symbols, has_debug_info;
	bool kernel;		      /* vmlinux or a module */
	bool lacks_code;	      /* it is a separate debug file */
	VEC(struct segment) segments; /* those that are loaded; they may reach past the end */
	uint64_t low, high;	      /* the addresses that they span */
	struct segment tls, exidx;    /* each is zero if there is none */
	bool has_interpreter;
};

/*
 * Fails as open_expected() does, or with -ENOMEM, and then leaves @file closed. A file that is
 * damaged, or no ELF file at all, opens.
 */
must_check int elf_file_open(struct elf_file *file, const char *path, bool may_be_packed,
			     const struct identity *expected, struct dws_error *error);
/* As elf_file_open(), for @fd, which @file takes over, or for @bytes that outlive @file. */
must_check int elf_file_adopt(struct elf_file *file, const char *path, int fd,
			      struct dws_error *error);
must_check int elf_file_in_memory(struct elf_file *file, const char *path, char *bytes, size_t size,
				  struct dws_error *error);
/* Fails with -ENOEXEC if it is no ELF file, or inflates too far. */
must_check int elf_file_check(const struct elf_file *file, struct dws_error *error);

/*
 * Lists the loaded sections by address. @placed is the handle in which libdwfl has laid out a
 * relocatable file, or NULL. False when memory runs out.
 */
must_check bool elf_file_sections(const struct elf_file *file, Elf *placed, section_vec *sections);
/* NULL if there is none. */
const struct section *section_at(const section_vec *sections, uint64_t address);

/* Closes the descriptor and keeps the mapping. */
void elf_file_drop_fd(struct elf_file *file);
/* Closes all but the descriptor, and returns that. */
int elf_file_into_fd(struct elf_file *file);
void elf_file_close(struct elf_file *file);

#endif
