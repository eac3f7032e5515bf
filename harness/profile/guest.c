// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The plugin sees no processes. So the recording makes one up for each place at which a file was
 * mapped, and names it after the file. The kernel gets one such process, and so does all code
 * from unknown files.
 */
#include "harness/profile/guest.h"

#include "harness/profile/kernel.h"
#include "harness/profile/pages.h"
#include "harness/settings.h"
#include "harness/vm/qemu.h"

#define KERNEL_FOLDER "kernel"

enum {
	PID_KERNEL = 1,
	PID_UNKNOWN,
	PID_FIRST_FILE,
};

void profile_begin(struct run *run)
{
	if (settings.profile)
		run->counts = counts_new(run->kernel->arch);
}

const char *profile_equip(const struct run *run, struct vm *vm, const char *job)
{
	if (!run->counts)
		return job;
	vm->plugin =
		format("%s,%s", vm->plugin ?: format("file=%s", qemu_escape(toolchain_plugin())),
		       run->counts->option);
	return format("describe_kernel " GUEST_COMMON "/" KERNEL_FOLDER "\n%s", job);
}

/* The tests' own folder comes first, as others may hold builds of other commits. */
static GPtrArray *list_folders(const struct run *run)
{
	g_autofree struct machine *machine = run_machine(run, false);
	g_autoptr(GArray) shares = machine->shares;
	GPtrArray *folders = g_ptr_array_new();

	g_ptr_array_add(folders, (char *)run->build->directory);
	g_ptr_array_add(folders, (char *)machine->sysroot->entry);
	if (machine->compat_sysroot)
		g_ptr_array_add(folders, (char *)machine->compat_sysroot->entry);
	for (guint i = 0; i < shares->len; i++)
		g_ptr_array_add(folders, (char *)g_array_index(shares, struct share, i).path);
	return folders;
}

/* Fills in @all, which has room for each region, and lists those that have counts. */
static GPtrArray *list_pages(const struct counts *counts, const GPtrArray *threads,
			     struct page *all)
{
	GPtrArray *pages = g_ptr_array_new();

	array_for_each(const struct thread_counts, thread, threads)
		for (guint i = 0; i < thread->counts->len; i++) {
			uint32_t nth = g_array_index(thread->counts, struct count, i).site.region;

			if (!all[nth].region)
				g_ptr_array_add(pages, &all[nth]);
			all[nth].region = &counts->index->regions[nth];
		}
	return pages;
}

static void begin_process(struct perf_data *data, int32_t pid, const char *comm)
{
	data->pid = data->tid = pid;
	perf_data_name_thread(data, format("%.15s", comm));
}

static void record_kernel(struct perf_data *data, const struct running_kernel *kernel)
{
	data->pid = -1;
	data->tid = 0;
	for (guint i = 0; i < kernel->mappings->len; i++)
		perf_data_map(data, &g_array_index(kernel->mappings, struct mapping, i));
	begin_process(data, PID_KERNEL, "kernel");
}

/* Returns the pid that is made up for @placement, and records that process if it is new. */
static int32_t pid_of(struct perf_data *data, GHashTable *pids, const struct placement *placement)
{
	int32_t pid = GPOINTER_TO_INT(g_hash_table_lookup(pids, placement));

	if (pid)
		return pid;
	pid = PID_FIRST_FILE + (int32_t)g_hash_table_size(pids);
	g_hash_table_insert(pids, (void *)placement, GINT_TO_POINTER(pid));
	begin_process(data, pid, basename(placement->path));
	perf_data_map(data, &(struct mapping){ binary_keep(placement->path), placement->start,
					       placement->end, placement->offset });
	return pid;
}

static void record_counts(struct perf_data *data, const struct running_kernel *kernel,
			  const GPtrArray *threads, const struct page *pages)
{
	g_autoptr(GHashTable) pids = g_hash_table_new(NULL, NULL);

	record_kernel(data, kernel);
	begin_process(data, PID_UNKNOWN, "unknown");
	perf_data_map(data, &(struct mapping){ binary_named(NO_FILE, false), .end = INT64_MAX });
	array_for_each(const struct thread_counts, thread, threads)
		for (guint i = 0; i < thread->counts->len; i++) {
			const struct count *count = &g_array_index(thread->counts, struct count, i);
			const struct placement *placement = pages[count->site.region].placement;
			bool in_kernel =
				!placement && running_kernel_holds(kernel, count->site.address);

			data->pid = data->tid = placement ? pid_of(data, pids, placement) :
						in_kernel ? PID_KERNEL :
							    PID_UNKNOWN;
			perf_data_add(data, count,
				      SAMPLE_ADDRESSED | (in_kernel ? SAMPLE_IN_KERNEL : 0));
		}
}

static void write_profile(struct run *run, const GPtrArray *threads)
{
	const struct driver *driver = run->build->subject->driver;
	const char *folder = format("%s/common/" KERNEL_FOLDER, run->work);
	const struct counts *counts = run->counts;
	struct page *all = g_new0(struct page, counts->index->region_count);
	g_autoptr(GPtrArray) pages = list_pages(counts, threads, all), folders = list_folders(run);
	struct perf_data data = { .arch = run->kernel->arch, .cache = counts->index->cache };
	GHashTable *placements;
	struct running_kernel kernel;

	running_kernel_read(&kernel, folder, driver ? driver->vmlinux(run->kernel, false) : NULL);
	/* perf 7.2 ignores the copy in its cache, and needs --kallsyms. */
	rename(format("%s/kallsyms", folder), run_path(run, "kallsyms"));
	if (!kernel.mappings->len && !run->quiet)
		progress_say(
			run->progress,
			"warning: the kernel lacks CONFIG_KALLSYMS, so the profile cannot name its code");
	placements = pages_place(pages, folders, data.arch);
	data.release = kernel.release;
	perf_data_begin(&data);
	record_counts(&data, &kernel, threads, all);
	perf_data_end(&data, run_path(run, PROFILE_FILE));
	g_array_unref(kernel.mappings);
	g_hash_table_unref(placements);
	g_free(all);
	if (!run->quiet)
		progress_say(run->progress, "%s: %s", run_path(run, PROFILE_FILE),
			     perf_data_summary(&data));
}

void profile_end(struct run *run)
{
	g_autoptr(GPtrArray) threads = NULL;

	if (!run->counts)
		return;
	threads = counts_read(run->counts);
	if (counts_failure(run->counts))
		run_error(run, "no profile was written, as %s", counts_failure(run->counts));
	else if (threads->len && !interruption())
		write_profile(run, threads);
	g_clear_pointer(&run->counts, counts_free);
}
