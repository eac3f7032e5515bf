// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The structs of two builds: what differs, how namesakes pair up, and the saved form. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/objects.h"
#include "lib/structs/structs.h"

#define OLD FIXTURE("builds/0")
#define NEW FIXTURE("builds/1")

static struct dws_structs *before, *after;

static struct dws_structs *read_structs(const char *path)
{
	struct dws_structs *structs = dws_structs_new();
	struct dws_error error = {};

	dws_structs_add(structs, path, NULL, &error);
	ck_assert_str_eq(error.message, "");
	return structs;
}

static void read_builds(void)
{
	before = read_structs(OLD);
	after = read_structs(NEW);
}

static void free_builds(void)
{
	dws_structs_free(before);
	dws_structs_free(after);
}

/* The size, and after it the holes, their bytes and the padding. */
static void write_struct(FILE *out, const struct dws_struct *whole)
{
	if (!whole)
		fputs(" -", out);
	else if (!whole->knows_holes)
		fprintf(out, " %" PRIu64 "/?", whole->size);
	else
		fprintf(out, " %" PRIu64 "/%" PRIu64 ",%" PRIu64 ",%" PRIu64, whole->size,
			whole->holes, whole->hole_bytes, whole->padding);
}

static void write_member(FILE *out, const struct dws_struct_member *member)
{
	if (!member)
		fputs(" -", out);
	else if (member->bit_size)
		fprintf(out, " %" PRIu64 ".%u:%u", member->offset, member->bit_offset,
			member->bit_size);
	else if (member->knows_size)
		fprintf(out, " %" PRIu64 "+%" PRIu64, member->offset, member->size);
	else
		fprintf(out, " %" PRIu64 "+?", member->offset);
}

static int write_change(const struct dws_struct_change *change, void *out)
{
	const struct dws_struct *whole = change->after ?: change->before;

	fprintf(out, "%s%s%s", whole->name, change->unit ? " in " : "", change->unit ?: "");
	write_struct(out, change->before);
	write_struct(out, change->after);
	for (size_t i = 0; i < change->member_count; i++) {
		const struct dws_member_change *member = change->members[i];

		fprintf(out, "; %s", (member->after ?: member->before)->path);
		write_member(out, member->before);
		write_member(out, member->after);
	}
	fputs(change->differs ? "\n" : " =\n", out);
	return 0;
}

static int write_name(const struct dws_struct_change *change, void *out)
{
	fprintf(out, "%s, ", (change->after ?: change->before)->name);
	return 0;
}

/* An error's message comes last. The caller frees the text. */
static char *changes(const struct dws_structs *from, const struct dws_structs *to, const char *name,
		     dws_struct_change_fn *write)
{
	struct dws_error error = {};
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	dws_structs_compare(from, to, name, write, out, &error);
	fputs(error.message, out);
	fclose(out);
	return text;
}

