// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The public look-ups of the variable in a register, and of the global at an address. */
#include "lib/api.h"
#include "lib/dwarf/globals.h"
#include "lib/dwarf/routine.h"
#include "lib/object/object.h"
#include "util/sort.h"

#define MAX_KEPT_BYTES (32 << 20)

/* A variable that is in a register over some code. */
struct tenant {
	uint64_t start, end;
	uint64_t reach; /* the highest @end of this entry and all earlier ones */
	const char *name;
	const struct type *type;
	uint32_t nth; /* in the order of the DIEs */
	uint16_t depth;
};

typedef VEC(struct tenant) tenant_vec;

void variable_cache_free(struct variable_cache *cache)
{
	table_free(&cache->registers);
	arena_free(&cache->arena);
	locals_free(&cache->locals);
}

static int give_variable(struct dws_object *object, uint32_t unit, const struct type *type,
			 struct dws_variable *found, struct dws_variable *result)
{
	found->type = type ? public_type(object, unit, type) : NULL;
	if (debug_failed(&object->debug))
		return -ENOMEM;
	return found->type ? sized_out(result, found, sizeof(*found)) : -ENOENT;
}

static int by_start(const void *left, const void *right)
{
	const struct tenant *a = left, *b = right;

	return compare(a->start, b->start) ?: compare(a->nth, b->nth);
}

static bool is_in_register(const struct binding *binding)
{
	return binding->place.kind == PLACE_REGISTER && !binding->place.piece_size &&
	       binding->range.start < binding->range.end;
}

static uint64_t key_of(struct die_ref function, uint64_t reg)
{
	return hash_number(hash_number(HASH_START, die_ref_key(function)), reg);
}

/* An empty list under this register number records that the function has been read. */
#define ANY_REGISTER UINT64_MAX

static tenant_vec *add_list(struct variable_cache *cache, uint64_t key)
{
	tenant_vec *list = table_find(&cache->registers, key);

	if (!list && (list = arena_new(&cache->arena, tenant_vec, 1)))
		cache->arena.failed |= !table_put(&cache->registers, key, list);
	return cache->arena.failed ? NULL : list;
}

static void add_tenant(struct variable_cache *cache, tenant_vec *list,
		       const struct binding *binding)
{
	const struct variable *variable = &cache->locals.variables.at[binding->variable];
	uint64_t reach = 0;

	if (!list->at && !(list->at = arena_new(&cache->arena, struct tenant, list->capacity)))
		return;
	list->at[list->count++] = (struct tenant){ .start = binding->range.start,
						   .end = binding->range.end,
						   .name = variable_name(variable),
						   .type = variable->type,
						   .nth = binding->variable,
						   .depth = variable->depth };
	if (list->count < list->capacity)
		return;
	vec_sort_by(list, start, by_start);
	vec_for_each(tenant, list)
		tenant->reach = reach = max(reach, tenant->end);
}

/* Makes a list for each register that the function's variables use. */
static void read_function(struct dws_object *object, struct die_ref function)
{
	struct variable_cache *cache = &object->variables;
	struct entry entry;
	struct home *home;
	tenant_vec *list;

	if (cache->arena.used > MAX_KEPT_BYTES)
		variable_cache_free(cache);
	debug_trim(&object->debug);
	home = home_of(&object->debug, function.unit);
	if (!home || !entry_read_ref(&object->debug, function, &entry))
		return;
	locals_read(&cache->locals, home, &entry, ALL_LOCALS);
	vec_for_each(binding, &cache->locals.bindings)
		if (is_in_register(binding) &&
		    (list = add_list(cache, key_of(function, binding->place.reg))))
			list->capacity++;
	vec_for_each(binding, &cache->locals.bindings)
		if (is_in_register(binding) &&
		    (list = add_list(cache, key_of(function, binding->place.reg))))
			add_tenant(cache, list, binding);
	add_list(cache, key_of(function, ANY_REGISTER));
	object->debug.arena.failed |= cache->arena.failed;
}

/* Returns the innermost variable at @pc. Of several at one depth, the first declared wins. */
static const struct tenant *tenant_at(const tenant_vec *list, uint64_t pc)
{
	const struct tenant *best = NULL;

	for (size_t i = vec_count_up_to(list, start, pc); i > 0 && list->at[i - 1].reach > pc;
	     i--) {
		const struct tenant *tenant = &list->at[i - 1];

		if (tenant->end > pc && (!best || (compare(tenant->depth, best->depth) ?:
							   compare(best->nth, tenant->nth)) > 0))
			best = tenant;
	}
	return best;
}

int dws_object_register_variable(struct dws_object *object, uint64_t pc, unsigned int reg,
				 struct dws_variable *result)
{
	const struct table *registers = &object->variables.registers;
	const struct tenant *tenant;
	const tenant_vec *list;
	struct routine routine;

	if (!routine_at(&object->debug, pc, &routine))
		return -ENOENT;
	if (!debug_failed(&object->debug) &&
	    !table_find(registers, key_of(routine.die, ANY_REGISTER)))
		read_function(object, routine.die);
	list = table_find(registers, key_of(routine.die, reg));
	tenant = list ? tenant_at(list, pc) : NULL;
	return give_variable(object, routine.die.unit, tenant ? tenant->type : NULL,
			     &(struct dws_variable){ .name = tenant ? tenant->name : NULL },
			     result);
}

int dws_object_global(struct dws_object *object, uint64_t address, struct dws_variable *result)
{
	struct home *home = home_of(&object->debug, NO_UNIT);
	struct dws_variable found = { 0 };
	struct global global;

	if (!home || address >= object->image.imports || !global_at(home, address, &global))
		return give_variable(object, NO_UNIT, NULL, &found, result);
	found.name = global.name;
	found.offset = address - global.address;
	return give_variable(object, NO_UNIT, global.type, &found, result);
}
