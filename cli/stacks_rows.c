// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Prints a sample and its call stack as text or JSON. */
#include "cli/json.h"
#include "cli/stacks.h"
#include "util/table.h"

#define NANOSECONDS 1000000000
#define ADDRESS_WIDTH 16

static void print_text_frame(const struct dws_site *frame)
{
	out_char('\t');
	out_padded_hex(frame->address, ADDRESS_WIDTH);
	out_char(' ');
	out_text(frame->symbol ?: "[unknown]");
	if (frame->symbol && !frame->inlined) {
		out_word("+0x");
		out_hex(frame->symbol_offset);
	}
	out_word(" (");
	out_text(frame->inlined ? "inlined" : frame->object ?: "[unknown]");
	out_word(")\n");
}

static bool is_whole(const char *stop)
{
	return strcmp(stop, "outermost") == 0 || strcmp(stop, "callchain") == 0 ||
	       strcmp(stop, "no_stack") == 0;
}

static void print_text_heading(const struct dws_recorded_sample *sample)
{
	out_text(sample->comm);
	out_char(' ');
	out_signed(sample->pid);
	out_char('/');
	out_signed(sample->tid);
	if (sample->cpu >= 0) {
		out_word(" [");
		out_padded_decimal((uint64_t)sample->cpu, 3, '0');
		out_char(']');
	}
	if (sample->has_time) {
		out_char(' ');
		out_decimal(sample->time / NANOSECONDS);
		out_char('.');
		out_padded_decimal(sample->time % NANOSECONDS, 9, '0');
		out_char(':');
	}
	out_char(' ');
	out_decimal(sample->period);
	out_char(' ');
	out_text(sample->event->name);
	out_word(":\n");
}

static void print_text_ending(const char *stop)
{
	if (!is_whole(stop)) {
		out_word("\t        stopped: ");
		out_word(stop);
		out_char('\n');
	}
	out_char('\n');
	out_end_record();
}

static void print_json_frame(const struct dws_site *frame)
{
	json_object(NULL);
	json_address("address", frame->address);
	json_string("object", frame->object);
	json_string("symbol", frame->symbol);
	json_flag("inlined", frame->inlined);
	json_end_object();
}

static void print_json_memory(const struct dws_recorded_sample *sample)
{
	const struct dws_memory *memory = sample->memory;

	if (sample->data_address)
		json_address("data_address", sample->data_address);
	if (sample->event->has_weight)
		json_number("weight", sample->weight);
	if (!sample->event->has_memory)
		return;
	json_object("memory");
	json_string("op", memory->op ? dws_memory_op_name(memory->op) : NULL);
	json_string("level", memory->level ? dws_memory_level_name(memory->level) : NULL);
	json_flag("missed", memory->missed);
	json_flag("remote", memory->remote);
	json_string("snoop", memory->snoop ? dws_snoop_name(memory->snoop) : NULL);
	json_string("tlb", memory->tlb ? dws_tlb_name(memory->tlb) : NULL);
	json_end_object();
}

static void print_json_heading(const struct dws_recorded_sample *sample)
{
	json_line();
	json_signed_or_null("pid", sample->pid, sample->pid != -1);
	json_signed_or_null("tid", sample->tid, sample->tid != -1);
	json_signed_or_null("cpu", sample->cpu, sample->cpu != -1);
	if (sample->has_time)
		json_time("time", sample->time);
	else
		json_null("time");
	json_string("comm", sample->comm);
	json_string("event", sample->event->name);
	json_number("period", sample->period);
	print_json_memory(sample);
	json_array("frames");
}

static void print_json_ending(const char *stop)
{
	json_end_array();
	json_string("stop", stop);
	json_end_line();
}

static bool is_spelling_of(const struct spelled_frame *spelled, const struct dws_site *frame)
{
	return spelled->size && spelled->address == frame->address &&
	       spelled->symbol == frame->symbol && spelled->symbol_offset == frame->symbol_offset &&
	       spelled->object == frame->object && spelled->inlined == frame->inlined;
}

static void spell_frame(enum format format, const struct dws_site *frame,
			struct spelled_frame *spelled)
{
	uint64_t start = out_position(), size;
	const char *bytes;

	(format == FORMAT_JSON ? print_json_frame : print_text_frame)(frame);
	bytes = out_since(start);
	size = out_position() - start;
	if (!bytes || size > sizeof(spelled->bytes))
		return;
	spelled->address = frame->address;
	spelled->symbol_offset = frame->symbol_offset;
	spelled->object = frame->object;
	spelled->symbol = frame->symbol;
	spelled->inlined = frame->inlined;
	spelled->size = (uint8_t)size;
	memcpy(spelled->bytes, bytes, (size_t)size);
}

static int print_frame(const struct dws_site *frame, void *context)
{
	struct stack_printer *printer = context;
	/* Inlined frames share their address with the frame that holds them. */
	uint64_t hash = hash_number(frame->inlined ? (uintptr_t)frame->symbol : 0, frame->address);
	struct spelled_frame *spelled = &printer->frames[hash % SPELLED_FRAMES];

	if (is_spelling_of(spelled, frame))
		out_bytes(spelled->bytes, spelled->size);
	else
		spell_frame(printer->format, frame, spelled);
	return 0;
}

int print_stack(struct stack_printer *printer, struct dws_recording *recording,
		const struct dws_recorded_sample *sample, const struct dws_stack_options *options,
		struct dws_error *error)
{
	bool json = printer->format == FORMAT_JSON;
	const char *stop;
	int result;

	(json ? print_json_heading : print_text_heading)(sample);
	result = dws_recording_stack(recording, options, print_frame, printer, &stop, error);
	(json ? print_json_ending : print_text_ending)(stop);
	return result;
}
