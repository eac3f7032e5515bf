// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The forms of debug info that only a newer libdw reads, .dwp packages and zstd sections in a
 * relocatable file: with one they give the plain build's answers, and without it a clear message.
 */
#include <elfutils/version.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cases/unit/support/objects.h"

#define READS_ZSTD _ELFUTILS_PREREQ(0, 189)
#define READS_PACKAGES _ELFUTILS_PREREQ(0, 191)
#define REGISTERS 16

static const struct {
	const char *package, *unpacked;
} packages[] = {
	{ SHOP("dwp-clang"), SHOP("split-clang") },
	{ SHOP("dwp-dwarf4"), SHOP("split-dwarf4") },
	{ SHOP("dwp-zstd"), SHOP("split-clang") },
};

/* On two threads, each of which opens the split debug info for itself. */
static char *all_rows(const char *path, const struct dws_object_options *options)
{
	struct dws_object *object cleanup_object = open_fixture(path, options);
	struct dws_types_options threads = { .size = sizeof(threads), .jobs = 2 };
	struct dws_error error = {};
	char *rows = NULL;
	size_t size;
	FILE *out = open_memstream(&rows, &size);

	ck_assert_msg(!dws_types_all(object, &threads, write_access, out, &error), "%s",
		      error.message);
	fclose(out);
	return rows;
}

static void assert_same_rows(const char *path, const char *reference)
{
	char *actual cleanup_free = all_rows(path, NULL);
	char *expected cleanup_free = all_rows(reference, NULL);

	ck_assert_ptr_nonnull(strstr(expected, "struct shop+0 initial"));
	ck_assert_str_eq(actual, expected);
}

/* Which variable each register holds at each address of @name. */
static char *register_variables(const char *path, const char *name)
{
	struct dws_object *object cleanup_object = open_fixture(path, NULL);
	struct dws_symbol function = function_named(object, name);
	struct dws_variable variable = { .size = sizeof(variable) };
	char *list = NULL;
	size_t size;
	FILE *out = open_memstream(&list, &size);

	for (unsigned int offset = 0; offset < function.length; offset++)
		for (unsigned int reg = 0; reg < REGISTERS; reg++)
			if (!dws_object_register_variable(object, function.address + offset, reg,
							  &variable))
				fprintf(out, "+%u r%u %s\n", offset, reg, variable.name);
	fclose(out);
	return list;
}

START_TEST(a_package_gives_the_same_answers)
{
	assert_same_rows(packages[_i].package, packages[_i].unpacked);
}
END_TEST

/* audit() is in the second unit, whose lists do not start the package's section. */
START_TEST(each_unit_of_a_package_has_its_own_location_lists)
{
	char *actual cleanup_free = register_variables(packages[_i].package, "audit");
	char *expected cleanup_free = register_variables(packages[_i].unpacked, "audit");

	ck_assert_ptr_nonnull(strstr(expected, "shop"));
	ck_assert_str_eq(actual, expected);
}
END_TEST

static void keep_warning(const char *message, void *context)
{
	fprintf(context, "%s\n", message);
}

START_TEST(an_ignored_package_is_a_warning)
{
	char warnings[1024] = "";
	FILE *log = fmemopen(warnings, sizeof(warnings) - 1, "w");
	struct dws_object_options options = { .size = sizeof(options),
					      .warn = keep_warning,
					      .context = log };
	char *rows cleanup_free = all_rows(packages[_i].package, &options);

	fclose(log);
	ck_assert_msg(strstr(warnings, "2 units") &&
			      strstr(warnings, ".dwp packages only from 0.191"),
		      "warnings: %s", warnings);
	ck_assert_msg(strstr(rows, "unknown") && !strstr(rows, "typed"), "%s", rows);
}
END_TEST

START_TEST(zstd_in_a_relocatable_file_is_read)
{
	assert_same_rows(SHOP("relocatable-zstd"), SHOP("relocatable"));
}
END_TEST

START_TEST(zstd_in_a_relocatable_file_is_refused)
{
	struct dws_object *object cleanup_object = NULL;
	struct dws_error error = {};

	ck_assert_int_eq(dws_object_open(SHOP("relocatable-zstd"), NULL, &object, &error),
			 -ENOTSUP);
	ck_assert_msg(strstr(error.message, "zstd") &&
			      strstr(error.message, "objcopy --decompress-debug-sections"),
		      "%s", error.message);
}
END_TEST

/* The program has moved with its .dwo files, so the folder that it names has none. */
START_TEST(every_thread_finds_the_dwo_files_beside_the_program)
{
	assert_same_rows(SHOP("split-moved"), SHOP("split"));
}
END_TEST

UNIT_SUITE(tcase)
{
	/* llvm-dwp cannot pack big-endian files. */
	const int count = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 0 : ARRAY_SIZE(packages);

	if (READS_PACKAGES) {
		tcase_add_loop_test(tcase, a_package_gives_the_same_answers, 0, count);
		tcase_add_loop_test(tcase, each_unit_of_a_package_has_its_own_location_lists, 0,
				    count);
	} else {
		tcase_add_loop_test(tcase, an_ignored_package_is_a_warning, 0, count);
	}
	tcase_add_test(tcase, READS_ZSTD ? zstd_in_a_relocatable_file_is_read :
					   zstd_in_a_relocatable_file_is_refused);
	tcase_add_test(tcase, every_thread_finds_the_dwo_files_beside_the_program);
}
