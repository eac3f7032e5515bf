// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* `dwarfscope report` and `dwarfscope annotate` as their users run them. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cases/unit/support/command.h"
#include "cases/unit/support/json_lines.h"
#include "cases/unit/support/scene.h"
#include "cases/unit/unit.h"

#define FAR_LOAD .latency = 200, .source = LOAD_FROM(L3) | HITM | PERF_MEM_S(TLB, HIT)

static const struct shot timed[] = {
	{ 10, "get_quantity", 4, CLOCK },
	{ 3, "set_open", 8, CLOCK },
	{ 1, "joins", 8, CLOCK },
	{ 1, "divides", 8, CLOCK },
	{ 2, "vector_count", 4, CLOCK },
	{ 1, "both_links", 4, CLOCK },
	{ 1, "next_sibling", 4, CLOCK },
	{ 1, NULL, 0x1234, CLOCK },
	{},
};

static const struct shot earlier[] = { { 30, "get_quantity", 4, CLOCK },
				       { 10, "divides", 8, CLOCK },
				       {} };

static const struct shot memory[] = {
	{ 3, "set_open", 4, STORES, .source = STORE, .address = SCENE_HEAP + 8 },
	{ 2, "next_sibling", 0, LOADS, .address = SCENE_HEAP + 16, .tid = 101, .cpu = 1, FAR_LOAD },
	{ 2, "next_sibling", 0, LOADS, .latency = 50, .source = LOAD_FROM(L1) },
	{ 1, "code_or_flags", 0, LOADS, .latency = 100 },
	{ 1, "far_key", 0, LOADS, .latency = 100 },
	{ 1, "scalar", 0, LOADS, .latency = 100 },
	{ 1, "untyped", 0, LOADS, .latency = 200, .variable = "totals", .address = 1024 },
	{},
};

static const struct shot placed[] = {
	{ 5, "fills_end" },
	{ 1, "message_state" },
	{ 7, "name_at", 4 },
	{ 2, "name_start" },
	{ 1, "name_end" },
	{ 10, "bin", 4 },
	{ 6, "entry_value" },
	{ 8, "bucket", 4 },
	{ 6, "shape_tag" },
	{ 4, "shape_width" },
	{},
};

static char placed_path[SCENE_PATH_SIZE];
static char timed_path[SCENE_PATH_SIZE], earlier_path[SCENE_PATH_SIZE],
	memory_path[SCENE_PATH_SIZE];

static void write_scenes(void)
{
	write_scene(timed_path, "new", timed);
	write_scene(earlier_path, "old", earlier);
	write_scene(memory_path, "new", memory);
	write_scene(placed_path, "places-new", placed);
	setenv("PLACED", placed_path, 1);
	setenv("TIMED", timed_path, 1);
	setenv("EARLIER", earlier_path, 1);
	setenv("MEMORY", memory_path, 1);
}

static void remove_scenes(void)
{
	unlink(placed_path);
	unlink(timed_path);
	unlink(earlier_path);
	unlink(memory_path);
}

/* Leaves one space of each run, so that a test does not depend on the widths of columns. */
static char *squeeze(char *text)
{
	char *to = text;

	for (const char *from = text; *from; from++)
		if (*from != ' ' || (to > text && !strchr(" \n", to[-1])))
			*to++ = *from;
	*to = '\0';
	return text;
}

