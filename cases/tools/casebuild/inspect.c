// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Checks a built test's shapes, finds the instructions of each line that has expectations, and
 * writes the manifest. A failed check is recorded in the manifest, so that this test fails and the
 * others still run.
 */
#include <string.h>

#include "cases/tools/runners/manifest_version.h"
#include "cases/tools/casebuild/binutils.h"

struct inspection {
	const struct build *build;
	GStringChunk *strings;
	GArray *insns;		    /* NULL until needed */
	GStrv texts[LISTING_COUNT]; /* readelf's output; each is NULL until needed */
	GString *records;
	GString *failure;
};

G_GNUC_PRINTF(3, 4)
static void add_failure(struct inspection *inspection, unsigned int line, const char *format, ...)
{
	va_list arguments;

	g_string_append_printf(inspection->failure,
			       "%s%s:%u: ", inspection->failure->len ? "; " : "",
			       inspection->build->test_case->path, line);
	va_start(arguments, format);
	g_string_append_vprintf(inspection->failure, format, arguments);
	va_end(arguments);
}

static bool need_listing(struct inspection *inspection, enum listing listing, GError **error)
{
	if (listing == LISTING_CODE) {
		if (!inspection->insns)
			inspection->insns =
				list_code(inspection->build, inspection->strings, error);
		return inspection->insns;
	}
	if (!inspection->texts[listing])
		inspection->texts[listing] = list_with_readelf(inspection->build, listing, error);
	return inspection->texts[listing];
}

/* A function's clones and parts, such as name.isra.0 and name.cold, count as the function. */
static bool is_in_function(const struct listed_insn *insn, const char *name)
{
	return !name || (g_str_has_prefix(insn->function, name) &&
			 strcspn(insn->function, ".") <= strlen(name) &&
			 strchr(".", insn->function[strlen(name)]));
}

/* The lines that @shape is looked for in. */
static GPtrArray *shape_lines(const struct inspection *inspection, const struct directive *shape)
{
	GPtrArray *lines = g_ptr_array_new();

	if (shape->listing != LISTING_CODE) {
		for (char **line = inspection->texts[shape->listing]; *line; line++)
			g_ptr_array_add(lines, *line);
		return lines;
	}
	for (guint i = 0; i < inspection->insns->len; i++) {
		struct listed_insn *insn = &g_array_index(inspection->insns, struct listed_insn, i);

		if (is_in_function(insn, shape->name))
			g_ptr_array_add(lines, (char *)insn->text);
	}
	return lines;
}

static void check_shape(struct inspection *inspection, const struct directive *shape)
{
	g_autoptr(GPtrArray) lines = shape_lines(inspection, shape);
	const char *where = shape->name ? shape->name : "the binary";
	const char *found = NULL;

	for (guint i = 0; i < lines->len && !found; i++) {
		if (g_regex_match(shape->pattern, lines->pdata[i], 0, NULL))
			found = lines->pdata[i];
	}
	if (!lines->len)
		add_failure(inspection, shape->line, "binutils list nothing for %s", where);
	else if (found && shape->absent)
		add_failure(inspection, shape->line, "%s has the forbidden shape '%s': %s", where,
			    shape->value, found);
	else if (!found && !shape->absent)
		add_failure(inspection, shape->line, "%s lacks the shape '%s'", where,
			    shape->value);
}

static bool check_shapes(struct inspection *inspection, GError **error)
{
	const struct build *build = inspection->build;
	g_autoptr(GPtrArray) shapes = case_select(build->test_case, KEY_SHAPE, &build->variant);

	for (guint i = 0; i < shapes->len; i++) {
		const struct directive *shape = shapes->pdata[i];

		if (!need_listing(inspection, shape->listing, error))
			return false;
		check_shape(inspection, shape);
	}
	return true;
}

static void add_line(struct inspection *inspection, unsigned int line)
{
	bool relocatable = build_is_kind(inspection->build, "module");
	g_autofree char *source = g_strdup(inspection->build->test_case->lines[line - 1]);
	guint count = 0;

	g_strdelimit(source, "\t", ' ');
	g_string_append_printf(inspection->records, "line\t%u\t%s\n", line, source);
	for (guint i = 0; i < inspection->insns->len; i++) {
		struct listed_insn *insn = &g_array_index(inspection->insns, struct listed_insn, i);

		if (insn->line != line)
			continue;
		g_string_append_printf(inspection->records,
				       "insn\t%u\t%" G_GINT64_MODIFIER "x\t%s\t%s\n", insn->object,
				       relocatable ? insn->function_offset : insn->address,
				       insn->function, insn->text);
		count++;
	}
	if (!count)
		add_failure(inspection, line, "the line has an expectation but no instruction");
}

static bool map_expectations(struct inspection *inspection, GError **error)
{
	const struct build *build = inspection->build;
	g_autoptr(GPtrArray) selected = case_select(build->test_case, KEY_EXPECT, &build->variant);
	unsigned int line = 0;

	if (selected->len && (!need_listing(inspection, LISTING_CODE, error) ||
			      !find_lines(build, inspection->insns, error)))
		return false;
	for (guint i = 0; i < selected->len; i++) {
		const struct directive *expectation = selected->pdata[i];

		if (expectation->line != line)
			add_line(inspection, expectation->line);
		line = expectation->line;
		g_string_append_printf(inspection->records, "expect\t%s\n", expectation->value);
	}
	return true;
}

static void add_heading(const struct build *build, GString *records)
{
	const struct test_case *test_case = build->test_case;

	g_string_append(records, MANIFEST_MAGIC "\t" MANIFEST_VERSION "\n");
	g_string_append_printf(records, "test\t%s/%s\n", test_case->group, build->stem);
	g_string_append_printf(records, "source\t%s\n", test_case->path);
	g_string_append_printf(records, "kind\t%s\n",
			       case_value(test_case, KEY_KIND, &build->variant, "program"));
	g_string_append_printf(records, "run\t%s\n",
			       build_is_kind(build, "program") ?
				       case_value(test_case, KEY_RUN, &build->variant, "yes") :
				       "no");
	for (guint i = 0; i < build->objects->len; i++)
		g_string_append_printf(records, "object\t%s\n", (char *)build->objects->pdata[i]);
}

static void clear_listings(struct inspection *inspection)
{
	g_clear_pointer(&inspection->insns, g_array_unref);
	for (size_t i = 0; i < LISTING_COUNT; i++)
		g_strfreev(inspection->texts[i]);
	g_string_chunk_free(inspection->strings);
}

bool build_write_manifest(const struct build *build, GError **error)
{
	g_autofree char *path = g_strdup_printf("%s/%s.manifest", build->folder, build->stem);
	g_autoptr(GString) records = g_string_new(NULL);
	g_autoptr(GString) failure = g_string_new(NULL);
	__attribute__((cleanup(clear_listings))) struct inspection inspection = {
		.build = build,
		.strings = g_string_chunk_new(4096),
		.records = records,
		.failure = failure,
	};

	add_heading(build, records);
	if (!check_shapes(&inspection, error) || !map_expectations(&inspection, error))
		return false;
	if (failure->len)
		g_string_append_printf(records, "failure\t%s\n", failure->str);
	g_string_append(records, "end\n");
	return g_file_set_contents_full(path, records->str, -1, G_FILE_SET_CONTENTS_CONSISTENT,
					0666, error);
}
