// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Says where the pointer to a bare value came from. A type such as char names nothing that a person
 * could change, but "table.buckets[]" does.
 */
#include <string.h>

#include "lib/answer/analyst.h"

static bool is_bare(const struct row *row)
{
	return row->status == DWS_STATUS_TYPED && row->answer_count &&
	       !type_is_aggregate(answer_type(row->answers[0]));
}

void note_source(struct analyst *analyst, const struct question *question, size_t row)
{
	const struct value *address = question->address;

	if (is_bare(&analyst->rows->at[row]))
		push_or_fail(
			&analyst->budget, &analyst->bare_rows,
			(struct bare_row){ row, address->source,
					   address->stride ||
						   question->resolution->fits.at->in_bare_array });
}

/* Concatenates the four texts. The store holds each text once, so its address can be the key. */
static const char *joined(struct answer_store *store, const char *outer, const char *separator,
			  const char *inner, const char *suffix)
{
	uint64_t key = hash_number(hash_number((uintptr_t)separator ^ *suffix, (uintptr_t)outer),
				   (uintptr_t)inner);
	const char *text = outer && inner ? table_find(&store->sources, key) : NULL;

	if (text || !outer || !inner)
		return text;
	text = arena_format(&store->arena, "%s%s%s%s", outer, separator, inner, suffix);
	store->arena.failed |= !text || !table_put(&store->sources, key, text);
	return text;
}

/* Names what the pointer that @load has read points into, such as "table.buckets[]". */
static const char *behind(struct answer_store *store, const struct row *load)
{
	const struct dws_answer *answer;

	if (load->status != DWS_STATUS_TYPED || !load->answer_count)
		return NULL;
	answer = load->answers[0];
	if (is_bare(load))
		return joined(store, load->from, "", "", "[]");
	if (answer->member_count != 1)
		return NULL;
	return joined(store,
		      load->variable && load->storage == DWS_STORAGE_GLOBAL ?
			      load->variable :
			      without_keyword(answer->type),
		      ".", answer->members[0], "[]");
}

/* Returns the row's `from` text, and sets its holder. */
static const char *source_of(struct analyst *analyst, const struct bare_row *bare)
{
	struct row *row = &analyst->rows->at[bare->row];
	struct answer_store *store = &analyst->store;
	const struct row *load = NULL;
	const char *from, *variable = row->variable;
	const char *suffix = bare->is_indexed || row->storage == DWS_STORAGE_POINTER ? "[]" : "";

	if (row->storage != DWS_STORAGE_POINTER && row->storage != DWS_STORAGE_STACK && variable)
		return joined(store, variable, "", "", suffix);
	if (bare->source & SOURCE_VARIABLE)
		variable = store_name(
			store,
			variable_name(
				&analyst->locals.variables.at[bare->source & ~SOURCE_VARIABLE]));
	else if (bare->source)
		load = &analyst->rows->at[analyst->first_row + bare->source - 1];
	from = load ? behind(store, load) : NULL;
	if (from)
		row->holder = is_bare(load) ? load->holder : load->answers[0];
	return from  ?:
		       joined(store, store_name(store, analyst->function_name) ?: "",
			      "::", variable, suffix);
}

void name_sources(struct analyst *analyst)
{
	vec_for_each(bare, &analyst->bare_rows) {
		struct row *row = &analyst->rows->at[bare->row];

		row->from = is_bare(row) ? source_of(analyst, bare) : NULL;
	}
}
