/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Which member of which type each instruction of an object reads or writes. */
#ifndef DWARFSCOPE_TYPES_H
#define DWARFSCOPE_TYPES_H

#include <stdbool.h>

#include <dwarfscope/object.h>

#ifdef __cplusplus
extern "C" {
#endif

enum dws_access_kind {
	DWS_ACCESS_LOAD = 0,
	DWS_ACCESS_STORE = 1,
	DWS_ACCESS_UPDATE = 2
};

enum dws_status {
	DWS_STATUS_TYPED = 0,
	DWS_STATUS_AMBIGUOUS = 1,
	DWS_STATUS_FRAME = 2,	 /* a saved register, the return address, the argument area */
	DWS_STATUS_CONSTANT = 3, /* a literal, a jump table, the GOT */
	DWS_STATUS_UNKNOWN = 4
};

enum dws_storage {
	DWS_STORAGE_NONE = 0,
	DWS_STORAGE_POINTER = 1,
	DWS_STORAGE_STACK = 2,
	DWS_STORAGE_GLOBAL = 3,
	DWS_STORAGE_TLS = 4,
	DWS_STORAGE_PERCPU = 5
};

/* The words of `dwarfscope types`. DWS_STORAGE_NONE and values out of range give NULL. */
const char *dws_access_kind_name(enum dws_access_kind kind);
const char *dws_status_name(enum dws_status status);
const char *dws_storage_name(enum dws_storage storage);

/* One of the rules by which an access gets its answer. Later versions may add or drop some. */
struct dws_rule {
	const char *name;
	const char *summary; /* one sentence */
	bool is_proof;	     /* Otherwise it is a hint: it goes by names, or by what is usual. */
};

/* The @nth rule, from 0; NULL when there are no more. */
const struct dws_rule *dws_rule_at(size_t nth);

/* One reading of an access. The library allocates it, and may add fields at the end. */
struct dws_answer {
	const char *type;    /* the outermost type proved to hold the bytes */
	uint64_t offset;     /* in that type, with every variable index as 0 */
	size_t member_count; /* 0 for a scalar; several if the access spans members */
	const char *const *members;
	uint64_t type_id; /* tells namesakes apart; the same for one type in any unit or file */
};

/* One memory access. The library allocates it, and may add fields at the end. */
struct dws_access {
	uint64_t pc;
	const char *symbol; /* demangled; NULL outside any function */
	uint64_t symbol_offset;
	const char *section; /* in a relocatable file; else NULL */
	uint64_t section_offset;
	enum dws_access_kind kind;
	uint32_t size;	  /* bytes touched; 0 if that is not fixed */
	bool stack_based; /* addressed from the stack pointer, or from a frame pointer */
	enum dws_status status;
	enum dws_storage storage;
	const char *variable; /* or NULL */
	size_t answer_count;  /* 1 if typed, the candidates if ambiguous, else 0 */
	const struct dws_answer *const *answers;
	const char *reason;	 /* if unknown; lives as long as the library */
	const char *explanation; /* if asked for */
	size_t rule_count;	 /* of the rules that the status and the answers rest on */
	const struct dws_rule *const *rules;
	/* For a lone scalar, the member or variable that leads to it, as in "table.buckets[]". */
	const char *from; /* or NULL */
};

struct dws_types_options {
	size_t size;
	bool explain;
	unsigned int jobs; /* threads for a whole file; 0 for one on each core */
	/* Rules to leave out, with commas between their names; or NULL. A wrong name is -EINVAL. */
	const char *without_rules;
};

/*
 * Gets each access in address order, on the calling thread. The access and all that it points to
 * live until the function returns. It may use the object's look-ups, but not start another walk.
 * A result other than 0 ends the walk, which then returns it.
 */
typedef int dws_access_fn(const struct dws_access *access, void *context);

/*
 * Walks the instructions that start in [@start, @end). Fails with -ENOTSUP if there is no decoder
 * for the machine, -ERANGE if @start is not in code, and -EILSEQ if it is inside an instruction.
 * Asking again within one function costs no new analysis. @options may be NULL.
 */
int dws_types_range(struct dws_object *object, uint64_t start, uint64_t end,
		    const struct dws_types_options *options, dws_access_fn *visit, void *context,
		    struct dws_error *error);

/* Walks all code of the file. The result does not depend on the number of threads. */
int dws_types_all(struct dws_object *object, const struct dws_types_options *options,
		  dws_access_fn *visit, void *context, struct dws_error *error);

#ifdef __cplusplus
}
#endif

#endif
