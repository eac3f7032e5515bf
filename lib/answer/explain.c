// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Says in words how an answer was reached: what the registers held, and by which rules. */
#include <inttypes.h>
#include <stdio.h>

#include "lib/answer/answer.h"

static void put_offset(FILE *out, int64_t offset, uint32_t stride)
{
	if (offset)
		fprintf(out, " %c %" PRIu64, offset < 0 ? '-' : '+',
			offset < 0 ? -(uint64_t)offset : (uint64_t)offset);
	if (stride)
		fprintf(out, " + %" PRIu32 "k", stride);
}

static void put_view(const struct analysis *an, FILE *out, struct view view)
{
	fprintf(out, "&(%s)", spell_type(an->domain.arena, view.type) ?: "?");
	put_offset(out, view.offset, view.stride);
}

static void put_value(const struct analysis *an, FILE *out, const struct value *value)
{
	static const char *const bases[] = {
		[VALUE_FRAME] = "CFA",
		[VALUE_THREAD] = "TP",
		[VALUE_PERCPU] = "this CPU",
	};

	switch (value->kind) {
	case VALUE_POINTER:
		put_view(an, out, view_of(value));
		break;
	case VALUE_CHOICE:
		for (size_t i = 0; i < value->choices->count; i++) {
			fputs(i ? " or " : "", out);
			put_view(an, out,
				 view_moved(value->choices->at[i], value->offset, value->stride));
		}
		break;
	case VALUE_NUMBER:
	case VALUE_ADDRESS:
		fprintf(out, "%#" PRIx64, image_address(an->image, (uint64_t)value->offset));
		put_offset(out, 0, value->stride);
		break;
	case VALUE_FRAME:
	case VALUE_THREAD:
	case VALUE_PERCPU:
		fputs(bases[value->kind], out);
		put_offset(out, value->offset, value->stride);
		break;
	default:
		fprintf(out, "unknown (%s)", reason_name(value->reason));
	}
	if (value->cast.type) {
		fputs(", cast to ", out);
		put_view(an, out, value->cast);
	}
}

static void put_origin(const struct analysis *an, FILE *out, uint32_t origin)
{
	uint32_t block = origin_block(origin);

	if (!origin)
		return;
	if (!(origin & ORIGIN_JOIN))
		fprintf(out, ", from %#" PRIx64, an->code->steps.at[origin_step(origin)].pc);
	else if (!block)
		fputs(", from the caller", out);
	else if (an->code->blocks.at[block].step_count)
		fprintf(out, ", from the paths that meet at %#" PRIx64,
			an->code->steps.at[an->code->blocks.at[block].first_step].pc);
}

static void put_register(const struct analysis *an, FILE *out, uint8_t cell)
{
	struct value value;

	if (cell >= an->regs->count)
		return;
	value = an->cells[cell];
	fprintf(out, "; %s = ", an->regs->names[cell]);
	put_value(an, out, &value);
	if (value.kind != VALUE_FRAME)
		put_origin(an, out, value.origin);
}

static void put_rules(FILE *out, rule_set reasons)
{
	const char *separator = "; rules: ";

	for (; reasons; reasons &= reasons - 1, separator = ", ") {
		const struct dws_rule *rule = &rules[__builtin_ctzll(reasons)];

		fprintf(out, "%s%s%s", separator, rule->name, rule->is_proof ? "" : " (a hint)");
	}
}

char *explain(const struct question *question, rule_set reasons)
{
	const struct analysis *an = question->an;
	char *text = NULL;
	size_t length;
	FILE *out = open_memstream(&text, &length);

	if (!out)
		return NULL;
	fputs("address = ", out);
	put_value(an, out, question->address);
	put_register(an, out, question->op->sum.base);
	put_register(an, out, question->op->sum.index);
	put_rules(out, reasons);
	if (!fclose(out))
		return text;
	free(text);
	return NULL;
}
