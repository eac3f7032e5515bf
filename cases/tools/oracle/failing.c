/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Writes a seed that is answered wrongly as a case, whose expectations are the oracle's truths. */
#include <stdlib.h>
#include <string.h>

#include "cases/tools/oracle/sheet.h"

struct line {
	GPtrArray *truths;
	bool wrong;
};

static void line_free(void *memory)
{
	struct line *line = memory;

	g_ptr_array_unref(line->truths);
	g_free(line);
}

/*
 * Returns the expectation for one instruction. A true answer is kept, since it may name an inner
 * type where the oracle sees the outer one. An answer that is ambiguous or on the stack never
 * contradicts a case's "maybe", so if such an answer is wrong, its expectation has no "maybe".
 */
static char *expectation(const struct judgement *judgement)
{
	const struct claim *claim = judgement->claim;
	struct description truth = site_describe(&judgement->site);
	bool keep = judgement->verdict <= COARSE;
	bool firm = judgement->verdict == WRONG && (claim->on_stack || claim->candidates);
	const char *member = !keep ? truth.member : claim->members ? claim->members[0] : NULL;
	char *text = g_strconcat(firm ? "" : "maybe ", keep ? claim->type : truth.type,
				 member ? "." : NULL, member, NULL);

	g_free(truth.type);
	g_free(truth.member);
	return text;
}

/* The table's keys are "file:line". Returns the file that holds the wrong answers. */
static char *collect_lines(GHashTable *lines, const struct truth *truth,
			   const struct judgement *judgements)
{
	char *file = NULL;

	for (unsigned int i = 0; i < truth->judged->len; i++) {
		const struct instruction *instruction = truth->judged->pdata[i];
		g_autofree char *place = binary_source_line(truth->binary, instruction->pc);
		g_autofree char *text = expectation(&judgements[i]);
		struct line *line = g_hash_table_lookup(lines, place);
		const char *suffix = strstr(place, ".c:");

		if (!line) {
			line = g_new0(struct line, 1);
			line->truths = g_ptr_array_new_with_free_func(g_free);
			g_hash_table_insert(lines, g_strdup(place), line);
		}
		if (!g_ptr_array_find_with_equal_func(line->truths, text, g_str_equal, NULL))
			g_ptr_array_add(line->truths, g_steal_pointer(&text));
		line->wrong |= judgements[i].verdict == WRONG;
		if (!file && suffix)
			file = g_strndup(place, suffix + strlen(".c") - place);
	}
	return file;
}

bool write_failing_case(const char *path, const struct truth *truth,
			const struct judgement *judgements, GError **error)
{
	g_autoptr(GHashTable) lines =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, line_free);
	g_autofree char *file = collect_lines(lines, truth, judgements), *source = NULL;
	g_autoptr(GString) out = g_string_new(NULL);
	unsigned int number = 1;

	if (!g_file_get_contents(file ?: "(no source)", &source, NULL, error))
		return false;
	for (char *rest = source, *code; (code = strsep(&rest, "\n")) && rest; number++) {
		g_autofree char *place = g_strdup_printf("%s:%u", file, number);
		const struct line *line = g_hash_table_lookup(lines, place);

		g_string_append(out, code);
		for (unsigned int i = 0; line && line->wrong && i < line->truths->len; i++)
			g_string_append_printf(out, "%s%s", i ? "; " : " // => ",
					       (const char *)line->truths->pdata[i]);
		g_string_append_c(out, '\n');
	}
	return g_file_set_contents(path, out->str, out->len, error);
}
