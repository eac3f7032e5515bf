/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Runs the dwarfscope command as its users do. */
#ifndef CASES_UNIT_SUPPORT_COMMAND_H
#define CASES_UNIT_SUPPORT_COMMAND_H

#include "util/macros.h"

/*
 * The shell reads the arguments, so they may redirect. Fails the test unless the command exits with
 * @status. Returns its standard output, which the caller frees.
 */
printf_like(2, 3) char *run_dwarfscope(int status, const char *arguments, ...);

#endif
