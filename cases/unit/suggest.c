// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The suggested layouts of fixtures/reordered.c and .cc, which are built for arm64. */
#include "cases/unit/support/suggested.h"

static const struct expected {
	const char *path, *type;
	enum dws_advice advice;
	const char *places;
	const char *words[8]; /* in the summary, the declaration or the remarks */
} expected[] = {
	{ REORDERED_C,
	  "plain",
	  DWS_ADVICE_MARGINAL,
	  "second@0 third@8 first@16 cold@24 colder@144 /200",
	  { "rests on only", "assumed to start at any multiple of 8 bytes", "A timer cannot" } },
	{ REORDERED_C,
	  "declarators",
	  DWS_ADVICE_MARGINAL,
	  "hot@0 hotter@8 callback@16 table@24 maker@48 name@56 only@64 counter@72 precise@80 root@96 unknown@104 any@112 flag@120 roomy@128 name_of_file@132 grid@196 lanes@208 /224",
	  { "\tint (*callback)(const char *, ...);", "\tvoid (*table[3])(void);",
	    "\tchar (*(*maker)(int, handler_t))[7];", "\tconst char *volatile const name;",
	    "\tconst short grid[2][3];", "\t_Atomic long long counter;", "\twide_u32 roomy;",
	    "\tint *__restrict only;" } },
	{ REORDERED_C,
	  "bits",
	  DWS_ADVICE_MARGINAL,
	  "lead@0 wide@1.0 sign@6.0 count@8 low@16.0 high@20.0 apart@24.0 cold@25 gap@126 /128",
	  { "\tunsigned int high:30;", "\tunsigned int :0;\n\tunsigned int apart:1;" } },
	{ REORDERED_C,
	  "nested",
	  DWS_ADVICE_MARGINAL,
	  "value@0 pointer@0 key@8 state@12 old_state@16 size@24 inner@25 pairs@115 real@136 left@136 right@138 /144",
	  { "struct inner {\n\tchar bytes[90];\n};\n\nstruct nested {", "\t\tBELOW = -1,\n",
	    "\t} state, *old_state;", "\t} __attribute__((packed)) pairs[2];" } },
	{ REORDERED_C,
	  "tight",
	  DWS_ADVICE_MARGINAL,
	  "hotter@0 kind@2 hot@3 cold@11 bits@112.0 even@116 /120",
	  { "\n} __attribute__((packed));\n", "\tint even __attribute__((aligned(2)));" } },
	{ REORDERED_C,
	  "attributes",
	  DWS_ADVICE_MARGINAL,
	  "hot@0 hotter@8 loose@16 natural@24 inner@32 strict@48 cold@52 /160",
	  { "\tint loose __attribute__((packed));", "\n} __attribute__((aligned(32)));\n" } },
	{ REORDERED_C,
	  "pragma",
	  DWS_ADVICE_MARGINAL,
	  "hotter@0 hot@8 cold@12 letter@113 /114",
	  { "\tlong long hotter __attribute__((packed, aligned(2)));" } },
	{ REORDERED_C,
	  "framed",
	  DWS_ADVICE_MARGINAL,
	  "header@0 length@16 limit@24 cold@32 colder@136 items@240 /240",
	  { "typedef struct {\n", "\n} framed;\n", "header stays at the start" } },
	{ REORDERED_C,
	  "collected",
	  DWS_ADVICE_MARGINAL,
	  "gc_next@0 gc_mark@8 far@16 near@24 cold@32 /152",
	  { "up to gc_mark stay at the start, as sibling" } },
	{ REORDERED_C,
	  "marked",
	  DWS_ADVICE_MARGINAL,
	  "before@0 begin@8 inside@8 cold@16 end@136 after@136 /144",
	  { "\tchar begin[0];" } },
	{ REORDERED_C,
	  "holes",
	  DWS_ADVICE_MARGINAL,
	  "two@0 four@8 five@16 one@17 three@18 /24",
	  { "makes an object 40% smaller" } },
	{ REORDERED_C,
	  "settled",
	  DWS_ADVICE_KEEP,
	  "here@0 there@8 cold@16 /128",
	  { "Nothing is to be gained" } },
	{ REORDERED_C,
	  "straddling",
	  DWS_ADVICE_KEEP,
	  "front@0 cold@8 back@40 /48",
	  { "If each object started on a line, a visit would touch 1.00" } },
	{ REORDERED_C,
	  "indexed",
	  DWS_ADVICE_MARGINAL,
	  "small@0 which@8 large@16 /336",
	  { "\tshort small[4];" } },
	{ REORDERED_C,
	  "fenced",
	  DWS_ADVICE_KEEP,
	  "produced@0 consumed@64 /128",
	  { "assumed to start on a cache line" } },
	{ REORDERED_C,
	  "overlapped",
	  DWS_ADVICE_MARGINAL,
	  "opening@0 field@8.0 colder@13 cold@143 /264",
	  { "\tchar cold[121];                         /*  143 */" } },
	{ REORDERED_C,
	  "reserved",
	  DWS_ADVICE_NONE,
	  "used@0.0 more@1.2 cold@2 last@128 /136",
	  { "an unnamed bit-field" } },
	{ REORDERED_C,
	  "either",
	  DWS_ADVICE_NONE,
	  "number@0 fraction@0 /8",
	  { "The members of a union" } },
	{ REORDERED_CXX,
	  "Shape",
	  DWS_ADVICE_MARGINAL,
	  "_vptr$Shape@0 field@8 hotter@16 hot@24 corners@32 unit@144 state@146 method@152 local@168 notify@176 nothing@184 /192",
	  { "class Shape {\npublic:\n\tvirtual ~Shape();\n\tvirtual int area(const class Shape &, int) const;\n",
	    "\nprotected:\n", "\tgeo::Row<double, 14> corners;",
	    "\tvoid (Dynamic::*method)() const;", "\tstruct Local local;", "\tenum : short {",
	    "Constructors initialise" } },
	{ REORDERED_CXX,
	  "Derived",
	  DWS_ADVICE_MARGINAL,
	  "word@0 byte@8 small@9 hot@12 cold@16 /136",
	  { "struct Derived : public Empty, public Padded {" } },
	{ REORDERED_CXX,
	  "Task",
	  DWS_ADVICE_MARGINAL,
	  "hotter@8 hot@12 cold@16 /136",
	  { "lacks the type of struct Dynamic" } },
	{ REORDERED_CXX,
	  "Diamond",
	  DWS_ADVICE_NONE,
	  "_vptr$Diamond@0 hot@8 cold@16 hotter@136 /160",
	  { "a virtual base" } },
};

