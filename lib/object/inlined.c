// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Reads a function's inlined calls once, and caches the answer for each address. dwarf_getscopes()
 * would walk the function's DIEs again for every address.
 */
#include "lib/object/inlined.h"

#include "lib/api.h"
#include "lib/dwarf/routine.h"
#include "lib/object/object.h"

void inlined_cache_free(struct inlined_cache *cache)
{
	table_free(&cache->chains);
	table_free(&cache->functions);
	table_free(&cache->packed);
	inline_names_free(&cache->names);
	inline_packer_free(&cache->packer);
	arena_free(&cache->arena);
}

static struct die_ref function_at(struct dws_object *object, uint64_t pc)
{
	struct routine routine;

	return routine_at(&object->debug, pc, &routine) ? routine.die : (struct die_ref){};
}

/* tree_of_bytes() and tree_of_die() return NULL when memory runs out. */
static const struct inline_tree *tree_of_bytes(struct inlined_cache *cache,
					       const struct packed_calls *packed)
{
	const struct inline_tree *tree = table_find(&cache->packed, (uintptr_t)packed);

	if (tree)
		return tree;
	tree = inlines_unpack(*packed, &cache->names, &cache->arena);
	return tree && table_put(&cache->packed, (uintptr_t)packed, tree) ? tree : NULL;
}

static const struct inline_tree *tree_of_die(struct dws_object *object, struct die_ref function)
{
	const uint64_t key = die_ref_key(function);
	struct inlined_cache *cache = &object->inlined;
	const struct inline_tree *tree = table_find(&cache->functions, key);
	struct packed_calls packed;

	if (tree)
		return debug_failed(&object->debug) ? NULL : tree;
	packed = inlines_pack(&cache->packer, &cache->names, &object->debug, function,
			      &cache->arena);
	tree = packed.at ? inlines_unpack(packed, &cache->names, &cache->arena) : NULL;
	return tree && table_put(&cache->functions, key, tree) ? tree : NULL;
}

struct inline_chain *object_chain(struct dws_object *object, uint64_t pc,
				  const struct packed_calls *known)
{
	struct inlined_cache *cache = &object->inlined;
	struct inline_chain *chain = table_find(&cache->chains, pc);
	const struct inline_tree *tree;
	const struct inline_call *call;

	if (chain)
		return chain;
	tree = known ? tree_of_bytes(cache, known) : tree_of_die(object, function_at(object, pc));
	if (!tree)
		return NULL;
	call = innermost_call(tree, pc);
	chain = arena_alloc(&cache->arena, 1,
			    sizeof(*chain) + (call ? call->depth : 0) * sizeof(*chain->names));
	if (!chain)
		return NULL;
	chain->key = pc;
	chain->innermost = call;
	for (; call; call = call->outer) {
		chain->names[chain->count] = inline_name_text(&cache->names, call->name);
		if (!chain->names[chain->count++])
			return NULL;
	}
	return table_add(&cache->chains, &chain->key) ? chain : NULL;
}

bool chain_find_lines(struct dws_object *object, struct inline_chain *chain)
{
	struct lines *lines = &object->lines;
	struct source_line *found, *next;
	struct line_unit *unit;

	if (chain->lines)
		return true;
	found = next = arena_new(&object->inlined.arena, struct source_line, chain->count + 1);
	if (!found || !lines_list(lines, object))
		return false;
	unit = lines_unit_at(lines, &object->image, chain->key);
	if (unit) {
		*next++ = line_of_code(lines, &object->image, unit, chain->key);
		for (const struct inline_call *call = chain->innermost; call; call = call->outer)
			*next++ = line_in_file(lines, &object->image, unit, call->file, call->line);
	}
	chain->lines = lines->arena.failed ? NULL : found;
	return chain->lines;
}

static struct dws_position position_of_row(Dwarf_Line *row)
{
	int line = 0;

	dwarf_lineno(row, &line);
	return (struct dws_position){ .file = dwarf_linesrc(row, NULL, NULL),
				      .line = (uint32_t)line };
}

/*
 * Returns the source position of the call that is @outward levels outside @call. @skeleton is the
 * unit DIE that has the file table.
 */
static struct dws_position position_of_call(Dwarf_Die *skeleton, const struct inline_call *call,
					    size_t outward)
{
	Dwarf_Files *files = NULL;

	while (outward--)
		call = call->outer;
	dwarf_getsrcfiles(skeleton, &files, NULL);
	return (struct dws_position){ .file = dwarf_filesrc(files, call->file, NULL, NULL),
				      .line = call->line };
}

int dws_object_position(struct dws_object *object, uint64_t pc, size_t nth,
			struct dws_position *result)
{
	const struct inline_chain *chain = object_chain(object, pc, NULL);
	struct inlined_cache *cache = &object->inlined;
	struct dws_position position;
	struct entry function;
	Dwarf_Die skeleton;
	Dwarf_Line *row;

	if (!chain)
		return -ENOMEM;
	row = object_line_at(object, pc, &skeleton);
	if (!row || nth > chain->count)
		return -ENOENT;
	position =
		nth ? position_of_call(&skeleton, chain->innermost, nth - 1) : position_of_row(row);
	if (nth < chain->count) {
		position.function = chain->names[nth];
	} else if (entry_read_ref(&object->debug, function_at(object, pc), &function)) {
		size_t number = inline_name_number(&cache->packer, &cache->names, &function);

		position.function = number ? inline_name_text(&cache->names, number - 1) : NULL;
		if (!position.function)
			return -ENOMEM;
	}
	return sized_out(result, &position, sizeof(position));
}
