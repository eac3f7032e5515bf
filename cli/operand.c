// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the function, the offset and the address in a line from an oops, objdump, gdb or perf. */
#include "cli/operand.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "cli/cli.h"

#define BLANKS " \t"
#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"
/* A shorter word of hexadecimal digits, such as "add", is more likely a name. */
#define SHORTEST_BARE_ADDRESS 8

/* Each take_ function moves *@at past what it finds there, and leaves it alone otherwise. */
static bool take(const char **at, const char *text)
{
	if (!starts_with(*at, text))
		return false;
	*at += strlen(text);
	return true;
}

static bool is_in_name(char c)
{
	return isalnum((unsigned char)c) || (c && strchr("_.$~", c)) || (c & 0x80);
}

static bool take_number(const char **at, int base, uint64_t *number)
{
	char *end;

	errno = 0;
	*number = strtoull(*at, &end, base);
	if (!isxdigit((unsigned char)**at) || errno || end == *at || is_in_name(*end))
		return false;
	*at = end;
	return true;
}

/* gdb writes an offset in decimal, and objdump with 0x. */
static bool take_offset(const char **at, uint64_t *offset)
{
	return take_number(at, starts_with(*at, "0x") ? 16 : 10, offset);
}

static const char *skip_blanks(const char *at)
{
	return at + strspn(at, BLANKS);
}

static char *copy(struct arena *arena, const char *start, const char *end)
{
	return arena_format(arena, "%.*s", (int)(end - start), start);
}

/* "[ 12.345678]", "[ T1]" and "<4>", also in the pieces that a shell makes of them. */
static size_t stamp_length(const char *at)
{
	size_t length = strspn(at + 1, DIGITS);

	if (*at == '<')
		return length && at[length + 1] == '>' ? length + 2 : 0;
	if (*at == '[' && at[1] != '<') {
		length = strcspn(at, "]");
		return length + (at[length] == ']');
	}
	length = strspn(at, DIGITS ".TC");
	return at[length] == ']' ? length + 1 : 0;
}

/* The words before a program counter or a frame, on each architecture and in gdb. */
static size_t label_length(const char *at)
{
	static const char *const labels[] = { "RIP", "EIP", "IP", "NIP", "LR", "PC", "pc", "lr",
					      "epc", "ra",  "is", "at",	 "?",  "=>", "" };

	for (size_t i = 0; i < ARRAY_SIZE(labels); i++) {
		const char *end = at;

		if (!take(&end, labels[i]))
			continue;
		take(&end, ":");
		if (end > at && strchr(BLANKS, *end))
			return (size_t)(end - at);
	}
	return *at == '#' ? 1 + strspn(at + 1, DIGITS) : 0;
}

size_t lead_length(const char *text)
{
	const char *at = text, *syslog = strstr(text, " kernel: ");

	if (syslog)
		at = skip_blanks(syslog + strlen(" kernel: "));
	for (size_t length; *at && (length = stamp_length(at) ?: label_length(at));)
		at = skip_blanks(at + length);
	return (size_t)(at - text);
}

/* Returns the start of the name that ends at @end. Any character may be inside its brackets. */
static const char *name_start(const char *text, const char *end)
{
	const char *at = memmem(text, (size_t)(end - text), "operator", strlen("operator"));
	size_t depth = 0;

	if (!at || is_in_name(at[strlen("operator")]))
		at = end;
	for (; at > text; at--) {
		if (strchr(")>]}", at[-1]))
			depth++;
		else if (depth)
			depth -= !!strchr("(<[{", at[-1]);
		else if (at[-1] == ':' && at - text > 1 && at[-2] == ':')
			at--;
		else if (!is_in_name(at[-1]) && !starts_with(at - 1, " const+") &&
			 !starts_with(at - 1, " [clone "))
			break;
	}
	return at;
}

bool take_module(struct arena *arena, const char **at, struct dws_function_query *function)
{
	const char *name = skip_blanks(*at), *id, *end;
	size_t length;

	if (!take(&name, "["))
		return false;
	length = strcspn(name, " :<]");
	id = skip_blanks(name + length);
	end = id + strspn(id, HEX_DIGITS);
	if (!length || *end != ']')
		return false;
	function->module = copy(arena, name, name + length);
	function->build_id = end > id ? copy(arena, id, end) : NULL;
	*at = end + 1;
	return true;
}

/*
 * Finds the first NAME+OFFSET in @text. With @sized, "/SIZE" must follow it. Without, the offset
 * must start with 0x.
 */