static const struct {
	const char *name, *changes;
} named[] = {
	{ "grown", "struct grown 62/1,1,1 80/1,7,4; added - 8+8; count 2+2 16+4; rest 5+56 20+56; "
		   "open 61+0 76+0; gone 4+1 -\n" },
	{ "swapped_t", "swapped_t 8/0,0,0 8/0,0,0; b 4+4 0+4; a 0+4 4+4\n" },
	{ "struct bits", "struct bits 4/0,0,3 4/0,0,3; low 0.0:3 0.0:4; high 0.3:2 0.4:2\n" },
	{ "nested", "struct nested 8/0,0,0 8/0,0,0; pair.y 2+2 0+2; pair.x 0+2 2+2; "
		    "items[].value 5+1 4+1; items[].key 4+1 5+1\n" },
	{ "steady_t", "struct steady 16/1,7,0 16/1,7,0 =\n" },
	{ "fresh", "struct fresh - 4/0,0,0 =\n" },
	{ "dropped", "struct dropped 4/0,0,0 - =\n" },
	{ "node", "struct node in unit1.c 4/0,0,0 8/0,0,0; key 0+4 0+8\n"
		  "struct node in unit1.c 1/0,0,0 2/0,0,0; local 0+1 0+2\n"
		  "struct node in unit2.c 8/0,0,0 8/0,0,0 =\n" },
	{ "configured", "struct configured in unit2.c 4/0,0,0 8/0,0,0; debug - 4+4\n"
			"struct configured in unit1.c 4/0,0,0 4/0,0,0 =\n" },
	{ "mover", "struct mover in unit2.c 12/0,0,0 16/0,0,0; d - 12+4\n"
		   "struct mover in  1/0,0,0 1/0,0,0 =\n" },
	{ "stranger", "struct stranger in  2/0,0,0 2/0,0,0 =\n"
		      "struct stranger in unit2.c - 1/0,0,0 =\n"
		      "struct stranger in unit1.c 4/0,0,0 - =\n" },
	{ "Box<int>", "struct geo::Box<int> 8/0,0,0 16/0,0,4; (base geo::Base) 0+4 0+8; "
		      "inner 4+4 8+4\n" },
	{ "geo::Shared", "struct geo::Shared 16/? 24/?\n" },
	{ "Holder", "struct geo::Holder 16/? 24/?; before - 0+4; far 0+? 8+?\n" },
	{ "Dynamic", "struct geo::Dynamic 16/0,0,4 16/0,0,4 =\n" },
	{ "renamed", "struct renamed in  4/0,0,0 4/0,0,0 =\n"
		     "struct renamed in unit1.c 4/0,0,0 4/0,0,0 =\n"
		     "struct renamed in unit2.c 4/0,0,0 4/0,0,0 =\n" },
	{ "local_t", "neither build defines a struct called 'local_t'" },
	{ "inner_t", "neither build defines a struct called 'inner_t'" },
	{ "Box", "'Box' is ambiguous; it fits 'struct geo::Box<char>', 'struct geo::Box<int>'" },
	{ "opaque_t", "neither build defines a struct called 'opaque_t'" },
	{ "number_t", "neither build defines a struct called 'number_t'" },
};

START_TEST(a_name_gives_its_structs)
{
	cleanup_free char *text = changes(before, after, named[_i].name, write_change);

	ck_assert_str_eq(text, named[_i].changes);
}
END_TEST

START_TEST(those_that_grew_most_come_first)
{
	cleanup_free char *text = changes(before, after, NULL, write_name);

	ck_assert_str_eq(
		text,
		"struct grown, struct geo::Box<char>, struct geo::Box<int>, struct geo::Holder, "
		"struct geo::Shared, struct configured, struct geo::Base, struct mover, struct node, "
		"struct node, struct bits, struct nested, swapped_t, struct fresh, struct stranger, "
		"struct dropped, struct stranger, ");
}
END_TEST

START_TEST(units_may_come_to_share_a_definition)
{
	// NOLINTNEXTLINE(readability-suspicious-call-argument): the change is undone
	cleanup_free char *text = changes(after, before, "configured", write_change);

	ck_assert_str_eq(text, "struct configured in unit1.c 4/0,0,0 4/0,0,0 =\n"
			       "struct configured in unit2.c 8/0,0,0 4/0,0,0; debug 4+4 -\n");
}
END_TEST

START_TEST(variants_are_listed_with_their_enum)
{
	struct dws_structs *enums = read_structs(FIXTURE("builds/enums")),
			   *none = dws_structs_new();
	cleanup_free char *added = changes(none, enums, NULL, write_change);
	cleanup_free char *same = changes(enums, enums, "Shape", write_change);
	cleanup_free char *nothing = changes(none, none, NULL, write_change);

	ck_assert_str_eq(added, "struct Empty - 0/0,0,0 =\nstruct Shape - 4/1,1,1 =\n");
	ck_assert_str_eq(same, "struct Shape 4/1,1,1 4/1,1,1 =\n");
	ck_assert_str_eq(nothing, "");
	dws_structs_free(enums);
	dws_structs_free(none);
	dws_structs_free(NULL);
}
END_TEST

/* These have other languages, and types that nest too deeply or hold themselves. */
static const char *const unusual[] = { FIXTURE("languages/others"), FIXTURE("limits"),
				       FIXTURE("languages/templates"), SHOP("dwarf4") };

