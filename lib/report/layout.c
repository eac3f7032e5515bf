// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lists a type's members and holes with their samples, wherever the type is embedded. */
#include <string.h>

#include "lib/report/report.h"

#define CODE_KEYS (DWS_KEY_SYM | DWS_KEY_SRCLINE | DWS_KEY_OP)
#define ROOT_KEY HASH_START
/* Anonymous members that share a type multiply with each level. */
#define MAX_FIELDS 16384

/* The samples in one member. Its key comes from the indexes that lead to it. */
struct node {
	uint64_t key;
	struct dws_sums *counts;
	struct grouping code; /* of the samples that end here */
	bool has_inner;
};

struct builder {
	struct dws_report *report;
	const struct sampled_type *type;
	const struct layout *other;
	struct layout *layout;
	struct table node_table;
	VEC(struct node *) nodes;
	struct grouping lines, embedders, sources;
	const struct dws_sums *no_counts;
};

static const struct dws_rows no_rows;

static struct node *node_of(struct builder *builder, uint64_t key)
{
	struct dws_report *report = builder->report;
	struct node *node = table_find(&builder->node_table, key), entry;

	if (node)
		return node;
	entry = (struct node){ key, sums_new(report), .code.report = report };
	node = entry.counts ? report_intern(report, &builder->node_table, &entry, sizeof(entry)) :
			      NULL;
	if (node)
		report_push(report, &builder->nodes, node);
	return report->arena.failed ? NULL : node;
}

/* An array and its elements are one field. */
static void count_in_members(struct builder *builder, const struct tally *tally,
			     const struct link *link)
{
	struct node *node = node_of(builder, ROOT_KEY);

	for (; node; link++) {
		if (link->index == LINK_ELEMENT)
			continue;
		counts_add(builder->report, &node->counts->at[tally->event], tally);
		if (link->index == LINK_END) {
			grouping_add_by_keys(&node->code, tally, CODE_KEYS);
			return;
		}
		node->has_inner = true;
		node = node_of(builder, hash_number(node->key, link->index));
	}
}

static struct dws_row row_of_type(const struct sampled_type *type)
{
	return (struct dws_row){ .type = type->name,
				 .type_id = type->key,
				 .type_size = type->type->size };
}

static void count_in_line(struct builder *builder, const struct tally *tally,
			  const struct link *link)
{
	struct dws_row row = row_of_type(builder->type);

	row.cache_line = link->offset / dws_report_cache_line(builder->report);
	row.false_sharing = tally->target->contended;
	grouping_add(&builder->lines, row.cache_line, &row, tally);
}

static void count_in_embedder(struct builder *builder, const struct tally *tally,
			      const struct link *link)
{
	const struct target *target = tally->target;
	struct dws_row row = row_of_type(target->links->type);

	row.offset = target->links->offset - min(link->offset, target->links->offset);
	if (link->path_used)
		row.member = arena_format(&builder->report->arena, "%.*s", (int)link->path_used,
					  target->member);
	grouping_add(&builder->embedders, hash_name(row.type_id, row.member), &row, tally);
}

/* It goes backwards, as each use is put before the others of its type. */
static void list_type_uses(struct dws_report *report)
{
	vec_for_each(type, &report->types)
		(*type)->uses = NULL;
	for (size_t n = report->tallies.count; n-- > 0;) {
		const struct tally *tally = report->tallies.at[n];
		const struct target *target = tally->target;

		for (uint32_t i = 0; i < target->depth; i++) {
			struct sampled_type *type = target->links[i].type;

			if (type && (!type->uses || type->uses->tally != tally))
				type->uses = arena_copy(
					&report->arena,
					&(struct type_use){ tally, &target->links[i], type->uses },
					sizeof(*type->uses));
		}
	}
	report->has_type_uses = !report->arena.failed;
}

static void count_tallies(struct builder *builder)
{
	if (!builder->report->has_type_uses)
		list_type_uses(builder->report);
	for (const struct type_use *use = builder->type->uses; use; use = use->next) {
		count_in_members(builder, use->tally, use->link);
		count_in_line(builder, use->tally, use->link);
		if (use->link != use->tally->target->links)
			count_in_embedder(builder, use->tally, use->link);
		else if (use->tally->target->from)
			grouping_add_by_keys(&builder->sources, use->tally, DWS_KEY_TYPEOFF);
	}
}

struct dws_field *layout_field(const struct layout *layout, const char *path)
{
	vec_for_each(field, &layout->fields)
		if (path && (*field)->path && strcmp((*field)->path, path) == 0)
			return *field;
	return NULL;
}

/* An object on the way down. */
struct scope {
	const struct type *type;
	const char *prefix; /* of its members' paths */
	uint64_t offset;
	uint64_t key;
	unsigned int depth;
};

static void add_field(struct builder *builder, struct dws_field *field)
{
	struct dws_field *copy;

	field->counts = field->counts ?: builder->no_counts;
	field->spanned = builder->no_counts;
	field->code = field->code ?: &no_rows;
	copy = arena_copy(&builder->report->arena, field, sizeof(*field));
	if (copy)
		report_push(builder->report, &builder->layout->fields, copy);
}

