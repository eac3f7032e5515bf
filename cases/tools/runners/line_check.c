// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A line passes if each expectation has its access, and each typed access has its expectation. */
#include "cases/tools/runners/line_check.h"

#include <inttypes.h>

#include "cases/tools/runners/match.h"
#include "util/escape.h"

const char *line_check_start(struct line_check *check, const struct manifest_line *line)
{
	*check = (struct line_check){ .line = line };
	if (!line->expectations.count || line->expectations.count > MAX_EXPECTATIONS)
		return "the line has no expectation, or too many";
	if (!line->insns.count)
		return "the line has an expectation but no instruction";
	for (size_t i = 0; i < line->expectations.count; i++) {
		const char *problem =
			expectation_parse(line->expectations.at[i], &check->expectations[i]);

		if (problem)
			return problem;
		check->met[i] = check->expectations[i].claim == CLAIM_NONE;
	}
	return NULL;
}

bool line_check_add(struct line_check *check, const struct dws_access *access)
{
	bool allowed = access->status != DWS_STATUS_TYPED || is_stack_access(access);

	for (size_t i = 0; i < check->line->expectations.count; i++) {
		const struct expectation *expectation = &check->expectations[i];

		if (expectation->claim == CLAIM_NONE && !is_stack_access(access))
			check->met[i] = false;
		if (access_fulfils(access, expectation))
			check->met[i] = true;
		allowed = allowed || expectation_covers(expectation, access);
	}
	check->contradicted |= !allowed;
	return allowed;
}

bool line_check_passed(const struct line_check *check)
{
	for (size_t i = 0; i < check->line->expectations.count; i++) {
		if (!check->met[i])
			return false;
	}
	return !check->contradicted;
}

void line_check_print_missed(const struct line_check *check, FILE *out)
{
	const char *separator = "";
	bool all_met = true;

	for (size_t i = 0; i < check->line->expectations.count; i++)
		all_met &= check->met[i];
	if (all_met)
		fputs("only ", out);
	for (size_t i = 0; i < check->line->expectations.count; i++) {
		if (all_met || !check->met[i]) {
			fputs(separator, out);
			put_text(out, check->line->expectations.at[i]);
			separator = "; ";
		}
	}
}

void line_check_print(const struct line_check *check, FILE *out)
{
	fputs("  source: ", out);
	put_text(out, check->line->source);
	fputc('\n', out);
	for (size_t i = 0; i < check->line->expectations.count; i++) {
		fputs("  expected: ", out);
		put_text(out, check->line->expectations.at[i]);
		fputs(check->met[i] ? "\n" : "  <- NOT MET\n", out);
	}
}

static void print_answer(const struct dws_answer *answer, FILE *out)
{
	put_text(out, answer->type);
	for (size_t i = 0; i < answer->member_count; i++) {
		fputc(i ? ',' : '.', out);
		put_text(out, answer->members[i]);
	}
}

static void print_property(const char *key, const char *value, FILE *out)
{
	if (!value)
		return;
	fprintf(out, " %s=", key);
	put_text(out, value);
}

void print_access(const struct dws_access *access, FILE *out)
{
	fputs(dws_access_kind_name(access->kind), out);
	if (access->status != DWS_STATUS_TYPED)
		fprintf(out, " %s", dws_status_name(access->status));
	for (size_t i = 0; i < access->answer_count; i++) {
		fputs(i ? " | " : " ", out);
		print_answer(access->answers[i], out);
	}
	if (access->status == DWS_STATUS_TYPED)
		fprintf(out, " offset=%" PRIu64, access->answers[0]->offset);
	fprintf(out, " size=%" PRIu32, access->size);
	print_property("storage", dws_storage_name(access->storage), out);
	print_property("variable", access->variable, out);
	print_property("from", access->from, out);
	print_property("reason", access->reason, out);
}