static const char *all_words(const struct dws_suggestion *suggestion)
{
	const char *text = text_of("%s\n%s", suggestion->summary, suggestion->declaration ?: "");

	for (size_t i = 0; i < suggestion->remark_count; i++)
		text = text_of("%s\n%s", text, suggestion->remarks[i]);
	return text;
}

START_TEST(suggests_for_each_kind_of_member)
{
	const struct expected *want = &expected[_i];
	struct sampled sampled cleanup_sampled =
		open_sampled(record_functions("data", want->path, text_of("use_%s", want->type)),
			     (struct dws_report_options){});
	const struct dws_suggestion *got = suggestion_for(sampled.report, want->type);

	ck_assert_str_eq(places_of(got), want->places);
	ck_assert_int_eq(got->advice, want->advice);
	ck_assert_int_eq(got->declaration != NULL, want->advice >= DWS_ADVICE_MARGINAL);
	for (size_t i = 0; i < ARRAY_SIZE(want->words) && want->words[i]; i++)
		assert_has(all_words(got), want->words[i]);
}
END_TEST

#define SENT "write_sent", .offset = 0
#define RECEIVED "write_received", .offset = 8
#define READ "read_received", .offset = 8
#define LIMIT "read_limit", .offset = 120
#define COLD(at) "write_cold", .offset = (at)
#define APART "received@0 cold@8 limit@112 sent@120 /128"

