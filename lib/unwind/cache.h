/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Caches all that a frame needs, by file and offset. So an entry serves every process that maps the
 * file at any address, and no new mapping makes it stale.
 */
#ifndef LIB_UNWIND_CACHE_H
#define LIB_UNWIND_CACHE_H

#include <errno.h>

#include "lib/unwind/infer/callee.h"
#include "lib/unwind/rule.h"
#include "util/table.h"

#define RECENT_BITS 14

struct site {
	uint64_t key; /* the offset in the file, and whether it is exact */
	struct file_rules *rules;
	struct rule rule;
	uint64_t elf_address; /* of the frame */
	const char *symbol;
	uint64_t symbol_offset;
	bool in_function; /* The address is in a function or a stub. */
	bool is_exact;	  /* also set for a return address that no call left, as in a trampoline */
	/* is_return_address() sets these, when a guess first asks about the site. */
	bool checked, follows_call;
	/* is_top_frame() sets these, when the site first has a return address of 0. */
	bool sought_callers, is_called;
	const struct rule *inferred; /* read from the code, once @rule has needed a lost register */
};

/* The compiled rows of .eh_frame or of .debug_frame. */
struct cfi_rows {
	Dwarf_CFI *cfi;
	uint64_t bias; /* the file's addresses minus those in the CFI */
	void *tree;    /* of struct row, for tsearch() */
};

struct file_rules {
	struct frame_abi abi;
	struct mapped_file *file;
	struct arena *arena;
	struct table sites;
	struct cfi_rows eh_frame, debug_frame;
	struct callee_effect callees[KNOWN_CALLEES]; /* a direct-mapped cache, by address */
	struct file_rules *next;
};

struct unwind_cache {
	struct arena arena;
	struct file_rules *files;
	struct sample_plan plan; /* of the last sample */
	/* A direct-mapped cache in front of the files' tables. */
	struct site *recent[1 << RECENT_BITS];
};

/* NULL when memory runs out. */
struct unwind_cache *unwind_cache_of(struct dws_files *files);

must_check int cache_find_site(struct dws_files *files, struct mapped_file *file, uint64_t key,
			       struct site **site);

/*
 * Finds the site of the byte at @offset or, without @exact, of the return address that follows that
 * byte. Fails with -ENOEXEC if the byte is in no segment of a usable file, or -ENOMEM.
 */
must_check static inline int cache_site(struct dws_files *files, struct mapped_file *file,
					uint64_t offset, bool exact, struct site **site)
{
	uint64_t key = offset << 1 | exact;
	uint64_t hash = (key + (uintptr_t)file) * UINT64_C(0x9e3779b97f4a7c15);
	struct site **recent = &files->unwind->recent[hash >> (64 - RECENT_BITS)];
	int result = 0;

	if (offset >> 63)
		return -ENOEXEC;
	if (!*recent || (*recent)->key != key || (*recent)->rules != file->rules)
		result = cache_find_site(files, file, key, recent);
	*site = *recent;
	return result;
}

struct route route_to(const struct file_rules *rules, const struct function *function,
		      uint64_t address, bool exact);
/*
 * The rule that is inferred from the code, for a site that also has CFI. NULL when memory runs out.
 */
const struct rule *cache_inferred(struct site *site);

/*
 * origin.c: replaces the rule of a site in which a stack starts. @trampoline is the one there, or
 * NULL. False when memory runs out.
 */
must_check bool check_origin(struct site *site, const struct function *function,
			     const struct trampoline *trampoline, bool exact);

/* cfi.c: sets @rule to that of the CFI, or to RULE_NONE. False when memory runs out. */
must_check bool rule_from_cfi(struct file_rules *rules, uint64_t address, bool exact,
			      struct rule *rule);
/* Copies @draft's slots into @arena. False when memory runs out. */
must_check bool keep_rule(struct arena *arena, const struct draft *draft, struct rule *rule);
void cfi_rows_free(struct cfi_rows *rows);

#endif
