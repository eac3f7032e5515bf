// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The bases that an ABI keeps in one place: the thread pointer, the task, the small data. */
#include <string.h>

#include "lib/dwarf/globals.h"
#include "lib/infer/analysis.h"

static struct value pointer_to(struct analysis *an, const char *tag, enum source source)
{
	const struct dws_type *type = struct_named(an->debug, an->routine.die.unit, tag);
	struct value pointer = value_of_view((struct view){ .type = type }, source);

	pointer.flags = source == SOURCE_CPU_BLOCK ? VALUE_ON_CPU : 0;
	return type ? pointer : value_unknown(REASON_SEGMENT);
}

bool load_from_cpu_block(struct analysis *an, const struct fit *fit, struct value *loaded)
{
	const struct cpu_block *block = an->image->arch->code->cpu_block;
	const struct member *member = fit->path.depth ? fit->path.steps[fit->path.depth - 1] : NULL;
	bool is_task;

	if (!block || !an->image->kernel || !member || !member->name)
		return false;
	is_task = block->task && strcmp(member->name, block->task) == 0;
	if ((!is_task && strcmp(member->name, block->offset) != 0) ||
	    type_name_hash(fit->type) != hash_text(HASH_START, block->type))
		return false;
	*loaded =
		is_task ? pointer_to(an, "task_struct", SOURCE_CURRENT) : value_at(VALUE_PERCPU, 0);
	return true;
}

/* In the kernel's assembly, the register that C code keeps the task in may still be the user's. */
struct value special_base(struct analysis *an, enum special_base base)
{
	const struct dws_type *task;

	if (base == BASE_THREAD_OR_TASK)
		base = an->image->kernel ? BASE_TASK : BASE_THREAD;
	if (base == BASE_THREAD && !an->image->kernel)
		return value_at(VALUE_THREAD, 0);
	if (base == BASE_PERCPU && an->image->kernel)
		return value_at(VALUE_PERCPU, 0);
	if (base == BASE_CPU_BLOCK && an->image->kernel)
		return pointer_to(an, an->image->arch->code->cpu_block->type, SOURCE_CPU_BLOCK);
	if (base == BASE_TASK && an->image->kernel && an->self &&
	    (task = current_task_type(an->debug, an->routine.die.unit)))
		return value_of_view((struct view){ .type = task }, SOURCE_CURRENT);
	return value_unknown(REASON_SEGMENT);
}

/*
 * Code that writes such a register has another use for it, as a shadow call stack has. The value
 * gets no origin: it leads to many objects, so a fact about a copy is none about it.
 */
static void set_fixed(struct analysis *an, reg_t reg, struct value value)
{
	uint8_t cell = an->regs.cell_of[reg];

	if (!(an->written >> cell & 1))
		an->cells[cell] = value;
}

void set_fixed_registers(struct analysis *an)
{
	const struct image *image = an->image;
	const struct arch_code *code = image->arch->code;
	enum special_base in_kernel = code->cpu_block ? BASE_CPU_BLOCK : BASE_TASK;
	struct value global = value_constant(image, (int64_t)image->global_pointer, true);

	if (code->thread_pointer)
		set_fixed(an, code->thread_pointer,
			  special_base(an, image->kernel ? in_kernel : BASE_THREAD));
	if (an->language->go && code->go.goroutine != REG_NONE)
		set_fixed(an, code->go.goroutine, pointer_to(an, "runtime.g", SOURCE_CURRENT));
	if (code->entry_pointer && !an->block)
		an->cells[an->regs.cell_of[code->entry_pointer]] =
			value_constant(image, (int64_t)an->entry, true);
	if (!image->global_pointer)
		return;
	/* Where each function sets it for itself, a write shows no other use. */
	if (code->entry_pointer)
		an->cells[an->regs.cell_of[code->global_pointer]] = global;
	else
		set_fixed(an, code->global_pointer, global);
}
