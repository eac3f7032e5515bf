// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Makes the target of an access from the code's answer or a data address, and stores it once. */
#include <stdio.h>
#include <string.h>

#include "lib/dwarf/globals.h"
#include "lib/report/listing.h"
#include "lib/report/report.h"

#define MAX_LINKS (MAX_PATH_DEPTH + 1)
/*
 * Past this offset, an address counts for its array's first element, to bound the
 * number of targets.
 */
#define MAX_EXACT_OFFSET 4096
/* Anonymous members that share a type multiply with each level. */
#define MAX_TRIES 65536

/* A target that is being made. */
struct draft {
	struct target target;
	const struct type *objects[MAX_LINKS];
	struct link links[MAX_LINKS];
	char member[MAX_PATH_TEXT];
	const char *object; /* the binary that defines the types */
	uint32_t stride;    /* of the address's variable part; 0 if it has none */
	size_t tries;
};

/* This is cheaper than an initializer, which would clear all links. */
static void start_draft(struct draft *draft, struct target target, const char *object)
{
	draft->target = target;
	draft->object = object;
	draft->stride = 0;
	draft->member[0] = '\0';
}

/* The rest of @path if it starts with the member @name, else NULL. */
static const char *after_name(const char *path, const char *name)
{
	size_t length = strlen(name);

	path += *path == '.';
	return strncmp(path, name, length) == 0 && strchr(".[", path[length]) ? path + length :
										NULL;
}

static struct link link_at(uint64_t offset, uint32_t path_used)
{
	return (struct link){ NULL, offset, offset, offset, LINK_END, path_used };
}

static bool follow(struct draft *draft, uint32_t depth, const struct type *type, uint64_t offset,
		   const char *path);

/* Anonymous members and base classes are not in a path, so each that holds the offset is tried. */
static bool follow_member(struct draft *draft, uint32_t depth, const char *path)
{
	struct link *link = &draft->links[depth];
	const struct member *members = draft->objects[depth]->members;
	size_t count = draft->objects[depth]->member_count;

	for (size_t i = 0; i < count; i++) {
		const struct member *member = &members[i];
		const char *rest = member->name ? after_name(path, member->name) : path;
		/* A bit-field, or the first member of a span, may start after the access does. */
		uint64_t inner = link->offset - min(link->offset, member->offset);

		if (!rest || (inner >= member->size && !member->type->extends))
			continue;
		link->index = (uint32_t)i;
		if (follow(draft, depth + 1, member->type, inner, rest))
			return true;
	}
	return false;
}

/* Adds the links from an object of @type down along @path, a tail of the draft's member. */
static bool follow(struct draft *draft, uint32_t depth, const struct type *type, uint64_t offset,
		   const char *path)
{
	if (depth == MAX_LINKS || ++draft->tries > MAX_TRIES)
		return false;
	draft->objects[depth] = type;
	draft->links[depth] = link_at(offset, path - draft->member);
	draft->target.depth = depth + 1;
	if (!*path)
		return true;
	if (type->kind != TYPE_ARRAY)
		return type_is_aggregate(type) && follow_member(draft, depth, path);
	draft->links[depth].index = LINK_ELEMENT;
	return strncmp(path, "[]", 2) == 0 &&
	       follow(draft, depth + 1, type->target, offset % (type->target->size ?: 1), path + 2);
}

static void end_links(struct draft *draft, uint32_t depth)
{
	draft->target.depth = depth;
	draft->links[depth - 1].index = LINK_END;
}

/*
 * Whether the variable part of the address indexes @array. A stride as long as the array steps from
 * one enclosing object to the next instead.
 */
static bool index_varies(const struct draft *draft, const struct type *array)
{
	if (!array->extends)
		return draft->stride && draft->stride < array->size;
	return draft->stride &&
	       (draft->stride == array->target->size || draft->stride != draft->objects[0]->size);
}

