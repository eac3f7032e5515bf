// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Prints an access as a line of text or JSON. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/types.h"
#include "util/escape.h"

static void put(const char *text)
{
	fputs_unlocked(text, stdout);
}

static void put_field(const char *key, const char *text)
{
	put(key);
	put_json(stdout, text);
}

/* A kernel has millions of rows, and printf() would take most of the time to write them. */
static void put_number(uint64_t number, unsigned int base)
{
	char digits[24], *first = digits + sizeof(digits) - 1;

	*first = '\0';
	do
		*--first = "0123456789abcdef"[number % base];
	while (number /= base);
	put(first);
}

static uint64_t elf_address(const struct dws_access *access)
{
	return access->section ? access->section_offset : access->pc;
}

static void put_json_answer(const struct dws_answer *answer)
{
	if (!answer) {
		put("\"type\":null,\"offset\":null,\"member\":null,\"members\":null");
		return;
	}
	put_field("\"type\":", answer->type);
	put(",\"offset\":");
	put_number(answer->offset, 10);
	put_field(",\"member\":", answer->member_count ? answer->members[0] : NULL);
	put(",\"members\":");
	for (size_t i = 0; answer->member_count > 1 && i < answer->member_count; i++)
		put_field(i ? "," : "[", answer->members[i]);
	put(answer->member_count > 1 ? "]" : "null");
}

static void put_json_place(const struct printer *printer, const struct dws_access *access)
{
	const char *file;
	unsigned int line;

	put("{\"pc\":\"0x");
	put_number(elf_address(access), 16);
	put_field("\",\"symbol\":", access->symbol);
	if (access->section)
		put_field(",\"section\":", access->section);
	if (!printer->lines)
		return;
	if (dws_object_line(printer->object, access->pc, &file, &line)) {
		put(",\"file\":null,\"line\":null");
		return;
	}
	put_field(",\"file\":", file);
	put(",\"line\":");
	put_number(line, 10);
}

static void put_json_row(const struct printer *printer, const struct dws_access *access)
{
	bool ambiguous = access->status == DWS_STATUS_AMBIGUOUS;

	put_json_place(printer, access);
	put_field(",\"access\":", dws_access_kind_name(access->kind));
	put(",\"size\":");
	if (access->size)
		put_number(access->size, 10);
	else
		put("null");
	put_field(",\"status\":", dws_status_name(access->status));
	put(",");
	put_json_answer(access->status == DWS_STATUS_TYPED ? access->answers[0] : NULL);
	put_field(",\"storage\":", dws_storage_name(access->storage));
	put_field(",\"variable\":", access->variable);
	put(",\"candidates\":");
	for (size_t i = 0; ambiguous && i < access->answer_count; i++) {
		put(i ? "},{" : "[{");
		put_json_answer(access->answers[i]);
	}
	put(ambiguous ? "}]" : "null");
	put_field(",\"reason\":", access->reason);
	if (printer->explain)
		put_field(",\"explain\":", access->explanation);
	put("}\n");
}

static void put_text_answer(const struct dws_answer *answer)
{
	put_text(stdout, answer->type);
	if (answer->offset || answer->member_count) {
		put(" +");
		put_number(answer->offset, 10);
	}
	for (size_t i = 0; i < answer->member_count; i++) {
		put(i ? ", " : " ");
		put_text(stdout, answer->members[i]);
	}
}

static void put_text_place(const struct dws_access *access)
{
	if (access->section) {
		put_text(stdout, access->section);
		put("+");
	}
	put("0x");
	put_number(elf_address(access), 16);
	put("  ");
	put_text(stdout, access->symbol ?: "?");
	if (access->symbol) {
		put("+0x");
		put_number(access->symbol_offset, 16);
	}
}

static void put_text_row(const struct printer *printer, const struct dws_access *access)
{
	const char *file;
	unsigned int line;

	put_text_place(access);
	printf("\t%-6s %2" PRIu32 "  ", dws_access_kind_name(access->kind), access->size);
	if (access->status != DWS_STATUS_TYPED) {
		put(dws_status_name(access->status));
		put(access->reason || access->answer_count ? ": " : "");
		put(access->reason ?: "");
	}
	for (size_t i = 0; i < access->answer_count; i++) {
		put(i ? " | " : "");
		put_text_answer(access->answers[i]);
	}
	if (access->storage != DWS_STORAGE_NONE) {
		printf("  (%s%s", dws_storage_name(access->storage), access->variable ? " " : "");
		put_text(stdout, access->variable ?: "");
		put(")");
	}
	if (printer->lines && !dws_object_line(printer->object, access->pc, &file, &line)) {
		put("  ");
		put_text(stdout, file);
		printf(":%u", line);
	}
	if (access->explanation) {
		put("\n\t");
		put_text(stdout, access->explanation);
	}
	put("\n");
}

int print_access(const struct dws_access *access, void *context)
{
	struct printer *printer = context;

	printer->rows++;
	if (printer->format == FORMAT_JSON)
		put_json_row(printer, access);
	else
		put_text_row(printer, access);
	return ferror_unlocked(stdout);
}
