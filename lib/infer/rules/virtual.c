// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Types virtual calls and virtual bases. All vtable pointers have the same type, so the class is
 * remembered with the step that loaded the pointer.
 */
#include "lib/infer/rules/rules.h"

#include "lib/typedb/vtable.h"

struct virtual_load {
	const struct type *owner;
	const struct type *base; /* the base whose offset was loaded; NULL for a vtable pointer */
	uint32_t origin;
};

static struct virtual_load *load_of(const struct analysis *an, uint32_t origin)
{
	struct virtual_load *load;

	if (!an->virtual_loads || !origin || (origin & ORIGIN_JOIN))
		return NULL;
	load = &an->virtual_loads[origin_step(origin)];
	return load->origin == origin ? load : NULL;
}

static void remember(struct analysis *an, struct virtual_load load)
{
	if (!an->virtual_loads)
		an->virtual_loads =
			arena_new(&an->budget->arena, struct virtual_load, an->code->steps.count);
	if (an->virtual_loads)
		an->virtual_loads[an->step] = load;
}

void note_virtual_load(struct analysis *an, uint32_t origin, const struct value *address,
		       const struct fits *fits, struct value *loaded)
{
	const struct type *owner = fits->count == 1 ? vtable_owner(fits->at) : NULL, *entry;
	const struct virtual_load *table = load_of(an, address->origin);
	struct virtual_load *earlier = load_of(an, origin);

	/* Forget what an earlier pass over a loop noted here, since it may no longer hold. */
	if (earlier)
		earlier->origin = 0;
	if (owner && uses_rule(&an->domain, RULE_VIRTUAL))
		remember(an, (struct virtual_load){ owner, NULL, origin });
	entry = table && !table->base ? vtable_entry(table->owner, address->delta) : NULL;
	if (entry && entry->kind == TYPE_FUNCTION)
		*loaded = value_of_view((struct view){ .type = entry }, RULE_VIRTUAL);
	else if (entry && type_is_aggregate(entry))
		remember(an, (struct virtual_load){ table->owner,
						    type_defined(an->domain.home, entry), origin });
}

bool reach_virtual_base(const struct analysis *an, struct value *object,
			const struct value *distance)
{
	const struct virtual_load *load = load_of(an, distance->origin);

	if (!load || !load->base || object->kind != VALUE_POINTER ||
	    !view_contains(&an->domain, view_of(object), (struct view){ .type = load->owner }))
		return false;
	*object = value_of_view((struct view){ load->base, distance->delta, 0 }, RULE_VIRTUAL);
	return true;
}
