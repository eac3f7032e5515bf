// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The public look-ups of functions by name. */
#include "lib/object/find.h"

#include <inttypes.h>
#include <string.h>

#include "lib/api.h"
#include "lib/object/object.h"
#include "lib/object/oops.h"
#include "lib/dwarf/routine.h"

/* The outcomes of all searches are forgotten when they take more than this. */
#define MAX_OUTCOME_BYTES (8 << 20)

enum lookup_kind {
	LOOK_FOR_WHOLE,
	LOOK_FOR_PART,
	/* An oops spells each name as the symbol table does, so that spelling goes first. */
	LOOK_FOR_SPELLING,
};

/* The result of one search by name, kept for later look-ups of that name. */
struct outcome {
	uint64_t key;
	const char *name;
	enum lookup_kind kind;
	int code;
	const char *message; /* if @code is not 0 */
	size_t count;
	const struct symbol *symbols[];
};

typedef VEC(const struct symbol *) function_vec;

static void forget_outcomes(struct function_names *names)
{
	table_free(&names->outcomes);
	arena_free(&names->arena);
}

void function_names_free(struct function_names *names)
{
	name_index_free(&names->index);
	forget_outcomes(names);
}

void offer_functions(struct dws_object *object, struct name_search *search, uint64_t first_key)
{
	name_index_offer(&object->function_names.index, &object->image, search, false, first_key);
}

bool describe_function(struct dws_object *object, const struct symbol *symbol,
		       struct dws_symbol *function)
{
	struct routine routine;

	*function = (struct dws_symbol){ sizeof(*function), symbol->name, symbol->address,
					 symbol->size };
	if (!symbol->size && routine_at(&object->debug, symbol->address, &routine))
		function->length = routine.part.end - symbol->address;
	return !object->debug.arena.failed;
}

/* NULL when memory runs out. */
static struct outcome *search_object(struct dws_object *object, const char *name,
				     enum lookup_kind kind)
{
	struct function_names *names = &object->function_names;
	struct name_search search cleanup(name_search_free);
	struct outcome *outcome;
	struct dws_error why;
	int code;

	name_search_start(&search, name,
			  SEARCH_FUNCTIONS | (kind == LOOK_FOR_WHOLE ? 0 : SEARCH_PARTS));
	if (kind == LOOK_FOR_SPELLING)
		name_index_offer(&names->index, &object->image, &search, true, 0);
	if (!search.matches.count)
		offer_functions(object, &search, 0);
	code = name_search_finish(&search, &why);
	outcome = arena_alloc(&names->arena, 1,
			      sizeof(*outcome) + search.matches.count * sizeof(struct symbol *));
	if (code == -ENOMEM || !outcome)
		return NULL;
	*outcome = (struct outcome){
		.name = arena_copy(&names->arena, name, search.length + 1),
		.kind = kind,
		.code = code,
		.message =
			code ? arena_copy(&names->arena, why.message, strlen(why.message) + 1) : "",
	};
	vec_for_each(match, &search.matches)
		outcome->symbols[outcome->count++] = &object->image.symbols.at[match->key];
	return outcome->name && outcome->message ? outcome : NULL;
}

/* The outcome lasts until the next call. NULL when memory runs out. */
static const struct outcome *look_up(struct dws_object *object, const char *name,
				     enum lookup_kind kind)
{
	struct function_names *names = &object->function_names;
	const uint64_t key = hash_number(hash_text(HASH_START, name), kind);
	struct outcome *outcome = table_find(&names->outcomes, key);

	if (outcome && outcome->kind == kind && strcmp(outcome->name, name) == 0)
		return outcome;
	if (names->arena.used > MAX_OUTCOME_BYTES)
		forget_outcomes(names);
	outcome = search_object(object, name, kind);
	if (!outcome)
		return NULL;
	outcome->key = key;
	return table_add(&names->outcomes, &outcome->key) ? outcome : NULL;
}

/*
 * Lists one symbol for each function. If @length is not 0, lists only the functions for which an
 * oops could print that length.
 */
static int list_functions(struct dws_object *object, const char *name, enum lookup_kind kind,
			  uint64_t length, function_vec *functions, struct dws_error *error)
{
	const struct outcome *outcome = look_up(object, name, kind);
	const struct symbol *last = NULL;

	if (!outcome || !vec_reserve(functions, outcome->count))
		return fail(error, -ENOMEM, "out of memory");
	if (outcome->code)
		return fail(error, outcome->code, "%s", outcome->message);
	for (size_t i = 0; i < outcome->count; i++) {
		const struct symbol *symbol = outcome->symbols[i];

		if ((!last || last->address != symbol->address) &&
		    (!length || oops_length_fits(&object->image, symbol, length)))
			functions->at[functions->count++] = last = symbol;
	}
	if (last)
		return 0;
	return fail(error, -ESTALE,
		    "%s has the size %#" PRIx64 " here, not %#" PRIx64
		    ": the oops is from another build",
		    name, oops_length(&object->image, outcome->symbols[0]), length);
}

int dws_object_function(struct dws_object *object, const char *name, size_t nth,
			struct dws_symbol *result)
{
	function_vec functions = {};
	int status = list_functions(object, name, LOOK_FOR_WHOLE, 0, &functions, NULL);
	const struct symbol *symbol = nth < functions.count ? functions.at[nth] : NULL;
	struct dws_symbol function;

	vec_free(&functions);
	if (!symbol)
		return status ?: -ENOENT;
	if (!describe_function(object, symbol, &function))
		return -ENOMEM;
	return sized_out(result, &function, sizeof(function));
}

static int visit_functions(struct dws_object *object, const function_vec *functions,
			   dws_function_fn *visit, void *context, struct dws_error *error)
{
	int result = 0;

	for (size_t i = 0; i < functions->count && !result; i++) {
		struct dws_symbol function;

		if (!describe_function(object, functions->at[i], &function))
			return fail(error, -ENOMEM, "%s: out of memory", object->image.path);
		result = visit(&function, context);
	}
	return result;
}

int dws_object_find_functions(struct dws_object *object, const struct dws_function_query *query,
			      dws_function_fn *visit, void *context, struct dws_error *error)
{
	struct dws_function_query ours;
	function_vec functions = {};
	enum lookup_kind kind;
	struct dws_error why;
	int result;

	if (sized_in(&ours, sizeof(ours), query) || !ours.name)
		return fail(error, -EINVAL, "%s: the query has a wrong size, or no name",
			    object->image.path);
	kind = ours.length ? LOOK_FOR_SPELLING : LOOK_FOR_PART;
	result = oops_check_module(&object->image, &ours, &why) ?:
			 list_functions(object, ours.name, kind, ours.length, &functions, &why);
	result = result ? fail(error, result, "%s: %s", object->image.path, why.message) :
			  visit_functions(object, &functions, visit, context, error);
	vec_free(&functions);
	return result;
}