/* The unused bits from @from to @to: those that end a byte, then whole bytes. */
static void add_holes(struct builder *builder, const struct scope *scope, uint64_t from,
		      uint64_t to)
{
	while (from < to) {
		uint64_t end = from % 8 || to - from < 8 ? min(to, from / 8 * 8 + 8) : to / 8 * 8;
		struct dws_field hole = {
			.offset = scope->offset + from / 8,
			.size = (end - from + 7) / 8,
			.bit_offset = from % 8,
			.bit_size = end - from < 8 ? (uint32_t)(end - from) : 0,
			.depth = scope->depth,
		};

		add_field(builder, &hole);
		from = end;
	}
}

static bool should_expand(const struct builder *builder, const struct member *member,
			  const struct node *node, const char *path)
{
	const struct dws_field *counterpart =
		builder->other ? layout_field(builder->other, path) : NULL;

	return type_is_aggregate(type_element(member->type)) &&
	       (!member->name || (node && node->has_inner) ||
		(counterpart && counterpart->expanded));
}

static const char *inner_prefix(struct arena *arena, const struct type *type, const char *path)
{
	for (; path && type->kind == TYPE_ARRAY; type = type->target)
		path = arena_format(arena, "%s[]", path);
	return arena_format(arena, "%s.", path ?: "") ?: "";
}

static void add_members(struct builder *builder, const struct scope *scope);

static void add_member(struct builder *builder, const struct scope *scope,
		       const struct member *member, uint64_t key)
{
	struct arena *arena = &builder->report->arena;
	struct node *node = table_find(&builder->node_table, key);
	struct dws_field field = {
		.path = member->name ? arena_format(arena, "%s%s", scope->prefix, member->name) :
				       NULL,
		.type = spell_type(arena, member->type),
		.offset = scope->offset + member->offset,
		.size = member->size,
		.bit_offset = member->bit_offset,
		.bit_size = member->bit_size,
		.depth = scope->depth,
		.counts = node ? node->counts : NULL,
		.code = node ? grouping_finish(&node->code, ORDER_HEAVIEST, DWS_ALL_EVENTS) : NULL,
	};
	struct scope inner = { type_element(member->type), scope->prefix, field.offset, key,
			       scope->depth + 1 };

	field.expanded = inner.depth < MAX_PATH_DEPTH &&
			 builder->layout->fields.count < MAX_FIELDS &&
			 should_expand(builder, member, node, field.path);
	add_field(builder, &field);
	if (!field.expanded)
		return;
	if (member->name)
		inner.prefix = inner_prefix(arena, member->type, field.path);
	add_members(builder, &inner);
}

static void add_members(struct builder *builder, const struct scope *scope)
{
	const struct member *members = scope->type->members;
	size_t count = scope->type->member_count;
	uint64_t used = 0; /* bits */

	for (size_t i = 0; i < count && !builder->report->arena.failed; i++) {
		uint64_t first = members[i].offset * 8 + members[i].bit_offset;

		add_holes(builder, scope, used, first);
		add_member(builder, scope, &members[i], hash_number(scope->key, i));
		used = max(used, first + (members[i].bit_size ?: members[i].size * 8));
	}
	/* The byte of an empty base class belongs to the members that follow it. */
	if (count)
		add_holes(builder, scope, used, scope->type->size * 8);
}

/* A copy of several members counts for the first. This keeps the others from looking unused. */
static void count_spanned(struct builder *builder, struct dws_field *field)
{
	struct dws_sums *spanned = NULL;

	for (const struct type_use *use = builder->type->uses; use; use = use->next) {
		if (field->offset <= use->link->offset ||
		    field->offset >= use->link->offset + use->tally->target->size)
			continue;
		if (!spanned && !(field->spanned = spanned = sums_new(builder->report)))
			return;
		counts_add(builder->report, &spanned->at[use->tally->event], use->tally);
	}
}

static void add_fields(struct builder *builder)
{
	struct scope whole = { builder->type->type, "", 0, ROOT_KEY, 0 };

	if (type_is_aggregate(whole.type))
		add_members(builder, &whole);
	vec_for_each(field, &builder->layout->fields)
		if ((*field)->type && !(*field)->expanded && !(*field)->bit_size)
			count_spanned(builder, *field);
}

void layout_build(struct dws_report *report, const struct sampled_type *type,
		  const struct layout *other, struct layout *layout)
{
	struct builder builder = { report,
				   type,
				   other,
				   layout,
				   .lines.report = report,
				   .embedders.report = report,
				   .sources.report = report,
				   .no_counts = sums_new(report) };
	struct node *root = node_of(&builder, ROOT_KEY);

	*layout = (struct layout){ .whole = { type->name, type->key, type->type->size,
					      .object = type->object } };
	if (root) {
		count_tallies(&builder);
		add_fields(&builder);
		layout->whole.counts = root->counts;
		layout->whole.code = grouping_finish(&root->code, ORDER_HEAVIEST, DWS_ALL_EVENTS);
	}
	layout->whole.lines = grouping_finish(&builder.lines, ORDER_PLACE, DWS_ALL_EVENTS);
	layout->whole.embedders =
		grouping_finish(&builder.embedders, ORDER_HEAVIEST, DWS_ALL_EVENTS);
	layout->whole.sources = grouping_finish(&builder.sources, ORDER_HEAVIEST, DWS_ALL_EVENTS);
	layout_add_sharing(report, type, &layout->whole);
	vec_for_each(node, &builder.nodes) {
		vec_free(&(*node)->code.rows);
		table_free(&(*node)->code.table);
	}
	vec_free(&builder.nodes);
	table_free(&builder.node_table);
}
