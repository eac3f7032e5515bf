// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Functions and types are found by the names people type, never by a guess among several. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cases/unit/support/objects.h"
#include "cases/unit/support/scene.h"
#include "lib/object/object.h"

#define NAMED FIXTURE("profiled/named")
#define MODULE FIXTURE("oopsed.ko")

#define GET "_ZN4shop4Cart3getEi"
#define GET_CONST "_ZNK4shop4Cart3getEi"
#define GET_TEXT "_ZN4shop4Cart3getEPKcm"
#define GOLF_GET "_ZN4golf4Cart3getEi"
#define LABEL_TAGGED "_ZN4shop4Cart5labelB2v2Ev"
#define PEEK_INT "_ZN4shop4peekIiEET_PNS_3BoxIS1_vEE"
#define PEEK_LONG "_ZN4shop4peekIlEET_PNS_3BoxIS1_vEE"
#define HIDDEN "_ZN4shop12_GLOBAL__N_16hiddenEPNS_4CartE"
#define CLONE "_ZN4shop4Cart5weighEi.isra.0"
#define HEIGHT "_ZN3geo5plane6height17h0123456789abcdefE"
#define AREA "_ZN41_$LT$geo..Point$u20$as$u20$geo..Shape$GT$4area17h0123456789abcdefE"
#define NORM "_RNvMCs1_3geoNtB2_5Point4norm"
#define PICK "_RINvCs1_3geo4pickhEB2_"

struct found {
	size_t count;
	struct dws_symbol at[4];
};

static int collect(const struct dws_symbol *function, void *context)
{
	struct found *found = context;

	ck_assert_uint_lt(found->count, ARRAY_SIZE(found->at));
	found->at[found->count++] = *function;
	return 0;
}

static const struct {
	const char *typed, *symbols[4];
} meanings[] = {
	{ "shop::Cart::get", { GET, GET_CONST, GET_TEXT } },
	{ "shop::Cart::get(int)", { GET } },
	{ "shop :: Cart :: get (int) const", { GET_CONST } },
	{ "get(const char *, long unsigned int)", { GET_TEXT } },
	{ "long Cart::get(char const*, unsigned long)", { GET_TEXT } },
	{ "get(int) const", { GET_CONST } },
	{ "::golf::Cart::get", { GOLF_GET } },
	{ "label", { LABEL_TAGGED, "_ZN4shop4Cart5labelEi" } },
	{ "shop::Cart::label[abi:v2]", { LABEL_TAGGED } },
	{ "Cart::label(void)", { LABEL_TAGGED } },
	{ "put(const std::string &)", { "_ZN4shop4Cart3putERKNSt7__cxx1112basic_stringIciEE" } },
	{ "put(volatile struct Cart *)", { "_ZN4shop4Cart3putEPVS0_" } },
	{ "operator<", { "_ZN4shop4CartltEi" } },
	{ "Cart::operator()", { "_ZN4shop4CartclEi" } },
	{ "operator()(int)", { "_ZN4shop4CartclEi" } },
	{ "peek<long int>", { PEEK_LONG } },
	{ "peek(Box<int> *)", { PEEK_INT } },
	{ "int shop::peek<int>(shop::Box<int, void>*)", { PEEK_INT } },
	{ "shop::hidden", { HIDDEN } },
	{ "(anonymous namespace)::hidden", { HIDDEN } },
	{ "total", { "total" } },
	{ "total(shop::Cart*)", { "total" } },
	{ "long total(shop::Cart*)", { "total" } },
	{ "::total", { "total" } },
	{ "shop::total", { "_ZN4shop5totalEPNS_4CartE" } },
	{ "weigh", { CLONE } },
	{ "Cart::weigh(int) [clone .isra.0]", { CLONE } },
	{ "_ZN4shop4Cart5weighEi", { CLONE } },
	{ "non-virtual thunk to shop::Cart::weigh(int)", { "_ZThn8_N4shop4Cart5weighEi" } },
	{ "plane::height", { HEIGHT } },
	{ "geo::plane::height::h0123456789abcdef", { HEIGHT } },
	{ "Point::area", { AREA } },
	{ "Shape::area", { AREA } },
	{ "<geo::Point as geo::Shape>::area", { AREA } },
	{ "geo::Point::norm", { NORM } },
	{ "geo::pick", { PICK } },
	{ "geo[3]::pick::<u8>", { PICK } },
};

