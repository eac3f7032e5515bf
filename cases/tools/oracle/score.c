/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* score: judges dwarfscope, and perf if asked, on traced programs, and writes the scorecard. */
#include <string.h>

#include "cases/tools/oracle/card.h"
#include "harness/support/versions.h"
#include "reports/accuracy_floors.h"

#define WRONG_SHOWN 5

static char *arch = "", *compilers = "", *python = "";
static char *dwarfscope = "dwarfscope", *perf, *folder = ".", *floors;
static gboolean brief, raising, partial;

static const GOptionEntry options[] = {
	{ "arch", 0, 0, G_OPTION_ARG_STRING, &arch, "The programs' architecture", "NAME" },
	{ "compilers", 0, 0, G_OPTION_ARG_STRING, &compilers, "Their versions", "TEXT" },
	{ "python", 0, 0, G_OPTION_ARG_STRING, &python, "Its version", "TEXT" },
	{ "dwarfscope", 0, 0, G_OPTION_ARG_FILENAME, &dwarfscope, "The command to judge", "PATH" },
	{ "perf", 0, 0, G_OPTION_ARG_FILENAME, &perf, "A perf to judge beside it", "PATH" },
	{ "out", 0, 0, G_OPTION_ARG_FILENAME, &folder, "Where the scorecard goes", "FOLDER" },
	{ "floors", 0, 0, G_OPTION_ARG_FILENAME, &floors, "Hold the figures against these",
	  "FILE" },
	{ "partial", 0, 0, G_OPTION_ARG_NONE, &partial,
	  "Hold only those kinds against the floors that were judged and have one", NULL },
	{ "brief", 0, 0, G_OPTION_ARG_NONE, &brief,
	  "Print one line, list only wrong answers, and leave the verdict to the gate", NULL },
	{ "raise", 0, 0, G_OPTION_ARG_NONE, &raising,
	  "The operands are score.json files: tighten the floors to them", NULL },
	{ 0 },
};

static bool read_lists(char **lists, GStringChunk *paths, GArray *sheets, GError **error)
{
	for (; *lists; lists++) {
		g_autofree char *contents = NULL;

		if (!g_file_get_contents(*lists, &contents, NULL, error))
			return false;
		for (char *rest = contents, *line; (line = strsep(&rest, "\n"));) {
			struct sheet sheet = { .trace = g_string_chunk_insert(paths, line) };

			if (*line)
				g_array_append_val(sheets, sheet);
		}
	}
	return true;
}

static void mark_one(void *sheet, void *settings)
{
	sheet_mark(sheet, settings);
}

static void mark_all(GArray *sheets)
{
	struct sheet_options settings = { { dwarfscope, perf }, brief ? NULL : folder, !brief };
	GThreadPool *pool =
		g_thread_pool_new(mark_one, &settings, (int)g_get_num_processors(), true, NULL);

	g_array_set_clear_func(sheets, sheet_clear);
	for (unsigned int i = 0; i < sheets->len; i++)
		g_thread_pool_push(pool, &g_array_index(sheets, struct sheet, i), NULL);
	g_thread_pool_free(pool, false, true);
}

static void print_whole(const struct card *card, GString *out)
{
	card_print(card, G_MAXUINT, out);
}

static bool save(const struct card *card, const char *name,
		 void (*print)(const struct card *, GString *), GError **error)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	g_autoptr(GString) out = g_string_new(NULL);

	print(card, out);
	return g_file_set_contents(path, out->str, out->len, error);
}

static bool publish(const struct card *card, GString *said, GError **error)
{
	g_mkdir_with_parents(folder, 0777);
	if (!save(card, "score.json", card_print_json, error) ||
	    !save(card, "score.txt", print_whole, error))
		return false;
	if (brief) {
		card_print_line(card, said);
		return true;
	}
	card_print(card, WRONG_SHOWN, said);
	g_string_append_printf(said, "\nIn %s: score.txt, score.json, findings.tsv, origins.tsv\n",
			       folder);
	return save(card, "findings.tsv", card_print_findings, error) &&
	       save(card, "origins.tsv", card_print_origins, error) && !card->problems->len;
}

static void check_floors(struct card *card)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GKeyFile) file = accuracy_floors_read(floors, &error);
	g_autoptr(GString) printed = g_string_new(NULL);
	g_autoptr(json_object) scorecard = NULL;

	if (!file) {
		g_ptr_array_add(card->problems, g_strdup(error->message));
		return;
	}
	card_print_json(card, printed);
	scorecard = json_tokener_parse(printed->str);
	(partial ? accuracy_floors_check_judged :
		   accuracy_floors_check)(file, scorecard, card->problems, card->notes);
}

static bool score(char **lists, GString *said, GError **error)
{
	g_autoptr(GStringChunk) paths = g_string_chunk_new(4096);
	g_autoptr(GArray) sheets = g_array_new(false, false, sizeof(struct sheet));
	struct card card = { .arch = arch,
			     .compilers = compilers,
			     .python = python,
			     .resolvers = perf ? 2 : 1,
			     .sheets = sheets };
	bool passed;

	if (!read_lists(lists, paths, sheets, error))
		return false;
	mark_all(sheets);
	card_add_up(&card);
	if (floors)
		check_floors(&card);
	passed = publish(&card, said, error);
	card_clear(&card);
	return passed;
}

static bool raise_all(char **scorecards, GString *said, GError **error)
{
	for (; *scorecards; scorecards++) {
		g_autoptr(json_object) card = json_read(*scorecards, SCORE_VERSION, error);

		if (!card || !accuracy_floors_raise(floors, card, said, error))
			return false;
	}
	return true;
}

int main(int argc, char **argv)
{
	g_autoptr(GOptionContext) context = g_option_context_new("LIST-OF-TRACES...");
	g_autoptr(GString) said = g_string_new(NULL);
	g_autoptr(GError) error = NULL;
	bool passed;

	g_option_context_add_main_entries(context, options, NULL);
	if (!g_option_context_parse(context, &argc, &argv, &error) || argc < 2 ||
	    (raising && !floors) || (brief && perf)) {
		fprintf(stderr, "score: %s\n", error ? error->message : "see --help");
		return 2;
	}
	passed = (raising ? raise_all : score)(argv + 1, said, &error);
	/* It quotes names from binaries, and what the resolvers printed. */
	if (fputs(text("%s", said->str), stdout) < 0 || fflush(stdout))
		passed = fail(error ? NULL : &error, "cannot write to standard output");
	if (error)
		fprintf(stderr, "score: %s\n", text("%s", error->message));
	return passed ? 0 : 1;
}
