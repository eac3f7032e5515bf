// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The bases that an ABI keeps in one place: the thread pointer, the task, the small data. */
#include "lib/dwarf/globals.h"
#include "lib/infer/analysis.h"

struct value pointer_to_struct(struct analysis *an, const char *tag, enum rule rule)
{
	const struct type *type =
		uses_rule(&an->domain, rule) ? struct_named(an->domain.home, tag) : NULL;

	return type ? value_of_view((struct view){ .type = type }, rule) :
		      value_unknown(REASON_SEGMENT);
}

static struct value cpu_block(struct analysis *an)
{
	struct value block =
		pointer_to_struct(an, an->image->arch->code->cpu_block->type, RULE_CPU_BLOCK);

	if (block.kind == VALUE_POINTER)
		block.flags = VALUE_ON_CPU;
	return block;
}

/* In the kernel's assembly, the register that C code keeps the task in may still be the user's. */
struct value special_base(struct analysis *an, enum special_base base)
{
	const struct type *task;

	if (base == BASE_THREAD_OR_TASK)
		base = an->image->kernel ? BASE_TASK : BASE_THREAD;
	if (base == BASE_THREAD && !an->image->kernel)
		return value_at(VALUE_THREAD, 0);
	if (base == BASE_PERCPU && an->image->kernel)
		return value_at(VALUE_PERCPU, 0);
	if (base == BASE_CPU_BLOCK && an->image->kernel)
		return cpu_block(an);
	if (base == BASE_TASK && an->image->kernel && an->callees->self &&
	    uses_rule(&an->domain, RULE_CURRENT) && (task = current_task_type(an->domain.home)))
		return value_of_view((struct view){ .type = task }, RULE_CURRENT);
	return value_unknown(REASON_SEGMENT);
}

/*
 * Gives @reg its fixed value, unless the routine writes it and so has another use for it, such as a
 * shadow call stack. The value gets no origin: it leads to many objects, so a fact about one copy
 * must not spread to the others.
 */
static void set_fixed(struct analysis *an, reg_t reg, struct value value)
{
	uint8_t cell = an->regs->cell_of[reg];

	if (!(an->code->written >> cell & 1))
		an->cells[cell] = value;
}

void set_fixed_registers(struct analysis *an)
{
	const struct image *image = an->image;
	const struct arch_code *code = image->arch->code;
	enum special_base in_kernel = code->cpu_block ? BASE_CPU_BLOCK : BASE_TASK;
	struct value global = value_constant(&an->domain, (int64_t)image->global_pointer, true);

	if (code->thread_pointer)
		set_fixed(an, code->thread_pointer,
			  special_base(an, image->kernel ? in_kernel : BASE_THREAD));
	if (an->code->language->go && code->go.goroutine != REG_NONE)
		set_fixed(an, code->go.goroutine, pointer_to_struct(an, "runtime.g", RULE_CURRENT));
	if (code->entry_pointer && !an->block)
		an->cells[an->regs->cell_of[code->entry_pointer]] =
			value_constant(&an->domain, (int64_t)an->code->entry, true);
	if (!image->global_pointer)
		return;
	/* If each function sets the global pointer itself, a write is no sign of another use. */
	if (code->entry_pointer)
		an->cells[an->regs->cell_of[code->global_pointer]] = global;
	else
		set_fixed(an, code->global_pointer, global);
}
