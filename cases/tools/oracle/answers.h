/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Asks a resolver, as its users would, about the judged instructions of a program. */
#ifndef CASES_TOOLS_ORACLE_ANSWERS_H
#define CASES_TOOLS_ORACLE_ANSWERS_H

#include "cases/tools/oracle/judge.h"

/* Both return a GArray of struct claim for each instruction in truth->judged, or NULL. */
GPtrArray *ask_dwarfscope(const char *command, const struct truth *truth, GError **error);

/* Leaves @data behind: a perf.data whose Nth sample is the Nth judged instruction. */
GPtrArray *ask_perf(const char *command, const char *data, const struct truth *truth,
		    GError **error);

#endif
