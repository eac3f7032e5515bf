/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The printer of the text and JSON of `dwarfscope stacks`. */
#ifndef CLI_STACKS_H
#define CLI_STACKS_H

#include <dwarfscope/report.h>

#include "cli/cli.h"

#define SPELLED_FRAMES 1024

/* How a frame was last printed. The library gives each object and function one lasting pointer. */
struct spelled_frame {
	uint64_t address, symbol_offset;
	const char *object, *symbol, *file;
	unsigned int line;
	bool inlined;
	uint8_t size; /* 0 if the slot is empty */
	char bytes[210];
};

/* Most frames are callers that were printed a moment ago, so their bytes are kept by address. */
struct stack_printer {
	enum format format;
	bool lines;
	struct spelled_frame frames[SPELLED_FRAMES];
};

/* The recording's latest sample, and how to walk its stack. */
struct stack_task {
	struct dws_recording *recording;
	const struct dws_recorded_sample *sample;
	struct dws_stack_options options;
	/* With --members; otherwise NULL. */
	const struct dws_attribution *access;
	const char *member; /* the name of the frame that stands for @access */
};

/* It fails as dws_recording_stack() does. */
int print_stack(struct stack_printer *printer, const struct stack_task *task,
		struct dws_error *error);

#endif