static bool find_offset(struct arena *arena, const char *text, bool sized, struct operand *operand)
{
	for (const char *plus = text; (plus = strchr(plus, '+')); plus++) {
		const char *at = plus + 1, *name;
		uint64_t offset, length = 0;

		if (!take_number(&at, 16, &offset) ||
		    !(sized ? take(&at, "/") && take_number(&at, 16, &length) : plus[2] == 'x'))
			continue;
		name = name_start(text, plus);
		if (name == plus)
			continue;
		operand->function.name = copy(arena, name, plus);
		operand->function.length = length;
		operand->offset = offset;
		operand->has_offset = true;
		take_module(arena, &at, &operand->function);
		return true;
	}
	return false;
}

/* "NAME" or "NAME+OFFSET" from @start to @end, with an offset as gdb and objdump write it. */
static void read_name_and_offset(struct arena *arena, const char *start, const char *end,
				 struct operand *operand)
{
	const char *plus = memrchr(start, '+', (size_t)(end - start));
	const char *digits = plus ? skip_blanks(plus + 1) : "";

	if (take_offset(&digits, &operand->offset) && digits == end)
		end = plus;
	else
		operand->offset = 0;
	while (end > start && end[-1] == ' ')
		end--;
	operand->function.name = end > start ? copy(arena, start, end) : NULL;
	operand->has_offset = true;
}

/* The end of "<NAME+OFFSET>", which starts at @at. A name may hold brackets that are not paired. */
static const char *label_end(const char *at)
{
	for (const char *end = at; (end = strchr(end, '>')); end++)
		if (!end[1] || (end[1] == ':' && end[2] != ':') || starts_with(end, "> and ") ||
		    starts_with(end, "> but "))
			return end;
	return NULL;
}

/* "<func+9>", "<+9>" or "<func>", at @at. gdb puts a cold part at a negative offset, as "<-9>". */
static bool parse_label(struct arena *arena, const char *at, struct operand *operand)
{
	const char *end = *at == '<' ? label_end(at) : NULL, *minus;

	if (!end)
		return false;
	minus = memrchr(at, '-', (size_t)(end - at));
	if (!minus || !isdigit((unsigned char)minus[1]) ||
	    minus + 1 + strspn(minus + 1, HEX_DIGITS "x") != end)
		read_name_and_offset(arena, at + 1, end, operand);
	operand->form = FORM_PLACE;
	return true;
}

/* Rust's "<A as B>::f::<C>" starts and ends with a bracket too. */
static bool is_only_label(const char *text)
{
	const char *end = *text == '<' ? label_end(text) : NULL;

	return end && (!strstr(text, ">::") || memrchr(text, '+', (size_t)(end - text)));
}

/* What gdb says of a register, a pointer or a line: "... 0x1139 <func+9> ...". */
static bool find_label(struct arena *arena, const char *text, struct operand *operand)
{
	for (const char *number = text; (number = strstr(number, "0x")); number++) {
		const char *at = number;
		uint64_t address;

		if (take_number(&at, 16, &address) && take(&at, " ") &&
		    parse_label(arena, at, operand)) {
			operand->address = address;
			operand->has_address = true;
			return true;
		}
	}
	return false;
}

/*
 * Whether a line only looks like a row of objdump: a relocation, the file's heading, or the
 * remaining bytes of a long instruction. @rest is what follows its colon.
 */
static bool is_filler(const char *rest)
{
	const char *at = skip_blanks(rest);

	if (take(&at, "R_") || take(&at, "file format "))
		return true;
	return *rest == '\t' && *at && !at[strspn(at, DIGITS "abcdef ")] &&
	       strspn(at, DIGITS "abcdef") == 2;
}

/* Skips the segment, such as "0010:", before x86's instruction pointer. */
static void skip_segment(const char **at)
{
	const char *end = *at + strspn(*at, HEX_DIGITS);

	if (end - *at == 4 && take(&end, ":") && !strchr(BLANKS ":", *end))
		*at = end;
}

/* Parses the forms that start with an address and are more than a bare number. */
static bool parse_address(struct arena *arena, const char *text, struct operand *operand)
{
	const char *at = text;
	bool bracketed, bare;

	skip_segment(&at);
	bracketed = take(&at, "[<") || take(&at, "([<");
	bare = !starts_with(at, "0x");
	if (!take_number(&at, 16, &operand->address))
		return false;
	if (bracketed) {
		operand->form = FORM_PLACE;
		if (!take(&at, ">]"))
			return false;
	} else if (at[0] == ':' && strchr(BLANKS, at[1])) {
		operand->form = is_filler(at + 1) ? FORM_FILLER : FORM_ROW;
	} else if (*at == ' ' && parse_label(arena, at + 1, operand)) {
		if (bare && text[strlen(text) - 1] == ':')
			operand->form = FORM_HEADING;
		operand->has_offset &= operand->form != FORM_HEADING || operand->offset;
	} else if (!*at ? !!strchr(text, ':') :
			  strchr(BLANKS, *at) && (!bare || at - text >= SHORTEST_BARE_ADDRESS ||
						  strstr(at, "+0x"))) {
		operand->form = FORM_PLACE;
		find_offset(arena, at, false, operand);
	} else {
		return false;
	}
	return operand->has_address = true;
}

