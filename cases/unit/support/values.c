// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads and writes the notation for values, and sets up the analysis that they belong to. */
#include "cases/unit/support/values.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

#include "cases/unit/support/objects.h"
#include "lib/answer/analyst.h"
#include "lib/dwarf/globals.h"
#include "lib/object/object.h"

struct named_type {
	const char *name;
	const struct type *type;
};

static struct {
	struct dws_object *object;
	struct image image; /* a copy, whose architecture a row may change */
	struct kernel_edges edges;
	struct analyst analyst;
	VEC(struct named_type) types;
	unsigned int differences;
} world;

struct analysis *analysis = &world.analyst.analysis;

static const char *const kind_names[] = {
	[VALUE_NONE] = "none",	       [VALUE_ADDRESS] = "address", [VALUE_FRAME] = "frame",
	[VALUE_THREAD] = "thread",     [VALUE_PERCPU] = "percpu",   [VALUE_ENTRY] = "entry",
	[VALUE_RESOLVER] = "resolver",
};

static const struct flag_name {
	const char *name;
	unsigned int flags;
} flag_names[] = {
	{ "index", VALUE_INDEX_FLAGS },
	{ "doubts", VALUE_DOUBTS },
	{ "free", VALUE_FREE },
	{ "small", VALUE_SMALL },
	{ "on-cpu", VALUE_ON_CPU },
	{ "signed", VALUE_SIGNED },
	{ "down", VALUE_DOWN },
	{ "in-array", VALUE_IN_ARRAY },
	{ "guessed", VALUE_GUESSED },
	{ "raised", VALUE_RAISED },
	{ "unaligned", VALUE_UNALIGNED },
	{ "loose", VALUE_LOOSE },
	{ "from-zero", VALUE_FROM_ZERO },
	{ "enclosed", VALUE_ENCLOSED },
	{ "one-link", VALUE_ONE_LINK },
	{ "may-be-number", VALUE_MAY_BE_NUMBER },
	{ "from-union", VALUE_FROM_UNION },
	{ "beyond", VALUE_BEYOND },
};

static const struct table_load tables[] = { { .entry_size = 2 }, { .entry_size = 4 } };

uint64_t address_in_fixture(const char *name)
{
	const struct symbol *symbol = symbol_named(&world.image.symbols, name);

	if (!symbol)
		ck_abort_msg("the fixture has no %s", name);
	return symbol->address;
}

void name_type(const char *name, const struct type *type)
{
	ck_assert(vec_push(&world.types, (struct named_type){ text_of("%s", name), type }));
}

static const struct type *read_type(const char *name)
{
	struct global global;

	ck_assert(global_at(analysis->domain.home, address_in_fixture(text_of("to_%s", name)),
			    &global));
	return type_pointee(analysis->domain.home, global.type);
}

const struct type *type_named(const char *name)
{
	vec_for_each(known, &world.types)
		if (strcmp(known->name, name) == 0)
			return known->type;
	name_type(name, read_type(name));
	return world.types.at[world.types.count - 1].type;
}

const char *short_type_name(const struct type *type)
{
	vec_for_each(known, &world.types)
		if (type_same(known->type, type))
			return known->name;
	return type_is_aggregate(type) ? strchr(type->name, ' ') + 1 : type->name;
}

static void give_role(const char *name, enum container_role role)
{
	struct type *type = arena_copy(analysis->domain.arena, read_type(name), sizeof(*type));

	type->role = role;
	name_type(name, type);
}

void add_frame_variable(const char *type, struct binding binding)
{
	struct locals *locals = &world.analyst.locals;
	struct declaration *declaration = arena_new(analysis->domain.arena, struct declaration, 1);

	declaration->name = type;
	binding.place.kind = PLACE_MEMORY;
	binding.place.reg = PLACE_CFA;
	binding.variable = (uint32_t)locals->variables.count;
	binding.range.end = binding.range.end ?: UINT64_MAX;
	ck_assert(vec_push(&locals->variables, (struct variable){ .declaration = declaration,
								  .type = type_named(type) }));
	ck_assert(vec_push(&locals->bindings, binding));
	start_frame(analysis);
}

void reset_analysis(void)
{
	world.image = world.object->image;
	analysis->domain.image = &world.image;
	analysis->domain.word_size = world.image.arch->word_size;
	analysis->domain.rules_off = 0;
	analysis->round = ROUND_ANSWER;
	analysis->step = 0;
	analysis->block = current_step(analysis)->block;
	start_uses(analysis);
}

