// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Prints a decoded splat: as its own lines with the source positions added, or as JSON. */
#include "cli/json.h"
#include "cli/oops.h"

/* An inlined call is indented to the column of its frame, unless that is further in than this. */
#define MAX_INDENT 48

const char *fault_kind_name(enum fault_kind kind)
{
	static const char *const names[] = { "access", "read", "write", "fetch" };

	return names[kind];
}

/* The length of a line without its end. */
static size_t body_size(const struct log_line *line)
{
	size_t size = line->size;

	while (size && (line->bytes[size - 1] == '\n' || line->bytes[size - 1] == '\r'))
		size--;
	return size;
}

static void end_line(const struct log_line *line)
{
	out_word(ends_with(line->bytes, line->size, "\r\n") ? "\r\n" : "\n");
}

static void start_added_line(const struct log_line *line)
{
	out_bytes(line->text, line->margin);
}

static void put_position(const struct dws_position *position)
{
	out_text(position->file ?: "?");
	if (position->line) {
		out_char(':');
		out_decimal(position->line);
	}
}

/* The mark comes first, so that no name of a function can make the line look like TAP. */
static void print_inlined(const struct log_line *line, const struct frame *frame)
{
	size_t indent = frame->column - line->margin;

	indent = indent > MAX_INDENT ? 1 : indent;
	if (frame->unreliable)
		indent -= min(indent, strlen("? "));
	for (size_t i = 0; i + 1 < frame->position_count; i++) {
		start_added_line(line);
		out_spaces(indent);
		out_word(frame->unreliable ? "? [inline] " : "[inline] ");
		out_text(frame->positions[i].function);
		out_char(' ');
		put_position(&frame->positions[i]);
		end_line(line);
	}
}

static void put_own_position(const struct frame *frame)
{
	const struct dws_position *outermost;

	if (frame->status == FRAME_AMBIGUOUS)
		out_format(" (ambiguous: %zu functions have this name and size)",
			   frame->namesakes->count);
	if (frame->status != FRAME_DECODED)
		return;
	outermost = &frame->positions[frame->position_count - 1];
	out_char(' ');
	put_position(outermost);
	if (frame->pc < frame->symbol.address) {
		out_word(" (at the end of ");
		out_text(outermost->function);
		out_char(')');
	}
}

static const struct dws_position *position_of_access(const struct named_access *access)
{
	const struct frame *frame = access->fault.frame;

	return frame && frame->position_count ? frame->positions : NULL;
}

static void print_access(const struct log_line *line, const struct named_access *access)
{
	if (!ends_with(line->bytes, line->size, "\n"))
		out_char('\n');
	start_added_line(line);
	out_word("Faulting access: ");
	out_text(access->sentence);
	if (position_of_access(access)) {
		out_word(", at ");
		put_position(position_of_access(access));
	}
	end_line(line);
}

void print_splat_text(const struct splat *splat)
{
	size_t first = 0, end = 0;

	for (size_t i = 0; i < splat->lines.count; i++, first = end) {
		const struct log_line *line = &splat->lines.at[i];
		size_t body = body_size(line);

		for (; end < splat->frames.count && splat->frames.at[end].line == i; end++)
			print_inlined(line, &splat->frames.at[end]);
		out_bytes(line->bytes, body);
		for (size_t nth = first; nth < end; nth++)
			put_own_position(&splat->frames.at[nth]);
		out_bytes(line->bytes + body, line->size - body);
		if (splat->access.sentence && splat->access.fault.line == i)
			print_access(line, &splat->access);
	}
	out_end_record();
}

static void put_json_position(const struct dws_position *position)
{
	uint64_t line = position ? position->line : 0;

	json_string("function", position ? position->function : NULL);
	json_string("file", position ? position->file : NULL);
	json_number_or_null("line", line, line);
}

static void start_json_line(const char *kind, size_t splat, const struct log_line *line)
{
	json_line();
	json_string("kind", kind);
	json_number("splat", splat);
	json_number("log_line", line->number);
}

static void print_json_frame(const struct splat *splat, const struct frame *frame, size_t number)
{
	static const char *const statuses[] = {
		[FRAME_DECODED] = "decoded",	 [FRAME_AMBIGUOUS] = "ambiguous",
		[FRAME_NO_LINE] = "no-line",	 [FRAME_NO_FUNCTION] = "no-function",
		[FRAME_NO_MODULE] = "no-module", [FRAME_OTHER_BUILD] = "other-build",
	};

	start_json_line("frame", number, &splat->lines.at[frame->line]);
	json_string("symbol", frame->function.name);
	json_number("offset", frame->offset);
	json_number("size", frame->function.length);
	json_string("module", frame->function.module);
	json_flag("reliable", !frame->unreliable);
	json_string("status", statuses[frame->status]);
	if (frame->status == FRAME_DECODED)
		json_flag("return_address", frame->is_return);
	else
		json_null("return_address");
	json_array("positions");
	for (size_t i = 0; i < frame->position_count; i++) {
		json_object(NULL);
		put_json_position(&frame->positions[i]);
		json_end_object();
	}
	json_end_array();
	json_end_line();
}

static void print_json_access(const struct splat *splat, size_t number)
{
	const struct named_access *access = &splat->access;
	const struct fault *fault = &access->fault;

	start_json_line("access", number, &splat->lines.at[fault->line]);
	json_string("access", fault->kind ? fault_kind_name(fault->kind) : NULL);
	if (fault->granule)
		json_address("address", fault->address);
	else
		json_null("address");
	json_string("pointer", access->pointer);
	json_array("candidates");
	for (size_t i = 0; i < access->reading_count; i++) {
		const struct member *member = &access->readings[i];

		json_object(NULL);
		json_string("type", member->type);
		json_number("offset", member->offset);
		json_strings("members", member->paths, member->path_count);
		json_end_object();
	}
	json_end_array();
	put_json_position(position_of_access(access));
	json_string("text", access->sentence);
	json_end_line();
}

void print_splat_json(const struct splat *splat, size_t number)
{
	vec_for_each(frame, &splat->frames)
		print_json_frame(splat, frame, number);
	if (splat->access.sentence)
		print_json_access(splat, number);
}