/* gdb's "*0x1139", "*func+9" and "*(func+0x9)", and its answer "func + 9 in section .text". */
static bool parse_expression(struct arena *arena, const char *text, struct operand *operand)
{
	const char *end = strstr(text, " in section "), *at;

	if (!end && !take(&text, "*"))
		return false;
	end = end ?: text + strlen(text);
	if (*text == '(' && end[-1] == ')') {
		text++;
		end--;
	}
	at = text;
	operand->form = FORM_PLACE;
	operand->has_address =
		isdigit((unsigned char)*at) && take_offset(&at, &operand->address) && at == end;
	if (!operand->has_address)
		read_name_and_offset(arena, text, end, operand);
	return true;
}

/* A number without 0x may be a name too. A module may follow, as in /proc/kallsyms. */
static void parse_typed(struct arena *arena, const char *text, struct operand *operand)
{
	const char *end = text + strlen(text), *bracket = strrchr(text, '['), *plus;
	char *name;

	if (bracket && bracket > text && strchr(BLANKS, bracket[-1]) &&
	    strchr(bracket, ']') == end - 1) {
		const char *at = bracket;

		if (take_module(arena, &at, &operand->function))
			end = bracket;
	}
	while (end > text && strchr(BLANKS, end[-1]))
		end--;
	name = copy(arena, text, end);
	if (!name)
		return;
	plus = strrchr(name, '+');
	operand->has_offset = plus && plus > name && parse_hex(plus + 1, &operand->offset);
	operand->has_address = parse_hex(name, &operand->address);
	if (operand->has_offset)
		name[plus - name] = '\0';
	if (!operand->has_address || !isdigit((unsigned char)*name))
		operand->function.name = name;
}

/* perf script's "func+0x9 (/usr/bin/app)", also at the end of a sample's line. */
static bool parse_perf_frame(struct arena *arena, const char *text, struct operand *operand)
{
	const char *plus = strrchr(text, '+'), *at = plus ? plus + 1 : "";
	uint64_t offset;

	if (!take_number(&at, 16, &offset) || !take(&at, " (") ||
	    !find_offset(arena, text, false, operand))
		return false;
	operand->form = FORM_PLACE;
	return true;
}

static bool parse_pasted(struct arena *arena, const char *text, struct operand *operand)
{
	if (parse_address(arena, text, operand) || find_label(arena, text, operand) ||
	    parse_expression(arena, text, operand) || parse_perf_frame(arena, text, operand))
		return true;
	if (!is_only_label(text) || !parse_label(arena, text, operand))
		return false;
	if (!operand->offset && operand->function.name) {
		operand->form = FORM_TYPED;
		operand->has_offset = false;
	}
	return true;
}

static char *trimmed(struct arena *arena, const char *text)
{
	const char *end = text + strlen(text);

	while (isspace((unsigned char)*text))
		text++;
	while (end > text && isspace((unsigned char)end[-1]))
		end--;
	return copy(arena, text, end);
}

struct operand parse_operand(struct arena *arena, const char *whole)
{
	const char *text = trimmed(arena, whole) ?: "";
	struct operand operand = { .text = text, .function.size = sizeof(operand.function) };
	size_t lead = lead_length(text);

	if (find_offset(arena, text, true, &operand)) {
		operand.form = FORM_FRAME;
		return operand;
	}
	/* A function may be called "pc" or "at". */
	if (!text[lead] || (text[lead] == '(' && text[lead + 1] != '['))
		lead = 0;
	operand.stamped = lead && !strchr("=#", *text);
	if (!parse_pasted(arena, text + lead, &operand)) {
		operand.form = FORM_TYPED;
		parse_typed(arena, text + lead, &operand);
	}
	if (operand.stamped && operand.has_address && operand.form != FORM_FILLER) {
		operand.form = FORM_REGISTER;
		operand.function.name = operand.has_offset ? operand.function.name : NULL;
	}
	return operand;
}
