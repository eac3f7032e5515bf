/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Prints a scorecard for people, and its findings as a table for grep and sort. */
#include <dwarfscope/types.h>
#include <inttypes.h>
#include <string.h>

#include "cases/tools/oracle/card.h"

#define REASONS_SHOWN 8

static const enum verdict columns[] = { EXACT, COARSE, AMBIGUOUS, WRONG, UNKNOWN };

static double percent(uint64_t part, uint64_t whole)
{
	return whole ? 100.0 * (double)part / (double)whole : 0;
}

static void print_heading(const struct card *card, const char *title, GString *out)
{
	g_string_append_printf(out, "%-40s", title);
	for (enum resolver resolver = 0; resolver < card->resolvers; resolver++)
		g_string_append_printf(out, " | %-*s", resolver + 1 < card->resolvers ? 39 : 0,
				       resolver_names[resolver]);
	g_string_append_printf(out, "\n%-10s %-20s %8s", "programs", "variant", "judged");
	for (enum resolver resolver = 0; resolver < card->resolvers; resolver++) {
		g_string_append(out, " |");
		for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
			g_string_append_printf(out, " %7.7s",
					       columns[i] == AMBIGUOUS ? "ambig." :
									 verdict_names[columns[i]]);
	}
	g_string_append_c(out, '\n');
}

static void print_row(const struct card *card, const struct row *row, bool by_execution,
		      GString *out)
{
	uint64_t judged = by_execution ? row->executed : row->judged;

	if (!judged || !strcmp(row->variant, "debian"))
		return;
	g_string_append_printf(out, "%-10s %-20s %8" PRIu64, row->programs, row->variant, judged);
	for (enum resolver resolver = 0; resolver < card->resolvers; resolver++) {
		g_string_append(out, " |");
		for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
			g_string_append_printf(
				out, " %6.*f%%", columns[i] == WRONG ? 2 : 1,
				percent(by_execution ? row->executions[resolver][columns[i]] :
						       row->counts[resolver][columns[i]],
					judged));
	}
	g_string_append_c(out, '\n');
}

static void print_tables(const struct card *card, GString *out)
{
	g_autoptr(GString) by_execution = g_string_new(NULL);

	print_heading(card, card->arch, out);
	for (unsigned int i = 0; i < card->rows->len; i++) {
		const struct row *row = &g_array_index(card->rows, struct row, i);

		print_row(card, row, false, out);
		print_row(card, row, true, by_execution);
	}
	if (!by_execution->len)
		return;
	g_string_append_c(out, '\n');
	print_heading(card, "by execution", out);
	g_string_append(out, by_execution->str);
}

/* An answer counts for each rule that it rests on. */
static void print_rules(const struct card *card, GString *out)
{
	g_string_append_printf(out, "\n%-16s %-5s", "rule", "kind");
	for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
		g_string_append_printf(out, " %9s", verdict_names[columns[i]]);
	for (size_t nth = 0; nth < MAX_RULES && dws_rule_at(nth); nth++) {
		g_string_append_printf(out, "\n%-16s %-5s", dws_rule_at(nth)->name,
				       dws_rule_at(nth)->is_proof ? "proof" : "hint");
		for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
			g_string_append_printf(out, " %9u", card->by_rule[nth][columns[i]]);
	}
	g_string_append_c(out, '\n');
}

static void print_reasons(const struct card *card, enum resolver resolver, GString *out)
{
	const GArray *reasons = card->reasons[resolver];

	g_string_append_printf(out, "Unknown to %s:", resolver_names[resolver]);
	for (unsigned int i = 0; i < MIN(reasons->len, REASONS_SHOWN); i++) {
		const struct reason *reason = &g_array_index(reasons, struct reason, i);

		g_string_append_printf(out, "%s %s %u", i ? "," : "", reason->text, reason->count);
	}
	g_string_append(out, reasons->len ? "\n" : " nothing\n");
}

