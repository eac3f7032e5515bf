// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Puts records in time order while holding few of them. perf empties the buffers of the CPUs in
 * turn, and marks the end of each such round. Every record after the end of a round is later than
 * all records of the round before that one. This gives each source a floor, a time that no later
 * record precedes. Records up to the lowest floor can be handed out.
 */
#include "lib/api.h"
#include "lib/perfdata/perfdata.h"

/*
 * Old files and those of --threads mark no rounds, so a round also ends at ROUND_SIZE, which is
 * divided among the files. Marked rounds grow with the machine, so they get a higher limit.
 */
#define ROUND_SIZE ((size_t)16 << 20)
#define MIN_ROUND_SIZE ((size_t)2 << 20)
#define MARKED_ROUND_SIZE ((size_t)512 << 20)
/* Records to read from one source before all floors are compared again. */
#define BATCH 64
#define PREFETCH_SIZE 2048
#define PREFETCH_STEP 64

static void end_round(struct source *source)
{
	source->floor = source->latest_of_last_round;
	source->latest_of_last_round = source->latest;
	source->round_size = 0;
}

static int add_record(struct perfdata *data, uint32_t number, const struct record *record)
{
	struct source *source = &data->sources.at[number];
	uint64_t time = record->type == RECORD_BUILD_ID ? 0 : record_time(&data->header, record);
	size_t limit = (source->has_rounds ? MARKED_ROUND_SIZE : ROUND_SIZE) / data->files;

	data->has_samples |= record->type == PERF_RECORD_SAMPLE;
	source->latest = max(source->latest, time);
	source->round_size += sizeof(struct queued) + record->body.left;
	if (source->round_size > max(limit, MIN_ROUND_SIZE))
		end_round(source);
	data->queue.arrival = source->stream.input.arrival;
	if (queue_add(&data->queue, record, time, number, source->stream.transient))
		return -ENOMEM;
	if (record->type != RECORD_CALLCHAIN_DEFERRED)
		return 0;
	return deferred_add(data, data->queue.last_body, record->body.left);
}

static int start_spe(struct perfdata *data, struct reader info)
{
	struct stream *stream = &data->sources.at[0].stream;
	int result;

	info.at = arena_copy(&data->header.arena, info.at, info.left);
	if (!info.at)
		return -ENOMEM;
	result = input_spool(&stream->input) ?: spe_open(&data->spe, &data->header, info, *stream);
	/*
	 * Skip empty traces. One high buffer number creates thousands of them, and each source that
	 * ends costs a scan of all sources.
	 */
	vec_for_each(trace, &data->spe.traces)
		if (!result && trace->chunks.count &&
		    !vec_push(&data->sources, (struct source){ .trace = trace }))
			result = -ENOMEM;
	data->has_samples = true;
	return result;
}

/* perf neither compresses a recording that has a trace, nor spreads it over files. */
static int start_trace(struct perfdata *data, struct reader info)
{
	uint32_t kind = read_u32(&info);
	int result = 0;

	read_u32(&info);
	if (kind == TRACE_ARM_SPE && !data->spe.event && !data->sources.at[0].stream.zstd)
		result = start_spe(data, info);
	if (kind != TRACE_ARM_SPE || !data->spe.event)
		data->other_trace = kind;
	return result;
}

static int read_from_file(struct perfdata *data, uint32_t number)
{
	struct source *source = &data->sources.at[number];
	struct record record;
	int result = stream_next(&source->stream, &record);

	source->done = source->stream.end;
	if (result || source->done)
		return result;
	if (source->stream.transient)
		input_release(&source->stream.input, source->stream.input.at);
	if ((record.type && record.type < RECORD_ATTR) || record.type == RECORD_BUILD_ID)
		return add_record(data, number, &record);
	if (record.type == RECORD_AUXTRACE_INFO)
		return start_trace(data, record.body);
	if (record.type == RECORD_FINISHED_ROUND) {
		source->has_rounds = true;
		end_round(source);
	}
	header_read_record(&data->header, record);
	return 0;
}

