// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Prints a line for each sample of a perf.data: the member that it counts for, and its stack. */
#include <dwarfscope.h>
#include <err.h>
#include <stdio.h>

static int print_frame(const struct dws_site *frame, void *context)
{
	fprintf(context, " < %s", frame->symbol ? frame->symbol : "?");
	if (frame->file)
		fprintf(context, " %s:%u", frame->file, frame->line);
	return 0;
}

static int print_sample(struct dws_recording *recording, struct dws_report *report,
			const struct dws_recorded_sample *sample, struct dws_error *error)
{
	struct dws_stack_options stack = { .size = sizeof(stack), .flags = DWS_STACK_LINES };
	const struct dws_attribution *access;
	const char *stop;
	int result = dws_report_attribute(report, DWS_KEY_TYPEOFF | DWS_KEY_REASON, &access, error);

	if (result || !access)
		return result;
	if (access->row->reason)
		printf("(%s)", access->row->reason);
	else
		printf("%s %s", access->row->type, access->row->member ? access->row->member : "");
	/* The access of most samples lies before their ip. */
	stack.leaf = sample->ip + (uint64_t)access->shift;
	result = dws_recording_stack(recording, &stack, print_frame, stdout, &stop, error);
	putchar('\n');
	return result;
}

int main(int argc, char **argv)
{
	struct dws_report_options options = { .size = sizeof(options),
					      .flags = DWS_REPORT_BY_SAMPLE };
	const struct dws_recorded_sample *sample;
	struct dws_recording *recording;
	struct dws_report *report;
	struct dws_error error;
	int result;

	if (argc != 2)
		errx(2, "usage: accesses PERF.DATA");
	if (dws_recording_open(argv[1], NULL, &recording, &error) ||
	    dws_report_new(recording, &options, &report, &error))
		errx(1, "%s", error.message);
	while (!(result = dws_recording_next(recording, &sample, &error)) && sample)
		if (print_sample(recording, report, sample, &error))
			errx(1, "%s", error.message);
	if (result)
		errx(1, "%s", error.message);
	dws_report_free(report);
	dws_recording_close(recording);
	return 0;
}