void open_analysis(void)
{
	struct routine routine;
	row_vec rows = { 0 };

	memset(&world, 0, sizeof(world));
	world.object = open_fixture(FIXTURE("pointees"), NULL);
	world.image = world.object->image;
	analyst_open(&world.analyst, &world.object->debug, &world.edges);
	ck_assert(routine_at(&world.object->debug, address_in_fixture("routine"), &routine));
	ck_assert(analyse(&world.analyst, &routine, (struct answer_options){ 0 }, &rows));
	rows_cut(&rows, 0);
	vec_free(&rows);
	reset_analysis();
	give_role("base", CONTAINER_LINK);
	give_role("head", CONTAINER_HEAD_LINK);
	give_role("node", CONTAINER_NODE);
	add_frame_variable("item", (struct binding){ .place.offset = -64 });
	add_frame_variable("buffer", (struct binding){ .place.offset = -96 });
	add_frame_variable("either", (struct binding){ .place.offset = -128 });
}

void close_analysis(void)
{
	vec_free(&world.types);
	analyst_close(&world.analyst);
	close_object(&world.object);
	ck_assert_uint_eq(world.differences, 0);
}

/* Each take_ function moves *@text past what it reads. */
static bool take(const char **text, const char *prefix)
{
	bool found = strncmp(*text, prefix, strlen(prefix)) == 0;

	*text += found ? strlen(prefix) : 0;
	return found;
}

static const char *take_name(const char **text)
{
	const char *start = *text, *end = start;

	while (isalnum(*end) || *end == '_' || (*end == '-' && isalpha(end[1])))
		end++;
	*text = end;
	return text_of("%.*s", (int)(end - start), start);
}

/* Returns 0 if there is no number. */
static int64_t take_number(const char **text)
{
	return **text == ' ' ? 0 : strtoll(*text, (char **)text, 0);
}

static uint32_t take_stride(const char **text)
{
	return take(text, "*") ? (uint32_t)take_number(text) : 0;
}

static int64_t take_address(const char **text)
{
	int64_t address = (int64_t)address_in_fixture(take_name(text));

	return address + take_number(text);
}

static struct view take_view(const char **text)
{
	struct view view = { .type = type_named(take_name(text)) };

	view.offset = (int32_t)take_number(text);
	view.stride = take_stride(text);
	return view;
}

static rule_set take_rule(const char **text)
{
	rule_set set = 0;

	ck_assert_pstr_eq(read_rule_names(take_name(text), &set), NULL);
	return set;
}

static struct value take_choice(const char **text)
{
	struct choices *choices = arena_new(analysis->domain.arena, struct choices, 1);

	do
		choices->at[choices->count++] = take_view(text);
	while (take(text, ","));
	ck_assert(take(text, "}"));
	return (struct value){ .kind = VALUE_CHOICE, .choices = choices };
}

static struct value unknown_for(const char *name)
{
	for (enum reason reason = 0; reason <= REASON_RULE_LEFT_OUT; reason++)
		if (strcmp(reason_name(reason), name) == 0)
			return value_unknown(reason);
	ck_abort_msg("%s is no reason", name);
}

static struct value take_base(const char **text)
{
	struct value value = value_at(VALUE_NUMBER, 0);
	const char *name;

	if (take(text, "{"))
		return take_choice(text);
	if (take(text, "?"))
		return unknown_for(take_name(text));
	if (**text == '&')
		return value_at(VALUE_ADDRESS, 0);
	if (!isalpha(**text))
		return value;
	name = take_name(text);
	for (value.kind = 0; value.kind < ARRAY_SIZE(kind_names); value.kind++) {
		value.table = value.kind == VALUE_ENTRY ? tables : NULL;
		if (kind_names[value.kind] && strcmp(kind_names[value.kind], name) == 0)
			return value;
	}
	return (struct value){ .kind = VALUE_POINTER, .type = type_named(name) };
}

static unsigned int flags_named(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(flag_names); i++)
		if (strcmp(flag_names[i].name, name) == 0)
			return flag_names[i].flags;
	ck_abort_msg("%s is no flag", name);
}

