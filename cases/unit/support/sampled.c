// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The recordings and the transcripts of sampled.h. */
#include "cases/unit/support/sampled.h"

#include <inttypes.h>
#include <stdio.h>

#include "cases/unit/support/objects.h"
#include "lib/object/object.h"

const char *record_functions(const char *name, const char *path, const char *prefix)
{
	struct writer made = {
		.events = { { "cpu-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK,
			      .sample_type = WRITER_BASIC_FIELDS } },
	};
	struct dws_object *object cleanup_object = open_fixture(path, NULL);
	cleanup_free char *real = realpath(path, NULL);
	uint64_t period = 0;

	ck_assert(writer_map_elf(&made, real, real, BIAS, NULL));
	vec_for_each(symbol, &object->image.symbols) {
		if (!symbol->function || symbol->imported ||
		    strncmp(symbol->name, prefix, strlen(prefix)) != 0)
			continue;
		for (uint64_t at = 0; at < symbol->size; at++)
			writer_sample(&made,
				      &(struct writer_sample){ .misc = USER,
							       .ip = BIAS + symbol->address + at,
							       .period = ++period });
	}
	ck_assert_uint_gt(period, 0);
	ck_assert(writer_save(&made, scratch(name)));
	writer_free(&made);
	return scratch(name);
}

struct sampled open_sampled(const char *recording, struct dws_report_options options)
{
	struct dws_error error;
	struct sampled sampled;

	options.size = sizeof(options);
	ck_assert_msg(!dws_recording_open(recording, NULL, &sampled.recording, &error) &&
			      !dws_report_new(sampled.recording, &options, &sampled.report, &error),
		      "%s", error.message);
	return sampled;
}

void close_sampled(struct sampled *sampled)
{
	dws_report_free(sampled->report);
	dws_recording_close(sampled->recording);
}

const char *rows_in_full(const struct dws_rows *rows)
{
	cleanup_free char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	for (size_t i = 0; i < rows->count; i++) {
		const struct dws_row *row = rows->at[i];
		const struct dws_counts *counts = dws_sums_at(row->counts, 0);

		fprintf(out, "%s+%" PRIu64 " %s:%u %s %s.%s+%" PRIu64 " (%s)", row->symbol ?: "",
			row->symbol_offset, row->file ?: "", row->line, row->op ?: "",
			row->type ?: "", row->member ?: "", row->offset, row->reason ?: "");
		for (size_t n = 0; row->chain && n + 1 < row->chain->count; n++)
			fprintf(out, " %s@%" PRIu64, row->chain->at[n]->function,
				row->chain->at[n + 1]->line);
		fprintf(out, " %" PRIu64 "/%" PRIu64 "/%" PRIu64 "\n", counts->weight,
			counts->loads, counts->stores);
	}
	fclose(out);
	return text_of("%s", text);
}

const char *table_in_full(struct dws_report *report, uint32_t keys)
{
	const struct dws_report_query query = { sizeof(query), .keys = keys };
	const struct dws_event_totals *event = dws_report_event(report, 0);
	const struct dws_rows *rows;

	ck_assert_int_eq(dws_report_table(report, &query, &rows), 0);
	return text_of("%" PRIu64 " shifted, %" PRIu64 " in doubt\n%s", event->shifted,
		       event->in_doubt, rows_in_full(rows));
}

void assert_same_lines(const char *got, const char *expected)
{
	size_t line = 0, at = 0;

	for (; got[at] && got[at] == expected[at]; at++)
		line = got[at] == '\n' ? at + 1 : line;
	ck_assert_msg(got[at] == expected[at], "got:\n%.300s\nexpected:\n%.300s", got + line,
		      expected + line);
}
