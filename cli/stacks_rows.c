// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Prints a sample and its call stack as text or JSON. The text is what FlameGraph's
 * stackcollapse-perf.pl takes for that of `perf script`.
 */
#include <limits.h>

#include "cli/json.h"
#include "cli/stacks.h"
#include "util/table.h"

#define NANOSECONDS 1000000000
#define ADDRESS_WIDTH 16

/* stackcollapse-perf.pl cannot parse a path with a space, so spaces are escaped. */
static void print_path(const char *path)
{
	char piece[PATH_MAX];

	while (strchr(path, ' ')) {
		int length = (int)min(strcspn(path, " "), sizeof(piece) - 1);

		snprintf(piece, sizeof(piece), "%.*s", length, path);
		out_text(piece);
		path += length;
		for (; *path == ' '; path++)
			out_word("\\x20");
	}
	out_text(path);
}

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
	print_path(frame->inlined ? "inlined" : frame->object ?: "[unknown]");
	out_char(')');
	if (frame->file) {
		out_word(" at ");
		print_path(frame->file);
		out_char(':');
		out_decimal(frame->line);
	}
	out_char('\n');
}

static bool is_whole(const char *stop)
{
	return strcmp(stop, "outermost") == 0 || strcmp(stop, "callchain") == 0 ||
	       strcmp(stop, "no_stack") == 0;
}

/*
 * stackcollapse-perf.pl needs two characters before the space that ends the command's name. The
 * first of them must not be a space or a '#'.
 */
static void print_comm(const char *comm)
{
	bool hides_first = *comm == ' ' || *comm == '#';

	if (hides_first)
		out_word(*comm == ' ' ? "\\x20" : "\\x23");
	out_text(*comm ? comm + hides_first : "[unknown]");
	out_word(*comm && !comm[1] ? "  " : " ");
}

static void print_text_member(const struct stack_task *task)
{
	out_char('\t');
	out_padded_hex(task->options.leaf, ADDRESS_WIDTH);
	out_char(' ');
	out_text(task->member);
	out_word(" (");
	out_word(task->access->row->op ?: "none");
	out_word(")\n");
}

static void print_text_heading(const struct stack_task *task)
{
	const struct dws_recorded_sample *sample = task->sample;

	print_comm(sample->comm);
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
	if (task->member)
		print_text_member(task);
}

static void print_text_ending(const char *stop)
{
	if (!is_whole(stop)) {
		out_word("#\t        stopped: ");
		out_word(stop);
		out_char('\n');
	}
	out_char('\n');
	out_end_record();
}

static void print_json_frame(const struct dws_site *frame, bool lines)
{
	json_object(NULL);
	json_address("address", frame->address);
	json_string("object", frame->object);
	json_string("symbol", frame->symbol);
	json_flag("inlined", frame->inlined);
	if (lines) {
		json_string("file", frame->file);
		json_number_or_null("line", frame->line, frame->file);
	}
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

static void print_json_access(const struct dws_attribution *access)
{
	const struct dws_row *row = access->row;

	json_object("access");
	json_word("op", row->op);
	json_number_or_null("size", access->access_size, access->access_size);
	json_string("type", row->type);
	json_number_or_null("offset", row->offset, row->type);
	json_string("member", row->member);
	json_string("from", row->from);
	json_word("reason", row->reason);
	json_flag("shifted", access->shifted);
	json_flag("in_doubt", access->in_doubt);
	json_flag("by_address", access->by_address);
	json_end_object();
}

static void print_json_heading(const struct stack_task *task)
{
	const struct dws_recorded_sample *sample = task->sample;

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
	if (task->access)
		print_json_access(task->access);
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
	       spelled->object == frame->object && spelled->inlined == frame->inlined &&
	       spelled->file == frame->file && spelled->line == frame->line;
}

static void spell_frame(const struct stack_printer *printer, const struct dws_site *frame,
			struct spelled_frame *spelled)
{
	uint64_t start = out_position(), size;
	const char *bytes;

	if (printer->format == FORMAT_JSON)
		print_json_frame(frame, printer->lines);
	else
		print_text_frame(frame);
	bytes = out_since(start);
	size = out_position() - start;
	if (!bytes || size > sizeof(spelled->bytes))
		return;
	spelled->address = frame->address;
	spelled->symbol_offset = frame->symbol_offset;
	spelled->object = frame->object;
	spelled->symbol = frame->symbol;
	spelled->inlined = frame->inlined;
	spelled->file = frame->file;
	spelled->line = frame->line;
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
		spell_frame(printer, frame, spelled);
	return 0;
}

int print_stack(struct stack_printer *printer, const struct stack_task *task,
		struct dws_error *error)
{
	bool json = printer->format == FORMAT_JSON;
	const char *stop;
	int result;

	(json ? print_json_heading : print_text_heading)(task);
	result = dws_recording_stack(task->recording, &task->options, print_frame, printer, &stop,
				     error);
	(json ? print_json_ending : print_text_ending)(stop);
	return result;
}