static const struct {
	const char *arguments;
	int status;
	const char *parts[7]; /* in this order; one that starts with '!' is nowhere */
} runs[] = {
	{ "report $TIMED",
	  0,
	  { "cpu-clock:ppp: 20 samples, weighted by period\n", "preceding access: 17 (--no-shift",
	    "leaves doubt: 1.",
	    "share loads stores samples type member\n55.00% 55.00% 11 struct order quantity +124\n",
	    "15.00% 15.00% 3 struct order open +8\n",
	    "\n90.00% 75.00% 15.00% 18 typed\n5.00% 1 no-access",
	    "100.00% 75.00% 15.00% 20 total\n" } },
	{ "report --no-shift - <$TIMED", 0, { "10.00% 10.00% 2 typed", "!Shifted" } },
	{ "report -s sym,dso --top 1 $TIMED",
	  0,
	  { "10 get_quantity new\n50.00% 25.00% 15.00% 10 (the rest; --top 0 shows 7 more rows)" } },
	{ "report $TIMED -s sym",
	  0,
	  { "preceding access: 17", "75.00% 15.00% 20 total", "!typed" } },
	{ "report $TIMED -s 'typecln, symoff' -s srcline,op -t link",
	  0,
	  { "struct link 0 both_links+0x0 profiled.cc:", "16 (outside this type)" } },
	{ "report $TIMED -s comm,pid,tgid,symoff,dso,srcline,op,mem,snoop,tlb --weight samples",
	  0,
	  { "by samples", "1 app 100:app 100 [unknown] [unknown] ? N/A N/A N/A N/A\n" } },
	{ "report $TIMED --type order",
	  0,
	  { "136 bytes, 7 in holes; 3 cache lines of 64 bytes\n75.00% of cpu-clock",
	    "--- cache line 0, from offset 0: 26.67% ---", "9 7 (hole)\n",
	    "note char[92] (lines 0-1)\n--- cache line 1, from offset 64: 73.33% ---\n",
	    "73.33% 73.33% 11 124 4 quantity int\n",
	    "Code that touches quantity\n66.67% 66.67% 10 load get_quantity profiled.cc:" } },
	{ "report $TIMED --type order --cacheline 128 --top 1",
	  0,
	  { "2 cache lines of 128", "(--top 0 shows 1 more)" } },
	{ "report $TIMED --type link",
	  0,
	  { "(covered by 1 sample of a neighbour)",
	    "Embedded in\n50.00% 50.00% 1 struct order.siblings +16" } },
	{ "report $TIMED --type order --baseline $EARLIER",
	  0,
	  { "136 bytes (before: 32)", "before: 75.00%, 30 samples", "id long (new)",
	    "100.00% 73.33% 73.33% 30 11 124 4 quantity int (was at 0)",
	    "only in the baseline ---\n8 8 legacy" } },
	{ "report $TIMED --type link --baseline $EARLIER",
	  0,
	  { "The baseline has no sample in this type" } },
	{ "report $TIMED --baseline $EARLIER",
	  0,
	  { "75.00% 55.00% 55.00% 30 11 struct order quantity", "25.00% 5.00% 10 1 no-access" } },
	{ "report $MEMORY -s type,mem,snoop,tlb",
	  0,
	  { "weighted by latency", "Typed by their data address: 1.",
	    "40.00% 40.00% 2 200 100% 100% struct order L3 hit HitM hit (false sharing)",
	    "cpu/mem-stores/P: 3 samples, weighted by period",
	    "line 0: one CPU writes struct order.open (3 samples) while another uses struct order.siblings.next" } },
	{ "report $MEMORY -t order",
	  0,
	  { "cpu/mem-stores/P\nshare", "100.00%, 100.00%, FALSE SHARING ---",
	    "4 125 50% 50% 16 8 siblings.next" } },
	{ "report $MEMORY -t packet -e mem-loads",
	  0,
	  { "urgent:1", "(3-bit hole)", "(unnamed) union", "cache line 2", "!mem-stores" } },
	{ "report $MEMORY -t int", 0, { "Code that touches it\n" } },
	{ "report $PLACED -t histogram",
	  0,
	  { "cache line 0, from offset 0: 10.00% or more ---",
	    "name char[100] (35.00% at a variable index, somewhere in lines 0-1)\n",
	    "cache line 1, from offset 64: 5.00% or more ---",
	    "cache line 6, from offset 384: share unknown ---", "somewhere in lines 6-2054)\n" } },
	{ "report $PLACED -s typecln", 0, { "10 struct histogram 6-2054\n" } },
	{ "report $PLACED -t Shape",
	  0,
	  { "60.00% 60.00% 6 0 8 (tag) u64\n40.00% 40.00% 4 8 8 Circle.r|Rect.w (one of these)\n0 24 Circle" } },
	{ "report $PLACED -t slot_t",
	  0,
	  { "\ntypedef entry_t, slot_t\n", "6 8 8 value.count|value.mask (one of these)" } },
	{ "report $PLACED -t message", 0, { "0 16 (base) struct header" } },
	{ "report $PLACED -t Table",
	  0,
	  { "Behind its pointers", "16.00% 16.00% 8 struct entry * in index::table.buckets[]\n" } },
	{ "report $PLACED -t book", 0, { "fills struct std::vector<core::fill>\n", "!_M_" } },
	{ "report $PLACED -t book --full-names",
	  0,
	  { "<core::fill, std::allocator<core::fill> >\n" } },
	{ "annotate $TIMED joins",
	  0,
	  { "5.00% of cpu-clock",
	    "4 store profiled.cc:", "struct order.open\n100.00% 100.00% 1 8 load" } },
	{ "annotate $TIMED divides -p app --object new", 0, { "100.00% 1 (at no access)" } },
	{ "annotate $MEMORY calls", 0, { "(frame)" } },

	{ "report $TIMED --format html",
	  0,
	  { "<!doctype html>", "struct vector&#60;int&#62;",
	    "/* &#60;b&#62;hot&#60;/b&#62; &#38; cold */", "no-access", "!vector<int>",
	    "!<script" } },
	{ "report $TIMED --format html --no-source --top 1 -s sym",
	  0,
	  { "And 2 more", "get_quantity", "the rest", "!<pre>" } },
	{ "report $TIMED --format html -t order --baseline $EARLIER",
	  0,
	  { "(before: 32)", "was at 0", "legacy</code></a> <i>removed" } },
	{ "report $EARLIER --format html -s sym --top 2 --baseline $TIMED", 0, { "the rest" } },
	{ "report $TIMED --format html -t link",
	  0,
	  { "Embedded in", "<code>struct order</code><code>.siblings" } },
	{ "report $PLACED --format html",
	  0,
	  { "Only inside those", "struct Shape", "Only pointing to those", "struct index::table",
	    "2047 lines of <code>bins", "<code>/absent/shapes.rs</code> was not found" } },
	{ "report $MEMORY --format html",
	  0,
	  { "class='line contended'", "HITM", "16 lines without samples" } },

	{ "report --help", 0, { "--baseline", "--symfs" } },
	{ "annotate --help", 0, { "SYMBOL", "--no-shift" } },
	{ "report", 1, { "perf.data" } },
	{ "annotate get_quantity", 1, { "perf.data: No such file" } },
	{ "report --stdio -i $TIMED", 0, { "struct order" } },
	{ "annotate --stdio --input=$TIMED get_quantity", 0, { "struct order.quantity" } },
	{ "annotate -i - -s get_quantity <$TIMED", 0, { "struct order.quantity" } },
	{ "stacks -i $TIMED --stdio", 0, { "get_quantity" } },
	{ "report -i $TIMED -k absent", 1, { "absent: No such file" } },
	{ "report -i $TIMED more", 2, { "unexpected argument 'more'" } },
	{ "report $TIMED -t ordre", 1, { "no sample is in a type called 'ordre'" } },
	{ "report $TIMED -p nobody", 1, { "no sample passes the filters" } },
	{ "report $TIMED -e cycles", 1, { "it has: cpu-clock:ppp" } },
	{ "report $TIMED --baseline $MEMORY", 1, { "record both with the same event" } },
	{ "annotate $TIMED get_quantiy", 1, { "did you mean 'get_quantity'?" } },
	{ "report $TIMED -s type,size", 2, { "unknown sort key 'size'" } },
	{ "report $TIMED --cacheline 48", 2, { "a power of two" } },
	{ "report $TIMED --top -1", 2, { "a number of rows" } },
	{ "report $TIMED --weight heavy", 2, { "not 'heavy'" } },
	{ "report $TIMED --format xml", 2, { "text, json or html" } },
	{ "report $TIMED -p 1 -p 2", 2, { "with commas: 1,2" } },
	{ "report $TIMED more", 2, { "unexpected argument 'more'" } },
	{ "report $MEMORY -e mem-loads,cycels", 0, { "has no event 'cycels'" } },
	{ "report --colour", 2, { "unknown option --colour" } },
	{ "annotate $TIMED", 2, { "a recording and a function" } },
	{ "annotate $TIMED a b", 2, { "unexpected argument 'b'" } },
	{ "annotate $TIMED a --format html", 2, { "text or json" } },
};

