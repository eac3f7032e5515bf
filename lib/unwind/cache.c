// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Makes a site when an address is first met: chooses its rule, and names its function. */
#include "lib/unwind/cache.h"

#include "lib/maps/cfi_check.h"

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
	if (eh_frame_is_safe(file->elf.handle))
		rules->eh_frame.cfi = dwfl_module_eh_cfi(file->module, &bias);
	rules->next = cache->files;
	cache->files = file->rules = rules;
	return rules;
}

struct route route_to(const struct file_rules *rules, const struct function *function,
		      uint64_t address, bool exact)
{
	/* A .cold part starts with its function's frame already built, and so may a label. */
	const bool is_part =
		function->is_label || (function->name && strstr(function->name, ".cold"));
	const struct stub *stub = function->stub;

	return (struct route){
		.start = is_part ? 0 : function->start,
		.end = is_part ? 0 : function->end,
		.goal = address,
		.mode = stub ? 0 : file_mode(rules->file, address + !exact),
		.in_call = !exact,
		.in_stub = stub,
		/* If calls push, a stub pushes a word too before it jumps to the PLT's header. */
		.pushed = stub && !stub->bound ? rules->abi.pushed_by_call : 0,
	};
}

static bool rule_from_code(struct file_rules *rules, const struct function *function,
			   uint64_t address, bool exact, struct rule *rule)
{
	const struct route route = route_to(rules, function, address, exact);
	struct draft draft;

	return infer_rule(rules->file, &rules->abi, &route, &draft) &&
	       keep_rule(rules->arena, &draft, rule);
}

static bool rule_from_tables(struct file_rules *rules, const struct trampoline *trampoline,
			     uint64_t address, bool exact, struct rule *rule)
{
	struct draft draft;

	if (!rule_from_cfi(rules, address, exact, rule))
		return false;
	if (trampoline && trampoline->kind == TRAMPOLINE_SIGNAL &&
	    !(rule->is_signal && rules->abi.arch->true_signal_cfi)) {
		compile_sigreturn(&rules->abi, trampoline, &draft);
		return keep_rule(rules->arena, &draft, rule);
	}
	if (rule->kind != RULE_NONE)
		return true;
	compile_exidx(rules->file, &rules->abi, address, &draft);
	return keep_rule(rules->arena, &draft, rule);
}

static bool correct_rule(struct file_rules *rules, const struct function *function,
			 uint64_t address, struct rule *rule)
{
	struct route route = route_to(rules, function, address, true);
	struct draft draft;
	struct rule first;

	/* If the CFI shows a frame at the symbol's start, that is not the function's entry. */
	if (!rule_from_cfi(rules, route.start, true, &first))
		return false;
	if (first.kind == RULE_PLAIN && (first.cfa_reg != rules->abi.sp || first.cfa_offset))
		route.start = route.end = 0;
	if (!infer_correction(rules->file, &rules->abi, route, rule, &draft))
		return false;
	return draft.rule.kind == RULE_NONE || keep_rule(rules->arena, &draft, rule);
}

static bool prefer_code(struct file_rules *rules, const struct function *function, uint64_t address,
			struct rule *rule)
{
	struct rule inferred;

	if (!rule_from_code(rules, function, address, true, &inferred))
		return false;
	if (inferred.kind == RULE_NONE)
		rule->kind = RULE_INFERRED;
	else
		*rule = inferred;
	return true;
}

/* Only machines with a link register need this: x86 compilers give CFI for every instruction. */
static bool may_need_correction(const struct site *site, bool exact)
{
	return exact && site->rules->abi.link != REG_NONE &&
	       (site->rule.kind == RULE_PLAIN || site->rule.kind == RULE_INDEXED);
}

static bool fill_site(struct site *site, uint64_t address, bool exact)
{
	struct mapped_file *file = site->rules->file;
	const struct trampoline *trampoline = trampoline_at(file, address, exact);
	struct function function;

	if (!rule_from_tables(site->rules, trampoline, address, exact, &site->rule))
		return false;
	site->elf_address = address + !exact;
	site->is_exact = exact || site->rule.is_signal;
	if (file_function(file, address, &function) ||
	    !check_origin(site, &function, trampoline, exact))
		return false;
	if (site->is_exact && !exact && file_function(file, site->elf_address, &function))
		return false;
	site->symbol = function.name;
	site->symbol_offset = function.name ? site->elf_address - function.start : 0;
	site->in_function = function.end && !function.is_label;
	/*
	 * .ARM.exidx is wrong in a prologue, which without a symbol cannot be followed from the
	 * entry. So the rule is inferred from the function's return.
	 */
	if (exact && site->rule.kind == RULE_INDEXED && !site->in_function)
		return prefer_code(site->rules, &function, address, &site->rule);
	if (may_need_correction(site, exact))
		return correct_rule(site->rules, &function, address, &site->rule);
	return site->rule.kind != RULE_NONE ||
	       rule_from_code(site->rules, &function, address, exact, &site->rule);
}

const struct rule *cache_inferred(struct site *site)
{
	const bool exact = site->key & 1;
	const uint64_t address = site->elf_address - !exact;
	struct function function;
	struct rule rule;

	if (!site->inferred && file_function(site->rules->file, address, &function) == 0 &&
	    rule_from_code(site->rules, &function, address, exact, &rule))
		site->inferred = arena_copy(site->rules->arena, &rule, sizeof(rule));
	return site->inferred;
}

int cache_find_site(struct dws_files *files, struct mapped_file *file, uint64_t key,
		    struct site **result)
{
	struct site *site = file->rules ? table_find(&file->rules->sites, key) : NULL;
	struct site made = { .key = key };
	uint64_t address;
	int status = file_read(file, files);

	if (status)
		return status;
	if (!site) {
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
