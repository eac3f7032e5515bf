// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Takes one line of a kernel's log apart: its margin, its frames and the labels before them. */
#include <ctype.h>

#include "cli/oops.h"
#include "cli/operand.h"

#define ESCAPE '\033'
#define SHORTEST_ADDRESS 8
/* The kernel prints at most two frames in a line. The limit bounds the work on a long line. */
#define MAX_FRAMES_IN_LINE 8

/* The length of the terminal's control sequence at @at, such as a colour, or 0. */
static size_t sequence_length(const char *at, const char *end)
{
	const char *last = at + 2;

	if (*at != ESCAPE || end - at < 3 || at[1] != '[')
		return 0;
	while (last < end && *last >= ' ' && *last < '@')
		last++;
	return (size_t)(last - at) + (last < end);
}

/*
 * The length of a stamp such as "[   12.345678]", "[  T123]", "[Fri Jan  1 10:00:00 2027]" or "<4>"
 * at @at, or 0. An address in brackets is not a stamp.
 */
static size_t stamp_length(const char *at)
{
	size_t length;

	if (*at == '<') {
		length = strspn(at + 1, DIGITS);
		return length && at[length + 1] == '>' ? length + 2 : 0;
	}
	if (*at != '[' || at[1] == '<' || strspn(at + 1, HEX_DIGITS) >= SHORTEST_ADDRESS)
		return 0;
	length = strcspn(at, "]");
	return at[length] && strcspn(at, DIGITS) < length ? length + 1 : 0;
}

static size_t margin_length(const char *text)
{
	const char *at = text, *syslog = after(text, "kernel: ");
	const char *first = text + strspn(text, " ");

	/*
	 * A TAP result may quote the kernel. Its start must not become the margin, or the lines
	 * that are added with that margin would look like results too.
	 */
	if (syslog && !starts_with(first, "ok ") && !starts_with(first, "not ok "))
		at = syslog;
	for (;;) {
		const char *next = at + strspn(at, " ");
		size_t length = stamp_length(next) ?: strspn(next, ">|") ?: starts_with(next, "# ");

		if (!length)
			return (size_t)(at - text) + (at > text && at[-1] != ' ' && *at == ' ');
		at = next + length;
	}
}

struct log_line read_log_line(const char *bytes, size_t size, char *text)
{
	const char *end = bytes + size;
	char *out = text;

	for (const char *at = bytes; at < end;) {
		size_t skipped = sequence_length(at, end);

		/* Mail programs and web pages put no-break spaces for blanks. */
		if (!skipped && *at == '\xc2' && at + 1 < end && at[1] == '\xa0') {
			*out++ = ' ';
			skipped = 2;
		} else if (!skipped) {
			*out++ = (char)((unsigned char)*at < ' ' ? ' ' : *at);
		}
		at += skipped ?: 1;
	}
	while (out > text && out[-1] == ' ')
		out--;
	*out = '\0';
	return (struct log_line){
		.bytes = bytes, .size = size, .text = text, .margin = margin_length(text)
	};
}

bool may_have_frame(const struct log_line *line)
{
	return strstr(line->text, "+0x") && strstr(line->text, "/0x");
}

/* What follows the first of @labels that starts a word in @text, or NULL. */
static const char *after_label(const char *text, const char *const *labels)
{
	for (; *labels; labels++) {
		const char *found = strstr(text, *labels);

		if (found && (found == text || !isalpha((unsigned char)found[-1])))
			return found + strlen(*labels);
	}
	return NULL;
}

const char *after_pc_label(const char *text)
{
	static const char *const labels[] = { "RIP: ",	   "EIP: ", "pc : ",	   "epc : ",
					      "PC is at ", "NIP [", "Krnl PSW : ", NULL };

	return after_label(text, labels);
}

static bool has_link_label(const char *text)
{
	static const char *const labels[] = { "lr : ", "ra : ", "LR is at ", "LR [", NULL };

	return after_label(text, labels);
}

/* The last long hexadecimal number in @lead, if no word follows it; or 0. */
static uint64_t address_in(const char *lead)
{
	size_t end = strlen(lead), start;

	while (end && strchr(" (>]", lead[end - 1]))
		end--;
	for (start = end; start && isxdigit((unsigned char)lead[start - 1]);)
		start--;
	return end - start >= SHORTEST_ADDRESS ? strtoull(lead + start, NULL, 16) : 0;
}

