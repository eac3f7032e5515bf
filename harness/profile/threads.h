/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Turns the counts of a program's processes and threads into a recording's records. */
#ifndef HARNESS_PROFILE_THREADS_H
#define HARNESS_PROFILE_THREADS_H

#include "harness/profile/perf_data.h"

void threads_record(const struct counts *counts, struct perf_data *data);

#endif