START_TEST(prints)
{
	cleanup_free char *output =
		squeeze(run_dwarfscope(runs[_i].status, "%s 2>&1", runs[_i].arguments));
	const char *at = output;

	for (size_t i = 0; i < ARRAY_SIZE(runs->parts) && runs[_i].parts[i]; i++) {
		const char *part = runs[_i].parts[i];

		if (*part == '!')
			ck_assert_msg(!strstr(output, part + 1), "%s has %s", runs[_i].arguments,
				      part);
		else
			ck_assert_msg((at = strstr(at, part)), "%s lacks %s:\n%.1500s",
				      runs[_i].arguments, part, output);
	}
}
END_TEST

static const struct {
	const char *arguments;
	int64_t samples;     /* of all lines */
	const char *pointer; /* into an array of the lines */
	const char *value;
} documents[] = {
	{ "report $TIMED", 20, "/0/member", "quantity" },
	{ "report $TIMED -s typecln --top 1", 20, "/0/cache_line", "1" },
	{ "report $TIMED -s symoff,dso,srcline,pid,tgid,op", 20, "/0/access", "load" },
	{ "report $TIMED -s type -t 'vector<int>'", 20, "/0/type", "struct vector<int>" },
	{ "report $TIMED --baseline $EARLIER", 20, "/0/before/samples", "30" },
	/* The rest has samples in both recordings, and then only in the baseline. */
	{ "report $EARLIER -s sym --top 1 --baseline $TIMED", 40, "/1/before/samples", "10" },
	{ "report $EARLIER -s sym --top 2 --baseline $TIMED", 40, "/2/kind", "rest" },
	{ "report $EARLIER -s sym --top 2 --baseline $TIMED", 40, "/2/before/samples", "9" },
	{ "report $MEMORY -s mem,snoop,tlb", 11, "/0/mem", NULL },
	{ "report $MEMORY -e mem-loads", 8, "/0/latency", "125.00" },
	{ "report $MEMORY -t order", 0, "/0/false_sharing/0/written_member", "open" },
	{ "report $TIMED -t link", 0, "/0/members/1/spanned/0/samples", "1" },
	{ "report $TIMED -t order --baseline $EARLIER", 0, "/0/members/7/old_offset", "0" },
	{ "report $PLACED -s typecln -t histogram", 50, "/0/last_cache_line", "2054" },
	{ "report $PLACED -t histogram", 0, "/0/members/3/places/0/last_cache_line", "2054" },
	{ "report $PLACED -t Shape", 0, "/0/places/0/member", "Circle.r|Rect.w" },
	{ "report $PLACED -t Table", 0, "/0/pointees/0/from", "index::table.buckets[]" },
	{ "report $PLACED -t entry", 0, "/0/typedefs/1", "slot_t" },
	{ "annotate $TIMED divides", 1, "/1/member", "open" },
	{ "annotate $TIMED divides", 1, "/1/type_size", "136" },
};