/*
 * A line of a trace has only addresses and marks before its frame, or arm's "CALLEE from". It is
 * indented, which shows after a margin such as "HOST: ".
 */
static bool is_trace_lead(const char *lead)
{
	size_t length = strlen(lead);

	if (ends_with(lead, length, ":  "))
		return true;
	while (length && strchr(" (?", lead[length - 1]))
		length--;
	return !length || strchr("];" DIGITS, lead[length - 1]) || ends_with(lead, length, " from");
}

/* @lead is what stands between the margin and the frame, and @rest follows the frame. */
static void read_role(struct frame *frame, const char *lead, const char *rest)
{
	size_t length = strlen(lead);

	/* s390 marks the last branch as it does a frame, so settle_roles() finds that one. */
	if (after_pc_label(lead) || strstr(lead, "- interrupt: ") || starts_with(rest, " (P"))
		frame->role = ROLE_PC;
	else if (has_link_label(lead))
		frame->role = ROLE_LINK;
	else if (strstr(lead, "WARNING: ") && strstr(lead, " at "))
		frame->role = ROLE_WARNING;
	else if (is_trace_lead(lead))
		frame->role = ROLE_TRACE;
	frame->unreliable = ends_with(lead, length, "? ") || strstr(rest, "(unreliable)") ||
			    strstr(lead, "([<");
	frame->has_mode_bit =
		strstr(lead, " is at ") || (frame->role == ROLE_TRACE && strstr(lead, " from "));
	frame->address = address_in(lead);
}

static bool is_in_symbol(char c)
{
	return isalnum((unsigned char)c) || c == '_' || c == '.' || c == '$';
}

/* Reads "+0xOFFSET/0xSIZE" at *@at. A size below the offset is one that was cut short. */
static bool take_offset_and_size(const char **at, struct frame *frame)
{
	char *end;

	frame->offset = strtoull(*at + 1, &end, 16);
	if (!starts_with(end, "/0x"))
		return false;
	frame->function.length = strtoull(end + 1, &end, 16);
	*at = end;
	return !isalnum((unsigned char)*end) && frame->function.length &&
	       frame->offset <= frame->function.length;
}

/* "[12345.678]" and "[T123456]" have the form of a module's name. */
static bool is_stamp(const char *name)
{
	return !name[1 + strspn(name + 1, DIGITS ".")] && strchr("TC" DIGITS, *name);
}

/* A mail program may have moved the "[MODULE]" of the line before to the start of this one. */
static void take_wrapped_module(struct splat *splat, const struct log_line *line)
{
	struct frame *last =
		splat->frames.count ? &splat->frames.at[splat->frames.count - 1] : NULL;
	const char *at = strrchr(line->text, '[');
	struct dws_function_query function;

	if (!last || last->line + 2 != splat->lines.count || last->function.module || !at ||
	    at > line->text + line->margin)
		return;
	function = last->function;
	if (take_module(&splat->arena, &at, &function) && !*at && function.module &&
	    !is_stamp(function.module))
		last->function = function;
}

void find_frames(struct splat *splat)
{
	const struct log_line *line = &splat->lines.at[splat->lines.count - 1];
	const char *lead = line->text + line->margin;
	size_t limit = splat->frames.count + MAX_FRAMES_IN_LINE;

	take_wrapped_module(splat, line);
	for (const char *plus = lead; splat->frames.count < limit && (plus = strstr(plus, "+0x"));
	     plus++) {
		struct frame frame = { .line = splat->lines.count - 1,
				       .function.size = sizeof(frame.function) };
		const char *name = plus, *rest = plus, *before;

		while (name > lead && is_in_symbol(name[-1]))
			name--;
		if (name == plus || !take_offset_and_size(&rest, &frame))
			continue;
		take_module(&splat->arena, &rest, &frame.function);
		frame.column = (size_t)(name - line->text);
		frame.function.name = arena_format(&splat->arena, "%.*s", (int)(plus - name), name);
		before = arena_format(&splat->arena, "%.*s", (int)(name - lead), lead);
		if (splat->arena.failed)
			return;
		read_role(&frame, before, rest);
		splat->arena.failed |= !vec_push(&splat->frames, frame);
		lead = rest;
		plus = rest - 1;
	}
}
