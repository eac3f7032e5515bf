/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Keeps layouts by name, and decides when two are the same type. */
#include "cases/tools/oracle/layout.h"

#include <string.h>

struct layouts {
	GPtrArray *all;
	GHashTable *by_name;	 /* plain name -> GPtrArray of struct layout */
	GHashTable *by_spelling; /* name with its scopes -> GPtrArray of struct layout */
	GStringChunk *strings;
};

static void layout_free(void *memory)
{
	struct layout *layout = memory;

	if (layout->fields)
		g_array_unref(layout->fields);
	g_free(layout);
}

static GHashTable *new_names(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
				     (GDestroyNotify)g_ptr_array_unref);
}

struct layouts *layouts_new(void)
{
	struct layouts *layouts = g_new(struct layouts, 1);

	layouts->all = g_ptr_array_new_with_free_func(layout_free);
	layouts->by_name = new_names();
	layouts->by_spelling = new_names();
	layouts->strings = g_string_chunk_new(4096);
	layouts_name(layouts, "void", layout_new(layouts, LAYOUT_VOID, "void", 0, NULL));
	layouts_name(layouts, "function",
		     layout_new(layouts, LAYOUT_FUNCTION, "function", 0, NULL));
	return layouts;
}

void layouts_free(struct layouts *layouts)
{
	g_ptr_array_unref(layouts->all);
	g_hash_table_unref(layouts->by_name);
	g_hash_table_unref(layouts->by_spelling);
	g_string_chunk_free(layouts->strings);
	g_free(layouts);
}

const char *layouts_intern(struct layouts *layouts, const char *text)
{
	return text ? g_string_chunk_insert_const(layouts->strings, text) : NULL;
}

struct layout *layout_new(struct layouts *layouts, enum layout_kind kind, const char *name,
			  uint64_t size, const struct layout *element)
{
	struct layout *layout = g_new(struct layout, 1);

	*layout = (struct layout){ .kind = kind,
				   .name = layouts_intern(layouts, name),
				   .size = size,
				   .element = element };
	if (kind == LAYOUT_RECORD)
		layout->fields = g_array_new(false, false, sizeof(struct field));
	g_ptr_array_add(layouts->all, layout);
	return layout;
}

/* C++ names are compared without their scopes, which tools print in different ways. */
static const char *unscoped(const char *word)
{
	const char *scope = g_strrstr_len(word, strcspn(word, "<"), "::");

	return scope ? scope + 2 : word;
}

/* Drops the words that make no difference to the bytes: "const long unsigned int" is "long". */
static char *plain_name(const char *name, size_t length)
{
	static const char *const idle[] = { "",	      "const",	  "volatile", "restrict", "_Atomic",
					    "signed", "unsigned", "int",      NULL };
	g_autofree char *copy = g_strndup(name, length);
	g_auto(GStrv) words = g_strsplit_set(copy, " *&", -1);
	GString *plain = g_string_new(NULL);

	for (char **word = words; *word; word++) {
		if (g_strv_contains(idle, *word))
			continue;
		if (plain->len)
			g_string_append_c(plain, ' ');
		g_string_append(plain, strcmp(*word, "class") ? unscoped(*word) : "struct");
	}
	if (!plain->len)
		g_string_append(plain, "int");
	return g_string_free(plain, false);
}

static void add_name(GHashTable *names, const char *name, const struct layout *layout)
{
	GPtrArray *known = g_hash_table_lookup(names, name);

	if (!known) {
		known = g_ptr_array_new();
		g_hash_table_insert(names, g_strdup(name), known);
	}
	for (unsigned int i = 0; i < known->len; i++) {
		const struct layout *old = known->pdata[i];

		if (old->kind == layout->kind && old->size == layout->size && old->name &&
		    old->name == layout->name)
			return;
	}
	g_ptr_array_add(known, (void *)layout);
}

void layouts_name(struct layouts *layouts, const char *name, const struct layout *layout)
{
	g_autofree char *plain = plain_name(name, strlen(name));

	add_name(layouts->by_name, plain, layout);
}

/* Rust's tuples and slices have no scope, and no name that C could spell. */
void layouts_spell(struct layouts *layouts, const char *name, const struct layout *layout)
{
	if (strpbrk(name, ":(&*["))
		add_name(layouts->by_spelling, name, layout);
}

static bool find_spelling(const struct layouts *layouts, const char *name, struct type_name *result)
{
	static const char *const words[] = { "const ", "volatile ", "struct ",
					     "class ", "union ",    "enum " };
	g_autofree char *bare = NULL;
	size_t length;

	for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
		name += g_str_has_prefix(name, words[i]) ? strlen(words[i]) : 0;
	for (length = strlen(name); length && strchr(" *&", name[length - 1]); length--)
		result->pointers += name[length - 1] != ' ';
	bare = g_strndup(name, length);
	result->bases = g_hash_table_lookup(layouts->by_spelling, bare);
	return result->bases;
}

/* C++ needs no keyword before a tag. */
static const GPtrArray *find_bases(const struct layouts *layouts, const char *plain)
{
	static const char *const keywords[] = { "", "struct ", "union ", "enum " };
	const GPtrArray *bases = NULL;

	for (size_t i = 0; i < G_N_ELEMENTS(keywords) && !bases; i++) {
		g_autofree char *name = g_strconcat(keywords[i], plain, NULL);

		bases = g_hash_table_lookup(layouts->by_name, name);
	}
	return bases;
}

static struct type_name look_up_plainly(const struct layouts *layouts, const char *name)
{
	const char *arguments_end = strstr(name, "<anonymous>") ? NULL : strrchr(name, '>');
	const char *tail = arguments_end ?: name;
	size_t length = (tail - name) + strcspn(tail, "([");
	g_autofree char *plain = plain_name(name, length);
	struct type_name result = { .array = name[length] == '[' };

