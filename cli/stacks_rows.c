// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Prints a sample and its call stack as text or JSON. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/stacks.h"
#include "util/escape.h"

#define NANOSECONDS 1000000000

static int print_text_frame(const struct dws_site *frame, void *context)
{
	(void)context;
	printf("\t%16" PRIx64 " ", frame->address);
	put_text(stdout, frame->symbol ?: "[unknown]");
	if (frame->symbol && !frame->inlined)
		printf("+0x%" PRIx64, frame->symbol_offset);
	fputs_unlocked(" (", stdout);
	put_text(stdout, frame->inlined ? "inlined" : frame->object ?: "[unknown]");
	fputs_unlocked(")\n", stdout);
	return 0;
}

static bool is_whole(const char *stop)
{
	return strcmp(stop, "outermost") == 0 || strcmp(stop, "callchain") == 0 ||
	       strcmp(stop, "no_stack") == 0;
}

int text_stack(struct dws_recording *recording, const struct dws_recorded_sample *sample,
	       const struct dws_stack_options *options, struct dws_error *error)
{
	const char *stop;
	int result;

	put_text(stdout, sample->comm);
	printf(" %" PRId32 "/%" PRId32, sample->pid, sample->tid);
	if (sample->cpu >= 0)
		printf(" [%03" PRId32 "]", sample->cpu);
	if (sample->has_time)
		printf(" %" PRIu64 ".%09" PRIu64 ":", sample->time / NANOSECONDS,
		       sample->time % NANOSECONDS);
	printf(" %" PRIu64 " ", sample->period);
	put_text(stdout, sample->event->name);
	fputs(":\n", stdout);
	result = dws_recording_stack(recording, options, print_text_frame, NULL, &stop, error);
	if (!is_whole(stop))
		printf("\t%16s %s\n", "stopped:", stop);
	putchar('\n');
	return result;
}

static int print_json_frame(const struct dws_site *frame, void *context)
{
	bool *first = context;

	printf("%s{\"address\":\"0x%" PRIx64 "\",\"object\":", *first ? "" : ",", frame->address);
	put_json(stdout, frame->object);
	fputs_unlocked(",\"symbol\":", stdout);
	put_json(stdout, frame->symbol);
	fputs_unlocked(frame->inlined ? ",\"inlined\":true}" : ",\"inlined\":false}", stdout);
	*first = false;
	return 0;
}

static void print_json_id(const char *before, int32_t id)
{
	if (id == -1)
		printf("%snull", before);
	else
		printf("%s%" PRId32, before, id);
}

static void print_json_memory(const struct dws_recorded_sample *sample)
{
	const struct dws_memory *memory = sample->memory;

	if (sample->data_address)
		printf(",\"data_address\":\"0x%" PRIx64 "\"", sample->data_address);
	if (sample->event->has_weight)
		printf(",\"weight\":%" PRIu64, sample->weight);
	if (!sample->event->has_memory)
		return;
	fputs(",\"memory\":{\"op\":", stdout);
	put_json(stdout, memory->op ? dws_memory_op_name(memory->op) : NULL);
	fputs(",\"level\":", stdout);
	put_json(stdout, memory->level ? dws_memory_level_name(memory->level) : NULL);
	printf(",\"missed\":%s,\"remote\":%s,\"snoop\":", memory->missed ? "true" : "false",
	       memory->remote ? "true" : "false");
	put_json(stdout, memory->snoop ? dws_snoop_name(memory->snoop) : NULL);
	fputs(",\"tlb\":", stdout);
	put_json(stdout, memory->tlb ? dws_tlb_name(memory->tlb) : NULL);
	putchar('}');
}

int json_stack(struct dws_recording *recording, const struct dws_recorded_sample *sample,
	       const struct dws_stack_options *options, struct dws_error *error)
{
	bool first = true;
	const char *stop;
	int result;

	print_json_id("{\"pid\":", sample->pid);
	print_json_id(",\"tid\":", sample->tid);
	print_json_id(",\"cpu\":", sample->cpu);
	if (sample->has_time)
		printf(",\"time\":\"%" PRIu64 "\"", sample->time);
	else
		fputs(",\"time\":null", stdout);
	fputs(",\"comm\":", stdout);
	put_json(stdout, sample->comm);
	fputs(",\"event\":", stdout);
	put_json(stdout, sample->event->name);
	printf(",\"period\":%" PRIu64, sample->period);
	print_json_memory(sample);
	fputs(",\"frames\":[", stdout);
	result = dws_recording_stack(recording, options, print_json_frame, &first, &stop, error);
	printf("],\"stop\":\"%s\"}\n", stop);
	return result;
}