static void take_word(const char **text, struct value *value)
{
	if (take(text, "origin:")) {
		value->origin = (uint32_t)take_number(text);
	} else if (take(text, "delta:")) {
		value->delta = (int32_t)take_number(text);
	} else if (take(text, "term:")) {
		value->term = (uint32_t)take_number(text);
	} else if (take(text, "factor:")) {
		value->factor = (int32_t)take_number(text);
	} else if (take(text, "source:")) {
		value->source = (uint32_t)take_number(text);
	} else if (take(text, "start:&")) {
		value->start = take_address(text);
	} else if (take(text, "other-table")) {
		value->table = &tables[1];
	} else if (take(text, "loaded")) {
		value->is_loaded = true;
	} else if (take(text, "as:")) {
		value->cast = take_view(text);
		value->cast_rule =
			take(text, "/") ? __builtin_ctzll(take_rule(text)) : RULE_VARIABLE;
	} else if (take(text, "by:")) {
		value->rules |= take_rule(text);
	} else if (take(text, "without:")) {
		analysis->domain.rules_off |= take_rule(text);
	} else if (take(text, "32-bit")) {
		world.image.arch = arch_by_name("arm");
		analysis->domain.word_size = world.image.arch->word_size;
	} else {
		value->flags |= flags_named(take_name(text));
	}
}

struct value value_from(const char *text)
{
	struct value value = take_base(&text);

	value.offset = take(&text, "&") ? take_address(&text) : take_number(&text);
	value.stride = take_stride(&text);
	while (take(&text, " "))
		take_word(&text, &value);
	if (*text)
		ck_abort_msg("a value cannot end with %s", text);
	return value;
}

static const char *spell_field(const char *prefix, int64_t number)
{
	return number ? text_of("%s%" PRId64, prefix, number) : "";
}

static const char *spell_place(const char *base, int64_t offset, uint32_t stride)
{
	return text_of("%s%s%s", base, spell_field(offset > 0 ? "+" : "", offset),
		       spell_field("*", stride));
}

static const char *spell_view(struct view view)
{
	return spell_place(short_type_name(view.type), view.offset, view.stride);
}

const char *spell_rules(rule_set set)
{
	const char *text = "";

	for (; set; set &= set - 1)
		text = text_of("%s by:%s", text, rules[__builtin_ctzll(set)].name);
	return text;
}

static const char *spell_base(const struct value *value)
{
	const char *text = "";

	if (value->kind == VALUE_UNKNOWN)
		return text_of("?%s", reason_name(value->reason));
	if (value->kind == VALUE_POINTER)
		return short_type_name(value->type);
	if (value->kind != VALUE_CHOICE)
		return kind_names[value->kind];
	for (size_t i = 0; i < value->choices->count; i++)
		text = text_of("%s%s%s", text, i ? "," : "", spell_view(value->choices->at[i]));
	return text_of("{%s}", text);
}

static const char *spell_value(struct value value)
{
	unsigned int flags = value.flags;
	const char *text;

	if (value.kind == VALUE_NUMBER)
		text = text_of("%" PRId64 "%s%s%s", value.offset, spell_field("*", value.stride),
			       spell_field(" term:", value.term),
			       spell_field(" factor:", value.factor));
	else
		text = spell_place(spell_base(&value), value.offset, value.stride);
	for (size_t i = 0; i < ARRAY_SIZE(flag_names); i++) {
		if (flag_names[i].flags & ~flags)
			continue;
		text = text_of("%s %s", text, flag_names[i].name);
		flags &= ~flag_names[i].flags;
	}
	if (value.origin)
		text = text_of("%s origin:%" PRIu32 "%s", text, value.origin,
			       spell_field(" delta:", value.delta));
	if (value.cast.type)
		text = text_of("%s as:%s/%s", text, spell_view(value.cast),
			       rules[value.cast_rule].name);
	return text_of("%s%s%s%s", text, value.is_loaded ? " loaded" : "",
		       spell_field(" source:", value.source), spell_rules(value.rules));
}

void expect_text(const char *question, const char *got, const char *expected)
{
	if (strcmp(got, expected) == 0)
		return;
	printf("# %s: expected \"%s\", got \"%s\"\n", question, expected, got);
	fflush(stdout);
	world.differences++;
}

void expect_value(const char *question, struct value got, const char *expected)
{
	struct value wanted = value_from(expected);

	expect_text(question, spell_value(got), spell_value(wanted));
}

void check_value_rows(value_operation *operation, const struct value_row *rows, size_t count)
{
	for (const struct value_row *row = rows; row < rows + count; row++) {
		struct value a = value_from(row->a), b = value_from(row->b);

		expect_value(text_of("%s, %s", row->a, row->b), operation(&analysis->domain, a, b),
			     row->result);
		reset_analysis();
	}
}
