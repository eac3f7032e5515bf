// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Spells the body of a struct, with the attributes that give each member its alignment. */
#include "lib/reorder/spell.h"

#include <inttypes.h>
#include <string.h>

#include "lib/dwarf/import/scope.h"
#include "lib/typedb/name.h"

#define TAB_WIDTH 8
#define REMARK_COLUMN 48

typedef VEC(const char *) text_vec;

/* A body that is being written. */
struct body {
	struct speller *speller;
	const struct definition *definition;
	const struct entry *entry;
	text_vec lines;
	uint64_t access; /* DW_ACCESS_*, of the last line */

	/* Only the outermost body has the fields below. */
	const struct arrangement *arrangement;
	const char *const *remarks;
	uint32_t line;
	text_vec before; /* the types that the source defines inside it */
	struct table defined;
};

static void add_text(struct speller *speller, text_vec *texts, const char *text)
{
	speller->all->arena->failed |= !vec_push(texts, text);
}

/* Joins and frees the @texts. Each line of them gets @indent, unless it is a label. */
static const char *join_lines(struct speller *speller, text_vec *texts, const char *indent)
{
	size_t size = 1;
	char *whole, *at;

	vec_for_each(text, texts)
		size += (strlen(*text) + 1) * (strlen(indent) + 1);
	speller->bytes += size;
	at = whole = speller->failed ? NULL : arena_new(speller->all->arena, char, size);
	for (size_t i = 0; whole && i < texts->count; i++) {
		for (const char *line = texts->at[i], *end; *line; line = end + !!*end) {
			end = strchrnul(line, '\n');
			if (end > line && end[-1] != ':')
				at = stpcpy(at, indent);
			at = mempcpy(at, line, (size_t)(end - line));
			*at++ = '\n';
		}
	}
	vec_free(texts);
	return whole ?: "";
}

static const char *attributes(struct speller *speller, bool packed, uint64_t alignment)
{
	if (!alignment)
		return packed ? " __attribute__((packed))" : "";
	return spelled(speller, " __attribute__((%saligned(%" PRIu64 ")))",
		       packed ? "packed, " : "", alignment);
}

static const char *declarator_suffix(const struct body *body, size_t index)
{
	const struct item *item = &body->definition->items[index];
	bool starts_line = body->arrangement && body->arrangement->starts_line[index];
	uint64_t alignment = max(item->alignment, starts_line ? body->line : 1);
	uint64_t usual = item->packed ? 1 : item->type_alignment;
	const char *text = attributes(body->speller, item->packed && !body->definition->packed,
				      alignment > usual ? alignment : 0);

	/* After an anonymous member, an attribute would apply to its type. */
	body->speller->failed |= *text && !item->member.name;
	return item->member.bit_size ?
		       spelled(body->speller, ":%u%s", item->member.bit_size, text) :
		       text;
}

/* DWARF 2 had another default, but compilers no longer leave the attribute out there. */
static uint64_t access_of(const struct entry *parent, const struct entry *child)
{
	uint64_t stated = child ? rare_number(child, DW_AT_accessibility) : 0;

	return stated ?: parent->tag == DW_TAG_class_type ? DW_ACCESS_private : DW_ACCESS_public;
}

static const char *access_word(uint64_t access)
{
	return access == DW_ACCESS_public    ? "public" :
	       access == DW_ACCESS_protected ? "protected" :
					       "private";
}

static void add_line(struct body *body, const struct entry *child, const char *text,
		     const char *remark)
{
	const char *last_line = strrchr(text, '\n') ?: text;
	int padding = REMARK_COLUMN - TAB_WIDTH - (int)min(strlen(last_line), REMARK_COLUMN);

	if (access_of(body->entry, child) != body->access) {
		body->access = access_of(body->entry, child);
		add_text(body->speller, &body->lines,
			 spelled(body->speller, "%s:", access_word(body->access)));
	}
	add_text(body->speller, &body->lines,
		 remark ? spelled(body->speller, "%s;%*s/* %s */", text,
				  max(padding + (last_line != text) - 1, 1), "", remark) :
			  spelled(body->speller, "%s;", text));
}

