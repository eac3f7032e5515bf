/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What binutils say about a test's binaries. None of it comes from the library under test. */
#ifndef CASES_TOOLS_CASEBUILD_BINUTILS_H
#define CASES_TOOLS_CASEBUILD_BINUTILS_H

#include "cases/tools/casebuild/build.h"

struct listed_insn {
	guint object;
	guint64 address;
	guint64 function_offset;
	const char *section;
	const char *function;
	const char *text;  /* with single spaces, and with its relocations */
	unsigned int line; /* in the case's file, or 0 */
};

/* The instructions of all of the test's objects. Their strings are added to @strings. */
GArray *list_code(const struct build *build, GStringChunk *strings, GError **error);
/* Sets the source line of each of @insns. */
bool find_lines(const struct build *build, GArray *insns, GError **error);
/* readelf's lines about all of the test's objects, with single spaces. */
GStrv list_with_readelf(const struct build *build, enum listing listing, GError **error);

#endif
