/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The printers of `dwarfscope stacks`. */
#ifndef CLI_STACKS_H
#define CLI_STACKS_H

#include <dwarfscope/recording.h>

/* @sample is the recording's latest. Each fails as dws_recording_stack() does. */
int text_stack(struct dws_recording *recording, const struct dws_recorded_sample *sample,
	       const struct dws_stack_options *options, struct dws_error *error);
int json_stack(struct dws_recording *recording, const struct dws_recorded_sample *sample,
	       const struct dws_stack_options *options, struct dws_error *error);

#endif
