// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Opens the files that samples lie in, each only as far as needed. A file starts as an outline,
 * together with its entry in the cache. Its units are read when a question needs the debug info.
 */
#include "lib/api.h"
#include "lib/cache/cache.h"
#include "lib/maps/file.h"
#include "lib/recording/recording.h"
#include "lib/report/report.h"

/* The first few files, usually a program and its libraries, are opened while samples are read. */
#define MAX_EARLY_FILES 4

static void note_debug_info(const char *message, void *context)
{
	struct dws_report *report = context;
	struct dws_note note = { "debug-info",
				 .message = arena_format(&report->arena, "%s", message) };

	report_push(report, &report->notes, note);
}

bool file_read_units(struct sampled_file *file)
{
	struct dws_error why;

	if (!file->object || file->lacks_units || file->object->has_units)
		return file->object && !file->lacks_units;
	file->lacks_units =
		dws_object_check(file->object, &why) || object_read_units(file->object, &why);
	if (file->lacks_units && !file->error.code)
		file->error = why;
	return !file->lacks_units;
}

static void add_peer(void *context, const struct binary *binary)
{
	const struct sampled_file *file = context;
	const struct dws_report *report = file->options.context;

	peers_add(&file->object->peers, binary->path, &binary->facts.identity,
		  kernel_debug_path(&report->recording->kernel, binary->path));
}

/* No record is read while files are analysed, and the pool's lock keeps other threads out. */
static void list_peers(struct peers *peers)
{
	struct sampled_file *file = peers->context;
	struct dws_recording *recording = ((struct dws_report *)file->options.context)->recording;
	struct kernel *kernel = &recording->kernel;

	if (!peers->image->relocatable)
		peers->pool->arena.failed |= !visit_company(
			&recording->tasks.companies, file->companies, file->path, add_peer, file);
	else if (kernel_read_core(kernel))
		peers->pool->arena.failed = true;
	else if (kernel->core->path)
		add_peer(file, kernel->core);
}

static void *open_file(void *argument)
{
	struct sampled_file *file = argument;
	struct dws_report *report = file->options.context;
	bool cached;

	if (object_open_outline(file->path, file->expected, &file->options, &file->object,
				&file->error))
		return NULL;
	file->object->peers = (struct peers){ &file->object->image, &report->peer_pool, list_peers,
					      .context = file };
	digests_open(&file->digests, file->object, report->options.flags & DWS_REPORT_NO_TYPES);
	cached = report->cache && cache_load(report->cache, &file->digests);
	if (!cached && !(report->options.flags & (DWS_REPORT_NO_TYPES | DWS_REPORT_ON_DEMAND)))
		file_read_units(file);
	return NULL;
}

static void expect_file(struct dws_report *report, struct sampled_file *file)
{
	file->options = (struct dws_object_options){
		.size = sizeof(file->options),
		.debug_path = kernel_debug_path(&report->recording->kernel, file->path),
		.warn = note_debug_info,
		.context = report,
	};
	file->expected = expected_at(&report->recording->binaries.expected, file->path);
	file->has_opener = report->files.count <= MAX_EARLY_FILES && report->threads > 1 &&
			   !pthread_create(&file->opener, NULL, open_file, file);
}

struct sampled_file *report_file(struct dws_report *report, const struct dws_site *site)
{
	struct sampled_file *file = table_find(&report->file_table, (uintptr_t)site->path);

	if (file)
		return file;
	file = report_intern(report, &report->file_table,
			     &(struct sampled_file){ (uintptr_t)site->path, site->object,
						     .path = site->path,
						     .in_kernel = site->kernel },
			     sizeof(*file));
	if (!file || !vec_push(&report->files, file)) {
		report->arena.failed = true;
		return NULL;
	}
	expect_file(report, file);
	return file;
}

static void wait_for_opener(struct sampled_file *file)
{
	if (file->has_opener)
		pthread_join(file->opener, NULL);
	file->has_opener = false;
}

static void close_object(struct sampled_file *file)
{
	digests_close(&file->digests);
	dws_object_close(file->object);
	file->object = NULL;
}

void file_prepare(struct sampled_file *file)
{
	const struct dws_report *report = file->options.context;

	wait_for_opener(file);
	/* A file that was opened early may have been overwritten since, even by the same build. */
	if (file->object && !file->in_use && dws_object_check(file->object, NULL)) {
		close_object(file);
		file->lacks_units = false;
		file->error.code = 0;
	}
	if (!file->object && !file->error.code)
		open_file(file);
	if (file->in_use)
		return;
	file->in_use = true;
	file->companies = report->recording->tasks.companies.all.count;
	if (file->object)
		cache_confirm(&file->digests);
}

void file_close(struct sampled_file *file)
{
	wait_for_opener(file);
	close_object(file);
	vec_free(&file->unresolved);
}

static const char *reason_for(int code)
{
	if (code == -ENODATA)
		return "no-debug-info";
	if (code == -ESTALE || code == -EACCES || is_absent(code) || is_shortage(code))
		return "no-binary";
	return "unsupported";
}

void report_note_failure(struct dws_report *report, struct sampled_file *file)
{
	if (!file->error.code || file->reason)
		return;
	report->arena.failed |= file->error.code == -ENOMEM;
	file->reason = reason_for(file->error.code);
	file->problem = arena_format(&report->arena, "%s", file->error.message);
}

struct dws_object *report_whole_object(struct dws_report *report, struct sampled_file *file)
{
	if (file_read_units(file))
		return file->object;
	report_note_failure(report, file);
	return NULL;
}

void report_save_files(struct dws_report *report)
{
	bool saved = false;

	if (!report->cache || report->arena.failed)
		return;
	vec_for_each(file, &report->files)
		if ((*file)->in_use && (*file)->object && !(*file)->reason)
			saved |= cache_save(report->cache, &(*file)->digests);
	if (saved)
		cache_trim(report->cache);
}

int dws_report_check(const struct dws_report *report, struct dws_error *error)
{
	vec_for_each(entry, &report->files) {
		const struct sampled_file *file = *entry;
		int result = file->object ? dws_object_check(file->object, error) : 0;

		if (file->error.code == -EIO)
			return fail(error, -EIO, "%s", file->error.message);
		if (result)
			return result;
	}
	return 0;
}
