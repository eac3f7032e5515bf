/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* run.json, the record of a run. docs/harness.md describes its fields. */
#ifndef HARNESS_HOST_RUN_RECORD_H
#define HARNESS_HOST_RUN_RECORD_H

#include <json-c/json.h>

#include "harness/host/run/run.h"

#define REASON_NOT_RUN "did not run"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

void record_write(const struct run *run);
/* The field "versions". */
json_object *record_versions(const struct options *options);

/* summary.c */

/* Warns of each part of the toolchain that an earlier run had in another version. */
void record_compare_versions(const struct run *run, const char *path);

/* Prints the failures and the totals of the runs in @folders. True if they pass together. */
bool record_summarize(char **folders);

#endif
