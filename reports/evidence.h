/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What a verdict rests on, before anything is judged. */
#ifndef REPORTS_EVIDENCE_H
#define REPORTS_EVIDENCE_H

#include "reports/gate.h"

/* Fills the runs, the scope and the measures of @gate. Returns every run, also those not named. */
GPtrArray *evidence_gather(struct gate *gate, const struct gate_options *options, GError **error);

GPtrArray *run_names(const GPtrArray *runs);
/* NULL if none of them has coverage. */
struct coverage *merge_runs(const GPtrArray *runs, const GPtrArray *scope);

#endif