START_TEST(a_saved_file_equals_its_build)
{
	struct dws_structs *own = read_structs(unusual[_i]), *saved;
	struct copy file cleanup_copy = copy_of(OLD);
	cleanup_free char *text = NULL;

	ck_assert_int_eq(dws_structs_save(own, save_copy(&file, 0), NULL), 0);
	saved = read_structs(file.path);
	ck_assert_int_eq(dws_structs_add(saved, file.path, NULL, NULL), 0);
	ck_assert_uint_gt(dws_structs_count(own), 0);
	ck_assert_uint_eq(dws_structs_count(saved), dws_structs_count(own));
	text = changes(own, saved, NULL, write_change);
	ck_assert_str_eq(text, "");
	dws_structs_free(saved);
	dws_structs_free(own);
}
END_TEST

START_TEST(a_saved_file_stands_for_its_build)
{
	struct copy file cleanup_copy = copy_of(OLD);
	cleanup_free char *expected = changes(before, after, NULL, write_change), *got = NULL;
	cleanup_free char *by_typedef = NULL;
	struct dws_structs *saved;

	ck_assert_int_eq(dws_structs_save(before, save_copy(&file, 0), NULL), 0);
	saved = read_structs(file.path);
	got = changes(saved, after, NULL, write_change);
	by_typedef = changes(saved, saved, "steady_t", write_name);
	ck_assert_str_eq(got, expected);
	ck_assert_str_eq(by_typedef, "struct steady, ");
	dws_structs_free(saved);
}
END_TEST

static void assert_not_added(const char *path, int code, const char *cause)
{
	struct dws_structs *structs = dws_structs_new();
	struct dws_error error = {};

	ck_assert_int_eq(dws_structs_add(structs, path, NULL, &error), code);
	ck_assert_msg(strstr(error.message, cause), "got: %s", error.message);
	ck_assert_msg(strstr(error.message, path), "got: %s", error.message);
	dws_structs_free(structs);
}

START_TEST(bad_files_are_refused)
{
	const size_t line = strlen("dwarfscope structs, version 1\n");
	struct copy file cleanup_copy = copy_of(OLD), saved cleanup_copy = {};

	assert_not_added(FIXTURE("builds/none"), -ENOENT, "No such file");
	assert_not_added(FIXTURE("profiled/bare"), -ENODATA, "debug info");
	ck_assert_int_eq(dws_structs_save(before, FIXTURE("builds/none/x"), NULL), -ENOENT);
	ck_assert_int_eq(dws_structs_save(before, "/dev/full", NULL), -ENOSPC);
	ck_assert_int_eq(dws_structs_save(before, save_copy(&file, 0), NULL), 0);
	saved = copy_of(file.path);
	for (size_t size = line; size < saved.size; size += size < 2 * line ? 5 : saved.size / 7)
		assert_not_added(save_copy(&saved, size), -ENOEXEC, "cut short");
	assert_not_added(save_copy(&saved, saved.size - 1), -ENOEXEC, "cut short");
	saved.bytes[line - 2] = '2';
	assert_not_added(save_copy(&saved, saved.size), -ENOTSUP, "another version");
}
END_TEST

static int count_change(const struct dws_struct_change *change, void *count)
{
	*(size_t *)count += change->member_count + 1;
	return 0;
}

static int stop(const struct dws_struct_change *change, void *count)
{
	(void)change;
	return (int)++*(size_t *)count + 6;
}

START_TEST(a_visitor_can_end_the_comparison)
{
	size_t count = 0;

	ck_assert_int_eq(dws_structs_compare(before, after, NULL, stop, &count, NULL), 7);
	ck_assert_uint_eq(count, 1);
}
END_TEST

/* A guest is slow, so only some of the allocations fail. */
START_TEST(a_lack_of_memory_gives_no_wrong_answer)
{
	size_t expected = 0;
	bool failed = true;

	dws_structs_compare(before, after, NULL, count_change, &expected, NULL);
	for (unsigned long nth = 1; failed; nth += 1 + nth / 4) {
		struct dws_structs *structs = dws_structs_new();
		size_t count = 0;
		int status;

		fail_small_allocation(nth);
		status = dws_structs_add(structs, OLD, NULL, NULL) ?:
				 dws_structs_compare(structs, after, NULL, count_change, &count,
						     NULL);
		failed = allocation_failed();
		if (status)
			ck_assert_int_eq(status, failed ? -ENOMEM : 0);
		else
			ck_assert_uint_eq(count, expected);
		dws_structs_free(structs);
	}
}
END_TEST

