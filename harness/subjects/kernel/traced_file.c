// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* cases/kernel/plugin-accuracy.sh measures these rules against gcov. */
#include "harness/subjects/kernel/traced_file.h"

#include "harness/subjects/kernel/dominator.h"

/* What the source says about a traced line. */
struct flow {
	/* The index of the nearest traced line that comes before it on every path. */
	guint dominator;
	bool has_dominator, is_condition;
};

/* What the rows of a line say about one segment. */
struct evidence {
	/* Control has reached the address of one of the line's statements, perhaps by a jump. */
	bool reached;
	/*
	 * Control fell through from the instruction before, so it passed any row that has no bytes.
	 */
	bool fell_in;
	bool has_code, code_ran;
	/* An instruction of assembly has run as it is written. */
	bool assembly_ran;
	/* The kernel may have copied the line's code to another place. */
	bool may_have_moved;
};

static void add_line(GArray *lines, unsigned int number, const char *function)
{
	struct traced_line line = { number, LINE_UNCOVERED, function, NULL };

	if (lines->len && g_array_index(lines, struct traced_line, lines->len - 1).number >= number)
		return;
	line.segments = g_array_new(false, false, sizeof(struct segment));
	g_array_append_val(lines, line);
}

/* The lines that have rows, and the one that names each function that has any. */
static GArray *list_lines(const struct source_lines *source)
{
	const struct defined_function *functions = (void *)source->functions->data;
	GArray *lines = g_array_new(false, false, sizeof(struct traced_line));
	guint begun = 0;

	for (guint i = 0; i < source->rows->len; i++) {
		const struct line_row *row = &g_array_index(source->rows, struct line_row, i);
		const char *name = NULL;

		while (begun < source->functions->len && functions[begun].line <= row->line)
			begun++;
		if (begun && !row->is_assembly) {
			name = functions[begun - 1].name;
			add_line(lines, functions[begun - 1].line, name);
		}
		add_line(lines, row->line, name);
	}
	return lines;
}

static gint by_number(gconstpointer a, gconstpointer b)
{
	return (gint)(((const struct traced_line *)a)->number -
		      ((const struct traced_line *)b)->number);
}

static struct flow *read_flows(const char *path, GArray *lines)
{
	g_autoptr(outline_t) outline = lines->len ? outline_read(path) : NULL;
	struct flow *flows = g_new0(struct flow, lines->len);

	for (guint i = 0; outline && i < lines->len; i++) {
		struct traced_line above = g_array_index(lines, struct traced_line, i);
		struct flow *flow = &flows[i];

		flow->is_condition = is_condition(outline, above.number);
		while (!flow->has_dominator && (above.number = dominator_of(outline, above.number)))
			flow->has_dominator =
				g_array_binary_search(lines, &above, by_number, &flow->dominator);
	}
	return flows;
}

struct traced_file *traced_file_new(const struct source_lines *source)
{
	struct traced_file *file = g_new(struct traced_file, 1);

	file->source = source;
	file->probes = g_new(guint, source->rows->len);
	file->lines = list_lines(source);
	file->flows = read_flows(source->path, file->lines);
	return file;
}

static void weigh_row(struct evidence *evidence, const struct line_row *row, uint8_t flags)
{
	evidence->has_code |= row->size != 0;
	evidence->code_ran |= row->size && flags & PROBE_RAN;
	if (row->is_assembly) {
		evidence->assembly_ran |=
			row->size && flags & PROBE_ENTERED && flags & PROBE_RAN_AS_LINKED;
		evidence->may_have_moved |= row->is_nameless || !row->size;
	} else if (row->is_statement && flags & PROBE_ENTERED) {
		evidence->reached = true;
		evidence->fell_in |= (flags & PROBE_FALLEN_INTO) != 0;
	}
}

/*
 * In C, no single piece of evidence is enough. The compiler may hoist a line's code out of its
 * branch. A statement's row without bytes may stand just before a label, and then a jump there does
 * not run that statement.
 */
static enum line_verdict verdict_of(const struct evidence *evidence)
{
	if (evidence->assembly_ran ||
	    (evidence->has_code ? evidence->reached && evidence->code_ran : evidence->fell_in))
		return LINE_COVERED;
	if (evidence->reached || evidence->code_ran || evidence->may_have_moved)
		return LINE_NO_VERDICT;
	return LINE_UNCOVERED;
}

static struct traced_line *line_at(const struct traced_file *file, guint index)
{
	return &g_array_index(file->lines, struct traced_line, index);
}

/* The verdict on each line by its own rows. */
static enum line_verdict *weigh_lines(const struct traced_file *file, const uint8_t *flags)
{
	const struct line_row *rows = (const struct line_row *)file->source->rows->data;
	enum line_verdict *verdicts = g_new(enum line_verdict, file->lines->len);

	for (guint i = 0, row = 0; i < file->lines->len; i++) {
		struct evidence evidence = { 0 };

		for (; row < file->source->rows->len && rows[row].line == line_at(file, i)->number;
		     row++)
			weigh_row(&evidence, &rows[row], flags[file->probes[row]]);
		verdicts[i] = verdict_of(&evidence);
	}
	return verdicts;
}

/*
 * Line @index seems to have run, so its dominator ran too, which settles any doubt about the
 * dominator. A condition may show no evidence at all, since the compiler skips `if (err)` after an
 * inlined success. If any other dominator shows none, the compiler has merged the ends of two
 * paths. Either path may have run, so neither line gets a verdict.
 */
static void vouch(const struct traced_file *file, const enum line_verdict *own,
		  enum line_verdict *verdicts, guint index)
{
	guint above = file->flows[index].dominator;

	if (own[above] != LINE_UNCOVERED || file->flows[above].is_condition) {
		verdicts[above] = LINE_COVERED;
	} else if (line_at(file, above)->verdict != LINE_COVERED) {
		verdicts[above] = LINE_NO_VERDICT;
		verdicts[index] = LINE_NO_VERDICT;
	}
}

void traced_file_judge(struct traced_file *file, const uint8_t *flags, struct segment segment)
{
	g_autofree enum line_verdict *own = weigh_lines(file, flags);
	g_autofree enum line_verdict *verdicts = g_memdup2(own, file->lines->len * sizeof(*own));
	enum line_verdict body = LINE_UNCOVERED;

	for (guint i = file->lines->len; i--;) {
		struct traced_line *line = line_at(file, i);

		if (verdicts[i] == LINE_COVERED && file->flows[i].has_dominator)
			vouch(file, own, verdicts, i);
		/* The line that names a function has run if any line of its body has. */
		body = MAX(body, verdicts[i]);
		if (!line->function || !i || line[-1].function != line->function) {
			verdicts[i] = line->function ? body : verdicts[i];
			body = LINE_UNCOVERED;
		}
		line->verdict = MAX(line->verdict, verdicts[i]);
		if (verdicts[i] == LINE_COVERED)
			g_array_append_val(line->segments, segment);
	}
}
