/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The goal `profile`, which needs no subject. */
#ifndef HARNESS_PROFILE_COMMAND_H
#define HARNESS_PROFILE_COMMAND_H

#include <stdbool.h>

/*
 * With @sets_up, installs and fetches what any profile needs. Then runs @command, which may be
 * NULL, and writes perf.data. It returns the command's exit status, or dies of the command's
 * signal.
 */
int goal_profile(bool sets_up, char **command);

#endif
