// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Prints a line for each sample of a perf.data, with its call stack, and then what was missing. */
#include <dwarfscope.h>
#include <err.h>
#include <stdio.h>

static int print_frame(const struct dws_site *frame, void *context)
{
	fprintf(context, "%s ", frame->symbol ? frame->symbol : "?");
	return 0;
}

int main(int argc, char **argv)
{
	const struct dws_recorded_sample *sample;
	struct dws_recording *recording;
	const struct dws_note *note;
	struct dws_error error;
	const char *stop;
	int result;

	if (argc != 2)
		errx(2, "usage: recording PERF.DATA");
	if (dws_recording_open(argv[1], NULL, &recording, &error))
		errx(1, "%s", error.message);
	while (!(result = dws_recording_next(recording, &sample, &error)) && sample) {
		printf("%s: ", sample->comm);
		if (dws_recording_stack(recording, NULL, print_frame, stdout, &stop, &error))
			errx(1, "%s", error.message);
		printf("(%s)\n", stop);
	}
	if (result)
		errx(1, "%s", error.message);
	for (size_t i = 0; (note = dws_recording_note(recording, i)); i++)
		warnx("%s", note->message);
	dws_recording_close(recording);
	return 0;
}
