// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Prints an access as a line of text or JSON. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/types.h"
#include "util/escape.h"

/* A kernel has millions of rows. A call of stdio for each piece would take most of the time. */
struct line {
	size_t length;
	char text[512];
};

static void flush(struct line *line)
{
	fwrite_unlocked(line->text, 1, line->length, stdout);
	line->length = 0;
}

/* For our own words, which are short. */
static inline void put(struct line *line, const char *text)
{
	size_t length = strlen(text);

	if (length > sizeof(line->text) - line->length)
		flush(line);
	memcpy(line->text + line->length, text, length);
	line->length += length;
}

static void put_string(struct line *line, const char *text)
{
	size_t length = text ? plain_length(text) : 0;

	if (!text) {
		put(line, "null");
	} else if (text[length] || length + 2 > sizeof(line->text) - line->length) {
		flush(line);
		put_json(stdout, text);
	} else {
		line->text[line->length] = line->text[line->length + 1 + length] = '"';
		memcpy(line->text + line->length + 1, text, length);
		line->length += length + 2;
	}
}

static inline void put_field(struct line *line, const char *key, const char *text)
{
	put(line, key);
	put_string(line, text);
}

/* One of the library's own words, which need no escapes. */
static inline void put_word(struct line *line, const char *key, const char *word)
{
	put(line, key);
	if (!word) {
		put(line, "null");
		return;
	}
	put(line, "\"");
	put(line, word);
	put(line, "\"");
}

static void put_name(struct line *line, const char *text)
{
	flush(line);
	put_text(stdout, text);
}

static inline void put_number(struct line *line, uint64_t number, unsigned int base)
{
	char digits[24], *first = digits + sizeof(digits) - 1;

	*first = '\0';
	do
		*--first = "0123456789abcdef"[number % base];
	while (number /= base);
	put(line, first);
}

static uint64_t elf_address(const struct dws_access *access)
{
	return access->section ? access->section_offset : access->pc;
}

static void put_json_answer(struct line *line, const struct dws_answer *answer)
{
	if (!answer) {
		put(line, "\"type\":null,\"offset\":null,\"member\":null,\"members\":null");
		return;
	}
	put_field(line, "\"type\":", answer->type);
	put(line, ",\"offset\":");
	put_number(line, answer->offset, 10);
	put_field(line, ",\"member\":", answer->member_count ? answer->members[0] : NULL);
	put(line, ",\"members\":");
	for (size_t i = 0; answer->member_count > 1 && i < answer->member_count; i++)
		put_field(line, i ? "," : "[", answer->members[i]);
	put(line, answer->member_count > 1 ? "]" : "null");
}

static void put_json_place(struct line *line, const struct printer *printer,
			   const struct dws_access *access)
{
	const char *file;
	unsigned int number;

	put(line, "{\"pc\":\"0x");
	put_number(line, elf_address(access), 16);
	put_field(line, "\",\"symbol\":", access->symbol);
	if (access->section)
		put_field(line, ",\"section\":", access->section);
	if (!printer->lines)
		return;
	if (dws_object_line(printer->object, access->pc, &file, &number)) {
		put(line, ",\"file\":null,\"line\":null");
		return;
	}
	put_field(line, ",\"file\":", file);
	put(line, ",\"line\":");
	put_number(line, number, 10);
}

static void put_json_row(struct line *line, const struct printer *printer,
			 const struct dws_access *access)
{
	bool ambiguous = access->status == DWS_STATUS_AMBIGUOUS;

	put_json_place(line, printer, access);
	put_word(line, ",\"access\":", dws_access_kind_name(access->kind));
	put(line, ",\"size\":");
	if (access->size)
		put_number(line, access->size, 10);
	else
		put(line, "null");
	put_word(line, ",\"status\":", dws_status_name(access->status));
	put(line, ",");
	put_json_answer(line, access->status == DWS_STATUS_TYPED ? access->answers[0] : NULL);
	put_word(line, ",\"storage\":", dws_storage_name(access->storage));
	put_field(line, ",\"variable\":", access->variable);
	put(line, ",\"candidates\":");
	for (size_t i = 0; ambiguous && i < access->answer_count; i++) {
		put(line, i ? "},{" : "[{");
		put_json_answer(line, access->answers[i]);
	}
	put(line, ambiguous ? "}]" : "null");
	put_word(line, ",\"reason\":", access->reason);
	if (printer->explain)
		put_field(line, ",\"explain\":", access->explanation);
	put(line, "}\n");
}

static void put_text_answer(struct line *line, const struct dws_answer *answer)
{
	put_name(line, answer->type);
	if (answer->offset || answer->member_count) {
		put(line, " +");
		put_number(line, answer->offset, 10);
	}
	for (size_t i = 0; i < answer->member_count; i++) {
		put(line, i ? ", " : " ");
		put_name(line, answer->members[i]);
	}
}

static void put_text_place(struct line *line, const struct dws_access *access)
{
	if (access->section) {
		put_name(line, access->section);
		put(line, "+");
	}
	put(line, "0x");
	put_number(line, elf_address(access), 16);
	put(line, "  ");
	put_name(line, access->symbol ?: "?");
	if (access->symbol) {
		put(line, "+0x");
		put_number(line, access->symbol_offset, 16);
	}
}

static void put_text_row(struct line *line, const struct printer *printer,
			 const struct dws_access *access)
{
	const char *file;
	unsigned int number;

	put_text_place(line, access);
	flush(line);
	printf("\t%-6s %2" PRIu32 "  ", dws_access_kind_name(access->kind), access->size);
	if (access->status != DWS_STATUS_TYPED) {
		put(line, dws_status_name(access->status));
		put(line, access->reason || access->answer_count ? ": " : "");
		put(line, access->reason ?: "");
	}
	for (size_t i = 0; i < access->answer_count; i++) {
		put(line, i ? " | " : "");
		put_text_answer(line, access->answers[i]);
	}
	if (access->storage != DWS_STORAGE_NONE) {
		put(line, "  (");
		put(line, dws_storage_name(access->storage));
		put(line, access->variable ? " " : "");
		put_name(line, access->variable ?: "");
		put(line, ")");
	}
	if (printer->lines && !dws_object_line(printer->object, access->pc, &file, &number)) {
		put(line, "  ");
		put_name(line, file);
		put(line, ":");
		put_number(line, number, 10);
	}
	if (access->explanation) {
		put(line, "\n\t");
		put_name(line, access->explanation);
	}
	put(line, "\n");
}

int print_row(const struct dws_access *access, void *context)
{
	struct printer *printer = context;
	struct line line;

	line.length = 0;
	printer->rows++;
	if (printer->format == FORMAT_JSON)
		put_json_row(&line, printer, access);
	else
		put_text_row(&line, printer, access);
	flush(&line);
	return ferror_unlocked(stdout);
}