/* The debug info of C does not nest types, but their lines show where the source has them. */
static void define_if_nested(struct body *body, struct die named, const struct entry *member)
{
	struct speller *speller = body->speller;
	struct entry type;
	uint64_t line;

	if (!speller->is_plain_c || !named.at || !entry_read(named, &type) || !entry_name(&type) ||
	    !*type_keyword(&type) || table_find(&body->defined, (uintptr_t)named.at))
		return;
	line = entry_number(&type, AT_decl_line, 0);
	if (line <= entry_number(body->entry, AT_decl_line, UINT64_MAX) ||
	    line > entry_number(member, AT_decl_line, 0) || entry_has(&type, AT_declaration) ||
	    rare_number(&type, DW_AT_decl_file) != rare_number(member, DW_AT_decl_file))
		return;
	table_put(&body->defined, (uintptr_t)named.at, named.at);
	add_text(speller, &body->before, spelled(speller, "%s;\n\n", spell_body(speller, &type)));
}

/* The DIE of the type without a name that @item's declaration defines, or NULL. */
static const uint8_t *own_type(const struct item *item)
{
	struct entry type;
	bool found = entry_read(item->die, &type);

	for (unsigned int hops = 0; found && hops < MAX_TYPE_DEPTH; hops++) {
		found = entry_follow(&type, AT_type, &type) && !entry_name(&type);
		if (found && *type_keyword(&type))
			return type.die.at;
	}
	return NULL;
}

bool share_declaration(const struct item *a, const struct item *b)
{
	return a->member.name && b->member.name && own_type(a) && own_type(a) == own_type(b);
}

// NOLINTNEXTLINE(misc-no-recursion): spell_entity() bounds the depth
static void add_members(struct body *body)
{
	const struct definition *definition = body->definition;
	struct speller *speller = body->speller;
	const char *text = NULL, *remark = NULL;

	for (size_t i = 0; i < definition->count && !speller->failed; i++) {
		size_t index = body->arrangement ? body->arrangement->order[i] : i;
		const struct item *item = &definition->items[index];
		struct spelling spelling;
		struct entry member;

		if (item->kind != ITEM_DATA || !entry_read(item->die, &member))
			continue;
		spelling = spell_entity(speller, &member, checked_name(speller, item->member.name));
		if (body->arrangement)
			define_if_nested(body, spelling.named, &member);
		if (item->starts_unit) {
			speller->failed |= own_type(item) != NULL;
			add_line(body, &member, spelled(speller, "%s :0", spelling.specifiers),
				 NULL);
		}
		if (!text && body->remarks)
			remark = body->remarks[index];
		text = spelled(speller, "%s%s%s%s", text ?: spelling.specifiers,
			       text		    ? ", " :
			       *spelling.declarator ? " " :
						      "",
			       spelling.declarator, declarator_suffix(body, index));
		if (index + 1 < definition->count && share_declaration(item, item + 1))
			continue;
		add_line(body, &member, text, remark);
		text = NULL;
	}
}

/* Without these the class would have no pointer to a virtual table. */
static void add_virtual_functions(struct body *body)
{
	struct cursor cursor = cursor_below(body->entry);

	cursor_for_each_child(child, &cursor, body->entry)
		if (child.tag == DW_TAG_subprogram && entry_has(&child, AT_virtuality) &&
		    !has_rare(&child, DW_AT_artificial))
			add_line(body, &child, spell_virtual(body->speller, &child), NULL);
}

// NOLINTNEXTLINE(misc-no-recursion): spell_entity() bounds the depth
static const char *base_clause(const struct body *body)
{
	const char *text = "";

	for (size_t i = 0; i < body->definition->count; i++) {
		const struct item *item = &body->definition->items[i];
		const char *name;
		struct entry base;

		if (item->kind != ITEM_BASE || !entry_read(item->die, &base))
			continue;
		name = without_keyword(spell_entity(body->speller, &base, "").specifiers);
		text = spelled(body->speller, "%s%s%s %s", text, *text ? ", " : " : ",
			       access_word(access_of(body->entry, &base)), name);
	}
	return text;
}