static struct shape *add_made(struct dws_structs *structs, const char *unit, uint64_t size,
			      const struct dws_struct_member *members, size_t count)
{
	const struct shape draft = { dws_structs_count(structs),
				     .whole = { "struct made", unit, size, .knows_holes = true } };
	member_vec list = {};
	struct shape *shape;

	for (size_t i = 0; i < count; i++)
		ck_assert(vec_push(&list, members[i]));
	shape = structs_add_shape(structs, &draft, &list);
	vec_free(&list);
	return shape;
}

/* "A:xy@12" is a struct of the unit A with the bytes x and y, defined in places 1 and 2. */
static struct dws_structs *namesakes(const char *text)
{
	struct dws_structs *structs = dws_structs_new();

	for (; *text; text += *text == ' ') {
		const char *unit = arena_format(&structs->arena, "%c", *text);
		struct dws_struct_member members[4];
		struct shape *shape;
		size_t count = 0;

		for (text += 2; *text != '@'; text++, count++)
			members[count] =
				(struct dws_struct_member){ arena_format(&structs->arena, "%c",
									 *text),
							    "char", count, 1, .knows_size = true };
		shape = add_made(structs, unit, 4, members, count);
		for (text++; *text && *text != ' '; text++)
			shape_add_place(shape, (uint64_t)(*text - '0'));
	}
	return structs;
}

static int write_units(const struct dws_struct_change *change, void *out)
{
	fprintf(out, "%s%s ", change->before ? change->before->unit : "+",
		change->after ? change->after->unit : "-");
	return 0;
}

static const struct {
	const char *before, *after, *pairs;
} pairings[] = {
	/* Any place that they share pairs two structs, however often another place is repeated. */
	{ "A:x@12 B:y@3", "C:z@42 D:w@5", "AC +D B- " },
	{ "A:x@111111112 B:y@3", "C:z@2", "AC B- " },
	{ "A:x@1 B:y@2", "C:z@0", "+C A- B- " },
	/* In one place, equal structs pair up first, and then those with the most equal names. */
	{ "A:xy@1 B:xyz@1", "C:xyz@1 D:q@1", "BC AD " },
	{ "A:xy@1 B:q@1", "C:xz@1 D:xyz@1", "BC AD " },
	{ "A:x@1 B:x@1", "C:x@1 D:x@1", "AC BD " },
	{ "A:x@1", "B:x@1 C:y@1", "AB AC " },
	/* Elsewhere, more than half of the longer struct's members must agree. */
	{ "A:wxyz@1", "B:wxyq@2 C:m@3", "AB +C " },
	{ "A:wxyz@1", "B:wxpq@2 C:m@3", "+B +C A- " },
	{ "A:wx@1", "B:wxpq@2 C:m@3", "+B +C A- " },
};

START_TEST(namesakes_pair_up_by_the_best_evidence)
{
	struct dws_structs *old = namesakes(pairings[_i].before),
			   *new = namesakes(pairings[_i].after);
	bool failed = true;

	for (unsigned long nth = 1; failed; nth++) {
		char text[64] = "";
		FILE *out = fmemopen(text, sizeof(text), "w");
		int status;

		fail_small_allocation(nth);
		status = dws_structs_compare(old, new, "made", write_units, out, NULL);
		failed = allocation_failed();
		fclose(out);
		if (!failed || status != -ENOMEM)
			ck_assert_str_eq(text, pairings[_i].pairs);
	}
	dws_structs_free(old);
	dws_structs_free(new);
}
END_TEST

#define PART(path, offset, size, bit_offset, bit_size) \
	{ (path), "int", (offset), (size), (bit_offset), (bit_size), true }

