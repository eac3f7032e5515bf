/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A recording as records in time order, whatever form it has on the disk or in a pipe. */
#ifndef LIB_PERFDATA_PERFDATA_H
#define LIB_PERFDATA_PERFDATA_H

#include "lib/perfdata/queue.h"
#include "lib/perfdata/spe.h"

/*
 * The memory limit for a recording's events, names, threads and mappings. Reading stops when
 * they take more.
 */
#define MAX_KEPT ((size_t)1 << 30)

/* One file of the recording, or one SPE trace. */
struct source {
	const char *path;
	struct stream stream;
	struct spe_trace *trace;
	bool done;
	uint64_t floor;	 /* no record still to come is earlier */
	uint64_t latest; /* the latest time among the records read so far */
	uint64_t latest_of_last_round;
	bool has_rounds;
	size_t round_size; /* what the records of this round take in memory */
};

struct perfdata {
	const char *path; /* as messages name it */
	bool is_stdin;
	bool big_endian;
	struct header header;
	struct file_layout layout;
	VEC(struct source) sources; /* the file with the header, other files, then traces */
	size_t files;
	struct spe spe;
	uint32_t other_trace; /* the enum trace_kind of a trace that we do not decode, or 0 */

	struct queue queue;
	void *deferred; /* the call chains in the queue, for tsearch() */
	uint64_t floor; /* the lowest floor of all sources */
	bool has_samples;
	struct queued current;
	uint64_t now;
	uint64_t late; /* samples that came out after a later one */
	size_t kept;   /* bytes that the consumer of the records keeps; the consumer sets this */
};

static inline bool perfdata_is_full(const struct perfdata *data)
{
	return data->header.arena.used + data->kept > MAX_KEPT;
}

/* open.c. Call perfdata_close() even after a failure. */
must_check int perfdata_open(struct perfdata *data, const char *path, struct dws_error *error);
void perfdata_close(struct perfdata *data);

/* order.c */
/* Reads up to the first sample, so that a pipe has said all that a file's header would. */
must_check int perfdata_read_ahead(struct perfdata *data, struct dws_error *error);
/*
 * Sets @record to the next record, which is one of the kernel's, RECORD_BUILD_ID or RECORD_SPE. Its
 * type is 0 at the end. The record lives until the next call.
 */
must_check int perfdata_next(struct perfdata *data, struct record *record, struct dws_error *error);
/* Whether the next call of perfdata_next() may have to wait for a pipe. */
bool perfdata_may_wait(const struct perfdata *data);
/* Reads the latest record, a sample or RECORD_SPE. False if it is damaged. */
bool perfdata_sample(struct perfdata *data, const struct record *record, struct sample *sample);

/*
 * deferred.c. The kernel may write a sample's user call chain only on its return to user mode, as
 * a record that starts with a cookie. Such records can be found for as long as they are queued.
 */
must_check int deferred_add(struct perfdata *data, const uint8_t *body, size_t size);
void deferred_remove(struct perfdata *data, const uint8_t *body, size_t size);
/*
 * Returns the addresses of the chain for @cookie, which points into the sample. The result is empty
 * if no queued record has that cookie.
 */
struct reader deferred_chain(const struct perfdata *data, const uint8_t *cookie);
void deferred_free(struct perfdata *data);

#endif