// NOLINTNEXTLINE(misc-no-recursion): spell_entity() bounds the depth
static const char *finish_body(struct body *body)
{
	const struct definition *definition = body->definition;
	struct speller *speller = body->speller;
	const char *tag = checked_name(speller, entry_name(body->entry));
	uint64_t implied = definition->member_alignment;
	uint64_t alignment =
		body->arrangement ? body->arrangement->alignment : definition->alignment;

	for (size_t i = 0; body->arrangement && i < definition->count; i++)
		if (body->arrangement->starts_line[i])
			implied = max(implied, body->line);
	speller->failed |= !definition->explained;
	body->access = access_of(body->entry, NULL);
	add_virtual_functions(body);
	add_members(body);
	return spelled(
		speller, "%s%s%s%s%s{\n%s}%s", strchr(tag, '<') ? "template <> " : "",
		type_keyword(body->entry), tag, base_clause(body), *tag ? " " : "",
		join_lines(speller, &body->lines, "\t"),
		attributes(speller, definition->packed, alignment > implied ? alignment : 0));
}

/* gcc gives a negative value a signed form, and any other an unsigned one. */
static const char *enumerator_value(struct speller *speller, const struct entry *enumerator)
{
	uint64_t value = entry_number(enumerator, AT_const_value, 0);

	if (entry_has(enumerator, AT_const_value) &&
	    entry_field(enumerator, AT_const_value)->form == DW_FORM_sdata)
		return spelled(speller, "%" PRId64, (int64_t)value);
	return spelled(speller, "%" PRIu64, value);
}

static const char *spell_enum(struct speller *speller, const struct entry *type)
{
	const char *tag = checked_name(speller, entry_name(type));
	bool is_short = entry_number(type, AT_byte_size, 0) < sizeof(int32_t);
	struct cursor cursor = cursor_below(type);
	const char *underlying = "";
	text_vec lines = {};

	if (!speller->is_plain_c && entry_has(type, AT_type))
		underlying = spelled(speller, ": %s ", spell_entity(speller, type, "").specifiers);
	cursor_for_each_child(child, &cursor, type)
		add_text(speller, &lines,
			 spelled(speller, "%s = %s,", checked_name(speller, entry_name(&child)),
				 enumerator_value(speller, &child)));
	return spelled(speller, "enum %s%s%s{\n%s}%s", tag, *tag ? " " : "", underlying,
		       join_lines(speller, &lines, "\t"),
		       attributes(speller, is_short && !*underlying, 0));
}

// NOLINTNEXTLINE(misc-no-recursion): spell_entity() bounds the depth
const char *spell_body(struct speller *speller, const struct entry *type)
{
	struct body body = { speller, .entry = type };

	if (type->tag == DW_TAG_enumeration_type)
		return spell_enum(speller, type);
	body.definition = is_aggregate(type) ? definition_at(speller->all, type) : NULL;
	speller->failed |= !body.definition;
	return body.definition ? finish_body(&body) : "";
}

const char *spell_definition(struct definitions *all, const struct definition *definition,
			     const struct arrangement *arrangement, uint32_t line,
			     const char *const *remarks)
{
	struct speller speller = { all, .is_plain_c = definition->die.unit->language->is_plain_c };
	struct entry entry, alias;
	struct body body = { &speller,
			     definition,
			     &entry,
			     .arrangement = arrangement,
			     remarks,
			     line,
			     .defined.arena = all->arena };
	const char *text;

	if (!entry_read(definition->die, &entry))
		return NULL;
	text = finish_body(&body);
	if (definition->alias.at && entry_read(definition->alias, &alias))
		text = spelled(&speller, "typedef %s %s", text,
			       checked_name(&speller, entry_name(&alias)));
	text = spelled(&speller, "%s%s;\n", join_lines(&speller, &body.before, ""), text);
	return speller.failed ? NULL : text;
}
