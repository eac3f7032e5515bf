/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Reads the end of a guest's console log, at @path. */
#ifndef HARNESS_VM_CONSOLE_H
#define HARNESS_VM_CONSOLE_H

#include <stdbool.h>

bool console_shows_panic(const char *path);

/* The last few lines, up to the panic's message if there is one. */
char *console_excerpt(const char *path);

/*
 * The lines from the title of a recent splat on, without time stamps; or NULL. A splat whose title
 * stands in the text @reported is passed over.
 */
char *console_splat(const char *path, const char *reported);

#endif
