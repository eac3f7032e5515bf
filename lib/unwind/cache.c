// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Makes a site when an address is first met: chooses its rule, and names its function. */
#include "lib/unwind/cache.h"

/* A program's entry point reaches its calls within this many bytes. */
#define ENTRY_CODE 128

static void free_cache(struct unwind_cache *cache)
{
	for (struct file_rules *rules = cache->files; rules; rules = rules->next) {
		table_free(&rules->sites);
		cfi_rows_free(&rules->eh_frame);
		cfi_rows_free(&rules->debug_frame);
	}
	arena_free(&cache->arena);
	free(cache);
}

struct unwind_cache *unwind_cache_of(struct dws_files *files)
{
	if (!files->unwind) {
		files->unwind = calloc(1, sizeof(*files->unwind));
		files->free_unwind = free_cache;
	}
	return files->unwind;
}

static struct file_rules *rules_of(struct unwind_cache *cache, struct mapped_file *file)
{
	struct file_rules *rules = file->rules;
	Dwarf_Addr bias;

	if (rules)
		return rules;
	rules = arena_new(&cache->arena, struct file_rules, 1);
	if (!rules)
		return NULL;
	frame_abi_init(&rules->abi, file->arch);
	rules->file = file;
	rules->arena = &cache->arena;
	rules->eh_frame.cfi = dwfl_module_eh_cfi(file->module, &bias);
	rules->next = cache->files;
	cache->files = file->rules = rules;
	return rules;
}

/* Whether the entry point runs straight into the call that ends at @address, as ld.so's does. */
static bool is_entry_code(const struct mapped_file *file, const struct function *function,
			  uint64_t address)
{
	struct insn insn;

	if (!file->entry || address - file->entry >= ENTRY_CODE ||
	    (function->end && function->start != file->entry))
		return false;
	for (uint64_t pc = file->entry; pc <= address; pc += insn.length)
		if (!file_decode(file, pc, &insn) ||
		    (insn.flow != FLOW_NEXT && insn.flow != FLOW_CALL))
			return false;
	return true;
}

static bool rule_from_code(struct file_rules *rules, const struct function *function,
			   uint64_t address, bool exact, struct rule *rule)
{
	const struct arch *arch = rules->abi.arch;
	struct route route = {
		.start = function->start,
		.end = function->end,
		.entry = function->start,
		.goal = address,
		.in_call = !exact,
		.in_stub = function->stub,
	};
	struct draft draft;

	if (!exact && is_entry_code(rules->file, function, address)) {
		rule->kind = RULE_ENTRY;
		return true;
	}
	/* Where calls push, so does a stub before it jumps to the table's header. */
	if (function->stub && !function->stub->bound && rules->abi.link == REG_NONE)
		route.pushed = arch->word_size;
	return infer_rule(rules->file, &rules->abi, &route, &draft) &&
	       keep_rule(rules->arena, &draft, rule);
}

static bool rule_from_tables(struct file_rules *rules, uint64_t address, bool exact,
			     struct rule *rule)
{
	struct draft draft;

	compile_trampoline(rules->file, &rules->abi, address, exact, &draft);
	if (draft.rule.kind != RULE_NONE)
		return keep_rule(rules->arena, &draft, rule);
	if (!rule_from_cfi(rules, address, exact, rule))
		return false;
	if (rule->kind != RULE_NONE)
		return true;
	compile_exidx(rules->file, &rules->abi, address, &draft);
	/* Any other instruction than a call may be in a prologue or an epilogue. */
	if (exact && draft.rule.kind == RULE_INDEXED)
		draft.rule.kind = RULE_INFERRED;
	return keep_rule(rules->arena, &draft, rule);
}

static bool fill_site(struct site *site, uint64_t address, bool exact)
{
	struct mapped_file *file = site->rules->file;
	struct function function;

	if (!rule_from_tables(site->rules, address, exact, &site->rule))
		return false;
	site->elf_address = address + !exact;
	/* The kernel, not a call, made a trampoline's address the return address. */
	if (file_function(file, site->rule.is_signal ? site->elf_address : address, &function))
		return false;
	site->symbol = function.name;
	site->symbol_offset = function.name ? site->elf_address - function.start : 0;
	site->in_function = function.end;
	return site->rule.kind != RULE_NONE ||
	       rule_from_code(site->rules, &function, address, exact, &site->rule);
}

int cache_find_site(struct dws_files *files, struct mapped_file *file, uint64_t key,
		    struct site **result)
{
	struct site *site = file->rules ? table_find(&file->rules->sites, key) : NULL;
	struct site made = { .key = key };
	uint64_t address;
	int status;

	if (!site) {
		status = file_read(file, files);
		if (status)
			return status;
		if (!file_address(file, key >> 1, &address))
			return -ENOEXEC;
		made.rules = rules_of(files->unwind, file);
		if (made.rules && fill_site(&made, address, key & 1))
			site = arena_copy(made.rules->arena, &made, sizeof(made));
		if (!site || !table_add(&made.rules->sites, &site->key))
			return -ENOMEM;
	}
	*result = site;
	return 0;
}
