/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Makes the summaries that an analyst asks for, with a second analyst. The homes keep them. */
#ifndef LIB_ANSWER_SUMMARIES_H
#define LIB_ANSWER_SUMMARIES_H

#include "lib/infer/summary.h"

struct analyst;

struct summaries {
	struct summary_source source;
	struct analyst *assistant; /* once a summary has been needed */
	struct summary draft;
};

void summaries_open(struct summaries *summaries);
void summaries_close(struct summaries *summaries);

#endif
