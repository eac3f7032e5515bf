// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The transcript of sites.h. */
#include "cases/unit/support/sites.h"

#include <inttypes.h>

static int add_frame(const struct dws_site *frame, void *context)
{
	const char **line = context;

	*line = text_of("%s %s%s%s+%" PRIx64, *line, frame->is_return ? "<" : "",
			frame->inlined ? "*" : "",
			frame->symbol	      ?:
				frame->object ?:
						"?",
			frame->symbol_offset);
	if (frame->section)
		*line = text_of("%s@%s+%" PRIx64, *line, frame->section, frame->elf_address);
	return 0;
}

const char *sites(void)
{
	const struct dws_stack_options options = { .size = sizeof(options), .inlined = true };
	struct dws_recording *recording = open_recording(save_recording());
	const char *text = "", *stop;

	while (next_sample(recording)) {
		const char *line = "";

		ck_assert_int_eq(
			dws_recording_stack(recording, &options, add_frame, &line, &stop, NULL), 0);
		text = text_of("%s%s\n", text, line + 1);
	}
	return text;
}
