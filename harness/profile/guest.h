/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Implements PROFILE=1, which writes one profile of all that a run's guests do during its tests. */
#ifndef HARNESS_PROFILE_GUEST_H
#define HARNESS_PROFILE_GUEST_H

#include "harness/run/run.h"

#define PROFILE_FILE "perf.data"

/* Each of these does nothing without PROFILE=1. */
void profile_begin(struct run *run);
/* Adds the counting to @vm, whose other plugin options must be set. Returns the job to run. */
const char *profile_equip(const struct run *run, struct vm *vm, const char *job);
/* Writes the file among the run's results. */
void profile_end(struct run *run);

#endif
