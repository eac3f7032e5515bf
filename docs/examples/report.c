// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Prints the members that the samples of a perf.data's first event fall in, hottest first. */
#include <dwarfscope.h>
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv)
{
	struct dws_report_query query = { .size = sizeof(query), .keys = DWS_KEY_TYPEOFF };
	struct dws_recording *recording;
	const struct dws_rows *rows;
	struct dws_report *report;
	struct dws_error error;
	int result;

	if (argc != 2)
		errx(2, "usage: report PERF.DATA");
	if (dws_recording_open(argv[1], NULL, &recording, &error) ||
	    dws_report_new(recording, NULL, &report, &error))
		errx(1, "%s", error.message);
	if (!dws_report_event(report, query.event))
		errx(1, "%s holds no samples", argv[1]);
	result = dws_report_table(report, &query, &rows);
	if (result)
		errx(1, "%s", strerror(-result));
	for (size_t i = 0; i < rows->count; i++) {
		const struct dws_row *row = rows->at[i];

		printf("%8" PRIu64 " %s %s\n", dws_sums_at(row->counts, query.event)->samples,
		       row->type, row->member ? row->member : "");
	}
	dws_report_free(report);
	dws_recording_close(recording);
	return 0;
}
