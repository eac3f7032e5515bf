// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The public look-ups of functions by name. */
#include "lib/object/find.h"

#include <inttypes.h>
#include <string.h>

#include "lib/api.h"
#include "lib/object/oops.h"
#include "lib/dwarf/routine.h"

static void offer_symbol(const struct image *image, struct name_search *search,
			 const struct symbol *symbol, uint64_t first_key)
{
	const struct section *section;
	struct name_match match;

	if (!name_search_symbol(search, symbol->name, &match))
		return;
	section = image_section_at(image, symbol->address);
	if (section && section->code)
		name_search_add(search, match, first_key + (size_t)(symbol - image->symbols.at));
}

void offer_functions(const struct dws_object *object, struct name_search *search,
		     uint64_t first_key)
{
	vec_for_each(symbol, &object->image.symbols)
		offer_symbol(&object->image, search, symbol, first_key);
}

/* An oops has each name as the symbol table does, and that is much quicker to look for. */
static void offer_exact_names(const struct image *image, struct name_search *search)
{
	const char *name = search->name;

	vec_for_each(symbol, &image->symbols)
		if (*symbol->name == *name && symbol->name[1] == name[1] &&
		    strcmp(symbol->name, name) == 0)
			offer_symbol(image, search, symbol, 0);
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

static const struct symbol *symbol_of(const struct dws_object *object,
				      const struct name_match *match)
{
	return &object->image.symbols.at[match->key];
}

/* Leaves one match for each function, and with a @length only for those that an oops gives it. */
static void keep_functions(const struct dws_object *object, struct name_search *search,
			   uint64_t length)
{
	const struct symbol *last = NULL;
	size_t kept = 0;

	vec_for_each(match, &search->matches) {
		const struct symbol *symbol = symbol_of(object, match);

		if ((last && last->address == symbol->address) ||
		    (length && !oops_length_fits(&object->image, symbol, length)))
			continue;
		last = symbol;
		search->matches.at[kept++] = *match;
	}
	search->matches.count = kept;
}

static int search_object(const struct dws_object *object, struct name_search *search,
			 uint64_t length, struct dws_error *error)
{
	const struct symbol *first;
	int result;

	if (length)
		offer_exact_names(&object->image, search);
	if (!search->matches.count)
		offer_functions(object, search, 0);
	result = name_search_finish(search, error);
	if (result)
		return result;
	first = symbol_of(object, search->matches.at);
	keep_functions(object, search, length);
	if (search->matches.count)
		return 0;
	return fail(error, -ESTALE,
		    "%s has the size %#" PRIx64 " here, not %#" PRIx64
		    ": the oops is from another build",
		    search->name, oops_length(&object->image, first), length);
}

int dws_object_function(struct dws_object *object, const char *name, size_t nth,
			struct dws_symbol *result)
{
	struct name_search search cleanup(name_search_free);
	struct dws_symbol function;
	int status;

	name_search_start(&search, name, SEARCH_FUNCTIONS);
	status = search_object(object, &search, 0, NULL);
	if (status || nth >= search.matches.count)
		return status ?: -ENOENT;
	if (!describe_function(object, symbol_of(object, &search.matches.at[nth]), &function))
		return -ENOMEM;
	return sized_out(result, &function, sizeof(function));
}

static int visit_matches(struct dws_object *object, const struct name_search *search,
			 dws_function_fn *visit, void *context, struct dws_error *error)
{
	int result = 0;

	for (size_t i = 0; i < search->matches.count && !result; i++) {
		struct dws_symbol function;

		if (!describe_function(object, symbol_of(object, &search->matches.at[i]),
				       &function))
			return fail(error, -ENOMEM, "%s: out of memory", object->image.path);
		result = visit(&function, context);
	}
	return result;
}

int dws_object_find_functions(struct dws_object *object, const struct dws_function_query *query,
			      dws_function_fn *visit, void *context, struct dws_error *error)
{
	struct dws_function_query ours;
	struct name_search search;
	struct dws_error why;
	int result;

	if (sized_in(&ours, sizeof(ours), query) || !ours.name)
		return fail(error, -EINVAL, "%s: the query has a wrong size, or no name",
			    object->image.path);
	name_search_start(&search, ours.name, SEARCH_FUNCTIONS | SEARCH_PARTS);
	result = oops_check_module(&object->image, &ours, &why) ?:
			 search_object(object, &search, ours.length, &why);
	result = result ? fail(error, result, "%s: %s", object->image.path, why.message) :
			  visit_matches(object, &search, visit, context, error);
	name_search_free(&search);
	return result;
}
