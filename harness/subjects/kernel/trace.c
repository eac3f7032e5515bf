// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Turns rows of the line table into the plugin's probes, and what the probes saw into verdicts. */
#include "harness/subjects/kernel/trace.h"

#include "harness/subjects/kernel/source_match.h"
#include "harness/vm/qemu.h"

#define PLAN_NAME "trace.plan"
#define OUTPUT_NAME "trace.out"

struct traced_file {
	const struct source_lines *source;
	/* The index of the probe of each of the source's rows. */
	guint *probes;
	/* struct traced_line */
	GArray *lines;
};

struct trace {
	const char *vmlinux, *plan;
	/* struct traced_file * */
	GPtrArray *files;
	guint probe_count, boot_probe, guests;
};

/* What the rows of a line say about one segment. */
struct evidence {
	/* A statement of the line has surely begun. */
	bool began;
	/* Control has reached the address of a statement, perhaps by a jump from another. */
	bool reached;
	bool own_code_ran;
	/* The line's code may have run in another place. */
	bool may_have_moved;
};

static void weigh_row(struct evidence *evidence, const struct line_row *row, uint8_t flags)
{
	if (row->size && flags & PROBE_RAN)
		evidence->own_code_ran = true;
	if (row->is_assembly) {
		/* The kernel patches alternatives: their replacements lie outside every symbol. */
		evidence->began |=
			row->size && flags & PROBE_ENTERED && flags & PROBE_RAN_AS_LINKED;
		evidence->may_have_moved |= !row->is_in_function || !row->size;
	} else if (row->is_statement && flags & PROBE_ENTERED) {
		/* A row without bytes may stand before a label, where a jump passes it by. */
		evidence->began |= row->size || flags & PROBE_FALLEN_INTO;
		evidence->reached = true;
	}
}

static enum line_verdict verdict_of(const struct evidence *evidence)
{
	if (evidence->began || (evidence->reached && evidence->own_code_ran))
		return LINE_COVERED;
	if (evidence->reached || evidence->own_code_ran || evidence->may_have_moved)
		return LINE_NO_VERDICT;
	return LINE_UNCOVERED;
}

static void add_verdict(struct traced_line *line, enum line_verdict verdict, struct segment segment)
{
	line->verdict = MAX(line->verdict, verdict);
	if (verdict == LINE_COVERED)
		g_array_append_val(line->segments, segment);
}

/* Goes backwards, because the line that names a function has run if any line of its body has. */
static void judge_segment(struct traced_file *file, const uint8_t *flags, struct segment segment)
{
	const struct line_row *rows = (const struct line_row *)file->source->rows->data;
	enum line_verdict body = LINE_UNCOVERED;
	guint row = file->source->rows->len;

	for (guint i = file->lines->len; i--;) {
		struct traced_line *line = &g_array_index(file->lines, struct traced_line, i);
		bool is_head = line->function && (!i || line[-1].function != line->function);
		struct evidence evidence = { 0 };
		enum line_verdict verdict;

		for (; row && rows[row - 1].line == line->number; row--)
			weigh_row(&evidence, &rows[row - 1], flags[file->probes[row - 1]]);
		verdict = verdict_of(&evidence);
		body = MAX(body, verdict);
		add_verdict(line, is_head ? body : verdict, segment);
		if (is_head)
			body = LINE_UNCOVERED;
	}
}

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

/* A probe has the bytes of a row, or only the first at the address of a row that has none. */
static GArray *place_probes(const struct vmlinux *vmlinux, const GPtrArray *sources)
{
	GArray *probes = g_array_new(false, false, sizeof(struct span));
	struct span boot = { vmlinux->start_kernel.start, vmlinux->start_kernel.start + 1 };

	g_array_append_val(probes, boot);
	array_for_each(const struct source_lines, source, sources) {
		for (guint i = 0; i < source->rows->len; i++) {
			const struct line_row *row =
				&g_array_index(source->rows, struct line_row, i);
			struct span span = { row->address, row->address + MAX(row->size, 1) };

			g_array_append_val(probes, span);
		}
	}
	spans_merge(probes);
	return probes;
}

static guint probe_at(const GArray *probes, uint64_t address)
{
	return (guint)(spans_find(probes, address) - (const struct span *)probes->data);
}

static GArray *functions_with(const struct vmlinux *vmlinux, const GArray *probes)
{
	GArray *functions = g_array_new(false, false, sizeof(struct span));

	for (guint i = 0; i < probes->len; i++) {
		const struct span *function =
			spans_find(vmlinux->functions, g_array_index(probes, struct span, i).start);

		if (function)
			g_array_append_vals(functions, function, 1);
	}
	spans_merge(functions);
	return functions;
}

