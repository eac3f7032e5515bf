// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The variables and members in which Linux keeps a CPU's offset and the current task. */
#include "lib/infer/rules/rules.h"

/* clang describes no variable that is only declared, so in a module it built we use the symbol. */
static bool is_cpu_offset(const struct image *image, const struct value *address, const char *name)
{
	const struct symbol *symbol;

	if (!name && address->kind == VALUE_ADDRESS &&
	    (symbol = image_symbol_at(image, (uint64_t)address->offset)))
		name = symbol->name;
	return name && (strcmp(name, "this_cpu_off") == 0 || strcmp(name, "__per_cpu_offset") == 0);
}

static struct value cpu_offset(enum rule rule)
{
	struct value offset = value_at(VALUE_PERCPU, 0);

	offset.rules = RULE(rule);
	return offset;
}

static bool load_from_cpu_block(struct analysis *an, const struct fit *fit, struct value *loaded)
{
	const struct cpu_block *block = an->image->arch->code->cpu_block;
	const struct member *member = fit_member(fit);
	bool is_task;

	if (!block || !member || !member->name)
		return false;
	is_task = block->task && strcmp(member->name, block->task) == 0;
	if ((!is_task && strcmp(member->name, block->offset) != 0) ||
	    fit->type->name_hash != qualify(NULL, block->type).hash)
		return false;
	*loaded = is_task ? pointer_to_struct(an, "task_struct", RULE_CPU_BLOCK) :
			    cpu_offset(RULE_CPU_BLOCK);
	return true;
}

bool load_kernel_base(struct analysis *an, const struct value *address,
		      const struct resolution *resolution, struct value *loaded)
{
	if (uses_rule(&an->domain, RULE_CPU_OFFSET) &&
	    is_cpu_offset(an->image, address, resolution->variable)) {
		*loaded = cpu_offset(RULE_CPU_OFFSET);
		return true;
	}
	return uses_rule(&an->domain, RULE_CPU_BLOCK) && resolution->fits.count == 1 &&
	       load_from_cpu_block(an, resolution->fits.at, loaded);
}
