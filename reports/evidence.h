/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What a verdict rests on, before anything is judged. */
#ifndef REPORTS_EVIDENCE_H
#define REPORTS_EVIDENCE_H

#include "reports/gate.h"

/*
 * Fills the runs, the scope and the measures of @gate. Returns every run that the subject can have,
 * including those that @options does not name.
 */
GPtrArray *evidence_gather(struct gate *gate, const struct gate_options *options, GError **error);

GPtrArray *run_names(const GPtrArray *runs);
/* Merges the coverage of @runs within @scope. Returns NULL if no run has coverage. */
struct coverage *merge_runs(const GPtrArray *runs, const GPtrArray *scope);

#endif
