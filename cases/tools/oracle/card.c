/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Adds sheets up by kind of program and by variant. */
#include "cases/tools/oracle/card.h"

#include <string.h>

#include "reports/accuracy_kinds.h"

static const char *toolchain_of(const struct card *card, const char *programs,
				const struct sheet *sheet)
{
	if (sheet->toolchain && !strcmp(programs, sheet->programs))
		return sheet->toolchain;
	return strcmp(programs, "python") ? card->compilers : card->python;
}

static void add_to_row(struct card *card, const char *programs, const char *variant,
		       const struct sheet *sheet)
{
	struct row *row = NULL;

	for (unsigned int i = 0; i < card->rows->len && !row; i++) {
		row = &g_array_index(card->rows, struct row, i);
		if (strcmp(row->programs, programs) != 0 || strcmp(row->variant, variant) != 0)
			row = NULL;
	}
	if (!row) {
		struct row first = { .programs = programs,
				     .variant = variant,
				     .toolchain = toolchain_of(card, programs, sheet) };

		g_array_append_val(card->rows, first);
		row = &g_array_index(card->rows, struct row, card->rows->len - 1);
	}
	for (enum verdict verdict = 0; verdict < VERDICTS; verdict++) {
		row->judged += sheet->counts[OURS][verdict];
		row->executed += sheet->executions[OURS][verdict];
		row->lacks_executions |=
			sheet->counts[OURS][verdict] && !sheet->executions[OURS][verdict];
		for (enum resolver resolver = 0; resolver < RESOLVERS; resolver++) {
			row->counts[resolver][verdict] += sheet->counts[resolver][verdict];
			row->executions[resolver][verdict] += sheet->executions[resolver][verdict];
		}
	}
	if (row->lacks_executions)
		row->executed = 0;
	for (enum omission omission = 0; omission < OMISSIONS; omission++)
		row->left_out += sheet->left_out[omission];
}

static int breadth(const char *name)
{
	return !strcmp(name, "all") ? 2 : !strcmp(name, REAL_HEAPS);
}

static int sums_last(const char *a, const char *b)
{
	return (breadth(a) - breadth(b)) ?: strcmp(a, b);
}

static int by_name(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	return sums_last(a->programs, b->programs) ?: sums_last(a->variant, b->variant);
}

static int by_count(const void *left, const void *right)
{
	const struct reason *a = left, *b = right;

	return (a->count < b->count) - (a->count > b->count) ?: strcmp(a->text, b->text);
}

static void count_reason(GArray *reasons, const char *text)
{
	for (unsigned int i = 0; i < reasons->len; i++) {
		struct reason *reason = &g_array_index(reasons, struct reason, i);

		if (!strcmp(reason->text, text)) {
			reason->count++;
			return;
		}
	}
	g_array_append_vals(reasons, &(struct reason){ text, 1 }, 1);
}

static void add_sheet(struct card *card, const struct sheet *sheet)
{
	if (sheet->error)
		g_ptr_array_add(card->problems, g_strdup(sheet->error));
	if (sheet->failures[OURS])
		g_ptr_array_add(card->problems, g_strdup(sheet->failures[OURS]));
	if (sheet->failures[PERF])
		g_ptr_array_add(card->notes, g_strdup(sheet->failures[PERF]));
	if (!sheet->programs)
		return;
	add_to_row(card, sheet->programs, sheet->variant, sheet);
	add_to_row(card, sheet->programs, "all", sheet);
	if (accuracy_kind(sheet->programs) && accuracy_kind(sheet->programs)->is_real_heap)
		add_to_row(card, REAL_HEAPS, "all", sheet);
	add_to_row(card, "all", "all", sheet);
	for (unsigned int rule = 0; rule < MAX_RULES; rule++)
		for (enum verdict verdict = 0; verdict < VERDICTS; verdict++)
			card->by_rule[rule][verdict] += sheet->by_rule[rule][verdict];
	for (enum omission omission = 0; omission < OMISSIONS; omission++)
		card->left_out[omission] += sheet->left_out[omission];
	for (enum resolver resolver = 0; resolver < RESOLVERS; resolver++) {
		for (unsigned int i = 0; i < sheet->reasons[resolver]->len; i++)
			count_reason(card->reasons[resolver], sheet->reasons[resolver]->pdata[i]);
	}
}

void card_add_up(struct card *card)
{
	unsigned int judged = 0, unheard_by_perf = 0;

	card->rows = g_array_new(false, false, sizeof(struct row));
	card->problems = g_ptr_array_new_with_free_func(g_free);
	card->notes = g_ptr_array_new_with_free_func(g_free);
	for (enum resolver resolver = 0; resolver < RESOLVERS; resolver++)
		card->reasons[resolver] = g_array_new(false, false, sizeof(struct reason));
	for (unsigned int i = 0; i < card->sheets->len; i++) {
		const struct sheet *sheet = &g_array_index(card->sheets, struct sheet, i);

		add_sheet(card, sheet);
		if (sheet->failures[PERF])
			unheard_by_perf += sheet->counts[PERF][UNKNOWN];
	}
	g_array_sort(card->rows, by_name);
	for (enum resolver resolver = 0; resolver < RESOLVERS; resolver++)
		g_array_sort(card->reasons[resolver], by_count);
	if (card->rows->len)
		judged = g_array_index(card->rows, struct row, card->rows->len - 1).judged;
	if (!judged)
		g_ptr_array_add(card->problems, g_strdup("no instruction was judged"));
	else if (unheard_by_perf == judged)
		g_ptr_array_add(card->problems, g_strdup("perf failed on every program"));
}

void card_clear(struct card *card)
{
	g_array_unref(card->rows);
	g_ptr_array_unref(card->problems);
	g_ptr_array_unref(card->notes);
	for (enum resolver resolver = 0; resolver < RESOLVERS; resolver++)
		g_array_unref(card->reasons[resolver]);
}