static void print_wrong(const struct card *card, enum resolver resolver, unsigned int limit,
			GString *out)
{
	unsigned int count = 0;

	for (unsigned int i = 0; i < card->sheets->len; i++) {
		const struct sheet *sheet = &g_array_index(card->sheets, struct sheet, i);

		for (unsigned int j = 0; j < sheet->findings->len; j++) {
			const struct finding *f =
				&g_array_index(sheet->findings, struct finding, j);

			if (f->resolver != resolver || f->verdict != WRONG || count++ >= limit)
				continue;
			g_string_append_printf(
				out,
				"\n%s: %s is wrong about `%s`\n  answer %s\n  truth  %s\n  %s\n",
				f->source, resolver_names[resolver], f->instruction, f->answer,
				f->truth, f->reproduce);
			if (sheet->failing && resolver == OURS)
				g_string_append_printf(out, "  as a case: %s\n", sheet->failing);
		}
	}
	if (count > limit)
		g_string_append_printf(out, "\n... and %u more wrong answers of %s\n",
				       count - limit, resolver_names[resolver]);
}

static void print_remarks(const struct card *card, GString *out)
{
	for (unsigned int i = 0; i < card->notes->len; i++)
		g_string_append_printf(out, "score %s: note: %s\n", card->arch,
				       (const char *)card->notes->pdata[i]);
	for (unsigned int i = 0; i < card->problems->len; i++)
		g_string_append_printf(out, "score %s: %s\n", card->arch,
				       (const char *)card->problems->pdata[i]);
}

void card_print(const struct card *card, unsigned int limit, GString *out)
{
	print_tables(card, out);
	print_rules(card, out);
	g_string_append(out, "\nLeft out:");
	for (enum omission omission = 0; omission < OMISSIONS; omission++)
		g_string_append_printf(out, "%s %s %u", omission ? "," : "",
				       omission_names[omission], card->left_out[omission]);
	g_string_append_c(out, '\n');
	for (enum resolver resolver = 0; resolver < card->resolvers; resolver++)
		print_reasons(card, resolver, out);
	for (enum resolver resolver = 0; resolver < card->resolvers; resolver++)
		print_wrong(card, resolver, limit, out);
	print_remarks(card, out);
}

void card_print_line(const struct card *card, GString *out)
{
	const struct row *all;

	if (!card->rows->len)
		return;
	all = &g_array_index(card->rows, struct row, card->rows->len - 1);
	g_string_append_printf(
		out, "score %s: %u instructions judged, %.1f%% exact, %.2f%% wrong\n", card->arch,
		all->judged, percent(all->counts[OURS][EXACT], all->judged),
		percent(all->counts[OURS][WRONG], all->judged));
}

void card_print_findings(const struct card *card, GString *out)
{
	g_string_append(out, "resolver\tverdict\tprogram\tpc\tsource\tinstruction\tanswer\ttruth"
			     "\tfunction\treason\texecutions\n");
	for (unsigned int i = 0; i < card->sheets->len; i++) {
		const struct sheet *sheet = &g_array_index(card->sheets, struct sheet, i);

		for (unsigned int j = 0; j < sheet->findings->len; j++) {
			const struct finding *f =
				&g_array_index(sheet->findings, struct finding, j);

			g_string_append_printf(
				out,
				"%s\t%s\t%s\t%#" PRIx64 "\t%s\t%s\t%s\t%s\t%s\t%s\t%" PRIu64 "\n",
				resolver_names[f->resolver], verdict_names[f->verdict],
				sheet->program, f->pc, f->source, f->instruction, f->answer,
				f->truth, f->function, f->reason, f->executions);
		}
	}
}

void card_print_origins(const struct card *card, GString *out)
{
	g_string_append(out, "program\tplace\ttype\taccesses\n");
	for (unsigned int i = 0; i < card->sheets->len; i++)
		g_string_append(out, g_array_index(card->sheets, struct sheet, i).origins->str);
}