static GArray *pages_with(const struct vmlinux *vmlinux, const GArray *functions,
			  const GArray *probes)
{
	g_autoptr(GArray) spans = g_array_copy((GArray *)functions);
	GArray *pages = g_array_new(false, false, sizeof(struct plan_page));
	uint64_t next = 0;

	g_array_append_vals(spans, probes->data, probes->len);
	spans_merge(spans);
	for (guint i = 0; i < spans->len; i++) {
		const struct span *span = &g_array_index(spans, struct span, i);

		next = MAX(next, span->start / PLAN_PAGE_SIZE);
		for (; next <= (span->end - 1) / PLAN_PAGE_SIZE; next++) {
			struct plan_page page = { .address = next * PLAN_PAGE_SIZE };

			vmlinux_fill_page(vmlinux, &page);
			g_array_append_val(pages, page);
		}
	}
	return pages;
}

static void append_array(GString *out, GArray *array)
{
	g_string_append_len(out, array->data, (gssize)array->len * g_array_get_element_size(array));
}

static void write_plan(const struct trace *trace, const struct vmlinux *vmlinux, GArray *probes)
{
	g_autoptr(GArray) functions = functions_with(vmlinux, probes);
	g_autoptr(GArray) pages = pages_with(vmlinux, functions, probes);
	const struct plan_header header = {
		.magic = PLAN_MAGIC,
		.text = vmlinux->text,
		.boot_probe = trace->boot_probe,
		.build_id = vmlinux->build_id,
		.pages = pages->len,
		.functions = functions->len,
		.probes = probes->len,
	};
	g_autoptr(GString) plan = g_string_new_len((const char *)&header, sizeof(header));

	append_array(plan, pages);
	append_array(plan, functions);
	append_array(plan, probes);
	save_file(trace->plan, plan->str, (gssize)plan->len);
}

static struct trace *plan_sources(const struct vmlinux *vmlinux, const GPtrArray *sources,
				  const char *folder)
{
	g_autoptr(GArray) probes = place_probes(vmlinux, sources);
	struct trace *trace = g_new(struct trace, 1);

	*trace = (struct trace){
		.vmlinux = g_intern_string(vmlinux->path),
		.plan = absolute_path(format("%s/" PLAN_NAME, folder)),
		.files = g_ptr_array_new(),
		.probe_count = probes->len,
		.boot_probe = probe_at(probes, vmlinux->start_kernel.start),
	};
	array_for_each(const struct source_lines, source, sources) {
		struct traced_file *file = g_new(struct traced_file, 1);

		*file = (struct traced_file){ source, g_new(guint, source->rows->len),
					      list_lines(source) };
		for (guint i = 0; i < source->rows->len; i++)
			file->probes[i] = probe_at(
				probes, g_array_index(source->rows, struct line_row, i).address);
		g_ptr_array_add(trace->files, file);
	}
	write_plan(trace, vmlinux, probes);
	return trace;
}

struct trace *trace_plan(const char *path, const GPtrArray *paths, const char *folder,
			 GError **error)
{
	g_autoptr(GPtrArray) sources = NULL;
	struct trace *trace = NULL;
	struct vmlinux vmlinux;

	if (vmlinux_open(&vmlinux, path, error))
		sources = line_table_read(&vmlinux, paths, error);
	if (sources)
		trace = plan_sources(&vmlinux, sources, folder);
	vmlinux_close(&vmlinux);
	return trace;
}

static const char *output_path(const char *work)
{
	return absolute_path(format("%s/" OUTPUT_NAME, work));
}

const char *trace_option(const struct trace *trace, const char *work)
{
	return format("file=%s,plan=%s,out=%s", qemu_escape(toolchain_plugin()),
		      qemu_escape(trace->plan), qemu_escape(output_path(work)));
}

bool trace_read(struct trace *trace, const char *work, GError **error)
{
	g_autoptr(GMappedFile) output = g_mapped_file_new(output_path(work), false, error);
	struct segment segment = { .guest = trace->guests++ };
	const uint8_t *flags;
	size_t count;

	if (!output)
		return false;
	flags = (const uint8_t *)g_mapped_file_get_contents(output);
	count = g_mapped_file_get_length(output) / trace->probe_count;
	/* Nothing counts unless the plugin has recognised the kernel. */
	if (!count || !(flags[trace->boot_probe] & PROBE_RAN))
		return count <= 1 ||
		       fail(error, "the kernel that booted is not %s", trace->vmlinux);
	for (; segment.index < count; segment.index++, flags += trace->probe_count)
		array_for_each(struct traced_file, file, trace->files)
			judge_segment(file, flags, segment);
	return true;
}

static const struct traced_file *find_file(const struct trace *trace, const char *path)
{
	array_for_each(const struct traced_file, file, trace->files)
		if (g_str_equal(file->source->path, path))
			return file;
	die("%s was not traced", path);
}

const GArray *trace_lines(const struct trace *trace, const char *path)
{
	return find_file(trace, path)->lines;
}

const char *trace_mismatch(const struct trace *trace, const char *path)
{
	return source_mismatch(find_file(trace, path)->source, trace->vmlinux);
}
