// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Lists a function's inlined calls in one walk of its DIEs, where dwarf_getscopes() walks them for
 * each address, and keeps the answer for each address.
 */
#include "lib/object/inlined.h"

#include <dwarf.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "lib/api.h"
#include "lib/object/object.h"
#include "lib/dwarf/routine.h"
#include "lib/dwarf/import/scope.h"

#define MAX_NESTING 256

struct call {
	Dwarf_Die die;
	const struct call *outer;
	unsigned int depth; /* from 1 */
};

struct piece {
	struct range range;
	const struct call *call;
};

typedef VEC(struct piece) piece_vec;

struct function_calls {
	uint64_t key;
	const struct piece *pieces;
	size_t count;
};

struct name {
	uint64_t key;
	const char *text;
};

struct answer {
	uint64_t key;
	struct die_ref function;
	const struct call *innermost;
	size_t count;
	const char *list[];
};

void inlined_cache_free(struct inlined_cache *cache)
{
	table_free(&cache->addresses);
	table_free(&cache->functions);
	table_free(&cache->names);
	arena_free(&cache->arena);
}

/* NULL if memory runs out. */
static const struct call *add_call(struct arena *arena, Dwarf_Die *die, const struct call *outer,
				   piece_vec *pieces)
{
	struct call call = { *die, outer, outer ? outer->depth + 1 : 1 };
	struct piece piece = { .call = arena_copy(arena, &call, sizeof(call)) };
	Dwarf_Addr base;

	for (ptrdiff_t at = 0;
	     (at = dwarf_ranges(die, at, &base, &piece.range.start, &piece.range.end)) > 0;)
		if (!vec_push(pieces, piece))
			return NULL;
	return piece.call;
}

static bool list_calls(struct arena *arena, Dwarf_Die *parent, const struct call *outer,
		       unsigned int nesting, piece_vec *pieces)
{
	die_for_each_child(die, parent) {
		const struct call *call = outer;
		int tag = dwarf_tag(&die);

		if (tag == DW_TAG_inlined_subroutine) {
			call = add_call(arena, &die, outer, pieces);
			if (!call)
				return false;
		} else if (tag != DW_TAG_lexical_block && tag != DW_TAG_try_block &&
			   tag != DW_TAG_catch_block) {
			continue;
		}
		if (nesting < MAX_NESTING && !list_calls(arena, &die, call, nesting + 1, pieces))
			return false;
	}
	return true;
}

/* NULL if memory runs out. */
static const struct function_calls *calls_of(struct dws_object *object, struct die_ref function)
{
	struct function_calls calls = { .key = (uint64_t)function.unit << 32 | function.distance };
	struct inlined_cache *cache = &object->inlined;
	struct function_calls *kept = table_find(&cache->functions, calls.key);
	piece_vec pieces = {};
	Dwarf_Die die;

	if (kept)
		return kept;
	if (!debug_die(&object->debug, function, &die) ||
	    list_calls(&cache->arena, &die, NULL, 1, &pieces))
		calls.pieces =
			arena_copy(&cache->arena, pieces.at, pieces.count * sizeof(*pieces.at));
	calls.count = pieces.count;
	vec_free(&pieces);
	kept = calls.pieces ? arena_copy(&cache->arena, &calls, sizeof(calls)) : NULL;
	return kept && table_add(&cache->functions, &kept->key) ? kept : NULL;
}

static const struct call *innermost_call(const struct function_calls *calls, uint64_t pc)
{
	const struct call *best = NULL;

	for (const struct piece *piece = calls->pieces; piece < calls->pieces + calls->count;
	     piece++)
		if (pc >= piece->range.start && pc < piece->range.end &&
		    (!best || piece->call->depth > best->depth))
			best = piece->call;
	return best;
}

/* gcc gives a function of internal linkage no linkage name, so its scopes are put before it. */
static char *function_name(struct debug *debug, uint32_t unit, Dwarf_Die *call)
{
	const char *name = die_symbol_name(call) ?: "?";
	const struct unit_reader *reader;
	struct qualified_name whole;
	struct arena arena = { 0 };
	struct entry entry;
	char *text;

	if (!demangle(name, &text) || text)
		return text;
	reader = unit_numbered(debug, unit);
	if (!reader || !entry_read_libdw(debug, call, reader->host, &entry) ||
	    !entry_follow_inherited(&entry, AT_abstract_origin, &entry))
		return strdup(name);
	whole = qualify(scope_name_around(&entry), name);
	name = spell_name(&arena, "", &whole);
	text = name ? strdup(name) : NULL;
	arena_free(&arena);
	return text;
}

