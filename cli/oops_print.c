// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Prints a decoded splat: as its own lines with the source positions added, or as JSON. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/oops.h"
#include "util/escape.h"

/* An inlined call stands above its frame, unless that is far into a sentence. */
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
	fputs(ends_with(line->bytes, line->size, "\r\n") ? "\r\n" : "\n", stdout);
}

static void start_added_line(const struct log_line *line)
{
	fwrite(line->text, 1, line->margin, stdout);
}

static void put_position(const struct dws_position *position)
{
	put_text(stdout, position->file ?: "?");
	if (position->line)
		printf(":%" PRIu64, position->line);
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
		printf("%*s%s[inline] ", (int)indent, "", frame->unreliable ? "? " : "");
		put_text(stdout, frame->positions[i].function);
		putchar(' ');
		put_position(&frame->positions[i]);
		end_line(line);
	}
}

static void put_own_position(const struct frame *frame)
{
	const struct dws_position *outermost;

	if (frame->status == FRAME_AMBIGUOUS)
		printf(" (ambiguous: %zu functions have this name and size)",
		       frame->namesakes->count);
	if (frame->status != FRAME_DECODED)
		return;
	outermost = &frame->positions[frame->position_count - 1];
	putchar(' ');
	put_position(outermost);
	if (frame->pc < frame->symbol.address) {
		fputs(" (at the end of ", stdout);
		put_text(stdout, outermost->function);
		putchar(')');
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
		putchar('\n');
	start_added_line(line);
	fputs("Faulting access: ", stdout);
	put_text(stdout, access->sentence);
	if (position_of_access(access)) {
		fputs(", at ", stdout);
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
		fwrite(line->bytes, 1, body, stdout);
		for (size_t nth = first; nth < end; nth++)
			put_own_position(&splat->frames.at[nth]);
		fwrite(line->bytes + body, 1, line->size - body, stdout);
		if (splat->access.sentence && splat->access.fault.line == i)
			print_access(line, &splat->access);
	}
}

static void put_field(const char *key, const char *text)
{
	fputs(key, stdout);
	put_json(stdout, text);
}

static void put_json_position(const struct dws_position *position)
{
	put_field("\"function\":", position ? position->function : NULL);
	put_field(",\"file\":", position ? position->file : NULL);
	if (position && position->line)
		printf(",\"line\":%" PRIu64, position->line);
	else
		fputs(",\"line\":null", stdout);
}

static void print_json_frame(const struct splat *splat, const struct frame *frame, size_t number)
{
	static const char *const statuses[] = {
		[FRAME_DECODED] = "decoded",	 [FRAME_AMBIGUOUS] = "ambiguous",
		[FRAME_NO_LINE] = "no-line",	 [FRAME_NO_FUNCTION] = "no-function",
		[FRAME_NO_MODULE] = "no-module", [FRAME_OTHER_BUILD] = "other-build",
	};

	printf("{\"kind\":\"frame\",\"splat\":%zu,\"log_line\":%zu", number,
	       splat->lines.at[frame->line].number);
	put_field(",\"symbol\":", frame->function.name);
	printf(",\"offset\":%" PRIu64 ",\"size\":%" PRIu64, frame->offset, frame->function.length);
	put_field(",\"module\":", frame->function.module);
	printf(",\"reliable\":%s", frame->unreliable ? "false" : "true");
	put_field(",\"status\":", statuses[frame->status]);
	printf(",\"return_address\":%s,\"positions\":[", frame->status != FRAME_DECODED ? "null" :
							 frame->is_return		? "true" :
											  "false");
	for (size_t i = 0; i < frame->position_count; i++) {
		fputs(i ? ",{" : "{", stdout);
		put_json_position(&frame->positions[i]);
		putchar('}');
	}
	puts("]}");
}

static void print_json_access(const struct splat *splat, size_t number)
{
	const struct named_access *access = &splat->access;
	const struct fault *fault = &access->fault;

	printf("{\"kind\":\"access\",\"splat\":%zu,\"log_line\":%zu", number,
	       splat->lines.at[fault->line].number);
	put_field(",\"access\":", fault->kind ? fault_kind_name(fault->kind) : NULL);
	if (fault->granule)
		printf(",\"address\":\"0x%" PRIx64 "\"", fault->address);
	else
		fputs(",\"address\":null", stdout);
	put_field(",\"pointer\":", access->pointer);
	fputs(",\"candidates\":[", stdout);
	for (size_t i = 0; i < access->reading_count; i++) {
		const struct member *member = &access->readings[i];

		put_field(i ? ",{\"type\":" : "{\"type\":", member->type);
		printf(",\"offset\":%" PRIu64 ",\"members\":[", member->offset);
		for (size_t nth = 0; nth < member->path_count; nth++)
			put_field(nth ? "," : "", member->paths[nth]);
		fputs("]}", stdout);
	}
	fputs("],", stdout);
	put_json_position(position_of_access(access));
	put_field(",\"text\":", access->sentence);
	puts("}");
}

void print_splat_json(const struct splat *splat, size_t number)
{
	vec_for_each(frame, &splat->frames)
		print_json_frame(splat, frame, number);
	if (splat->access.sentence)
		print_json_access(splat, number);
}
