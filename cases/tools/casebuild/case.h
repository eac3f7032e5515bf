/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A case as its source file describes it: docs/cases.md has the format. */
#ifndef CASES_TOOLS_CASEBUILD_CASE_H
#define CASES_TOOLS_CASEBUILD_CASE_H

#include "cases/tools/casebuild/variant.h"

enum case_key {
	KEY_ARCH,
	KEY_VARIANTS,
	KEY_TARGET,
	KEY_KIND,
	KEY_RUN,
	KEY_FLAGS,
	KEY_LDFLAGS,
	KEY_UNIT,
	KEY_LIBRARY,
	KEY_COMPANION,
	KEY_REWORK,
	KEY_SHAPE,
	KEY_EXPECT,
};

enum listing {
	LISTING_CODE,
	LISTING_DWARF,
	LISTING_ELF,
	LISTING_COUNT,
};

/* A line of the header, or one expectation. */
struct directive {
	enum case_key key;
	unsigned int line; /* for an expectation, the line of code that it describes */
	GStrv condition;
	char *name; /* of a unit, library or companion, or of a shape's function; or NULL */
	char *value;
	GStrv words; /* the value split as a shell would, for all but shapes and expectations */
	enum listing listing;
	bool absent; /* the shape must not be there */
	GRegex *pattern;
};

struct test_case {
	char *path;
	char *group;
	char *name;
	GStrv lines;
	GPtrArray *directives;
};

/* @arches are the names that the case may use. An error's message starts with file:line. */
struct test_case *case_read(const char *path, const char *const *arches, GError **error);
void case_free(struct test_case *test_case);

/* The directives with @key whose condition holds for @variant. The case keeps owning them. */
GPtrArray *case_select(const struct test_case *test_case, enum case_key key,
		       const struct variant *variant);
/* The value of the last directive that case_select() finds, or @otherwise if it finds none. */
const char *case_value(const struct test_case *test_case, enum case_key key,
		       const struct variant *variant, const char *otherwise);
/* The names of the case's variants on @machine; none if the case is not for that architecture. */
GStrv case_variants(const struct test_case *test_case, const struct variant *machine);

#endif
