/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Expands idioms. An idiom is C with $names and @directives, which docs/accuracy.md lists. Chance
 * decides its types' other members, the statements on them, and each function's unit and linkage.
 */
#include "cases/tools/gen/idiom.h"

#include <string.h>

#include "cases/tools/gen/statement.h"

struct scene {
	struct program *program;
	struct dice *dice;
	unsigned int number;
	char **lines;
	unsigned int at;
	struct section *library, *client, *current;
	GHashTable *values;  /* $name -> text */
	GHashTable *records; /* spelling -> struct record */
	GHashTable *on_heap; /* the names of @object that @drop must free */
	const char *problem;
};

/* A directive's line, after substitution. */
struct call {
	unsigned int depth;
	const char *rest;
	const char *word, *after_word;
};

static const char *unique(struct scene *scene, const char *name)
{
	return text(scene->program, "%s%u", name, scene->number);
}

static size_t identifier_length(const char *start)
{
	size_t length = 0;

	while (g_ascii_isalnum(start[length]) || start[length] == '_')
		length++;
	return length;
}

static void substitute_into(struct scene *scene, GString *out, const char *line);

/* "$(a|b)" is one of a and b. Returns what follows it. */
static const char *substitute_choice(struct scene *scene, GString *out, const char *start)
{
	size_t length = strcspn(start, ")");
	g_autofree char *inner = g_strndup(start, length);
	g_auto(GStrv) choices = g_strsplit(inner, "|", -1);

	substitute_into(scene, out, choices[roll(scene->dice, g_strv_length(choices))]);
	return start + length + (start[length] == ')');
}

static const char *substitute_name(struct scene *scene, GString *out, const char *start)
{
	g_autofree char *name = g_strndup(start, identifier_length(start));
	const char *value = g_hash_table_lookup(scene->values, name);
	const char *end = start + strlen(name);

	if (!value && !g_ascii_islower(name[0]))
		scene->problem = text(scene->program, "$%s is not defined", name);
	if (value && value[0] == '&' && g_str_has_prefix(end, "->")) {
		g_string_append_printf(out, "%s.", value + 1);
		return end + 2;
	}
	g_string_append(out, value ?: unique(scene, name));
	return end;
}

static void substitute_into(struct scene *scene, GString *out, const char *line)
{
	while (*line) {
		if (line[0] != '$')
			g_string_append_c(out, *line++);
		else if (line[1] == '(')
			line = substitute_choice(scene, out, line + 2);
		else
			line = substitute_name(scene, out, line + 1);
	}
}

static const char *substitute(struct scene *scene, const char *line)
{
	GString *out = g_string_new(NULL);

	substitute_into(scene, out, line);
	return program_own(scene->program, g_string_free(out, false));
}

static void set_value(struct scene *scene, const char *name, const char *value)
{
	g_hash_table_insert(scene->values, (char *)name, (char *)value);
}

static const char *first_word(struct scene *scene, const char *line, const char **rest)
{
	size_t length = strcspn(line, " ");

	*rest = line + length + strspn(line + length, " ");
	return text(scene->program, "%.*s", (int)length, line);
}

static bool line_is(const struct scene *scene, const char *directive)
{
	const char *line = scene->lines[scene->at];

	return line && !strcmp(line + strspn(line, "\t"), directive);
}

static struct record *find_record(struct scene *scene, const char *spelling)
{
	struct record *record = g_hash_table_lookup(scene->records, spelling);

	if (!record)
		scene->problem = text(scene->program, "'%s' is not a @record", spelling);
	return record;
}

static void do_shared(struct scene *scene, const struct call *call G_GNUC_UNUSED)
{
	scene->current = &scene->program->shared;
}

static void do_library(struct scene *scene, const struct call *call G_GNUC_UNUSED)
{
	scene->current = scene->library;
}

static void do_client(struct scene *scene, const struct call *call G_GNUC_UNUSED)
{
	scene->current = scene->client;
}

static void do_let(struct scene *scene, const struct call *call)
{
	set_value(scene, call->word, call->after_word);
}

static struct record *name_record(struct scene *scene, const char *name, bool needs_tag)
{
	g_autofree char *lower = g_ascii_strdown(name, -1);
	struct record *record = record_declare(scene->program, scene->current->code,
					       unique(scene, lower), needs_tag);

	set_value(scene, name, record->spelling);
	g_hash_table_insert(scene->records, (char *)record->spelling, record);
	return record;
}

static void do_declare(struct scene *scene, const struct call *call)
{
	name_record(scene, call->word, true);
}

