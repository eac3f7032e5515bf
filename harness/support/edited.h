/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Reads the files that people edit, so that each means the same from any editor. */
#ifndef HARNESS_SUPPORT_EDITED_H
#define HARNESS_SUPPORT_EDITED_H

#include <glib.h>

/*
 * The lines, without a byte order mark, line ends or trailing space. A byte that would hide the
 * rest of a line is an error that starts with file:line.
 */
GStrv edited_lines(const char *path, GError **error);

/*
 * As edited_lines(), for a file whose first words must be `version VERSION`. That line and those
 * that start with `#` come back empty, so that an index is still a line's number less one.
 */
GStrv edited_versioned_lines(const char *path, const char *version, GError **error);

/* Splits @line at white space. No word is empty. */
GStrv edited_words(const char *line);

#endif
