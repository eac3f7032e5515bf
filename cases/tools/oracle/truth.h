/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What a program's instructions really touched, replayed from its trace. */
#ifndef CASES_TOOLS_ORACLE_TRUTH_H
#define CASES_TOOLS_ORACLE_TRUTH_H

#include "cases/tools/oracle/origins.h"
#include "cases/tools/oracle/site.h"

enum direction {
	LOAD,
	STORE,
	DIRECTIONS
};

/* Why an instruction that touched memory is not judged. None of this depends on an answer. */
enum omission {
	OMIT_NO_OBJECT,
	OMIT_PADDING,
	OMIT_RAW,
	OMISSIONS
};

extern const char *const omission_names[OMISSIONS];

struct instruction {
	uint64_t pc;
	const char *text;
	const char *unit;		 /* the name of its unit; NULL until it is needed */
	GArray *sites[DIRECTIONS];	 /* NULL if there is none */
	uint64_t executions[DIRECTIONS]; /* at those sites; 0 if the trace does not count */
	enum omission omission;
};

struct truth {
	const char *programs;  /* the kind, as PROGRAMS= names it */
	const char *toolchain; /* NULL unless the trace names one */
	const char *program;   /* the path of its ELF file */
	struct binary *binary, *library;
	bool is_kernel;
	struct reader *reader;
	GArray *labels; /* NULL unless allocated objects are judged */
	struct origins origins;
	struct world world;
	GPtrArray *judged; /* struct instruction, by address */
	unsigned int left_out[OMISSIONS];
	GHashTable *instructions;
	char *text;
};

struct truth *truth_read(const char *trace, GError **error);
void truth_free(struct truth *truth);

typedef struct truth Truth;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Truth, truth_free)

#endif
