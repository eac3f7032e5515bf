// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Spells the type of a declaration as C or C++ does, with its typedefs and qualifiers. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "lib/dwarf/import/scope.h"
#include "lib/reorder/spell.h"
#include "lib/typedb/name.h"

/* Types without names that share their parts multiply with each level. */
#define MAX_SPELLED_BYTES (64 << 20)

const char *spelled(struct speller *speller, const char *format, ...)
{
	cleanup_free char *text = NULL;
	va_list arguments;
	int length;

	if (speller->failed)
		return "";
	va_start(arguments, format);
	length = vasprintf(&text, format, arguments);
	va_end(arguments);
	if (length < 0) {
		text = NULL;
		speller->failed = speller->all->arena->failed = true;
		return "";
	}
	speller->bytes += (size_t)length + 1;
	speller->failed = speller->bytes > MAX_SPELLED_BYTES;
	return arena_copy(speller->all->arena, text, (size_t)length + 1) ?: "";
}

const char *checked_name(struct speller *speller, const char *name)
{
	for (const char *at = name; at && *at; at++)
		speller->failed |= (uint8_t)*at < ' ' || strchr(";{}/#\\", *at);
	return name ?: "";
}

const char *type_keyword(const struct entry *type)
{
	switch (type->tag) {
	case DW_TAG_structure_type:
		return "struct ";
	case DW_TAG_class_type:
		return "class ";
	case DW_TAG_union_type:
		return "union ";
	case DW_TAG_enumeration_type:
		return "enum ";
	default:
		return "";
	}
}

/* Source code cannot name an anonymous namespace, and need not. */
static const char *scoped_name(struct speller *speller, const struct entry *type)
{
	static const char anonymous[] = ANONYMOUS_NAMESPACE "::";
	uint64_t key;
	struct qualified_name name = name_of_type(type, entry_name(type), &key);
	const char *text = spell_name(speller->all->arena, "", &name) ?: "", *found;

	while ((found = strstr(text, anonymous)))
		text = spelled(speller, "%.*s%s", (int)(found - text), text,
			       found + strlen(anonymous));
	return checked_name(speller, text);
}