/* Widens each link's range of offsets over the arrays below it whose index is variable. */
static void spread_links(struct draft *draft)
{
	for (uint32_t i = draft->target.depth - 1; i--;) {
		const struct type *object = draft->objects[i];
		struct link *link = &draft->links[i], *inner = link + 1;
		uint64_t first = link->offset - inner->offset, last = first;
		bool endless = inner->last == DWS_NO_END;

		if (object->kind == TYPE_ARRAY && index_varies(draft, object)) {
			first = 0;
			last = object->size - object->target->size;
			endless |= object->extends;
		}
		link->first = first + inner->first;
		link->last = endless ? DWS_NO_END : last + inner->last;
	}
}

/* The tag of a Rust enum has no name, so the path of an access to it ends at the enum. */
static void follow_to_tag(struct draft *draft)
{
	uint32_t depth = draft->target.depth, used = (uint32_t)strlen(draft->member);
	const struct type *type = draft->objects[depth - 1];
	const struct member *tag = type->member_count == 1 ? variants_tag(type->members) : NULL;
	struct link *link = &draft->links[depth - 1];

	if (!tag || depth + 2 > MAX_LINKS || (depth > 1 && !is_own_struct(type)) ||
	    link->offset != type->members->offset + tag->offset || draft->target.size > tag->size)
		return;
	link[0].index = 0;
	link[1] = link_at(tag->offset, link->path_used);
	link[1].index = (uint32_t)(tag - type->members->type->members);
	snprintf(draft->member + used, sizeof(draft->member) - used, "%s" TAG_NAME,
		 used ? "." : "");
	link[2] = link_at(0, (uint32_t)strlen(draft->member));
	draft->objects[depth] = type->members->type;
	draft->objects[depth + 1] = tag->type;
	draft->target.depth += 2;
}

/*
 * Adds one reading of the access. Several readings, such as a union's members, count for the
 * innermost object that they share.
 */
static void add_reading(struct draft *draft, const struct type *type, uint64_t offset,
			const char *path)
{
	size_t used = strlen(draft->member);
	uint32_t shared = 1;
	struct draft other;

	if (!draft->target.depth) {
		snprintf(draft->member, sizeof(draft->member), "%s", path);
		draft->tries = 0;
		if (follow(draft, 0, type, offset, draft->member))
			follow_to_tag(draft);
		else
			end_links(draft, 1);
		spread_links(draft);
		return;
	}
	start_draft(&other, (struct target){ .size = draft->target.size }, NULL);
	add_reading(&other, type, offset, path);
	while (shared < min(draft->target.depth, other.target.depth) &&
	       draft->links[shared - 1].index == other.links[shared - 1].index)
		shared++;
	end_links(draft, shared);
	snprintf(draft->member + used, sizeof(draft->member) - used, "|%s", other.member);
}

static struct sampled_type *sampled_type(struct dws_report *report, const struct type *type,
					 const char *object)
{
	struct sampled_type entry = { type_public_id(type), type, .object = object };
	struct sampled_type *known = table_find(&report->type_table, entry.key);

	if (known)
		return known;
	entry.name = spell_type(&report->arena, type);
	known = report_intern(report, &report->type_table, &entry, sizeof(entry));
	if (known)
		report_push(report, &report->types, known);
	return known;
}

static struct target *store_draft(struct dws_report *report, struct draft *draft)
{
	struct target *target = &draft->target, *known;
	uint64_t key = hash_name(hash_name(target->size, target->reason), target->op);

	if (target->depth)
		key = hash_number(hash_number(key, type_public_id(draft->objects[0])),
				  draft->links->offset);
	for (uint32_t i = 0; i < target->depth; i++)
		key = hash_number(key, draft->links[i].last);
	if (target->holder)
		key = hash_number(key, target->holder->key);
	target->key = hash_text(hash_name(key, target->from), draft->member);
	known = table_find(&report->targets, target->key);
	if (known)
		return known;
	for (uint32_t i = 0; i < target->depth; i++) {
		if (!i || type_is_aggregate(draft->objects[i]))
			draft->links[i].type =
				sampled_type(report, draft->objects[i], draft->object);
	}
	if (target->depth)
		target->links = arena_copy(&report->arena, draft->links,
					   target->depth * sizeof(*draft->links));
	if (*draft->member)
		target->member = arena_format(&report->arena, "%s", draft->member);
	if (target->from)
		target->from = arena_format(&report->arena, "%s", target->from);
	known = report_intern(report, &report->targets, target, sizeof(*target));
	return report->arena.failed ? NULL : known;
}