	/* Whatever is spelled with parentheses points to a function or an array. */
	if (name[length] == '(') {
		result.bases = g_hash_table_lookup(layouts->by_name, "void");
		result.pointers = 1;
		return result;
	}
	for (const char *at = tail; at < name + length; at++)
		result.pointers += *at == '*' || *at == '&';
	if (!strcmp(plain, "enum <anonymous>") || !strcmp(plain, "enum")) {
		result.bases = g_hash_table_lookup(layouts->by_name, "int");
		return result;
	}
	result.anonymous = g_str_has_suffix(plain, "<anonymous>") || !strcmp(plain, "struct") ||
			   !strcmp(plain, "union");
	result.bases = find_bases(layouts, plain);
	return result;
}

struct type_name layouts_look_up(const struct layouts *layouts, const char *name)
{
	struct type_name spelled = { 0 };

	return find_spelling(layouts, name, &spelled) ? spelled : look_up_plainly(layouts, name);
}

static bool same_members(const struct layout *a, const struct layout *b)
{
	if (!a->fields->len || a->fields->len != b->fields->len)
		return false;
	for (unsigned int i = 0; i < a->fields->len; i++) {
		const struct field *x = &g_array_index(a->fields, struct field, i);
		const struct field *y = &g_array_index(b->fields, struct field, i);

		if (x->name != y->name || x->offset != y->offset)
			return false;
	}
	return true;
}

/* A record that has no name at all is whichever type has its members at its offsets. */
static bool same_record(const struct layout *a, const struct layout *b)
{
	return a->name && b->name ? a->name == b->name : same_members(a, b);
}

static bool begins_with(const struct layout *outer, const struct layout *inner)
{
	if (layout_is_same(outer, inner))
		return true;
	if (outer->kind == LAYOUT_ARRAY)
		return begins_with(outer->element, inner);
	for (unsigned int i = 0; outer->fields && i < outer->fields->len; i++) {
		const struct field *field = &g_array_index(outer->fields, struct field, i);

		if (field->offset == 0 && begins_with(field->layout, inner))
			return true;
	}
	return false;
}

/* C lets one pointer stand for a void *, and for a pointer to a struct's first member. */
static bool same_target(const struct layout *a, const struct layout *b)
{
	return a->kind == LAYOUT_VOID || b->kind == LAYOUT_VOID || begins_with(a, b) ||
	       begins_with(b, a);
}

bool layout_is_same(const struct layout *a, const struct layout *b)
{
	if (a->kind != b->kind)
		return false;
	switch (a->kind) {
	case LAYOUT_RECORD:
		return same_record(a, b);
	case LAYOUT_POINTER:
		/* Not same_target(): a list's first member may point to the list. */
		return a->element->kind == LAYOUT_VOID || b->element->kind == LAYOUT_VOID ||
		       layout_is_same(a->element, b->element);
	case LAYOUT_ARRAY:
		return layout_is_same(a->element, b->element);
	default:
		return a->size == b->size;
	}
}

static bool is_base(const struct layout *layout, const struct layout *base, unsigned int pointers)
{
	while (base->kind == LAYOUT_ARRAY)
		base = base->element;
	if (!pointers && (base->kind != LAYOUT_POINTER || layout->kind != LAYOUT_POINTER))
		return layout_is_same(layout, base);
	if (!pointers)
		return same_target(layout->element, base->element);
	if (layout->kind != LAYOUT_POINTER)
		return false;
	if (layout->element->kind == LAYOUT_VOID)
		return true;
	return pointers == 1 ? same_target(layout->element, base) :
			       is_base(layout->element, base, pointers - 1);
}

bool layout_is_named(const struct layout *layout, const struct type_name *name)
{
	if (name->anonymous && name->pointers)
		return layout->kind == LAYOUT_POINTER;
	if (name->anonymous)
		return layout->kind == LAYOUT_RECORD &&
		       (!layout->name || !strchr(layout->name, ' '));
	for (unsigned int i = 0; name->bases && i < name->bases->len; i++) {
		if (is_base(layout, name->bases->pdata[i], name->pointers))
			return true;
	}
	return false;
}

bool layout_has_header(const struct layout *record, const struct layout *header)
{
	if (record->is_union || !header->fields->len || header->fields->len >= record->fields->len)
		return false;
	for (unsigned int i = 0; i < header->fields->len; i++) {
		const struct field *x = &g_array_index(header->fields, struct field, i);
		const struct field *y = &g_array_index(record->fields, struct field, i);

		if (!x->name || x->name != y->name || x->offset != y->offset || x->size != y->size)
			return false;
	}
	return true;
}

/* Before C99, a length was left open by declaring it as 1. */
const struct layout *layout_open_array(const struct layout *layout, uint64_t *offset)
{
	const struct field *last;

	if (layout->kind == LAYOUT_ARRAY)
		return layout->size <= layout->element->size ? layout : NULL;
	if (!layout->fields || !layout->fields->len)
		return NULL;
	last = &g_array_index(layout->fields, struct field, layout->fields->len - 1);
	*offset += last->offset;
	return layout_open_array(last->layout, offset);
}

void layout_print(GString *out, const struct layout *layout)
{
	if (!layout->element) {
		g_string_append(out, layout->name ?: "struct <anonymous>");
		return;
	}
	layout_print(out, layout->element);
	if (layout->kind == LAYOUT_POINTER)
		g_string_append(out, layout->element->kind == LAYOUT_POINTER ? "*" : " *");
}
