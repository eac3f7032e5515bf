// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Prints an access as a line of text or JSON. */
#include "cli/json.h"
#include "cli/types.h"

#define KIND_WIDTH 6

static uint64_t elf_address(const struct dws_access *access)
{
	return access->section ? access->section_offset : access->pc;
}

/* With no @answer, each field is null. */
static void put_json_answer(const struct dws_answer *answer)
{
	size_t members = answer ? answer->member_count : 0;

	json_string("type", answer ? answer->type : NULL);
	json_number_or_null("offset", answer ? answer->offset : 0, answer);
	json_string("member", members ? answer->members[0] : NULL);
	if (members > 1)
		json_strings("members", answer->members, members);
	else
		json_null("members");
}

static void put_json_place(const struct printer *printer, const struct dws_access *access)
{
	const char *file = NULL;
	unsigned int line = 0;
	bool known;

	json_address("pc", elf_address(access));
	json_string("symbol", access->symbol);
	if (access->section)
		json_string("section", access->section);
	if (!printer->lines)
		return;
	known = !dws_object_line(printer->object, access->pc, &file, &line);
	json_string("file", known ? file : NULL);
	json_number_or_null("line", line, known);
}

static void put_json_candidates(const struct dws_access *access)
{
	if (access->status != DWS_STATUS_AMBIGUOUS) {
		json_null("candidates");
		return;
	}
	json_array("candidates");
	for (size_t i = 0; i < access->answer_count; i++) {
		json_object(NULL);
		put_json_answer(access->answers[i]);
		json_end_object();
	}
	json_end_array();
}

static void put_json_explanation(const struct dws_access *access)
{
	json_string("explain", access->explanation);
	json_array("rules");
	for (size_t i = 0; i < access->rule_count; i++)
		json_word(NULL, access->rules[i]->name);
	json_end_array();
}

static void put_json_row(const struct printer *printer, const struct dws_access *access)
{
	json_line();
	put_json_place(printer, access);
	json_word("access", dws_access_kind_name(access->kind));
	json_number_or_null("size", access->size, access->size);
	json_word("status", dws_status_name(access->status));
	put_json_answer(access->status == DWS_STATUS_TYPED ? access->answers[0] : NULL);
	json_word("storage", dws_storage_name(access->storage));
	json_string("variable", access->variable);
	json_string("from", access->from);
	put_json_candidates(access);
	json_word("reason", access->reason);
	if (printer->explain)
		put_json_explanation(access);
	json_end_line();
}

static void put_text_answer(const struct dws_answer *answer)
{
	out_text(answer->type);
	if (answer->offset || answer->member_count) {
		out_word(" +");
		out_decimal(answer->offset);
	}
	for (size_t i = 0; i < answer->member_count; i++) {
		if (i)
			out_char(',');
		out_char(' ');
		out_text(answer->members[i]);
	}
}

static void put_text_place(const struct dws_access *access)
{
	if (access->section) {
		out_text(access->section);
		out_char('+');
	}
	out_word("0x");
	out_hex(elf_address(access));
	out_word("  ");
	out_text(access->symbol ?: "?");
	if (access->symbol) {
		out_word("+0x");
		out_hex(access->symbol_offset);
	}
}

static void put_text_kind(const struct dws_access *access)
{
	const char *kind = dws_access_kind_name(access->kind);

	out_char('\t');
	out_word(kind);
	out_spaces(KIND_WIDTH + 1 - min(strlen(kind), KIND_WIDTH));
	out_padded_decimal(access->size, 2, ' ');
	out_word("  ");
}

static void put_text_storage(const struct dws_access *access)
{
	out_word("  (");
	out_word(dws_storage_name(access->storage));
	if (access->variable) {
		out_char(' ');
		out_text(access->variable);
	}
	out_char(')');
	if (access->from && access->storage == DWS_STORAGE_POINTER) {
		out_word(" in ");
		out_text(access->from);
	}
}

static void put_text_row(const struct printer *printer, const struct dws_access *access)
{
	const char *file;
	unsigned int line;

	put_text_place(access);
	put_text_kind(access);
	if (access->status != DWS_STATUS_TYPED) {
		out_word(dws_status_name(access->status));
		if (access->reason || access->answer_count)
			out_word(": ");
		if (access->reason)
			out_word(access->reason);
	}
	for (size_t i = 0; i < access->answer_count; i++) {
		if (i)
			out_word(" | ");
		put_text_answer(access->answers[i]);
	}
	if (access->storage != DWS_STORAGE_NONE)
		put_text_storage(access);
	if (printer->lines && !dws_object_line(printer->object, access->pc, &file, &line)) {
		out_word("  ");
		out_text(file);
		out_char(':');
		out_decimal(line);
	}
	if (access->explanation) {
		out_word("\n\t");
		out_text(access->explanation);
	}
	out_char('\n');
	out_end_record();
}

int print_row(const struct dws_access *access, void *context)
{
	struct printer *printer = context;

	printer->rows++;
	if (printer->format == FORMAT_JSON)
		put_json_row(printer, access);
	else
		put_text_row(printer, access);
	return out_failed();
}