/* Each runs `struct shared` through some samples. */
static const struct story {
	enum step_event event;
	struct step steps[5];
	enum dws_advice advice;
	const char *places, *words;
} stories[] = {
	/* Two CPUs write a member each. */
	{ STEPS_ADDRESSED,
	  { { SENT }, { RECEIVED, .cpu = 1 } },
	  DWS_ADVICE_REORDER,
	  APART,
	  "sent or received while another uses the other: they no longer share" },
	{ STEPS_ADDRESSED,
	  { { SENT }, { READ, .cpu = 1 } },
	  DWS_ADVICE_REORDER,
	  APART,
	  "use aligned_alloc()" },
	/* Three need more room than the cold member gives. */
	{ STEPS_ADDRESSED,
	  { { SENT }, { RECEIVED, .cpu = 1 }, { LIMIT, .cpu = 2 } },
	  DWS_ADVICE_REORDER,
	  "sent@0 received@64 cold@72 limit@176 /192",
	  " __attribute__((aligned(64)));" },
	/* Each has an object of its own, in a line of its own. */
	{ STEPS_ADDRESSED,
	  { { SENT }, { RECEIVED, .cpu = 1, .object = 128 } },
	  DWS_ADVICE_KEEP,
	  "sent@0 received@8 cold@16 limit@120 /128",
	  "start 0 bytes into" },
	/* The end of one object and the start of the next share a line. */
	{ STEPS_ADDRESSED,
	  { { LIMIT, .object = 16 }, { SENT, .cpu = 1, .object = 144 } },
	  DWS_ADVICE_REORDER,
	  "sent@0 received@8 limit@16 cold@24 /128",
	  "neighbouring objects" },
	/* They write different elements of one array, or one of them a neighbour of it. */
	{ STEPS_ADDRESSED,
	  { { COLD(16) }, { COLD(24), .cpu = 1 }, { READ, .object = 256 } },
	  DWS_ADVICE_KEEP,
	  "sent@0 received@8 cold@16 limit@120 /128",
	  "false sharing inside one member" },
	{ STEPS_ADDRESSED,
	  { { COLD(40) }, { SENT, .cpu = 1 } },
	  DWS_ADVICE_REORDER,
	  "sent@0 received@8 cold@64 limit@168 /192",
	  "sent or cold while" },
	/* Both write both, as with a lock and its data. */
	{ STEPS_ADDRESSED,
	  { { SENT }, { RECEIVED }, { SENT, .cpu = 1 }, { RECEIVED, .cpu = 1 } },
	  DWS_ADVICE_KEEP,
	  "sent@0 received@8 cold@16 limit@120 /128",
	  "Nothing" },
	/* One CPU would gain from one line, but two must not get it. */
	{ STEPS_ADDRESSED,
	  { { SENT }, { LIMIT } },
	  DWS_ADVICE_REORDER,
	  "sent@0 received@8 limit@16 cold@24 /128",
	  "fewer cache lines" },
	{ STEPS_ADDRESSED,
	  { { SENT }, { LIMIT, .cpu = 1 } },
	  DWS_ADVICE_KEEP,
	  "sent@0 received@8 cold@16 limit@120 /128",
	  "Nothing" },
	/* Neighbours lie in two lines if their object starts 56 bytes into one. */
	{ STEPS_ADDRESSED,
	  { { SENT, .object = 56 }, { READ, .object = 56 } },
	  DWS_ADVICE_REORDER,
	  "limit@0 sent@8 received@16 cold@24 /128",
	  "start 56 bytes into" },
	{ STEPS_ADDRESSED,
	  { { SENT }, { READ, .object = 32 } },
	  DWS_ADVICE_KEEP,
	  "sent@0 received@8 cold@16 limit@120 /128",
	  "multiples of 32 bytes" },
	{ STEPS_EXACT,
	  { { SENT, .object = 56, .misses = 500 }, { READ, .object = 56, .misses = 500 } },
	  DWS_ADVICE_REORDER,
	  "limit@0 sent@8 received@16 cold@24 /128",
	  "start 56 bytes into" },
	{ STEPS_EXACT,
	  { { SENT, .misses = 500 }, { LIMIT, .misses = 500 } },
	  DWS_ADVICE_REORDER,
	  "sent@0 received@8 limit@16 cold@24 /128",
	  "100.0% of misses" },
	{ STEPS_EXACT,
	  { { SENT, .misses = 1 }, { LIMIT, .misses = 1 } },
	  DWS_ADVICE_MARGINAL,
	  "sent@0 received@8 limit@16 cold@24 /128",
	  "only 0.10% of the type's accesses miss" },
	{ STEPS_EXACT,
	  { { SENT, .misses = 50 }, { LIMIT, .misses = 50 }, { "use_settled", .misses = 900000 } },
	  DWS_ADVICE_MARGINAL,
	  "sent@0 received@8 limit@16 cold@24 /128",
	  "has only 0.01% of misses" },
	{ STEPS_EXACT,
	  { { SENT, .misses = 100 }, { "idle", .misses = 900 } },
	  DWS_ADVICE_KEEP,
	  "sent@0 received@8 cold@16 limit@120 /128",
	  "90% of misses has no type" },
};

