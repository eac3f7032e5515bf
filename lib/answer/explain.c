// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Says in words how an answer was reached: what the registers held, and by which rule. */
#include <inttypes.h>
#include <stdio.h>

#include "lib/answer/resolve.h"

static const char *const source_words[] = {
	[SOURCE_VARIABLE] = "typed by a variable",
	[SOURCE_LOAD] = "typed by the place that it was loaded from",
	[SOURCE_RESULT] = "typed as the callee's result",
	[SOURCE_ARGUMENT] = "typed as an argument of a call",
	[SOURCE_STORE] = "typed by the place that it was stored in",
	[SOURCE_RETURN] = "typed as this function's result",
	[SOURCE_LATER_USE] = "typed by a later use",
	[SOURCE_JOIN] = "typed by what all paths agree on",
	[SOURCE_ACCESSOR] = "typed as the result of an inlined function",
	[SOURCE_CURRENT] = "typed as the current task or goroutine",
	[SOURCE_CPU_BLOCK] = "typed as the block that the kernel keeps for each CPU",
};

static void put_offset(FILE *out, int64_t offset, uint32_t stride)
{
	if (offset)
		fprintf(out, " %c %" PRIu64, offset < 0 ? '-' : '+',
			offset < 0 ? -(uint64_t)offset : (uint64_t)offset);
	if (stride)
		fprintf(out, " + %" PRIu32 "k", stride);
}

static void put_view(FILE *out, struct view view)
{
	fprintf(out, "&(%s)", type_name(view.type) ?: "?");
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
		put_view(out, view_of(value));
		break;
	case VALUE_CHOICE:
		for (size_t i = 0; i < value->choices->count; i++) {
			fputs(i ? " or " : "", out);
			put_view(out,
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
		put_view(out, value->cast);
	}
}

static void put_origin(const struct analysis *an, FILE *out, uint32_t origin)
{
	uint32_t number = (origin & ~ORIGIN_JOIN) >> ORIGIN_SHIFT;

	if (!origin)
		return;
	if (!(origin & ORIGIN_JOIN))
		fprintf(out, ", from %#" PRIx64, an->steps.at[number - 1].pc);
	else if (!number)
		fputs(", from the caller", out);
	else if (an->blocks.at[number].step_count)
		fprintf(out, ", from the paths that meet at %#" PRIx64,
			an->steps.at[an->blocks.at[number].first_step].pc);
}

static void put_register(const struct analysis *an, FILE *out, uint8_t cell)
{
	struct value value;

	if (cell >= an->regs.count)
		return;
	value = an->cells[cell];
	fprintf(out, "; %s = ", an->regs.names[cell]);
	put_value(an, out, &value);
	if (value.kind != VALUE_FRAME)
		put_origin(an, out, value.origin);
	if (value.kind == VALUE_POINTER)
		fprintf(out, ", %s", source_words[value.source]);
}

const char *explain(struct analysis *an, const struct op *op, const struct value *address,
		    const struct resolution *resolution)
{
	const char *copy = NULL;
	char *text = NULL;
	size_t length;
	FILE *out = open_memstream(&text, &length);

	if (out) {
		fputs("address = ", out);
		put_value(an, out, address);
		if (resolution->through_cast)
			fputs(", and the cast counts", out);
		put_register(an, out, op->sum.base);
		put_register(an, out, op->sum.index);
		if (!fclose(out))
			copy = arena_copy(&an->arena, text, length + 1);
		free(text);
	}
	an->arena.failed |= !copy;
	return copy;
}
