// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lists a type's members and holes with their samples, wherever the type is embedded. */
#include <string.h>

#include "lib/report/listing.h"
#include "lib/report/report.h"

#define CODE_KEYS (DWS_KEY_SYM | DWS_KEY_SRCLINE | DWS_KEY_OP)
#define ROOT_KEY HASH_START
/* Anonymous members that share a type multiply with each level. */
#define MAX_FIELDS 16384

/* The samples in one member. The key is a hash of the member indexes that lead to it. */
struct node {
	uint64_t key;
	struct dws_sums *counts;
	struct grouping code, places; /* for the samples that no inner field takes */
	bool has_inner;
};

struct builder {
	struct dws_report *report;
	const struct sampled_type *type;
	const struct layout *other;
	struct layout *layout;
	struct table node_table;
	VEC(struct node *) nodes;
	struct grouping lines, embedders, sources, pointees;
	size_t visits; /* members visited, whether or not they became fields */
	const struct dws_sums *no_counts;
};

static const struct dws_rows no_rows;

static struct node *node_of(struct builder *builder, uint64_t key)
{
	struct dws_report *report = builder->report;
	struct node *node = table_find(&builder->node_table, key), entry;

	if (node)
		return node;
	entry = (struct node){ key, sums_new(report), .code.report = report,
			       .places.report = report };
	node = entry.counts ? report_intern(report, &builder->node_table, &entry, sizeof(entry)) :
			      NULL;
	if (node)
		report_push(report, &builder->nodes, node);
	return report->arena.failed ? NULL : node;
}

static struct dws_row row_of_type(const struct sampled_type *type)
{
	return (struct dws_row){ .type = type->name,
				 .type_id = type->key,
				 .type_size = type->type->size };
}

/* The innermost field that holds an access. */
struct owner {
	struct node *node;
	const struct member *member; /* NULL for the whole type */
	const struct link *parent;   /* the object that has @member */
	bool folded;
};

static uint64_t offset_sum(uint64_t offset, uint64_t more)
{
	return offset == DWS_NO_END ? DWS_NO_END : offset + more;
}

/* Sets the bytes of @place: all of a scalar field, or the accessed bytes of any other field. */
static void set_extent(struct dws_row *place, const struct owner *owner, const struct link *top,
		       uint32_t access_size)
{
	const struct member *member = owner->member;
	uint64_t first, end;

	place->offset = top->first;
	place->end = offset_sum(top->last, access_size ?: 1);
	if (!member)
		return;
	first = top->first - owner->parent->first + member->offset;
	end = offset_sum(top->last, member->offset + member->size - owner->parent->last);
	if (!type_is_aggregate(member->type) && member->type->kind != TYPE_ARRAY) {
		place->offset = first;
		place->end = end;
	} else if (!member->type->extends) {
		place->end = min(place->end, end);
	}
}

static void count_in_place(struct builder *builder, const struct type_use *use,
			   const struct owner *owner)
{
	const struct target *target = use->tally->target;
	struct dws_row row = row_of_type(builder->type);
	struct summed_row *sum;
	uint64_t key;

	link_lines(builder->report, use->link, &row);
	set_extent(&row, owner, use->link, target->size);
	if (!owner->folded && target->links[target->depth - 1].type)
		row.member = members_from(&builder->report->arena, target, use->link);
	key = hash_name(hash_number(hash_number(0, row.cache_line), row.last_cache_line),
			row.member);
	sum = grouping_row(&owner->node->places, key, &row);
	if (!sum)
		return;
	counts_add(builder->report, &sum->counts->at[use->tally->event], use->tally);
	sum->row.offset = min(sum->row.offset, row.offset);
	sum->row.end = max(sum->row.end, row.end);
}