/* Compilers call a complex type "complex double" or just "complex", which C cannot read. */
static const char *base_name(struct speller *speller, const struct entry *type)
{
	const char *name = checked_name(speller, entry_name(type));
	uint64_t size = entry_number(type, AT_byte_size, 0);

	if (entry_number(type, AT_encoding, 0) != DW_ATE_complex_float)
		return name;
	return size == 8  ? "_Complex float" :
	       size == 16 ? "_Complex double" :
			    "_Complex long double";
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static const char *specifier(struct speller *speller, const struct entry *type)
{
	const char *name;

	if (type->tag == DW_TAG_base_type)
		return base_name(speller, type);
	if (!entry_name(type))
		return spell_body(speller, type);
	name = scoped_name(speller, type);
	return strpbrk(name, ":<") ? name : spelled(speller, "%s%s", type_keyword(type), name);
}

static const char *qualifier(const struct entry *type)
{
	switch (type->tag) {
	case DW_TAG_const_type:
		return "const ";
	case DW_TAG_volatile_type:
		return "volatile ";
	case DW_TAG_restrict_type:
		return "__restrict ";
	case DW_TAG_atomic_type:
		return "_Atomic ";
	default:
		return NULL;
	}
}

/* NULL if @type is no pointer or reference. */
static const char *pointer_sign(struct speller *speller, const struct entry *type)
{
	struct entry class;

	switch (type->tag) {
	case DW_TAG_pointer_type:
		return "*";
	case DW_TAG_reference_type:
		return "&";
	case DW_TAG_rvalue_reference_type:
		return "&&";
	case DW_TAG_ptr_to_member_type:
		if (!entry_follow(type, AT_containing_type, &class))
			return NULL;
		return spelled(speller, "%s::*", scoped_name(speller, &class));
	default:
		return NULL;
	}
}

static const char *dimensions(struct speller *speller, const struct entry *array)
{
	struct cursor cursor = cursor_below(array);
	const struct type *type = type_at(speller->all->home, array);
	const char *text = "";

	cursor_for_each_child(range, &cursor, array) {
		if (type->kind != TYPE_ARRAY)
			break;
		if (entry_has(&range, AT_count) || entry_has(&range, AT_upper_bound))
			text = spelled(speller, "%s[%" PRIu64 "]", text, type->dimension.count);
		else
			text = spelled(speller, "%s[]", text);
		type = type->target;
	}
	return text;
}

static const char *joined(struct speller *speller, struct spelling spelling)
{
	return spelled(speller, "%s%s%s", spelling.specifiers, *spelling.declarator ? " " : "",
		       spelling.declarator);
}

/* Whether the parameter `this` points to a constant. gcc makes the pointer itself constant too. */
static bool is_const_this(const struct entry *parameter)
{
	struct entry type;

	return entry_follow(parameter, AT_type, &type) &&
	       (!qualifier(&type) || entry_follow(&type, AT_type, &type)) &&
	       entry_follow(&type, AT_type, &type) && type.tag == DW_TAG_const_type;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static const char *parameters(struct speller *speller, const struct entry *function)
{
	bool prototyped = has_rare(function, DW_AT_prototyped), is_const = false;
	struct cursor cursor = cursor_below(function);
	const char *list = "";

	if (speller->is_plain_c && !prototyped)
		return "()";
	cursor_for_each_child(child, &cursor, function) {
		const char *comma = *list ? ", " : "";

		if (child.tag == DW_TAG_unspecified_parameters)
			list = spelled(speller, "%s%s...", list, comma);
		else if (child.tag == DW_TAG_formal_parameter && has_rare(&child, DW_AT_artificial))
			is_const |= is_const_this(&child);
		else if (child.tag == DW_TAG_formal_parameter)
			list = spelled(speller, "%s%s%s", list, comma,
				       joined(speller, spell_entity(speller, &child, "")));
	}
	return spelled(speller, "(%s)%s", !*list && speller->is_plain_c ? "void" : list,
		       is_const ? " const" : "");
}

/* A declarator, as it grows from the name outwards. */
struct declarator {
	const char *text;
	const char *qualifiers; /* qualifiers that wait for the next pointer or specifier */
	bool is_pointer;	/* If set, a suffix needs parentheses. */
};

/* Adds @type to the declarator. Returns false if @type belongs to the specifiers instead. */
// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
static bool grow(struct speller *speller, struct declarator *so_far, const struct entry *type)
{
	const char *word = qualifier(type), *sign = pointer_sign(speller, type);

	if (has_rare(type, DW_AT_GNU_vector))
		word = spelled(speller, "__attribute__((vector_size(%" PRIu64 "))) ",
			       type_at(speller->all->home, type)->size);
	if (word) {
		/* gcc qualifies both an array and its element. */
		if (!strstr(so_far->qualifiers, word))
			so_far->qualifiers = spelled(speller, "%s%s", word, so_far->qualifiers);
	} else if (sign) {
		*so_far = (struct declarator){
			spelled(speller, "%s%s%s", sign, so_far->qualifiers, so_far->text), "", true
		};
	} else if (type->tag == DW_TAG_array_type || type->tag == DW_TAG_subroutine_type) {
		so_far->text = spelled(
			speller, so_far->is_pointer ? "(%s)%s" : "%s%s", so_far->text,
			(type->tag == DW_TAG_array_type ? dimensions : parameters)(speller, type));
		so_far->is_pointer = false;
	} else {
		return entry_has(type, AT_signature);
	}
	return true;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
struct spelling spell_entity(struct speller *speller, const struct entry *entity, const char *name)
{
	struct declarator so_far = { name, "", false };
	struct spelling spelling = { 0 };
	struct entry type;
	bool found = entry_follow(entity, AT_type, &type);

	speller->failed |= ++speller->depth > MAX_NESTING;
	for (unsigned int hops = 0; !speller->failed && found && grow(speller, &so_far, &type);) {
		speller->failed |= ++hops == MAX_TYPE_DEPTH;
		found = entry_follow(&type, entry_has(&type, AT_signature) ? AT_signature : AT_type,
				     &type);
	}
	found &= !speller->failed;
	spelling.specifiers = spelled(speller, "%s%s", so_far.qualifiers,
				      found ? specifier(speller, &type) : "void");
	spelling.declarator = so_far.text;
	if (found)
		spelling.named = type.die;
	speller->depth--;
	return spelling;
}

const char *spell_virtual(struct speller *speller, const struct entry *function)
{
	const char *name = checked_name(speller, entry_name(function));
	const char *call = spelled(speller, "%s%s", name, parameters(speller, function));
	bool pure = entry_number(function, AT_virtuality, 0) == DW_VIRTUALITY_pure_virtual;

	return spelled(speller, "virtual %s%s",
		       *name == '~' ? call : joined(speller, spell_entity(speller, function, call)),
		       pure ? " = 0" : "");
}
