// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Prints what changed in one struct, as text or as a line of JSON. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/json.h"
#include "cli/layout.h"

/* The widths of the columns of members. The name comes last, as it may be of any length. */
#define OFFSET_COLUMN 18
#define SIZE_COLUMN 14
#define LINE_COLUMN 10
#define VALUE_SIZE 40

enum struct_status struct_status_of(const struct dws_struct_change *change)
{
	if (!change->before || !change->after)
		return change->after ? STRUCT_ADDED : STRUCT_REMOVED;
	return change->differs ? STRUCT_CHANGED : STRUCT_UNCHANGED;
}

static const char *status_word(const struct dws_struct_change *change)
{
	static const char *const words[] = { "changed", "added", "removed", "unchanged" };

	return words[struct_status_of(change)];
}

static const char *member_word(const struct dws_member_change *change)
{
	const struct dws_struct_member *before = change->before, *after = change->after;

	if (!before || !after)
		return after ? "added" : "removed";
	return before->offset != after->offset || before->bit_offset != after->bit_offset ?
		       "moved" :
		       "resized";
}

static uint64_t lines_of(const struct dws_struct *whole, uint32_t line)
{
	return (whole->size + line - 1) / line;
}

static void print_figure(const char *label, uint64_t before, uint64_t after)
{
	out_format("%s%" PRIu64, label, before);
	if (after != before)
		out_format(" -> %" PRIu64 " (%+" PRId64 ")", after, (int64_t)(after - before));
}

static void print_heading(const struct dws_struct_change *change, uint32_t line)
{
	const struct dws_struct *before = change->before ?: change->after;
	const struct dws_struct *after = change->after ?: before;

	// NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a change has at least one side
	out_text(after->name);
	if (change->unit && *change->unit) {
		out_word(" in ");
		out_text(change->unit);
	}
	if (!change->differs)
		out_format(": %s", status_word(change));
	print_figure("\n  size ", before->size, after->size);
	print_figure(", cache lines ", lines_of(before, line), lines_of(after, line));
	if (before->knows_holes && after->knows_holes) {
		print_figure(", holes ", before->holes, after->holes);
		if (before->holes || after->holes)
			print_figure(", bytes in holes ", before->hole_bytes, after->hole_bytes);
		print_figure(", padding ", before->padding, after->padding);
	} else {
		out_word(", holes unknown");
	}
	out_char('\n');
}

/* One side of a member, as its columns show it. */
struct values {
	char offset[VALUE_SIZE], size[VALUE_SIZE], line[VALUE_SIZE];
};

static struct values values_of(const struct dws_struct_member *member, uint32_t line)
{
	struct values values = { .size = "?" };

	// NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a change has at least one side
	snprintf(values.line, VALUE_SIZE, "%" PRIu64, member->offset / line);
	if (member->bit_size) {
		snprintf(values.offset, VALUE_SIZE, "%" PRIu64 ":%" PRIu32, member->offset,
			 member->bit_offset);
		snprintf(values.size, VALUE_SIZE, ":%" PRIu32, member->bit_size);
		return values;
	}
	snprintf(values.offset, VALUE_SIZE, "%" PRIu64, member->offset);
	if (member->knows_size)
		snprintf(values.size, VALUE_SIZE, "%" PRIu64, member->size);
	return values;
}

static void print_column(int width, const char *before, const char *after)
{
	char text[3 * VALUE_SIZE];

	snprintf(text, sizeof(text), "%s -> %s", before, after);
	out_format(" %*s", width, strcmp(before, after) == 0 ? after : text);
}

static void print_member(const struct dws_member_change *change, uint32_t line)
{
	const struct dws_struct_member *member = change->after ?: change->before;
	struct values before = values_of(change->before ?: member, line);
	struct values after = values_of(member, line);

	out_format("  %-7s", member_word(change));
	print_column(OFFSET_COLUMN, before.offset, after.offset);
	print_column(SIZE_COLUMN, before.size, after.size);
	print_column(LINE_COLUMN, before.line, after.line);
	out_spaces(2);
	out_text(member->path);
	out_char('\n');
}

void print_struct_text(const struct dws_struct_change *change, uint32_t line)
{
	print_heading(change, line);
	if (change->member_count)
		out_format("  %-7s %*s %*s %*s  member\n", "", OFFSET_COLUMN, "offset", SIZE_COLUMN,
			   "size", LINE_COLUMN, "line");
	for (size_t i = 0; i < change->member_count; i++)
		print_member(change->members[i], line);
	out_char('\n');
	out_end_record();
}

static void json_struct(const char *key, const struct dws_struct *whole, uint32_t line)
{
	if (!whole) {
		json_null(key);
		return;
	}
	json_object(key);
	json_number("size", whole->size);
	json_number("cache_lines", lines_of(whole, line));
	json_number_or_null("holes", whole->holes, whole->knows_holes);
	json_number_or_null("hole_bytes", whole->hole_bytes, whole->knows_holes);
	json_number_or_null("padding", whole->padding, whole->knows_holes);
	json_end_object();
}

static void json_member(const char *key, const struct dws_struct_member *member, uint32_t line)
{
	if (!member) {
		json_null(key);
		return;
	}
	json_object(key);
	json_string("type", member->type);
	json_number("offset", member->offset);
	json_number_or_null("size", member->size, member->knows_size);
	json_number_or_null("bit_offset", member->bit_offset, member->bit_size);
	json_number_or_null("bit_size", member->bit_size, member->bit_size);
	json_number("cache_line", member->offset / line);
	json_end_object();
}

void print_struct_json(const struct dws_struct_change *change, uint32_t line)
{
	json_line();
	json_word("kind", "struct");
	json_string("type", (change->after ?: change->before)->name);
	json_word("status", status_word(change));
	json_string("unit", change->unit && *change->unit ? change->unit : NULL);
	json_struct("old", change->before, line);
	json_struct("new", change->after, line);
	json_array("members");
	for (size_t i = 0; i < change->member_count; i++) {
		const struct dws_member_change *member = change->members[i];

		json_object(NULL);
		json_string("member", (member->after ?: member->before)->path);
		json_word("status", member_word(member));
		json_member("old", member->before, line);
		json_member("new", member->after, line);
		json_end_object();
	}
	json_end_array();
	json_end_line();
}