static void do_record(struct scene *scene, const struct call *call)
{
	const char *declared = g_hash_table_lookup(scene->values, call->word);
	struct record *record =
		declared ? find_record(scene, declared) : name_record(scene, call->word, false);
	struct record_needs needs = {
		.declarations = program_list(scene->program),
		.keep_first = strstr(call->after_word, "first"),
		.keep_last = strstr(call->after_word, "last"),
		.small = strstr(call->after_word, "small"),
		.cacheline = strstr(call->after_word, "cacheline"),
		.packed = strstr(call->after_word, "packed"),
	};

	for (; scene->lines[scene->at] && !line_is(scene, "@end"); scene->at++) {
		char *declaration = g_strdup(substitute(scene, scene->lines[scene->at]));

		g_strstrip(g_strdelimit(declaration, ";", ' '));
		g_ptr_array_add(needs.declarations, program_own(scene->program, declaration));
	}
	if (!scene->lines[scene->at]) {
		scene->problem = "@record has no @end";
		return;
	}
	scene->at++;
	if (record)
		record_define(scene->program, scene->current, record, &needs);
}

/* Emits the oracle's marks for a type that the idiom spells out itself. */
static void do_describe(struct scene *scene, const struct call *call)
{
	emit(scene->current->layouts, 1, "%s;", call->rest);
}

static void do_typedef(struct scene *scene, const struct call *call)
{
	define_typedef(scene->program, scene->current, call->rest);
}

static void do_local(struct scene *scene, const struct call *call)
{
	static const char *const linkages[] = { "static", "static", "static inline",
						"static NOINLINE" };

	emit(scene->current->code, 0, "%s %s", pick(scene->dice, linkages), call->rest);
}

static void export(struct scene *scene, const char *attribute, const char *signature)
{
	emit(scene->program->shared.code, 0, "%s;", signature);
	emit(scene->current->code, 0, "%s%s", attribute, signature);
}

static void do_api(struct scene *scene, const struct call *call)
{
	if (scene->library == scene->client && chance(scene->dice, 70))
		do_local(scene, call);
	else
		export(scene, "", call->rest);
}

/* A function that ENTERs the call chain must keep a frame of its own. */
static void do_frame(struct scene *scene, const struct call *call)
{
	export(scene, "NOINLINE ", call->rest);
}

static void do_main(struct scene *scene, const struct call *call)
{
	const char *name = unique(scene, call->word);

	export(scene, "NOINLINE ", text(scene->program, "unsigned int %s(unsigned int acc)", name));
	emit(scene->program->run, 1, "for (int round = 0; round < 3; round++)");
	emit(scene->program->run, 2, "acc = %s(acc) * 2654435761u >> 7;", name);
}

static void do_global(struct scene *scene, const struct call *call)
{
	bool hidden = scene->library == scene->client && chance(scene->dice, 60);

	if (!hidden)
		emit(scene->program->shared.code, 0, "extern %s;", call->rest);
	emit(scene->current->code, 0, "%s%s;", hidden ? "static " : "", call->rest);
}

static void use(struct scene *scene, const struct call *call, enum usage usage, unsigned int most)
{
	const struct record *record = find_record(scene, call->after_word);

	for (unsigned int n = roll_between(scene->dice, (most + 1) / 2, most); record && n; n--)
		emit_statement(scene->program, scene->current->code, call->depth, call->word,
			       record, usage);
}

static void do_use(struct scene *scene, const struct call *call)
{
	use(scene, call, USE_BOTH, 4);
}

static void do_touch(struct scene *scene, const struct call *call)
{
	use(scene, call, USE_BOTH, 1);
}

static void do_read(struct scene *scene, const struct call *call)
{
	use(scene, call, USE_READ, 2);
}

static void do_write(struct scene *scene, const struct call *call)
{
	use(scene, call, USE_WRITE, 3);
}

static void allocate(struct scene *scene, unsigned int depth, const char *name, const char *type)
{
	static const char *const calls[] = { "calloc(1, ", "xzalloc(", "malloc(", "xmalloc(" };
	unsigned int style = roll(scene->dice, G_N_ELEMENTS(calls));
	GString *out = scene->current->code;

	emit(out, depth, "%s *%s = %ssizeof(*%s));\n", type, name, calls[style], name);
	if (calls[style][0] != 'x') {
		emit(out, depth, "if (!%s)", name);
		emit(out, depth + 1, "abort();");
	}
	emit(out, depth, "TRACK(%s, %s);", type, name);
	if (strstr(calls[style], "malloc"))
		emit(out, depth, "memset(%s, 0, sizeof(*%s));", name, name);
}

static void do_new(struct scene *scene, const struct call *call)
{
	allocate(scene, call->depth, call->word, call->after_word);
}

static void do_free(struct scene *scene, const struct call *call)
{
	emit(scene->current->code, call->depth, "FORGET(%s);", call->word);
	emit(scene->current->code, call->depth, "free(%s);", call->word);
}

