// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Counts stacks by the pointers of their names, and spells each distinct one only once. */
#include "cli/folded.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/output.h"

struct folded_stack {
	uint64_t hash;
	const struct dws_event *event;
	const char *comm;
	struct folded_frame *frames; /* innermost first */
	size_t count;
	uint64_t weight;
	const char *line;
};

/* How a name stands in a line. */
struct spelling {
	uint64_t key;
	const char *text;
	size_t length;
};

struct speller {
	struct arena *arena;
	struct table spellings;
	VEC(char) line;
};

int folded_add_frame(const struct dws_site *frame, void *context)
{
	struct folded_frame named = { frame->symbol ?: frame->object ?: "unknown", !frame->symbol };
	struct folded *folded = context;

	folded->hash = hash_number(folded->hash, (uintptr_t)named.name);
	return vec_push(&folded->frames, named) ? 0 : -ENOMEM;
}

static bool is_in_hand(const struct folded *folded, const struct folded_stack *stack,
		       const struct dws_recorded_sample *sample)
{
	if (stack->event != sample->event || stack->comm != sample->comm ||
	    stack->count != folded->frames.count)
		return false;
	for (size_t i = 0; i < stack->count; i++)
		if (stack->frames[i].name != folded->frames.at[i].name)
			return false;
	return true;
}

static struct folded_stack *add_stack(struct folded *folded, uint64_t hash,
				      const struct dws_recorded_sample *sample)
{
	struct folded_stack *stack = arena_new(&folded->arena, struct folded_stack, 1);
	struct folded_frame *frames = arena_copy(&folded->arena, folded->frames.at,
						 folded->frames.count * sizeof(*frames));

	if (!stack || !frames)
		return NULL;
	*stack = (struct folded_stack){ .hash = hash,
					.event = sample->event,
					.comm = sample->comm,
					.frames = frames,
					.count = folded->frames.count };
	return table_add(&folded->by_hash, &stack->hash) && vec_push(&folded->stacks, stack) ?
		       stack :
		       NULL;
}

/* A stack that displaces another of its hash only makes two lines that are joined later. */
int folded_count(struct folded *folded, const struct dws_recorded_sample *sample, uint64_t weight)
{
	uint64_t hash = hash_number(hash_number(folded->hash, (uintptr_t)sample->comm),
				    sample->event->index);
	struct folded_stack *stack = table_find(&folded->by_hash, hash);

	if (!stack || !is_in_hand(folded, stack, sample))
		stack = add_stack(folded, hash, sample);
	folded->frames.count = 0;
	folded->hash = 0;
	if (!stack)
		return -ENOMEM;
	stack->weight += weight;
	return 0;
}

/* flamegraph.pl would take a number at the end of a line's last name for another count. */
static void join_last_number(char *text)
{
	char *space = strrchr(text, ' ');

	if (space && strcmp(space + 1 + strspn(space + 1, "0123456789."), ";") == 0)
		*space = '_';
}

/* An object shows as its file's name in brackets. A semicolon would start another frame. */
static bool spell(struct arena *arena, struct folded_frame frame, struct spelling *spelling)
{
	bool brackets = frame.is_object && *frame.name != '[';
	const char *slash = brackets ? strrchr(frame.name, '/') : NULL;
	char *text = NULL;
	FILE *out = open_memstream(&text, &spelling->length);

	if (!out)
		return false;
	fputs(brackets ? "[" : "", out);
	put_text(out, slash ? slash + 1 : frame.name);
	fputs(brackets ? "];" : ";", out);
	if (!fclose(out) && text) {
		for (size_t i = 0; i + 1 < spelling->length; i++)
			text[i] = text[i] == ';' ? ':' : text[i];
		join_last_number(text);
		spelling->text = arena_copy(arena, text, spelling->length);
	}
	free(text);
	return spelling->text;
}

static bool append(struct speller *speller, struct folded_frame frame)
{
	uint64_t key = (uint64_t)(uintptr_t)frame.name << 1 | frame.is_object;
	struct spelling *spelling = table_find(&speller->spellings, key);

	if (!spelling) {
		spelling = arena_new(speller->arena, struct spelling, 1);
		if (!spelling || !spell(speller->arena, frame, spelling))
			return false;
		spelling->key = key;
		if (!table_add(&speller->spellings, &spelling->key))
			return false;
	}
	if (!vec_reserve(&speller->line, speller->line.count + spelling->length) ||
	    !speller->line.at)
		return false;
	memcpy(speller->line.at + speller->line.count, spelling->text, spelling->length);
	speller->line.count += spelling->length;
	return true;
}

static bool spell_line(struct speller *speller, struct folded_stack *stack, bool by_event)
{
	speller->line.count = 0;
	if (by_event && !append(speller, (struct folded_frame){ stack->event->name, false }))
		return false;
	if (!append(speller, (struct folded_frame){ stack->comm, false }))
		return false;
	for (size_t i = stack->count; i--;)
		if (!append(speller, stack->frames[i]))
			return false;
	speller->line.at[speller->line.count - 1] = '\0';
	stack->line = arena_copy(speller->arena, speller->line.at, speller->line.count);
	return stack->line;
}

static int by_line(const void *left, const void *right)
{
	return strcmp((*(struct folded_stack *const *)left)->line,
		      (*(struct folded_stack *const *)right)->line);
}

/* Functions of one name, in two files or static, have two pointers but make one line. */
int folded_print(struct folded *folded, bool by_event)
{
	struct speller speller = { .arena = &folded->arena };
	struct folded_stack **stacks = folded->stacks.at;
	uint64_t weight = 0;
	bool spelled = true;

	for (size_t i = 0; spelled && i < folded->stacks.count; i++)
		spelled = spell_line(&speller, stacks[i], by_event);
	table_free(&speller.spellings);
	vec_free(&speller.line);
	if (!spelled)
		return -ENOMEM;
	vec_sort(&folded->stacks, by_line);
	for (size_t i = 0; i < folded->stacks.count; i++) {
		weight += stacks[i]->weight;
		if (i + 1 < folded->stacks.count && by_line(&stacks[i], &stacks[i + 1]) == 0)
			continue;
		out_bytes(stacks[i]->line, strlen(stacks[i]->line));
		out_char(' ');
		out_decimal(weight);
		out_char('\n');
		out_end_record();
		weight = 0;
	}
	return 0;
}

void folded_free(struct folded *folded)
{
	table_free(&folded->by_hash);
	vec_free(&folded->stacks);
	vec_free(&folded->frames);
	arena_free(&folded->arena);
}
