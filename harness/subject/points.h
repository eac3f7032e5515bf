/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The words that perf-runner, in the guest, and perf-outcomes, on the host, agree on. */
#ifndef HARNESS_SUBJECT_POINTS_H
#define HARNESS_SUBJECT_POINTS_H

/* The point that fails when perf crashes, or refuses its command. */
#define PERF_RUNS "perf runs"
/* In a list of failures, all the points of a test but that one. */
#define ANY_POINT "*"

#endif
