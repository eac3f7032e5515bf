// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Prints folded stacks. Each distinct name is spelled only once. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/output.h"
#include "cli/stack_set.h"
#include "util/append.h"

/* A frame's text in a folded line, including the semicolon after it. */
struct spelling {
	const char *text;
	size_t length;
};

struct folded_line {
	const char *text;
	uint64_t weight;
};

struct folder {
	struct stack_set *set;
	struct spelling *frames; /* by number */
	struct table names;	 /* of commands and events */
	byte_vec line;
	bool by_event;
};

/* flamegraph.pl would take a number at the end of a line's last name for another count. */
static void join_last_number(char *text)
{
	char *space = strrchr(text, ' ');

	if (space && strcmp(space + 1 + strspn(space + 1, "0123456789."), ";") == 0)
		*space = '_';
}

/* Code without a symbol shows as its file's name in brackets. */
static void put_frame(FILE *out, const struct set_frame *frame)
{
	const char *object = frame->object ?: "unknown";

	if (frame->symbol || *object == '[') {
		put_text(out, frame->symbol ?: object);
	} else {
		fputc('[', out);
		put_text(out, basename(object));
		fputc(']', out);
	}
	if (frame->file) {
		fputs(" (", out);
		put_text(out, basename(frame->file));
		fprintf(out, ":%u)", frame->line);
	}
}

/* A semicolon in a name would start another frame. */
static bool spell(struct arena *arena, const struct set_frame *frame, struct spelling *spelling)
{
	char *text = NULL;
	FILE *out = open_memstream(&text, &spelling->length);

	if (!out)
		return false;
	put_frame(out, frame);
	fputc(';', out);
	if (!fclose(out) && text) {
		for (size_t i = 0; i + 1 < spelling->length; i++)
			text[i] = text[i] == ';' ? ':' : text[i];
		join_last_number(text);
		spelling->text = arena_copy(arena, text, spelling->length);
	}
	free(text);
	return spelling->text;
}

static bool append_name(struct folder *folder, const char *name)
{
	struct spelling *spelling = table_find(&folder->names, (uintptr_t)name);
	struct arena *arena = &folder->set->arena;

	if (!spelling) {
		spelling = arena_new(arena, struct spelling, 1);
		if (!spelling || !spell(arena, &(struct set_frame){ .symbol = name }, spelling) ||
		    !table_put(&folder->names, (uintptr_t)name, spelling))
			return false;
	}
	return append_bytes(&folder->line, spelling->text, spelling->length);
}

/* Returns the stack's folded line without its weight, or NULL if memory runs out. */
static const char *spell_line(struct folder *folder, const struct set_stack *stack)
{
	byte_vec *line = &folder->line;

	line->count = 0;
	if ((folder->by_event && !append_name(folder, stack->event->name)) ||
	    !append_name(folder, stack->comm))
		return NULL;
	for (size_t i = stack->count; i--;) {
		const struct spelling *frame = &folder->frames[stack->frames[i]];

		if (!append_bytes(line, frame->text, frame->length))
			return NULL;
	}
	line->count--;
	return vec_push(line, '\0') ? arena_copy(&folder->set->arena, line->at, line->count) : NULL;
}

static bool spell_lines(struct folder *folder, struct folded_line *lines)
{
	struct stack_set *set = folder->set;

	vec_for_each(frame, &set->frames)
		if (!spell(&set->arena, *frame, &folder->frames[(*frame)->number]))
			return false;
	vec_for_each(stack, &set->stacks)
		folder->by_event |= (*stack)->event != set->stacks.at[0]->event;
	vec_for_each(stack, &set->stacks) {
		*lines = (struct folded_line){ spell_line(folder, *stack), (*stack)->weight };
		if (!lines++->text)
			return false;
	}
	return true;
}

static int by_text(const void *left, const void *right)
{
	const struct folded_line *a = left, *b = right;

	return strcmp(a->text, b->text);
}

/* Functions that share a name are distinct frames, so lines with equal text are merged here. */
int folded_print(struct stack_set *set)
{
	const size_t count = set->stacks.count;
	struct folder folder = { set, .frames = arena_new(&set->arena, struct spelling,
							  set->frames.count) };
	struct folded_line *lines = arena_new(&set->arena, struct folded_line, count);
	bool spelled = folder.frames && lines && spell_lines(&folder, lines);
	uint64_t weight = 0;

	table_free(&folder.names);
	vec_free(&folder.line);
	if (!spelled)
		return -ENOMEM;
	qsort(lines, count, sizeof(*lines), by_text);
	for (size_t i = 0; i < count; i++) {
		weight += lines[i].weight;
		if (i + 1 < count && by_text(&lines[i], &lines[i + 1]) == 0)
			continue;
		out_bytes(lines[i].text, strlen(lines[i].text));
		out_char(' ');
		out_decimal(weight);
		out_char('\n');
		out_end_record();
		weight = 0;
	}
	return 0;
}
