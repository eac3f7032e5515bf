/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The printers of a suggested layout and of the verdict on a change. Each gives an exit status. */
#ifndef CLI_REPORT_TUNING_H
#define CLI_REPORT_TUNING_H

#include <dwarfscope/tuning.h>

#include "cli/report.h"

/* report_suggest.c */
must_check int print_suggestions(const struct profile *profile, const layout_vec *layouts,
				 const char *keep, enum format format);
must_check int html_suggestions(const struct page *page);

/* report_verdict.c. They print nothing without a baseline. @type may be NULL, and @top 0. */
must_check int print_verdict(const struct profile *profile, const char *type, enum format format,
			     size_t top);
must_check int html_verdict(const struct page *page);

#endif