static void assert_means(struct dws_object *object, const char *typed, const char *const *symbols)
{
	struct dws_function_query query = { .size = sizeof(query), .name = typed };
	struct found found = { 0 };
	struct dws_error error;
	size_t count = 0;

	ck_assert_msg(!dws_object_find_functions(object, &query, collect, &found, &error), "%s",
		      error.message);
	for (; symbols[count]; count++) {
		size_t i = 0;

		while (i < found.count && strcmp(found.at[i].name, symbols[count]) != 0)
			i++;
		ck_assert_msg(i < found.count, "%s gives %s, and not %s", typed, found.at[0].name,
			      symbols[count]);
	}
	ck_assert_msg(found.count == count, "%s gives %zu functions", typed, found.count);
}

START_TEST(a_name_has_many_spellings)
{
	struct dws_object *object cleanup_object = open_fixture(NAMED, NULL);
	struct dws_symbol symbol = { .size = sizeof(symbol) };

	for (size_t i = 0; i < ARRAY_SIZE(meanings); i++)
		assert_means(object, meanings[i].typed, meanings[i].symbols);
	ck_assert_str_eq(function_named(object, "shop::Cart::get(int)").name, GET);
	ck_assert_int_eq(dws_object_function(object, "plane::height", 0, &symbol), -ENOENT);
}
END_TEST

static const struct {
	const char *path;
	struct dws_function_query query;
	int code;
	const char *message;
} refusals[] = {
	{ NAMED,
	  { .name = "Cart::get" },
	  -ENOTUNIQ,
	  "it fits 'golf::Cart::get', 'shop::Cart::get'" },
	{ NAMED,
	  { .name = "get(int)" },
	  -ENOTUNIQ,
	  "'golf::Cart::get(int)', 'shop::Cart::get(int)'" },
	{ NAMED, { .name = "shop::peek" }, -ENOTUNIQ, "'shop::peek<int>', 'shop::peek<long>'" },
	{ NAMED, { .name = "golf::Cart::get(float)" }, -ENOENT, "there is 'golf::Cart::get(int)'" },
	{ NAMED, { .name = "art::label" }, -ENOENT, "no function is called art::label" },
	{ NAMED, { .name = "shop::label" }, -ENOENT, "no function" },
	{ NAMED, { .name = "::hidden" }, -ENOENT, "no function" },
	{ NAMED, { .name = "label[abi:v3]" }, -ENOENT, "no function" },
	{ NAMED, { .name = "height::hfedcba9876543210" }, -ENOENT, "no function" },
	{ NAMED, { .name = "pick::<u16>" }, -ENOENT, "no function" },
	{ NAMED, { .name = "" }, -ENOENT, "no function" },
	{ NAMED, { .name = NULL }, -EINVAL, "no name" },
	{ NAMED, { .name = "total", .module = "ext4" }, -ESTALE, "not a kernel module" },
	{ NAMED, { .name = "pick", .length = 0x100 }, -ESTALE, "not 0x100" },
	{ MODULE,
	  { .name = "first", .module = "shuffled" },
	  -ESTALE,
	  "this is the module net_mod" },
	{ MODULE,
	  { .name = "first", .module = "net_mod", .build_id = "0123456789abcdee" },
	  -ESTALE,
	  "another build" },
	{ MODULE,
	  { .name = "first", .length = 0x20 },
	  -ESTALE,
	  "has the size 0x10 here, not 0x20" },
	{ MODULE, { .name = "helper", .length = 0x30 }, -ESTALE, "not 0x30" },
	{ MODULE, { .name = "last", .length = 0x1000 }, -ESTALE, "not 0x1000" },
	{ MODULE, { .name = "start", .length = 0x10 }, -ESTALE, "not 0x10" },
};