/* All copies of a function get the same pointer. NULL if memory runs out. */
static const char *intern_name(struct dws_object *object, uint32_t unit, Dwarf_Die die)
{
	struct inlined_cache *cache = &object->inlined;
	cleanup_free char *text = function_name(&object->debug, unit, &die);
	struct name name, *kept;

	if (!text)
		return NULL;
	name.key = hash_text(HASH_START, text);
	kept = table_find(&cache->names, name.key);
	if (kept && strcmp(kept->text, text) == 0)
		return kept->text;
	name.text = arena_copy(&cache->arena, text, strlen(text) + 1);
	kept = name.text ? arena_copy(&cache->arena, &name, sizeof(name)) : NULL;
	return kept && table_add(&cache->names, &kept->key) ? name.text : NULL;
}

static const struct answer *make_answer(struct dws_object *object, uint64_t pc)
{
	const struct function_calls *calls;
	const struct call *call;
	struct routine routine;
	struct answer *answer;

	if (!routine_at(&object->debug, pc, &routine))
		routine = (struct routine){};
	calls = calls_of(object, routine.die);
	if (!calls)
		return NULL;
	call = innermost_call(calls, pc);
	answer = arena_alloc(&object->inlined.arena, 1,
			     sizeof(*answer) + (call ? call->depth : 0) * sizeof(*answer->list));
	if (!answer)
		return NULL;
	answer->key = pc;
	answer->function = routine.die;
	answer->innermost = call;
	for (; call; call = call->outer) {
		answer->list[answer->count] = intern_name(object, routine.die.unit, call->die);
		if (!answer->list[answer->count++])
			return NULL;
	}
	if (object->debug.arena.failed || !table_add(&object->inlined.addresses, &answer->key))
		return NULL;
	return answer;
}

static const struct answer *answer_at(struct dws_object *object, uint64_t pc)
{
	return table_find(&object->inlined.addresses, pc) ?: make_answer(object, pc);
}

int object_inlined(struct dws_object *object, uint64_t pc, const char *const **list, size_t *count)
{
	const struct answer *answer = answer_at(object, pc);

	*list = answer ? answer->list : NULL;
	*count = answer ? answer->count : 0;
	return answer ? 0 : -ENOMEM;
}

static struct dws_position position_of_row(Dwarf_Line *row)
{
	int line = 0;

	dwarf_lineno(row, &line);
	return (struct dws_position){ .file = dwarf_linesrc(row, NULL, NULL),
				      .line = (uint32_t)line };
}

/* Where the call stands that is @outward steps from @call. @skeleton has the unit's files. */
static struct dws_position position_of_call(Dwarf_Die *skeleton, const struct call *call,
					    size_t outward)
{
	Dwarf_Files *files = NULL;
	Dwarf_Die die;

	while (outward--)
		call = call->outer;
	die = call->die;
	dwarf_getsrcfiles(skeleton, &files, NULL);
	return (struct dws_position){
		.file = dwarf_filesrc(files, (size_t)die_number(&die, DW_AT_call_file, SIZE_MAX),
				      NULL, NULL),
		.line = die_number(&die, DW_AT_call_line, 0),
	};
}

int dws_object_position(struct dws_object *object, uint64_t pc, size_t nth,
			struct dws_position *result)
{
	const struct answer *answer = answer_at(object, pc);
	struct dws_position position;
	Dwarf_Die skeleton, function;
	Dwarf_Line *row;

	if (!answer)
		return -ENOMEM;
	row = object_line_at(object, pc, &skeleton);
	if (!row || nth > answer->count)
		return -ENOENT;
	position = nth ? position_of_call(&skeleton, answer->innermost, nth - 1) :
			 position_of_row(row);
	if (nth < answer->count) {
		position.function = answer->list[nth];
	} else if (debug_die(&object->debug, answer->function, &function)) {
		position.function = intern_name(object, answer->function.unit, function);
		if (!position.function)
			return -ENOMEM;
	}
	return sized_out(result, &position, sizeof(position));
}