START_TEST(heeds_addresses_and_misses)
{
	const struct story *story = &stories[_i];
	struct sampled sampled cleanup_sampled = open_sampled(
		record_steps("data", story->event, story->steps), (struct dws_report_options){});
	const struct dws_suggestion *got = suggestion_for(sampled.report, "shared");

	ck_assert_str_eq(places_of(got), story->places);
	ck_assert_int_eq(got->advice, story->advice);
	ck_assert_int_eq(got->start_assumed, false);
	assert_has(all_words(got), story->words);
}
END_TEST

START_TEST(counts_the_lines_before_and_after)
{
	struct sampled sampled cleanup_sampled =
		open_sampled(record_steps("data", STEPS_ADDRESSED, STEPS({ SENT }, { LIMIT })),
			     (struct dws_report_options){});
	const struct dws_suggestion *got = suggestion_for(sampled.report, "shared");

	ck_assert_double_eq_tol(got->before->in_all, 2, 1e-9);
	ck_assert_double_eq_tol(got->after->in_all, 1, 1e-9);
	ck_assert_double_eq_tol(got->before->per_visit, 1, 1e-9);
	ck_assert_uint_eq(got->start_alignment, 64);
	ck_assert_uint_eq(got->old_size, 128);
}
END_TEST

START_TEST(keeps_the_members_that_it_is_told_to)
{
	struct sampled sampled cleanup_sampled = open_sampled(
		record_functions("data", REORDERED_C, "use_plain"), (struct dws_report_options){});
	uint64_t id = suggestion_for(sampled.report, "plain")->type_id;
	const struct dws_suggestion *got;
	struct dws_error error;

	ck_assert_int_eq(dws_report_suggest(sampled.report, id, "cold", &got, NULL), 0);
	ck_assert_str_eq(places_of(got), "first@0 cold@8 third@128 second@136 colder@144 /200");
	assert_has(all_words(got), "up to cold stay at the start, as asked");
	ck_assert_int_eq(dws_report_suggest(sampled.report, id, "warm", &got, &error), -ENOENT);
	ck_assert_str_eq(error.message, "struct plain has no member of its own called 'warm'");
	ck_assert_int_eq(dws_report_suggest(sampled.report, id + 1, NULL, &got, NULL), -ENOENT);
}
END_TEST

START_TEST(has_no_advice_for_a_scalar_or_another_language)
{
	struct sampled sampled cleanup_sampled =
		open_sampled(record_functions("data", FIXTURE("languages/others"), ""),
			     (struct dws_report_options){});

	assert_has(suggestion_for(sampled.report, "Item")->summary, "not a type of C or C++");
	assert_has(suggestion_for(sampled.report, "integer")->summary, "no members to reorder");
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_loop_test(tcase, suggests_for_each_kind_of_member, 0, ARRAY_SIZE(expected));
	tcase_add_loop_test(tcase, heeds_addresses_and_misses, 0, ARRAY_SIZE(stories));
	tcase_add_test(tcase, has_no_advice_for_a_scalar_or_another_language);
	tcase_add_test(tcase, counts_the_lines_before_and_after);
	tcase_add_test(tcase, keeps_the_members_that_it_is_told_to);
}