/* Creates a zeroed object in a random kind of storage, and makes $NAME point to it. */
static void do_object(struct scene *scene, const struct call *call)
{
	static const char *const storages[] = { NULL, NULL, "", "", "static ", "static __thread " };
	const char *storage = pick(scene->dice, storages);
	const char *name = program_own(scene->program, g_ascii_strdown(call->word, -1));
	GString *out = scene->current->code;

	if (!storage) {
		allocate(scene, call->depth, name, call->after_word);
		set_value(scene, call->word, name);
		g_hash_table_add(scene->on_heap, (char *)name);
		return;
	}
	emit(out, call->depth, "%s%s %s;\n", storage, call->after_word, name);
	emit(out, call->depth, "TRACK(%s, &%s);", call->after_word, name);
	emit(out, call->depth, "memset(&%s, 0, sizeof(%s));", name, name);
	set_value(scene, call->word, text(scene->program, "&%s", name));
}

static void do_drop(struct scene *scene, const struct call *call)
{
	if (g_hash_table_contains(scene->on_heap, call->word))
		do_free(scene, call);
	else
		emit(scene->current->code, call->depth, "FORGET(%s);", call->word);
}

/* Tells the oracle that a copy moves all of a union's bytes, whichever member is active. */
static void do_whole(struct scene *scene, const struct call *call)
{
	const struct record *record = find_record(scene, call->after_word);

	if (record && record->has_union)
		emit(scene->current->code, call->depth, "WHOLE(%s);", call->word);
}

static void skip_alternative(struct scene *scene)
{
	while (scene->lines[scene->at] && !line_is(scene, "@or") && !line_is(scene, "@done"))
		scene->at++;
}

static void do_either(struct scene *scene, const struct call *call G_GNUC_UNUSED)
{
	g_autoptr(GArray) starts = g_array_new(false, false, sizeof(scene->at));

	for (;; scene->at++) {
		g_array_append_val(starts, scene->at);
		skip_alternative(scene);
		if (!line_is(scene, "@or"))
			break;
	}
	if (!scene->lines[scene->at])
		scene->problem = "@either has no @done";
	else
		scene->at = g_array_index(starts, unsigned int, roll(scene->dice, starts->len));
}

static void do_or(struct scene *scene, const struct call *call G_GNUC_UNUSED)
{
	while (scene->lines[scene->at] && !line_is(scene, "@done"))
		scene->at++;
}

static const struct {
	const char *name;
	void (*run)(struct scene *scene, const struct call *call);
} directives[] = {
	{ "@@", NULL },		  { "@shared", do_shared },   { "@library", do_library },
	{ "@client", do_client }, { "@let", do_let },	      { "@declare", do_declare },
	{ "@record", do_record }, { "@typedef", do_typedef }, { "@describe", do_describe },
	{ "@local", do_local },	  { "@api", do_api },	      { "@frame", do_frame },
	{ "@main", do_main },	  { "@global", do_global },   { "@use", do_use },
	{ "@touch", do_touch },	  { "@read", do_read },	      { "@write", do_write },
	{ "@new", do_new },	  { "@free", do_free },	      { "@object", do_object },
	{ "@drop", do_drop },	  { "@whole", do_whole },     { "@either", do_either },
	{ "@or", do_or },	  { "@done", NULL },
};

static void expand_line(struct scene *scene, const char *line)
{
	struct call call = { .depth = strspn(line, "\t") };
	const char *name;

	if (line[call.depth] != '@') {
		emit(scene->current->code, 0, "%s", substitute(scene, line));
		return;
	}
	name = first_word(scene, line + call.depth, &call.rest);
	for (size_t i = 0; i < G_N_ELEMENTS(directives); i++) {
		if (strcmp(name, directives[i].name) != 0)
			continue;
		if (directives[i].run) {
			call.rest = substitute(scene, call.rest);
			call.word = first_word(scene, call.rest, &call.after_word);
			directives[i].run(scene, &call);
		}
		return;
	}
	scene->problem = text(scene->program, "%s is not a directive", name);
}

bool idiom_expand(struct program *program, const char *path, unsigned int number, GError **error)
{
	g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) records = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) on_heap = g_hash_table_new(g_str_hash, g_str_equal);
	g_autofree char *contents = NULL;
	g_auto(GStrv) lines = NULL;
	struct scene scene = { .program = program,
			       .dice = &program->dice,
			       .number = number,
			       .current = &program->shared,
			       .values = values,
			       .records = records,
			       .on_heap = on_heap };

	if (!g_file_get_contents(path, &contents, NULL, error))
		return false;
	scene.lines = lines = g_strsplit(contents, "\n", -1);
	scene.client = &pick(scene.dice, program->units);
	scene.library = chance(scene.dice, 35) ? scene.client : &pick(scene.dice, program->units);
	while (lines[scene.at] && !scene.problem)
		expand_line(&scene, lines[scene.at++]);
	if (scene.problem)
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s:%u: %s", path, scene.at,
			    scene.problem);
	return !scene.problem;
}
