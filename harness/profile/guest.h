/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* PROFILE=1: one profile of all that a run's guests do while a test runs. */
#ifndef HARNESS_PROFILE_GUEST_H
#define HARNESS_PROFILE_GUEST_H

#include "harness/run/run.h"

#define PROFILE_FILE "perf.data"

/* Each of these does nothing without PROFILE=1. */
void profile_begin(struct run *run);
/* Adds to a guest that has all its other equipment, and returns its job. */
const char *profile_equip(const struct run *run, struct vm *vm, const char *job);
/* Writes the file among the run's results. */
void profile_end(struct run *run);

#endif
