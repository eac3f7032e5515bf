// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Opens a recording and steps from one sample to the next. */
#include "lib/recording/recording.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

#include "lib/api.h"
#include "lib/files/formats.h"
#include "lib/regs/regs.h"

/* A mistyped option would otherwise show only as names that are missing. */
static int check_options(struct binaries *binaries, struct dws_error *error)
{
	const struct dws_recording_options *options = &binaries->options;
	struct elf_facts facts;
	struct stat status;
	int result = refuse_archives(options->symfs, error) ?:
			     refuse_archives(options->buildid_dir, error);

	result = result ?: refuse_archives(options->debug_path, error);
	if (result)
		return result;
	if (options->symfs && stat(options->symfs, &status))
		return fail(error, -ENOTDIR, "%s: the symfs is not a folder: %m", options->symfs);
	if (options->symfs && !S_ISDIR(status.st_mode))
		return fail(error, -ENOTDIR, "%s: the symfs is not a folder", options->symfs);
	if (!options->vmlinux)
		return 0;
	result = elf_facts_of_file(options->vmlinux, true, &facts, error);
	if (result)
		return result == -ENOMEM ? result : -ENOEXEC;
	if (!facts.relocatable && vmlinux_has_symbols(binaries, &facts))
		return 0;
	if (binaries->arena.failed)
		return fail(error, -ENOMEM, "%s: out of memory", options->vmlinux);
	return fail(error, -ENOEXEC, "%s: not a vmlinux with symbols: the one in /boot is stripped",
		    options->vmlinux);
}

static int start(struct dws_recording *recording, const char *path,
		 const struct dws_recording_options *options, struct dws_error *error)
{
	const struct header *header = &recording->data.header;
	struct binaries *binaries = &recording->binaries;
	int result = perfdata_open(&recording->data, path, error);

	if (result)
		return result;
	binaries_open(binaries, options, header);
	binaries->recording = recording->data.sources.at[0].stream.input.stamp;
	if (binaries->arena.failed || tasks_open(&recording->tasks, binaries))
		return fail(error, -ENOMEM, "%s: out of memory", path);
	recording->kernel = (struct kernel){ .binaries = binaries, .folder = recording->data.path };
	recording->info = (struct dws_recording_facts){
		.machine = header->machine,
		.arch = handle_of(binaries->arch),
		.cache_line = header->cache_line,
		.debug_path = binaries->debug_folders,
	};
	return check_options(binaries, error);
}

int dws_recording_open(const char *path, const struct dws_recording_options *options,
		       struct dws_recording **recording, struct dws_error *error)
{
	struct dws_recording_options ours;
	struct dws_recording *opened;
	int result;

	*recording = NULL;
	if (sized_in(&ours, sizeof(ours), options))
		return fail(error, -EINVAL, "%s: the options have a wrong size", path);
	opened = calloc(1, sizeof(*opened));
	if (!opened)
		return fail(error, -ENOMEM, "%s: out of memory", path);
	result = start(opened, path, &ours, error);
	if (result)
		dws_recording_close(opened);
	else
		*recording = opened;
	return result;
}

void dws_recording_close(struct dws_recording *recording)
{
	if (!recording)
		return;
	vec_free(&recording->notes);
	arena_free(&recording->note_arena);
	jits_free(&recording->jits);
	table_free(&recording->calls);
	table_free(&recording->skipped);
	kernel_free(&recording->kernel);
	tasks_close(&recording->tasks);
	binaries_close(&recording->binaries);
	perfdata_close(&recording->data);
	free(recording);
}

const struct dws_recording_facts *dws_recording_info(const struct dws_recording *recording)
{
	return &recording->info;
}

const struct dws_event *dws_recording_event(const struct dws_recording *recording, size_t nth)
{
	const struct header *header = &recording->data.header;

	return nth < header->events.count ? &header->events.at[nth]->public : NULL;
}

/* No record names the idle task. */
static const char *comm_of(struct dws_recording *recording, struct thread *thread)
{
	char text[16];

	if (!thread->comm) {
		snprintf(text, sizeof(text), ":%" PRId32, thread->tid);
		thread->comm =
			binaries_intern(&recording->binaries, thread->tid ? text : "swapper");
	}
	return thread->comm;
}

/* In some off-CPU samples, perf's BPF program writes the thread before the process. */
static struct thread *thread_of(struct tasks *tasks, struct sample *sample)
{
	struct dws_recorded_sample *public = &sample->public;
	struct thread *swapped = sample->layout->off_cpu ? tasks_find(tasks, public->pid) : NULL;

	if (!swapped || swapped->process->pid != public->tid)
		return tasks_thread(tasks, public->pid, public->tid);
	public->tid = swapped->tid;
	return swapped;
}

static int finish_sample(struct dws_recording *recording)
{
	struct sample *sample = &recording->sample;
	struct dws_recorded_sample *public = &sample->public;
	struct thread *thread = thread_of(&recording->tasks, sample);

	if (!thread || !(public->comm = comm_of(recording, thread)))
		return -ENOMEM;
	if (thread->process->copies.root) {
		recording->epoch++;
		if (check_moved_text(recording, thread->process))
			return -ENOMEM;
	}
	recording->memory =
		public->data_source ? memory_decode(public->data_source) : (struct dws_memory){};
	public->memory = &recording->memory;
	public->pid = thread->process->pid;
	public->event = &sample->event->public;
	public->kernel = sample->mode == PERF_RECORD_MISC_KERNEL;
	recording->meaning = meaning_of_ip(
		&recording->data.header, recording->binaries.arch ?: thread->process->arch, sample);
	sample->event->public.samples++;
	recording->samples += sample->public.count;
	recording->thread = thread;
	return 0;
}

/* A group's leader gives no sample of its own, but one for each member that has counted. */
static bool take_sample(struct dws_recording *recording, const struct record *record)
{
	struct sample *sample = &recording->sample;

	if (!perfdata_sample(&recording->data, record, sample)) {
		recording->losses.damaged++;
		return false;
	}
	return !sample->counts.left || sample_next_member(&recording->data.header, sample);
}

static int out_of_memory(const struct dws_recording *recording, struct dws_error *error)
{
	return fail(error, -ENOMEM, "%s: out of memory", recording->data.path);
}

static int reach_end(struct dws_recording *recording, struct dws_error *error)
{
	const char *advice;

	if (recording->data.header.arena.failed)
		return out_of_memory(recording, error);
	if (recording->samples || !recording->data.other_trace)
		return 0;
	advice = trace_advice(recording);
	return advice ? fail(error, -ENOTSUP, "%s", advice) : out_of_memory(recording, error);
}

int dws_recording_next(struct dws_recording *recording, const struct dws_recorded_sample **sample,
		       struct dws_error *error)
{
	bool found = sample_next_member(&recording->data.header, &recording->sample);

	*sample = NULL;
	recording->thread = NULL;
	while (!found) {
		struct record record;
		int result;

		recording->data.kept = recording->binaries.arena.used + recording->tasks.kept;
		result = check_files_if_due(recording, error) ?:
				 perfdata_next(&recording->data, &record, error);
		if (result || !record.type)
			return result				     ?:
				       check_files(recording, error) ?:
								       reach_end(recording, error);
		if (record.type == PERF_RECORD_SAMPLE || record.type == RECORD_SPE) {
			found = take_sample(recording, &record);
			continue;
		}
		recording->epoch++;
		if (apply_record(recording, &record) || recording->binaries.arena.failed)
			return out_of_memory(recording, error);
	}
	if (finish_sample(recording))
		return out_of_memory(recording, error);
	*sample = &recording->sample.public;
	return 0;
}
