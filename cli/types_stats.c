// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Counts accesses by status and by reason, for --stats. */
#include <inttypes.h>
#include <string.h>

#include "cli/json.h"
#include "cli/types.h"

static void count(struct tally *tally, const struct dws_access *access)
{
	tally->all++;
	tally->non_stack += !access->stack_based;
}

int count_access(const struct dws_access *access, void *context)
{
	struct stats *stats = context;
	struct reason_tally first = { 0 };

	count(&stats->total, access);
	count(&stats->statuses[access->status], access);
	if (!access->reason)
		return 0;
	vec_for_each(entry, &stats->reasons) {
		if (strcmp(entry->reason, access->reason) == 0) {
			count(&entry->tally, access);
			return 0;
		}
	}
	count(&first.tally, access);
	first.reason = access->reason;
	return vec_push(&stats->reasons, first) ? 0 : failure("out of memory");
}

static int by_count(const void *left, const void *right)
{
	const struct reason_tally *a = left, *b = right;

	return compare(b->tally.all, a->tally.all) ?: strcmp(a->reason, b->reason);
}

static void print_line(const char *indent, const char *name, struct tally tally, struct tally total)
{
	out_format("%s%-*s %10" PRIu64 " %6.1f%% %10" PRIu64 " %6.1f%%\n", indent,
		   (int)(20 - strlen(indent)), name, tally.all, percent(tally.all, total.all),
		   tally.non_stack, percent(tally.non_stack, total.non_stack));
}

static void print_text(const struct stats *stats)
{
	out_format("%39s %18s\n", "all", "non-stack");
	print_line("", "accesses", stats->total, stats->total);
	for (size_t i = 0; i < ARRAY_SIZE(stats->statuses); i++)
		print_line("", dws_status_name(i), stats->statuses[i], stats->total);
	for (size_t i = 0; i < stats->reasons.count; i++)
		print_line("  ", stats->reasons.at[i].reason, stats->reasons.at[i].tally,
			   stats->total);
}

static uint64_t column(struct tally tally, bool non_stack)
{
	return non_stack ? tally.non_stack : tally.all;
}

static void print_json_counts(const struct stats *stats, bool non_stack)
{
	json_number("accesses", column(stats->total, non_stack));
	for (size_t i = 0; i < ARRAY_SIZE(stats->statuses); i++)
		json_number(dws_status_name(i), column(stats->statuses[i], non_stack));
	json_object("reasons");
	vec_for_each(entry, &stats->reasons)
		json_number(entry->reason, column(entry->tally, non_stack));
	json_end_object();
}

void print_stats(struct stats *stats, enum format format)
{
	vec_sort(&stats->reasons, by_count);
	if (format == FORMAT_TEXT) {
		print_text(stats);
		return;
	}
	json_line();
	print_json_counts(stats, false);
	json_object("non_stack");
	print_json_counts(stats, true);
	json_end_object();
	json_end_line();
}

void free_stats(struct stats *stats)
{
	vec_free(&stats->reasons);
}
