// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Turns rows of the line table into the plugin's plan, and reads what the plugin saw. */
#include "harness/subjects/kernel/trace.h"

#include "harness/subjects/kernel/source_match.h"
#include "harness/subjects/kernel/traced_file.h"
#include "harness/vm/qemu.h"

#define PLAN_NAME "trace.plan"
#define OUTPUT_NAME "trace.out"

struct trace {
	const char *vmlinux, *plan;
	/* struct traced_file * */
	GPtrArray *files;
	guint probe_count, boot_probe, guests;
};

/* A probe covers the bytes of a row. For a row of size 0, it covers the one byte at its address. */
static GArray *place_probes(const struct vmlinux *vmlinux, const GPtrArray *sources)
{
	GArray *probes = g_array_new(false, false, sizeof(struct extent));
	struct extent boot = { vmlinux->start_kernel.start, vmlinux->start_kernel.start + 1 };

	g_array_append_val(probes, boot);
	array_for_each(const struct source_lines, source, sources) {
		for (guint i = 0; i < source->rows->len; i++) {
			const struct line_row *row =
				&g_array_index(source->rows, struct line_row, i);
			struct extent extent = { row->address, row->address + MAX(row->size, 1) };

			g_array_append_val(probes, extent);
		}
	}
	extents_merge(probes);
	return probes;
}

static guint probe_at(const GArray *probes, uint64_t address)
{
	return (guint)(extents_find(probes, address) - (const struct extent *)probes->data);
}

static GArray *functions_with(const struct vmlinux *vmlinux, const GArray *probes)
{
	GArray *functions = g_array_new(false, false, sizeof(struct extent));

	for (guint i = 0; i < probes->len; i++) {
		const struct extent *function = extents_find(
			vmlinux->functions, g_array_index(probes, struct extent, i).start);

		if (function)
			g_array_append_vals(functions, function, 1);
	}
	extents_merge(functions);
	return functions;
}

static GArray *pages_with(const struct vmlinux *vmlinux, const GArray *functions,
			  const GArray *probes)
{
	g_autoptr(GArray) extents = g_array_copy((GArray *)functions);
	GArray *pages = g_array_new(false, false, sizeof(struct plan_page));
	uint64_t next = 0;

	g_array_append_vals(extents, probes->data, probes->len);
	extents_merge(extents);
	for (guint i = 0; i < extents->len; i++) {
		const struct extent *extent = &g_array_index(extents, struct extent, i);

		next = MAX(next, extent->start / PLAN_PAGE_SIZE);
		for (; next <= (extent->end - 1) / PLAN_PAGE_SIZE; next++) {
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
		struct traced_file *file = traced_file_new(source);

		for (guint i = 0; i < source->rows->len; i++)
			file->probes[i] = probe_at(
				probes, g_array_index(source->rows, struct line_row, i).address);
		g_ptr_array_add(trace->files, file);
	}
	write_plan(trace, vmlinux, probes);
	return trace;
}

struct trace *trace_plan(const char *vmlinux, const GPtrArray *paths, const char *folder,
			 GError **error)
{
	g_autoptr(GPtrArray) sources = NULL;
	struct trace *trace = NULL;
	struct vmlinux kernel;

	if (vmlinux_open(&kernel, vmlinux, error))
		sources = line_table_read(&kernel, paths, error);
	if (sources)
		trace = plan_sources(&kernel, sources, folder);
	vmlinux_close(&kernel);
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
			traced_file_judge(file, flags, segment);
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
