// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* `make bench-speed`: one table of the speed targets. A missed target is no failure. */
#include <stdio.h>
#include <stdlib.h>

#include "cases/tools/bench/speed/race.h"

#define LINE "%-20s %-7s %-12s %9s %9s %12s %12s  %s\n"

struct settings {
	struct track track;
	char *commit;
	gboolean needs;
	GStrv wanted;
};

struct cell {
	char text[32];
};

static const struct {
	const char *name, *unit;
	int decimals;
} figures[FIGURE_COUNT] = {
	[FIGURE_CPU] = { "CPU s", "s", 3 },
	[FIGURE_WALL] = { "wall s", "s", 3 },
	[FIGURE_MEMORY] = { "peak MB", "MB", 0 },
	[FIGURE_CALL] = { "us/call", "us", 2 },
};

G_GNUC_PRINTF(1, 2) static struct cell cell(const char *format, ...)
{
	struct cell result;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(result.text, sizeof(result.text), format, arguments);
	va_end(arguments);
	return result;
}

/* @factor is our figure divided by the peer's. */
static struct cell ratio_cell(double factor)
{
	double times = MAX(factor, 1 / factor);

	return cell("%.*fx %s", times < 10 ? 2 : 0, times, factor > 1 ? "more" : "less");
}

static struct cell target_cell(const struct target *target)
{
	if (target->limit)
		return cell("%g %s", target->limit, figures[target->figure].unit);
	if (target->factor < 1)
		return cell("%gx less", 1 / target->factor);
	return target->factor > 1 ? cell("%gx more", target->factor) : cell("no more");
}

static void print_target(const char *work, const char *peer_name, const struct target *target,
			 const struct result *result)
{
	double peer = result->peer[target->figure], ours = result->ours[target->figure];
	const char *verdict = ours <= (target->limit ?: peer * target->factor) ? "met" : "missed";
	struct cell peer_figure = cell("-"), ratio = cell("-");
	int decimals = figures[target->figure].decimals;

	if (result->has_peer) {
		peer_figure = cell("%.*f", decimals, peer);
		ratio = ratio_cell(ours / peer);
	} else {
		verdict = "no peer";
	}
	printf(LINE, work, figures[target->figure].name, peer_name, peer_figure.text,
	       cell("%.*f", decimals, ours).text, ratio.text, target_cell(target).text, verdict);
}

static bool bench_row(const struct settings *settings, const struct row *row)
{
	const char *peer_name = row->peer_name ?: settings->commit;
	g_autoptr(GError) error = NULL;
	struct result result;

	if (!race(&settings->track, row, &result, &error)) {
		fprintf(stderr, "bench-speed: %s: %s\n", row->name, error->message);
		printf(LINE, row->name, "-", peer_name, "-", "-", "-", "-", "failed");
		return false;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(row->targets) && row->targets[i].figure; i++)
		print_target(row->name, peer_name, &row->targets[i], &result);
	return true;
}

/* @word is a glob, or the name of a group of rows. */
static bool selects(const char *word, const struct row *row)
{
	g_autofree char *group = g_strconcat(word, "/*", NULL);

	return g_pattern_match_simple(word, row->name) || g_pattern_match_simple(group, row->name);
}

static bool is_wanted(const struct settings *settings, const struct row *row)
{
	for (GStrv word = settings->wanted; *word; word++)
		if (selects(*word, row))
			return true;
	return !*settings->wanted;
}

static bool check_word(const char *word)
{
	for (const struct row *row = rows; row->name; row++)
		if (selects(word, row))
			return true;
	fprintf(stderr, "bench-speed: no row is called '%s'. The rows are:\n", word);
	for (const struct row *row = rows; row->name; row++)
		fprintf(stderr, "  %s\n", row->name);
	return false;
}

static bool parse_options(int *argc, char ***argv, struct settings *settings)
{
	const GOptionEntry entries[] = {
		{ "file", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings->track.files,
		  "A program or an input that the rows use", "NAME=PATH" },
		{ "commit", 0, 0, G_OPTION_ARG_STRING, &settings->commit,
		  "What the table calls the older dwarfscope", "NAME" },
		{ "rounds", 0, 0, G_OPTION_ARG_INT, &settings->track.rounds, "Runs of each (3)",
		  "N" },
		{ "verbose", 0, 0, G_OPTION_ARG_NONE, &settings->track.verbose,
		  "Print each command", NULL },
		{ "needs", 0, 0, G_OPTION_ARG_NONE, &settings->needs,
		  "Only print the files that the rows use", NULL },
		{},
	};
	g_autoptr(GOptionContext) options = g_option_context_new("[ROW...]");
	g_autofree char *help = NULL;

	g_option_context_add_main_entries(options, entries, NULL);
	if (g_option_context_parse(options, argc, argv, NULL) && settings->track.files &&
	    settings->commit && settings->track.rounds > 0)
		return true;
	help = g_option_context_get_help(options, TRUE, NULL);
	fputs(help, stderr);
	return false;
}

int main(int argc, char **argv)
{
	static struct settings settings = { .track.rounds = 3 };
	int status = EXIT_SUCCESS;

	if (!parse_options(&argc, &argv, &settings))
		return 2;
	settings.wanted = argv + 1;
	for (GStrv word = settings.wanted; *word; word++)
		if (!check_word(*word))
			return 2;
	setlinebuf(stdout);
	if (!settings.needs)
		printf(LINE, "work", "figure", "peer", "peer's", "ours", "ratio", "target",
		       "result");
	for (const struct row *row = rows; row->name; row++) {
		if (!is_wanted(&settings, row))
			continue;
		if (settings.needs)
			print_needs(&settings.track, row);
		else if (!bench_row(&settings, row))
			status = EXIT_FAILURE;
	}
	return status;
}
