/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The history of verdicts: a file of JSON Lines that only ever grows. */
#ifndef REPORTS_HISTORY_H
#define REPORTS_HISTORY_H

#include "reports/gate.h"

/*
 * Returns the records in @path, as json_object *, and last the record of @gate. With @append, that
 * one goes into the file too, unless the file's last record says the same.
 */
GPtrArray *history_update(const struct gate *gate, const char *path, bool append, GError **error);

#endif
