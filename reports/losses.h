/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * A loss is something that the gate no longer checks: a test that is gone or skips, or a floor that
 * fell. Each fails the gate, unless a commit of the change has a trailer that accepts it.
 */
#ifndef REPORTS_LOSSES_H
#define REPORTS_LOSSES_H

#include "reports/gate.h"

struct loss {
	/* The name by which a trailer accepts the loss: a test, or "floor ARCH [PROGRAMS]". */
	const char *name;
	const char *what;
	/* The names of the runs that it holds for; empty for a floor. */
	GPtrArray *runs;
};

/* Adds to an array of struct loss *. Losses that differ only in @run, which may be NULL, merge. */
void loss_add(GPtrArray *losses, const char *name, const char *what, const char *run);

/* Lists @losses in @check and concludes it, with the summary @none if there is none. */
void losses_judge(struct check *check, const GPtrArray *losses, const struct base *base,
		  const char *none);

static inline bool subject_lists_skips(void)
{
	return subject->needs_skips || file_exists(subject->skips);
}

/* Each of these adds its check. @base_tree is a copy of the base's sources. */

/* lost_skips.c: the tests that skipped, against the subject's list. @base_tree may be NULL. */
void check_skips(struct gate *gate, const char *base_tree);
/*
 * lost_tests.c: the first checks that the results have every test of the base. The second judges
 * one run's comparison with the base.
 */
void check_lost_tests(struct gate *gate, const char *base_tree);
void check_patch(struct gate *gate, const struct run *run);
/*
 * lost_floors.c: checks the coverage floors and the accuracy floors against those of the base.
 * @known lists every run that the subject can have.
 */
void check_lost_floors(struct gate *gate, const GPtrArray *known, const char *base_tree);

#endif