START_TEST(a_refusal_names_the_cause)
{
	struct dws_object *object cleanup_object = open_fixture(refusals[_i].path, NULL);
	struct dws_function_query query = refusals[_i].query;
	struct found found = { 0 };
	struct dws_error error;

	query.size = sizeof(query);
	ck_assert_int_eq(dws_object_find_functions(object, &query, collect, &found, &error),
			 refusals[_i].code);
	ck_assert_msg(strstr(error.message, refusals[_i].path) &&
			      strstr(error.message, refusals[_i].message),
		      "%s", error.message);
	ck_assert_uint_eq(found.count, 0);
}
END_TEST

/* The kernel counts a function's padding, and for the last of a block the rest of the page. */
START_TEST(the_size_in_an_oops_tells_namesakes_apart)
{
	static const struct {
		const char *name;
		uint64_t printed, length;
	} frames[] = {
		{ "first", 0x8, 0x8 },	  { "first", 0x10, 0x8 }, { "helper", 0x10, 0x8 },
		{ "helper", 0x20, 0x18 }, { "last", 0xfc0, 0x8 }, { "start", 0x1000, 0x8 },
	};
	struct dws_object *object cleanup_object = open_fixture(MODULE, NULL);

	ck_assert_int_eq(dws_object_is_relocatable(object), true);
	for (size_t i = 0; i < ARRAY_SIZE(frames); i++) {
		struct dws_function_query query = { sizeof(query), frames[i].name, "net-mod",
						    "0123456789ABCDEF000000000000000000000000",
						    frames[i].printed };
		struct found found = { 0 };
		struct dws_error error;

		ck_assert_msg(!dws_object_find_functions(object, &query, collect, &found, &error),
			      "%s", error.message);
		ck_assert_uint_eq(found.count, 1);
		ck_assert_uint_eq(found.at[0].length, frames[i].length);
	}
}
END_TEST

/* The second round gives what the object has kept of the first. */
START_TEST(a_repeated_look_up_gives_the_same)
{
	struct dws_object *object cleanup_object = open_fixture(NAMED, NULL);
	struct dws_function_query query = { .size = sizeof(query), .name = "Cart::get" };
	struct dws_error errors[2];
	size_t kept[2];

	for (size_t round = 0; round < 2; round++) {
		for (size_t i = 0; i < ARRAY_SIZE(meanings); i++)
			assert_means(object, meanings[i].typed, meanings[i].symbols);
		ck_assert_int_eq(
			dws_object_find_functions(object, &query, collect, NULL, &errors[round]),
			-ENOTUNIQ);
		kept[round] = object->function_names.arena.used;
	}
	ck_assert_str_eq(errors[1].message, errors[0].message);
	ck_assert_uint_eq(kept[1], kept[0]);
}
END_TEST

struct flood {
	struct dws_object *object;
	struct found found;
};

/* Looks up 10 MB of names that no function has. */
static int flood_and_collect(const struct dws_symbol *function, void *context)
{
	static char name[100000];
	struct dws_symbol none = { .size = sizeof(none) };
	struct flood *flood = context;

	memset(name, 'x', sizeof(name) - 1);
	for (size_t i = 0; i < 100 && !flood->found.count; i++) {
		name[i] = 'y';
		ck_assert_int_eq(dws_object_function(flood->object, name, 0, &none), -ENOENT);
	}
	return collect(function, &flood->found);
}

START_TEST(kept_look_ups_are_bounded_even_during_a_visit)
{
	struct dws_object *object cleanup_object = open_fixture(NAMED, NULL);
	struct dws_function_query query = { .size = sizeof(query), .name = "shop::Cart::get" };
	struct flood flood = { .object = object };

	ck_assert_int_eq(dws_object_find_functions(object, &query, flood_and_collect, &flood, NULL),
			 0);
	ck_assert_uint_lt(object->function_names.arena.used, 8 << 20);
	ck_assert_uint_eq(flood.found.count, 3);
	for (size_t i = 0; i < flood.found.count; i++)
		ck_assert_ptr_nonnull(strstr(flood.found.at[i].name, "4shop4Cart3get"));
}
END_TEST

#define cleanup_scene cleanup(close_scene)