struct target *target_untyped(struct dws_report *report, const char *reason)
{
	struct draft draft;

	start_draft(&draft, (struct target){ .reason = reason }, NULL);
	return store_draft(report, &draft);
}

static struct target *holder_of(struct dws_report *report, const struct sampled_file *file,
				const struct verdict_reading *holder)
{
	struct draft draft;

	if (!holder->type)
		return NULL;
	start_draft(&draft, (struct target){}, file->name);
	add_reading(&draft, holder->type, holder->offset, holder->member);
	return store_draft(report, &draft);
}

struct target *target_of_verdict(struct dws_report *report, const struct sampled_file *file,
				 const struct verdict *verdict)
{
	struct target *target = table_find(&report->verdict_targets, verdict->key);
	struct draft draft;

	if (target)
		return target;
	start_draft(&draft,
		    (struct target){ .reason = verdict->reason,
				     .from = verdict->from,
				     .holder = holder_of(report, file, &verdict->holder),
				     .op = dws_access_kind_name(verdict->kind),
				     .size = verdict->size,
				     .stores = verdict->kind != DWS_ACCESS_LOAD },
		    file->name);
	draft.stride = verdict->stride;
	for (unsigned int i = 0; i < verdict->reading_count; i++) {
		const struct verdict_reading *reading = &verdict->readings[i];

		add_reading(&draft, reading->type, reading->offset, reading->member);
	}
	target = store_draft(report, &draft);
	report->arena.failed |= !table_put(&report->verdict_targets, verdict->key, target);
	return target;
}

struct target *target_joined(struct dws_report *report, struct target *first,
			     const struct target *second)
{
	struct target both = *first;

	if (second->reason || first->links->type != second->links->type ||
	    first->links->offset + first->size != second->links->offset)
		return first;
	both.key = hash_number(first->key, second->key);
	both.size += second->size;
	return table_find(&report->targets, both.key) ?:
		       report_intern(report, &report->targets, &both, sizeof(both));
}

static void add_fit_reading(const struct path *path, void *context)
{
	char *text = context;

	if (!*text)
		path_text(path, text);
}

/* The offset of a fit with every index as 0. */
static uint64_t folded_offset(const struct fit *fit)
{
	uint64_t offset = fit->leaf_offset;

	for (unsigned int i = 0; i < fit->path.depth; i++)
		offset += fit->path.steps[i] ? fit->path.steps[i]->offset : 0;
	return offset;
}

/* An array of scalars may be an arena, whose real types only the code knows. */
static bool is_storage(const struct fit *fit)
{
	return !type_is_aggregate(fit->leaf) &&
	       (!fit->path.depth || !fit->path.steps[fit->path.depth - 1]);
}

static bool code_knows_better(const struct target *known, const struct fits *fits)
{
	if (!fits->count)
		return true;
	if (known->reason || !type_is_aggregate(known->links->type->type))
		return false;
	return fits->count > 1 || is_storage(&fits->at[0]);
}

static bool find_global(struct dws_report *report, const struct addressed_sample *sample,
			struct global *global)
{
	const struct sampled_code *code = sample->tally.code;
	struct dws_object *object = report_whole_object(report, sample->file);
	uint32_t unit = NO_UNIT;
	struct range around;
	struct home *home;