START_TEST(json_adds_up)
{
	json_object *lines = parse_lines(
		run_dwarfscope(0, "%s --format json 2>/dev/null", documents[_i].arguments));
	json_object *value;
	int64_t samples = 0;

	for (size_t i = 0; i < json_object_array_length(lines); i++) {
		json_object *row = json_object_array_get_idx(lines, i);

		ck_assert_msg(json_object_object_get(row, "kind"), "not a row: %.300s",
			      json_object_to_json_string(row));
		samples += json_object_get_int64(json_object_object_get(row, "samples"));
	}
	ck_assert_int_eq(samples, documents[_i].samples);
	ck_assert_int_eq(json_pointer_get(lines, documents[_i].pointer, &value), 0);
	ck_assert_pstr_eq(json_object_get_string(value), documents[_i].value);
	json_object_put(lines);
}
END_TEST

START_TEST(any_number_of_threads_gives_one_report)
{
	const char *command = "report $MEMORY -s type,typeoff,symoff --no-cache -j";
	char *one cleanup_free = run_dwarfscope(0, "%s 1", command);
	char *many cleanup_free = run_dwarfscope(0, "%s 5", command);

	ck_assert_ptr_nonnull(strstr(one, "struct order"));
	ck_assert_int_eq(strcmp(one, many), 0);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_unchecked_fixture(tcase, write_scenes, remove_scenes);
	tcase_add_loop_test(tcase, prints, 0, ARRAY_SIZE(runs));
	tcase_add_test(tcase, any_number_of_threads_gives_one_report);
	tcase_add_loop_test(tcase, json_adds_up, 0, ARRAY_SIZE(documents));
}
