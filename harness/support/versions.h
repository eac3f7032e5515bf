/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The versions of the results that the harness writes and the reports read. */
#ifndef HARNESS_SUPPORT_VERSIONS_H
#define HARNESS_SUPPORT_VERSIONS_H

#define RUN_VERSION 1	  /* run.json */
#define SCORE_VERSION 1	  /* score.json */
#define LAYOUTS_VERSION 1 /* layouts.json */
#define MUTANTS_VERSION 1 /* mutants.json */

/* The message for a stored file of another release. It takes two strings: its version and ours. */
#define OTHER_VERSION "its format is version %s, and this tree reads version %s"

#endif
