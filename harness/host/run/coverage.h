/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Puts a run's coverage counters where lcov can read them. */
#ifndef HARNESS_HOST_RUN_COVERAGE_H
#define HARNESS_HOST_RUN_COVERAGE_H

#include "harness/host/run/run.h"

/* The GCOV_PREFIX for tests that run on the host. */
char *coverage_prefix(const struct run *run);

/* Fills gcda/ with the counters, each beside its notes file. False if there are no counters. */
bool coverage_collect(const struct run *run);

#endif