	if (!object || (sample->kind == DWS_EVENT_PAGE_FAULT && object->image.arch->faults_by_page))
		return false;
	if (code->file == sample->file)
		unit = index_unit_at(&object->index, code->pc, &around);
	home = home_of(&object->debug, unit);
	return home && global_at(home, sample->elf_address, global);
}

/*
 * Tries the vector class first, since it favours none of a union's members. Only the integer class
 * tells bit-fields apart, so a span is tried again with that.
 */
static void fit_bytes(struct view view, uint32_t size, struct fits *fits)
{
	struct probe probe = { .size = size, .reg_class = CLASS_VECTOR };

	fits->count = 0;
	layout_fit(view, false, &probe, fits);
	if (!fits->count || fits->at[0].quality != FIT_SPAN)
		return;
	fits->count = 0;
	probe.reg_class = CLASS_INTEGER;
	layout_fit(view, false, &probe, fits);
}

/* The address may be that of any part of a wide access, so its first byte is the last resort. */
static void fit_global(const struct global *global, uint64_t address, uint32_t size,
		       struct fits *fits)
{
	const struct type *type = type_element(global->type);
	uint64_t offset = address - global->address;

	if (type != global->type)
		offset %= type->size ?: 1;
	fits_clear(fits);
	if (offset > INT32_MAX)
		return;
	fit_bytes((struct view){ type, (int32_t)offset, 0 }, size, fits);
	if (!fits->count)
		fit_bytes((struct view){ type, (int32_t)offset, 0 }, 1, fits);
}

/*
 * Whether @fit only repeats @known. An address shows bit-fields only as a span, while the code may
 * tell which of them it uses.
 */
static bool adds_nothing(const struct target *known, const struct fit *fit)
{
	return !known->reason && known->links->type->key == type_public_id(fit->type) &&
	       known->links->first == fit->offset && known->links->last == fit->offset;
}

struct target *target_at_address(struct dws_report *report, const struct addressed_sample *sample,
				 const struct target *known)
{
	struct global global;
	struct draft draft;
	struct fits fits;
	bool found = find_global(report, sample, &global);

	report->arena.failed |= sample->file->object && debug_failed(&sample->file->object->debug);
	if (!found)
		return NULL;
	fit_global(&global, sample->elf_address, known->size, &fits);
	if (code_knows_better(known, &fits) || adds_nothing(known, fits.at))
		return NULL;
	start_draft(&draft,
		    (struct target){ .from = type_is_aggregate(fits.at->type) ? NULL : global.name,
				     .op = known->op,
				     .size = known->size,
				     .stores = known->stores },
		    sample->file->name);
	for (const struct fit *fit = fits.at; fit < fits.at + fits.count; fit++) {
		bool exact = fit->offset < MAX_EXACT_OFFSET && fit->offset < fit->type->size;
		char path[MAX_PATH_TEXT] = "";

		draft.stride = !exact;
		layout_members(fit, known->size ?: 1, add_fit_reading, path);
		add_reading(&draft, fit->type, exact ? fit->offset : folded_offset(fit), path);
	}
	return store_draft(report, &draft);
}

const struct link *target_link(const struct target *target, const struct sampled_type *type)
{
	for (uint32_t i = 0; i < target->depth; i++)
		if (target->links[i].type == type)
			return &target->links[i];
	return NULL;
}

void link_lines(const struct dws_report *report, const struct link *link, struct dws_row *row)
{
	uint32_t size = dws_report_cache_line(report);

	row->cache_line = link->first / size;
	row->last_cache_line = link->last == DWS_NO_END ? DWS_NO_END : link->last / size;
}

const char *members_from(struct arena *arena, const struct target *target, const struct link *link)
{
	const char *text = NULL;

	for (const char *path = target->member; path;) {
		const char *end = strchrnul(path, '|');

		path += min(link->path_used, (size_t)(end - path));
		path += *path == '.';
		if (path < end)
			text = arena_format(arena, "%s%s%.*s", text ?: "", text ? "|" : "",
					    (int)(end - path), path);
		path = *end ? end + 1 : NULL;
	}
	return text;
}
