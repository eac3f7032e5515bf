/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A block has the type that `new` names, or that of the pointer which it is assigned to. */
#include "cases/tools/oracle/statement.h"

#include <dwarf.h>
#include <string.h>

#define NEW "\\bnew\\s+([\\w:]+(?:\\s*\\*)?)\\s*(\\[?)"
#define PLACE "\\w+(?:(?:->|\\.)\\w+|\\[[^]]*\\])*"
#define CAST "(?:\\([\\w\\s]+\\*[\\s*]*\\)\\s*|\\w+_cast<[^(]*>\\(\\s*)?"
/* A star before the place is an operator unless a type comes before it. */
#define TARGET "(?:((?:^|[(){};=])\\s*\\*|)\\s*\\b(" PLACE ")\\s*=|\\breturn\\b)"
#define ASSIGNMENT TARGET "\\s*" CAST "\\w+\\s*(\\((?:[^()]++|(?3))*\\))"

struct source {
	char *text;
	GPtrArray *lines;
};

static void source_free(void *memory)
{
	struct source *source = memory;

	g_free(source->text);
	g_ptr_array_unref(source->lines);
	g_free(source);
}

GHashTable *sources_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, source_free);
}

/* The end of the comment or literal that starts at @at; or @at. */
static char *skip_prose(char *at)
{
	char *end = at + 1;

	if (at[0] == '/' && at[1] == '*')
		return (end = strstr(at + 2, "*/")) ? end + 2 : at;
	if (at[0] == '/' && at[1] == '/')
		return at + strcspn(at, "\n");
	if (*at != '"' && *at != '\'')
		return at;
	while (*end && *end != *at && *end != '\n')
		end += end[0] == '\\' && end[1] ? 2 : 1;
	return end + (*end == *at);
}

static struct source *read_source(const char *path)
{
	struct source *source = g_new(struct source, 1);

	if (!g_file_get_contents(path, &source->text, NULL, NULL))
		source->text = g_strdup("");
	source->lines = g_ptr_array_new();
	g_ptr_array_add(source->lines, source->text);
	for (char *at = source->text, *prose_end = at; *at; at++) {
		if (at >= prose_end)
			prose_end = skip_prose(at);
		if (*at == '\n')
			g_ptr_array_add(source->lines, at + 1);
		else if (at < prose_end)
			*at = ' ';
	}
	return source;
}

static char *path_of(const struct frame *frame)
{
	Dwarf_Attribute attribute;
	Dwarf_Die unit;
	const char *folder = dwarf_formstring(dwarf_attr(
		dwarf_diecu(frame_function(frame), &unit, NULL, NULL), DW_AT_comp_dir, &attribute));

	return g_canonicalize_filename(frame->file, folder && *folder == '/' ? folder : NULL);
}

char *statement_at(GHashTable *sources, const struct frame *frame)
{
	g_autofree char *path = frame->file ? path_of(frame) : g_strdup("");
	struct source *source = g_hash_table_lookup(sources, path);
	const char *line, *start, *end;

	if (!source) {
		source = read_source(path);
		g_hash_table_insert(sources, g_steal_pointer(&path), source);
	}
	if (frame->line < 1 || (unsigned int)frame->line >= source->lines->len)
		return g_strdup("");
	line = source->lines->pdata[frame->line - 1];
	for (start = line; start > source->text && !strchr(";{}", start[-1]);)
		start--;
	for (end = source->lines->pdata[frame->line]; end > line && g_ascii_isspace(end[-1]);)
		end--;
	if (end == line || !strchr(";{}", end[-1]))
		end += strcspn(end, ";{}");
	return g_strndup(start, (size_t)(end - start));
}

static void add_guess(GArray *guesses, const struct layout *type, struct shape shape)
{
	if (type && type->size)
		g_array_append_vals(guesses, &(struct guess){ type, shape }, 1);
}

static void add_named(GArray *guesses, struct reader *reader, const char *name, struct shape shape)
{
	struct type_name found = layouts_look_up(reader->layouts, name);

	for (unsigned int i = 0; found.bases && i < found.bases->len; i++) {
		const struct layout *type = found.bases->pdata[i];

		for (unsigned int level = 0; level < found.pointers; level++)
			type = layout_new(reader->layouts, LAYOUT_POINTER, NULL,
					  reader->pointer_size, type);
		add_guess(guesses, type, shape);
	}
}