/* The operations of one trace are already in time order. */
static int read_from_trace(struct perfdata *data, uint32_t number)
{
	struct source *source = &data->sources.at[number];
	struct record record = { .type = RECORD_SPE };

	source->done = !spe_next(&data->spe, source->trace, &data->header.clock, &record.body,
				 &source->floor);
	return source->done ? 0 : queue_add(&data->queue, &record, source->floor, number, false);
}

/* Returns the source with the lowest floor, and sets data->floor. Returns NULL if all are done. */
static struct source *lowest_source(struct perfdata *data)
{
	struct source *lowest = NULL;

	vec_for_each(source, &data->sources)
		if (!source->done && (!lowest || source->floor < lowest->floor))
			lowest = source;
	data->floor = lowest ? lowest->floor : UINT64_MAX;
	return lowest;
}

static int read_some(struct perfdata *data, uint32_t number, struct dws_error *error)
{
	int result = 0;

	for (size_t i = 0; i < BATCH && !result && !data->sources.at[number].done; i++)
		result = number < data->files ? read_from_file(data, number) :
						read_from_trace(data, number);
	if (data->header.arena.failed)
		result = -ENOMEM;
	return result ? fail(error, result, "%s: %s", data->path, strerror(-result)) : 0;
}

int perfdata_read_ahead(struct perfdata *data, struct dws_error *error)
{
	int result;

	do
		result = read_some(data, 0, error);
	while (!result && !data->has_samples && !data->sources.at[0].done &&
	       !data->sources.at[0].latest && data->queue.added < ROUND_SIZE &&
	       !perfdata_is_full(data));
	return result;
}

static bool is_due(const struct perfdata *data)
{
	const struct queued *first = queue_first(&data->queue);

	return first && first->time <= data->floor;
}

bool perfdata_may_wait(const struct perfdata *data)
{
	return data->sources.at[0].stream.input.piped && !is_due(data);
}

static void release_up_to(struct perfdata *data, const struct queued *entry)
{
	uint32_t file = entry->source < data->files ? entry->source : 0;
	struct input *input = &data->sources.at[file].stream.input;
	size_t at = (size_t)(entry->body - input->data);

	/* Build ids lie behind the data. */
	if (entry->type != RECORD_BUILD_ID)
		input_release(input, at);
}

/*
 * Only the header of the next record has been read so far. Prefetch its start, which has the fields
 * and the innermost frames, and its end, which has the size of the stack.
 */
static void prefetch_next(const struct queue *queue)
{
	const struct queued *next = queue_first(queue);

	if (!next)
		return;
	for (size_t at = 0; at < min(next->size, PREFETCH_SIZE); at += PREFETCH_STEP)
		__builtin_prefetch(next->body + at);
	__builtin_prefetch(next->body + next->size - min(next->size, PREFETCH_STEP / 2));
}

int perfdata_next(struct perfdata *data, struct record *record, struct dws_error *error)
{
	struct queued *entry = &data->current;
	struct source *source;

	queued_free(entry);
	while (!is_due(data) && !perfdata_is_full(data) && (source = lowest_source(data)) &&
	       !is_due(data)) {
		int result = read_some(data, (uint32_t)(source - data->sources.at), error);

		if (result)
			return result;
	}
	*record = (struct record){};
	if (!queue_first(&data->queue) || perfdata_is_full(data))
		return 0;
	*entry = queue_take(&data->queue);
	prefetch_next(&data->queue);
	*record = (struct record){ entry->type,
				   entry->misc,
				   { entry->body, entry->size, data->big_endian, false } };
	if (entry->type == RECORD_CALLCHAIN_DEFERRED)
		deferred_remove(data, entry->body, entry->size);
	if (!entry->copied)
		release_up_to(data, entry);
	if (data->spe.event)
		spe_follow(&data->spe, &data->header, record);
	return 0;
}

bool perfdata_sample(struct perfdata *data, const struct record *record, struct sample *sample)
{
	uint64_t time = data->current.time;

	if (record->type == RECORD_SPE) {
		spe_sample(&data->spe, data->sources.at[data->current.source].trace, record->body,
			   sample);
		sample->public.time = time;
		sample->public.has_time = time;
	} else if (!sample_read(&data->header, record, sample)) {
		return false;
	}
	data->late += time && time < data->now;
	data->now = max(data->now, time);
	return true;
}
