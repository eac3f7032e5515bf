/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The verdict in the forms that people and other programs read. Each appends to @out. */
#ifndef REPORTS_FORMATS_H
#define REPORTS_FORMATS_H

#include "reports/gate.h"

/* summary.c: for a terminal, and Markdown for a pull request. */
void put_plain(GString *out, const struct gate *gate, bool list_failures);
void put_markdown(GString *out, const struct gate *gate);

/* xml.c */
void put_junit(GString *out, const struct gate *gate);
void put_cobertura(GString *out, const struct gate *gate);
void put_badge(GString *out, const struct gate *gate);

#endif