/* A typedef in one scope may have the name of a class in another. */
void guess_by_name(GArray *guesses, struct reader *reader, const struct frame *frame,
		   const char *name, struct shape shape)
{
	const struct layout *argument =
		frame ? reader_template_argument(reader, frame_function(frame), name) : NULL;
	g_autofree char *tagged = g_strconcat("struct ", name, NULL);

	if (argument) {
		add_guess(guesses, argument, shape);
	} else {
		add_named(guesses, reader, name, shape);
		add_named(guesses, reader, tagged, shape);
	}
}

static bool is_called(const char *name, const char *text, size_t length)
{
	return name && !strncmp(name, text, length) && !name[length];
}

static const struct layout *variable_type(struct reader *reader, const struct frame *frame,
					  const char *name, size_t length)
{
	for (unsigned int i = frame->scopes->len; i--;) {
		Dwarf_Die scope = g_array_index(frame->scopes, Dwarf_Die, i), child;

		do {
			die_for_each_child(&child, &scope) {
				if ((dwarf_tag(&child) == DW_TAG_variable ||
				     dwarf_tag(&child) == DW_TAG_formal_parameter) &&
				    is_called(dwarf_diename(&child), name, length))
					return reader_type_of(reader, &child);
			}
		} while (die_go_to_origin(&scope));
	}
	return NULL;
}

static const struct layout *member_type(const struct layout *record, const char *name,
					size_t length)
{
	for (unsigned int i = 0; record && record->fields && i < record->fields->len; i++) {
		const struct field *field = &g_array_index(record->fields, struct field, i);

		if (is_called(field->name, name, length))
			return field->layout;
	}
	return NULL;
}

/* The type of an expression that matches PLACE, or NULL. */
static const struct layout *place_type(struct reader *reader, const struct frame *frame,
				       const char *place)
{
	size_t length = strcspn(place, "-.[");
	const struct layout *type = variable_type(reader, frame, place, length);

	for (place += length; type && *place; place += length) {
		if (*place != '.')
			type = type->element;
		if (*place == '[') {
			length = strcspn(place, "]") + 1;
			continue;
		}
		place += *place == '.' ? 1 : 2;
		length = strcspn(place, "-.[");
		type = member_type(type, place, length);
	}
	return type;
}

/* The size is that of an array if it has one sizeof, and nothing is added to the product. */
static enum form form_by_arguments(const char *arguments)
{
	const char *size_of = strstr(arguments, "sizeof");
	int depth = 0;

	if (!size_of || strstr(size_of + 1, "sizeof"))
		return FORM_OPEN;
	for (; *arguments; arguments++) {
		depth += (*arguments == '(') - (*arguments == ')');
		if (*arguments == '+' && depth == 1)
			return FORM_OPEN;
	}
	return FORM_ARRAY;
}

static void guess_by_assignment(GArray *guesses, struct reader *reader, const struct frame *frame,
				const GMatchInfo *match)
{
	g_autofree char *star = g_match_info_fetch(match, 1), *place = g_match_info_fetch(match, 2);
	g_autofree char *arguments = g_match_info_fetch(match, 3);
	const struct layout *type = *place ? place_type(reader, frame, place) :
					     reader_type_of(reader, frame_function(frame));

	if (type && *star)
		type = type->element;
	if (type && type->kind == LAYOUT_POINTER)
		add_guess(guesses, type->element,
			  (struct shape){ .form = form_by_arguments(arguments) });
}

static void guess_by_new(GArray *guesses, struct reader *reader, const struct frame *frame,
			 const GMatchInfo *match)
{
	g_autofree char *name = g_match_info_fetch(match, 1);
	g_autofree char *bracket = g_match_info_fetch(match, 2);

	guess_by_name(guesses, reader, frame, name,
		      (struct shape){ .form = *bracket ? FORM_COUNTED : FORM_EXACT });
}

void guess_by_statement(GArray *guesses, struct reader *reader, const struct frame *frame,
			const char *statement)
{
	bool is_new = g_regex_match_simple(NEW, statement, G_REGEX_RAW, 0);
	g_autoptr(GRegex) pattern = g_regex_new(is_new ? NEW : ASSIGNMENT, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	for (g_regex_match(pattern, statement, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL))
		(is_new ? guess_by_new : guess_by_assignment)(guesses, reader, frame, match);
}