/* Each replaces the first member, a bit at offset 1. A marker and one more byte follow it. */
static const struct {
	struct dws_struct_member first;
	const char *change; /* after the old struct's figures */
} edits[] = {
	{ PART("a", 1, 2, 0, 1), "128/2,6,119; a 1.0:1 1.0:1\n" },
	{ PART("a", 1, 1, 0, 2), "128/2,7,119; a 1.0:1 1.0:2\n" },
	{ PART("a", 1, 1, 7, 1), "128/2,7,119; a 1.0:1 1.7:1\n" },
	{ PART("b", 0, 1, 0, 1), "128/1,7,119; b - 0.0:1; a 1.0:1 -\n" },
	{ PART("a", 1, 1, 8, 1), NULL },
};

static struct dws_structs *starting_with(struct dws_struct_member first)
{
	const struct dws_struct_member members[] = { first, PART("marker", 4, 0, 0, 0),
						     PART("last", 8, 1, 0, 0) };
	struct dws_structs *structs = dws_structs_new();

	add_made(structs, "", 128, members, ARRAY_SIZE(members));
	return structs;
}

/* The edited struct goes through a file, which is damaged if it has a bit beyond its byte. */
START_TEST(each_figure_of_a_member_counts)
{
	struct dws_structs *old = starting_with((struct dws_struct_member)PART("a", 1, 1, 0, 1));
	struct dws_structs *new = starting_with(edits[_i].first);
	struct copy file cleanup_copy = copy_of(OLD);
	cleanup_free char *text = NULL;
	const char *const start = "struct made 128/2,7,119 ";

	ck_assert_int_eq(dws_structs_save(new, save_copy(&file, 0), NULL), 0);
	dws_structs_free(new);
	if (edits[_i].change) {
		new = read_structs(file.path);
		text = changes(old, new, NULL, write_change);
		ck_assert_mem_eq(text, start, strlen(start));
		ck_assert_str_eq(text + strlen(start), edits[_i].change);
		dws_structs_free(new);
	} else {
		assert_not_added(file.path, -ENOEXEC, "damaged");
	}
	dws_structs_free(old);
}
END_TEST

static int write_types(const struct dws_struct_change *change, void *out)
{
	for (size_t i = 0; i < change->member_count; i++)
		if (change->members[i]->after)
			fprintf(out, "%s, ", change->members[i]->after->type);
	return 0;
}

START_TEST(a_lack_of_memory_loses_no_part_of_a_saved_file)
{
	struct copy file cleanup_copy = copy_of(OLD);
	bool failed = true;

	ck_assert_int_eq(dws_structs_save(after, save_copy(&file, 0), NULL), 0);
	for (unsigned long nth = 1; failed; nth++) {
		struct dws_structs *saved = dws_structs_new();
		int status;

		fail_allocation(nth);
		status = dws_structs_add(saved, file.path, NULL, NULL);
		failed = allocation_failed();
		ck_assert_int_eq(status, failed ? -ENOMEM : 0);
		if (!status) {
			cleanup_free char *types = changes(before, saved, "grown", write_types);

			ck_assert_str_eq(types, "long, int, char[56], char[], ");
		}
		dws_structs_free(saved);
	}
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_loop_test(tcase, namesakes_pair_up_by_the_best_evidence, 0, ARRAY_SIZE(pairings));
	tcase_add_loop_test(tcase, each_figure_of_a_member_counts, 0, ARRAY_SIZE(edits));
	tcase_add_test(tcase, a_lack_of_memory_loses_no_part_of_a_saved_file);
	tcase_add_unchecked_fixture(tcase, read_builds, free_builds);
	tcase_add_loop_test(tcase, a_name_gives_its_structs, 0, ARRAY_SIZE(named));
	tcase_add_test(tcase, those_that_grew_most_come_first);
	tcase_add_test(tcase, variants_are_listed_with_their_enum);
	tcase_add_test(tcase, units_may_come_to_share_a_definition);
	tcase_add_loop_test(tcase, a_saved_file_equals_its_build, 0, ARRAY_SIZE(unusual));
	tcase_add_test(tcase, a_saved_file_stands_for_its_build);
	tcase_add_test(tcase, bad_files_are_refused);
	tcase_add_test(tcase, a_visitor_can_end_the_comparison);
	tcase_add_test(tcase, a_lack_of_memory_gives_no_wrong_answer);
}
