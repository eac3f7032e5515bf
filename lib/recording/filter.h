/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The filters of a report, besides dws_event_matches(). A @list of NULL wants everything. */
#ifndef LIB_RECORDING_FILTER_H
#define LIB_RECORDING_FILTER_H

#include <dwarfscope/recording.h>

/* By process id or command name. */
bool wants_process(const char *list, const struct dws_recorded_sample *sample);
/* By path or file name. @object may be NULL. */
bool wants_object(const char *list, const char *object);

#endif