static const char *type_called(const struct scene *scene, const char *name, struct dws_error *error)
{
	const struct dws_layout *layout;
	uint64_t id;

	if (dws_report_find_type(scene->report, name, 0, &id, error))
		return error->message;
	ck_assert_int_eq(dws_report_layout(scene->report, id, NULL, &layout), 0);
	ck_assert_int_eq(dws_report_find_type(scene->report, name, 1, &id, error), -ENOENT);
	return layout->type;
}

START_TEST(a_type_is_found_by_a_part_of_its_name)
{
	static const char *const names[][2] = {
		{ "shop::Cart", "struct shop::Cart" },
		{ "Basket", "struct shop::Cart" },
		{ "shop::Basket", "struct shop::Cart" },
		{ "struct Box<int>", "struct shop::Box<int, void>" },
		{ "shop::Box<long int,void>", "struct shop::Box<long, void>" },
		{ "Cart", "'Cart' is ambiguous; it fits 'struct golf::Cart', 'struct shop::Cart'" },
		{ "Box<char>", "no sample is in a type called 'Box<char>'" },
	};
	struct scene scene cleanup_scene = open_scene(
		"named", NULL,
		SHOTS({ 1, HIDDEN }, { 1, GOLF_GET }, { 1, PEEK_INT }, { 1, PEEK_LONG }));
	struct dws_error error;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const char *found = type_called(&scene, names[i][0], &error);

		ck_assert_msg(!strncmp(found, names[i][1], strlen(names[i][1])), "%s: %s",
			      names[i][0], found);
	}
}
END_TEST

START_TEST(a_baseline_has_the_type_that_the_report_means)
{
	struct scene old cleanup_scene =
		open_scene("named", NULL, SHOTS({ 2, GET }, { 5, GOLF_GET }));
	struct scene scene cleanup_scene = open_scene("named", NULL, SHOTS({ 1, GET }));
	struct dws_report_query query = { sizeof(query), DWS_KEY_TYPEOFF, 0, "Cart", old.report };
	const struct dws_rows *rows;

	ck_assert_int_eq(dws_report_table(scene.report, &query, &rows), 0);
	ck_assert_str_eq(rows_as_text(rows), "struct shop::Cart.a+0=1<2");
}
END_TEST

START_TEST(annotate_takes_the_same_names)
{
	struct scene scene cleanup_scene =
		open_scene("named", NULL, SHOTS({ 2, GET }, { 3, GET_CONST }, { 4, CLONE }));
	const struct dws_annotation *found;
	struct dws_error error;

	ck_assert_int_eq(dws_report_annotate(scene.report, "get(int) const", 0, &found, &error), 0);
	ck_assert_uint_eq(dws_sums_at(found->counts, 0)->samples, 3);
	ck_assert_int_eq(dws_report_annotate(scene.report, "get(int) const", 1, &found, &error),
			 -ENOENT);
	ck_assert_int_eq(dws_report_annotate(scene.report, "Cart::weigh", 0, &found, &error), 0);
	ck_assert_uint_eq(dws_sums_at(found->counts, 0)->samples, 4);
	ck_assert_int_eq(dws_report_annotate(scene.report, "plane::height", 0, &found, &error), 0);
	ck_assert_str_eq(found->symbol, "geo::plane::height");
	ck_assert_int_eq(dws_report_annotate(scene.report, "get", 0, &found, &error), -ENOTUNIQ);
	ck_assert_str_eq(error.message,
			 "'get' is ambiguous; it fits 'golf::Cart::get', 'shop::Cart::get'");
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, a_name_has_many_spellings);
	tcase_add_loop_test(tcase, a_refusal_names_the_cause, 0, ARRAY_SIZE(refusals));
	tcase_add_test(tcase, the_size_in_an_oops_tells_namesakes_apart);
	tcase_add_test(tcase, a_repeated_look_up_gives_the_same);
	tcase_add_test(tcase, kept_look_ups_are_bounded_even_during_a_visit);
	tcase_add_test(tcase, a_type_is_found_by_a_part_of_its_name);
	tcase_add_test(tcase, a_baseline_has_the_type_that_the_report_means);
	tcase_add_test(tcase, annotate_takes_the_same_names);
}