/* An array and its elements are one field. */
static void count_in_members(struct builder *builder, const struct type_use *use)
{
	struct owner owner = { .node = node_of(builder, ROOT_KEY) };
	const struct tally *tally = use->tally;
	struct node *node = owner.node;

	for (const struct link *link = use->link; node; link++) {
		const struct member *member;
		enum listing listing;

		if (link->index == LINK_ELEMENT)
			continue;
		counts_add(builder->report, &node->counts->at[tally->event], tally);
		if (link->index == LINK_END) {
			grouping_add_by_keys(&owner.node->code, tally, CODE_KEYS);
			count_in_place(builder, use, &owner);
			return;
		}
		member = &link->type->type->members[link->index];
		listing = listing_of(link->type->type, member, owner.folded);
		node->has_inner = true;
		node = node_of(builder, hash_number(node->key, link->index));
		if (listing == LISTED || listing == LISTED_FOLDED)
			owner = (struct owner){ node, member, link, listing == LISTED_FOLDED };
	}
}

static void count_in_line(struct builder *builder, const struct tally *tally,
			  const struct link *link)
{
	struct dws_row row = row_of_type(builder->type);

	link_lines(builder->report, link, &row);
	row.false_sharing = tally->target->contended;
	grouping_add(&builder->lines,
		     hash_number(hash_number(0, row.cache_line), row.last_cache_line), &row, tally);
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

static void add_use(struct dws_report *report, struct type_use **uses, const struct tally *tally,
		    const struct link *link)
{
	if (!*uses || (*uses)->tally != tally)
		*uses = arena_copy(&report->arena, &(struct type_use){ tally, link, *uses },
				   sizeof(**uses));
}

/* Walks the tallies backwards, since each use is added at the head of its type's list. */
static void list_type_uses(struct dws_report *report)
{
	vec_for_each(type, &report->types)
		(*type)->uses = (*type)->holdings = NULL;
	for (size_t n = report->tallies.count; n-- > 0;) {
		const struct tally *tally = report->tallies.at[n];
		const struct target *target = tally->target, *holder = target->holder;

		for (uint32_t i = 0; i < target->depth; i++)
			if (target->links[i].type)
				add_use(report, &target->links[i].type->uses, tally,
					&target->links[i]);
		for (uint32_t i = 0; holder && i < holder->depth; i++)
			if (holder->links[i].type)
				add_use(report, &holder->links[i].type->holdings, tally,
					&holder->links[i]);
	}
	report->has_type_uses = !report->arena.failed;
}

static void count_tallies(struct builder *builder)
{
	if (!builder->report->has_type_uses)
		list_type_uses(builder->report);
	for (const struct type_use *use = builder->type->uses; use; use = use->next) {
		count_in_members(builder, use);
		count_in_line(builder, use->tally, use->link);
		if (use->link != use->tally->target->links)
			count_in_embedder(builder, use->tally, use->link);
		else if (use->tally->target->from)
			grouping_add_by_keys(&builder->sources, use->tally, DWS_KEY_TYPEOFF);
	}
	for (const struct type_use *use = builder->type->holdings; use; use = use->next)
		grouping_add_by_keys(&builder->pointees, use->tally, DWS_KEY_TYPEOFF);
}

struct dws_field *layout_field(const struct layout *layout, const char *path)
{
	vec_for_each(field, &layout->fields)
		if (path && (*field)->path && strcmp((*field)->path, path) == 0)
			return *field;
	return NULL;
}

/* One of the nested objects whose members are being listed. */
struct scope {
	const struct type *type;
	const char *prefix; /* the prefix of its members' paths */
	const char *heir;   /* its own path, if it has no field and a sole member stands for it */
	uint64_t offset;
	uint64_t key;
	uint64_t size;	    /* less any padding at its end that a later member uses */
	unsigned int depth; /* the depth of its members' fields */
	unsigned int level; /* like @depth, but also counts objects that have no field */
	bool in_fold;	    /* as for listing_of() */
	bool overlaid;	    /* It lies in a union. */
	bool of_enum; /* It is a Rust enum's variants, or one of them, so the tag is in its gaps. */
};

static struct dws_field *add_field(struct builder *builder, struct dws_field *field)
{
	struct dws_field *copy;

	field->counts = field->counts ?: builder->no_counts;
	field->spanned = builder->no_counts;
	field->code = field->code ?: &no_rows;
	field->places = field->places ?: &no_rows;
	copy = arena_copy(&builder->report->arena, field, sizeof(*field));
	if (copy)
		report_push(builder->report, &builder->layout->fields, copy);
	return copy;
}

/* Adds holes for the unused bits from @from to @to. Parts of a byte get holes of their own. */
static void add_holes(struct builder *builder, const struct scope *scope, uint64_t from,
		      uint64_t to)
{
	while (from < to && !scope->in_fold && !scope->of_enum) {
		uint64_t end = from % 8 || to - from < 8 ? min(to, from / 8 * 8 + 8) : to / 8 * 8;
		struct dws_field hole = {
			.offset = scope->offset + from / 8,
			.size = (end - from + 7) / 8,
			.bit_offset = from % 8,
			.bit_size = end - from < 8 ? (uint32_t)(end - from) : 0,
			.depth = scope->depth,
			.overlaid = scope->overlaid,
		};

		add_field(builder, &hole);
		from = end;
	}
}

/*
 * Whether to list the members of @member. The other layout has no field for a part of a fold, but
 * may have one below that part, so a comparison always expands such parts.
 */
static bool should_expand(const struct builder *builder, const struct member *member,
			  enum listing listing, const struct node *node, const char *path)
{
	const struct dws_field *counterpart =
		builder->other ? layout_field(builder->other, path) : NULL;

	if (!type_is_aggregate(type_element(member->type)))
		return false;
	if (node && node->has_inner)
		return true;
	if (listing == UNLISTED || (listing == LISTED_FOLDED && !path))
		return builder->other;
	return listing == LISTED_BY_MEMBERS || !path || (counterpart && counterpart->expanded);
}

static const char *inner_prefix(struct arena *arena, const struct type *type, const char *path)
{
	for (; path && type->kind == TYPE_ARRAY; type = type->target)
		path = arena_format(arena, "%s[]", path);
	return arena_format(arena, "%s.", path ?: "") ?: "";
}

static struct dws_field *add_member_field(struct builder *builder, const struct scope *scope,
					  const struct member *member, const char *path,
					  struct node *node)
{
	const struct type *type = type_element(member->type);
	struct dws_field field = {
		.path = path,
		.type = spell_type(&builder->report->arena, member->type),
		.offset = scope->offset + member->offset,
		.size = member->size,
		.bit_offset = member->bit_offset,
		.bit_size = member->bit_size,
		.depth = scope->depth,
		.overlaid = scope->overlaid || scope->type->kind == TYPE_UNION,
	};

	if (node) {
		field.counts = node->counts;
		field.code = grouping_finish(&node->code, ORDER_HEAVIEST, DWS_ALL_EVENTS);
		field.places = grouping_finish(&node->places, ORDER_PLACE, DWS_ALL_EVENTS);
		if (is_own_struct(type) && !(scope->of_enum && scope->type->kind == TYPE_UNION))
			field.type_id = type_public_id(type);
	}
	return add_field(builder, &field);
}

/* A C++ class may put its own members in the padding at the end of its base. */
static uint64_t room_of(const struct scope *scope, const struct member *member)
{
	const struct member *end = scope->type->members + scope->type->member_count;
	uint64_t size = type_element(member->type)->size;

	if (member + 1 == end || member[1].offset <= member->offset ||
	    scope->type->kind == TYPE_UNION)
		return size;
	return min(size, member[1].offset - member->offset);
}

static void add_members(struct builder *builder, const struct scope *scope);

static void add_member(struct builder *builder, const struct scope *scope,
		       const struct member *member, enum listing listing)
{
	struct arena *arena = &builder->report->arena;
	bool is_variant = scope->of_enum && scope->type->kind == TYPE_UNION;
	const char *name = member->name ?: is_variant ? TAG_NAME : NULL;
	const char *path = name ? arena_format(arena, "%s%s", scope->prefix, name) : scope->heir;
	struct scope inner = {
		.type = type_element(member->type),
		.prefix = scope->prefix,
		.offset = scope->offset + member->offset,
		.key = hash_number(scope->key, (uint64_t)(member - scope->type->members)),
		.size = room_of(scope, member),
		.depth = scope->depth,
		.level = scope->level + 1,
		.in_fold = listing == LISTED_FOLDED || listing == UNLISTED,
		.overlaid = scope->overlaid || scope->type->kind == TYPE_UNION,
		.of_enum = variants_tag(member) || is_variant,
	};
	struct node *node = table_find(&builder->node_table, inner.key);
	struct dws_field *field = NULL;
	size_t count;

	if (listing == LISTED || listing == LISTED_FOLDED) {
		field = add_member_field(builder, scope, member, path, node);
		inner.depth++;
	}
	if (++builder->visits >= MAX_FIELDS || inner.level >= MAX_PATH_DEPTH ||
	    !should_expand(builder, member, listing, node, path))
		return;
	if (listing == LISTED_BY_MEMBERS && inner.type->member_count == 1)
		inner.heir = path;
	if (name)
		inner.prefix = inner_prefix(arena, member->type, path);
	count = builder->layout->fields.count;
	add_members(builder, &inner);
	if (field)
		field->expanded = builder->layout->fields.count > count;
}

/* Of the structs in a fold, only those with samples are listed. */
static bool is_cold_in_fold(struct builder *builder, const struct scope *scope, size_t index)
{
	const char *name = scope->type->members[index].name;

	return scope->in_fold &&
	       !table_find(&builder->node_table, hash_number(scope->key, index)) &&
	       !(builder->other &&
		 layout_field(builder->other,
			      arena_format(&builder->report->arena, "%s%s", scope->prefix, name)));
}

static void add_members(struct builder *builder, const struct scope *scope)
{
	const struct member *members = scope->type->members;
	uint64_t used = 0; /* bits */

	for (size_t i = 0; i < scope->type->member_count && !builder->report->arena.failed; i++) {
		uint64_t first = members[i].offset * 8 + members[i].bit_offset;
		uint64_t size = members[i].name ? members[i].size : room_of(scope, &members[i]);
		enum listing listing = listing_of(scope->type, &members[i], scope->in_fold);

		if ((listing == UNLISTED && !scope->in_fold) ||
		    (listing == LISTED && is_cold_in_fold(builder, scope, i)))
			continue;
		add_holes(builder, scope, used, first);
		add_member(builder, scope, &members[i], listing);
		used = max(used, first + (members[i].bit_size ?: size * 8));
	}
	if (scope->type->member_count)
		add_holes(builder, scope, used, scope->size * 8);
}

/*
 * An access that spans several members counts for the first. It is also counted as spanning the
 * others, so that they do not look unused.
 */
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
	struct scope whole = { builder->type->type, "", .key = ROOT_KEY,
			       .size = builder->type->type->size };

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
				   .pointees.report = report,
				   .no_counts = sums_new(report) };
	struct node *root = node_of(&builder, ROOT_KEY);

	*layout = (struct layout){ .whole = { type->name, type->key, type->type->size,
					      .object = type->object } };
	if (root) {
		count_tallies(&builder);
		add_fields(&builder);
		layout->whole.counts = root->counts;
		layout->whole.code = grouping_finish(&root->code, ORDER_HEAVIEST, DWS_ALL_EVENTS);
		layout->whole.places = grouping_finish(&root->places, ORDER_PLACE, DWS_ALL_EVENTS);
	}
	layout->whole.lines = grouping_finish(&builder.lines, ORDER_PLACE, DWS_ALL_EVENTS);
	layout->whole.embedders =
		grouping_finish(&builder.embedders, ORDER_HEAVIEST, DWS_ALL_EVENTS);
	layout->whole.sources = grouping_finish(&builder.sources, ORDER_HEAVIEST, DWS_ALL_EVENTS);
	layout->whole.pointees = grouping_finish(&builder.pointees, ORDER_HEAVIEST, DWS_ALL_EVENTS);
	layout_add_sharing(report, type, &layout->whole);
	vec_for_each(node, &builder.nodes) {
		vec_free(&(*node)->code.rows);
		table_free(&(*node)->code.table);
		vec_free(&(*node)->places.rows);
		table_free(&(*node)->places.table);
	}
	vec_free(&builder.nodes);
	table_free(&builder.node_table);
}
