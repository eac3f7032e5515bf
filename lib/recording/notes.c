// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The closing summary: what was missing or lost, how many samples that cost, and what to do. */
#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "lib/api.h"
#include "lib/maps/file.h"
#include "lib/recording/recording.h"

printf_like(5, 6) static void add_note(struct dws_recording *recording, const char *kind,
				       const char *subject, uint64_t samples, const char *format,
				       ...)
{
	struct dws_note note = { kind, subject, samples, NULL };
	char text[2048];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	note.message = arena_format(&recording->note_arena, "%s", text);
	if (!note.message || !vec_push(&recording->notes, note))
		recording->note_arena.failed = true;
}

/* Such as "12 samples (3.4%)". */
static const char *share(struct dws_recording *recording, uint64_t samples)
{
	return arena_format(&recording->note_arena, "%" PRIu64 " sample%s (%.1f%%)", samples,
			    samples == 1 ? "" : "s",
			    100.0 * (double)samples / (double)max(recording->samples, samples)) ?:
		       "";
}

static bool is_printable(char c)
{
	return isascii(c) && isprint((unsigned char)c);
}

/*
 * Quotes @text as $'...'. Unprintable bytes would be escaped when the message is printed, and a
 * shell must still be able to read them back.
 */
static const char *quoted_in_octal(struct arena *arena, const char *text)
{
	char *word = arena_alloc(arena, strlen(text) + 1, 4), *end = word;

	if (!word)
		return "";
	for (end = stpcpy(end, "$'"); *text; text++)
		end += sprintf(end, is_printable(*text) && !strchr("'\\", *text) ? "%c" : "\\%03o",
			       (unsigned char)*text);
	*end = '\'';
	return word;
}

/* Quotes @text as one word for a shell. */
static const char *quoted(struct arena *arena, const char *text)
{
	const char *word = "";

	for (const char *at = text; *at; at++)
		if (!is_printable(*at))
			return quoted_in_octal(arena, text);
	if (!text[strspn(text,
			 "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-")])
		return text;
	for (const char *quote; (quote = strchr(text, '\'')); text = quote + 1)
		word = arena_format(arena, "%s%.*s'\\''", word, (int)(quote - text), text) ?: "";
	return arena_format(arena, "'%s%s'", word, text) ?: "";
}

const char *trace_advice(struct dws_recording *recording)
{
	static const char *const names[] = {
		[TRACE_INTEL_PT] = "Intel PT",	 [TRACE_INTEL_BTS] = "Intel BTS",
		[TRACE_CORESIGHT] = "CoreSight", [TRACE_ARM_SPE] = "Arm SPE",
		[TRACE_S390_CPUMSF] = "CPU-MF",
	};
	const struct perfdata *data = &recording->data;
	uint32_t kind = data->other_trace;
	const char *options = kind == TRACE_INTEL_PT || kind == TRACE_CORESIGHT ? "=i100usg" : "";

	return arena_format(
		&recording->note_arena,
		"%s holds a hardware trace (%s) that only perf can decode; convert it to "
		"samples with: perf inject --itrace%s --strip -i %s -o samples.data",
		data->path, kind < ARRAY_SIZE(names) ? names[kind] : "of an unknown kind", options,
		data->is_stdin ? "-" : quoted(&recording->note_arena, data->path));
}

/* The last record of a file that is still @growing is often incomplete. */
static void note_stream(struct dws_recording *recording, const struct source *source, bool growing)
{
	const struct stream *stream = &source->stream;

	if (stream->end == STREAM_CUT_SHORT && !growing)
		add_note(recording, "cut_short", source->path, 0,
			 "%s is cut short at byte %" PRIu64 ": the samples after that are lost; "
			 "copy it again, or record with more room on the disk",
			 source->path, stream->offset);
	else if (stream->end == STREAM_TOO_DENSE)
		add_note(recording, "limit", source->path, 0,
			 "%s decompresses to over %d times its size by byte %" PRIu64
			 ": the samples after that are not read; record without -z",
			 source->path, MAX_ZSTD_RATIO, stream->offset);
	else if (stream->end > STREAM_CUT_SHORT)
		add_note(recording, "damaged", source->path, 0,
			 "%s is damaged at byte %" PRIu64 " (%s): the samples after that are lost; "
			 "copy or record it again",
			 source->path, stream->offset,
			 stream->end == STREAM_BAD_ZSTD ? "bad zstd data" :
							  "a record has an impossible size");
}

static void note_files(struct dws_recording *recording)
{
	const struct perfdata *data = &recording->data;
	const char *cost = "build ids and the names of events are missing, so binaries are checked "
			   "only by inode and time";
	bool growing =
		(data->layout.unfinished || data->sources.at[0].stream.end == STREAM_CUT_SHORT) &&
		is_being_written(recording, data->sources.at);

	for (size_t i = 0; i < data->files; i++)
		note_stream(recording, &data->sources.at[i], growing);
	if (perfdata_is_full(data))
		add_note(
			recording, "limit", data->path, 0,
			"%s has events, names, threads and mappings that take over %zu MiB at once: "
			"the samples after that are not read; record fewer processes",
			data->path, MAX_KEPT >> 20);
	if (growing)
		add_note(
			recording, "unfinished", data->path, 0,
			"%s is still being written by a running perf record: its later samples are "
			"missing; wait for perf to end, or stop it with Ctrl-C",
			data->path);
	else if (data->layout.unfinished)
		add_note(
			recording, "unfinished", data->path, 0,
			"%s was left by a perf record that was killed, or was copied before perf ended: its last samples, %s; "
			"end perf with Ctrl-C or SIGTERM",
			data->path, cost);
	else if (data->layout.cut_short)
		add_note(recording, "cut_short", data->path, 0,
			 "%s lacks the end of its header: %s; copy it again", data->path, cost);
	if (data->other_trace)
		add_note(recording, "trace", data->path, 0, "%s", trace_advice(recording) ?: "");
	else if (!recording->samples && data->sources.at[0].done && !growing)
		add_note(
			recording, "empty", data->path, 0,
			"%s holds no samples: record for longer, more often (-F), or an event that "
			"this machine has, such as cpu-clock",
			data->path);
}

static void note_losses(struct dws_recording *recording)
{
	const struct losses *losses = &recording->losses;
	uint64_t lost = max(losses->records, losses->samples);
	uint64_t damaged = losses->damaged + recording->data.spe.damaged;

	if (lost)
		add_note(recording, "lost", NULL, lost,
			 "%" PRIu64 " sample%s lost while recording (%.1f%% of all): record with a "
			 "larger buffer (-m) or less often (-F, -c)",
			 lost, lost == 1 ? " was" : "s were",
			 100.0 * (double)lost / ((double)lost + (double)recording->samples));
	if (losses->trace_gaps)
		add_note(recording, "lost", NULL, 0,
			 "the trace has gaps (%" PRIu64
			 ") where its buffer was full: record with a "
			 "larger one (-m,PAGES) or less often (-c)",
			 losses->trace_gaps);
	if (damaged)
		add_note(recording, "damaged", recording->data.path, damaged,
			 "%s: records that are damaged or of no known event were skipped (%" PRIu64
			 "); copy or record it again",
			 recording->data.path, damaged);
	if (recording->data.late)
		add_note(recording, "out_of_order", NULL, recording->data.late,
			 "%s came too late to be put in time order, and may be placed by later "
			 "mappings; a smaller buffer (-m) keeps records closer together",
			 share(recording, recording->data.late));
}

static void note_cost(struct dws_recording *recording, const char *kind, const struct cost *cost,
		      const char *text)
{
	if (cost->samples)
		add_note(recording, kind, NULL, cost->samples, "%s %s",
			 share(recording, cost->samples), text);
}

static void note_stacks(struct dws_recording *recording)
{
	const struct losses *losses = &recording->losses;

	note_cost(recording, "unmapped", &losses->unmapped,
		  "hit no recorded mapping: records were lost, or perf could not read "
		  "/proc/PID/maps; start the program under perf record");
	note_cost(recording, "guest", &losses->guest,
		  "ran in a guest or a hypervisor, whose code has no names here: record inside it");
	note_cost(recording, "stack_end", &losses->cut_stacks,
		  "had more stack than was copied, and lack their outer frames: record with "
		  "--call-graph dwarf,65528");
	note_cost(
		recording, "deferred", &losses->deferred,
		"lack their user frames, which the kernel wrote much later or never: record with --call-graph fp, without defer");
}

static const char *remedy_for(const struct dws_recording *recording, const struct binary *binary)
{
	if (binary->refused && binary->refusal == -EACCES)
		return "run as a user who may read it";
	if (binary->refused && is_shortage(binary->refusal))
		return "raise the limit on open files (ulimit -n)";
	if (binary->wrong_id)
		return "record with --buildid-mmap, and keep the old build";
	if (binary == recording->kernel.core)
		return "pass the recorded kernel with --vmlinux";
	if (binary->name[0] == '[' && strncmp(binary->name, "[vdso", strlen("[vdso")) != 0)
		return "put its file beside --vmlinux, if it is a module";
	if (binary->id.size)
		return "unpack what `perf archive` writes there into ~/.debug here, or pass --symfs";
	if (binary->mismatched)
		return "record again, or pass --symfs with a copy of the recorded build";
	return "pass --symfs with a copy of that machine's files";
}

/* What lib/maps has made of the file that stands for @binary. */
static const struct mapped_file *file_of(const struct dws_recording *recording,
					 const struct binary *binary)
{
	static const struct mapped_file none;

	return (binary->path ? files_find(recording->tasks.files, binary->path) : NULL) ?: &none;
}

static void note_binary(struct dws_recording *recording, const struct binary *binary)
{
	const struct mapped_file *file = file_of(recording, binary);
	uint64_t samples = binary->cost.samples;
	const char *name = binary->name, *cost = share(recording, samples);
	const char *kind = binary->mismatched ? "mismatch" : "missing";

	if (binary == recording->kernel.core &&
	    (recording->kernel.hidden || !recording->kernel.anchor))
		add_note(recording, "hidden", name, samples,
			 "the kernel's address was not recorded, which leaves %s without names: "
			 "record as root, or with kernel.kptr_restrict=0",
			 cost);
	else if (file->problem)
		add_note(recording, "unusable", name, samples,
			 "%s, which leaves %s without names or callers", file->problem, cost);
	else if (file->debug_problem)
		add_note(recording, "no_symbol", name, samples,
			 "%s has no symbol for code in %s, and its debug file cannot be used: %s",
			 binary->path, cost, file->debug_problem);
	else if (binary->path || binary->image)
		add_note(recording, "no_symbol", name, samples,
			 "%s has no symbol for code in %s: install its debug file, or pass "
			 "--debug-path",
			 binary->path ?: name, cost);
	else if (binary->anonymous && recording->jits.stale)
		add_note(recording, "jit", name, samples,
			 "%s ran code in %s that has no name: %s is older than its process, and so "
			 "was left by another; have the JIT write it anew",
			 cost, name, recording->jits.stale);
	else if (binary->anonymous && recording->jits.unreadable)
		add_note(recording, "jit", name, samples,
			 "%s ran code in %s that has no name: cannot read %s: %s", cost, name,
			 recording->jits.unreadable, strerror(recording->jits.cause));
	else if (binary->anonymous)
		add_note(recording, "jit", name, samples,
			 "%s ran code in %s that has no name: have the JIT write /tmp/perf-PID.map",
			 cost, name);
	else if (binary->refused && !binary->id.size &&
		 strncmp(binary->refused, name, strlen(name)) == 0)
		add_note(recording, kind, name, samples,
			 "%s, which leaves %s without names or callers: %s", binary->refused, cost,
			 remedy_for(recording, binary));
	else
		add_note(recording, kind, name, samples,
			 "%s%s%s %s%s, which leaves %s without names or callers: %s", name,
			 binary->id.size ? " with build id " : "", binary->id.hex,
			 binary->refused ? "has no usable file: " : "was not found",
			 binary->refused ?: "", cost, remedy_for(recording, binary));
}

static int by_cost(const void *left, const void *right)
{
	const struct dws_note *a = left, *b = right;

	return compare(b->samples, a->samples) ?: strcmp(a->message, b->message);
}

/* Nearly every recording has a few samples in the stripped start-up code of some library. */
static bool is_worth_a_note(const struct dws_recording *recording, const struct binary *binary)
{
	bool usable = (binary->path || binary->image) && !file_of(recording, binary)->problem;

	return binary->cost.samples > (usable ? recording->samples / 100 : 0);
}

static void note_inlined(struct dws_recording *recording, const struct binary *binary)
{
	const struct mapped_file *file = file_of(recording, binary);

	if (file->tried_object && file->debug_problem)
		add_note(recording, "debug-info", binary->name, 0, "%s has no inlined frames: %s",
			 binary->name, file->debug_problem);
}

static void note_binaries(struct dws_recording *recording)
{
	const struct binary *core = recording->kernel.core;
	size_t first = recording->notes.count;

	vec_for_each(binary, &recording->binaries.all)
		if (is_worth_a_note(recording, *binary))
			note_binary(recording, *binary);
		else
			note_inlined(recording, *binary);
	if (recording->notes.count > first)
		qsort(recording->notes.at + first, recording->notes.count - first,
		      sizeof(struct dws_note), by_cost);
	/* kallsyms may have given the names, but the user asked for this file. */
	if (recording->binaries.options.vmlinux && core && core->refused &&
	    (core->path || !core->cost.samples))
		add_note(recording, "mismatch", core->name, 0,
			 "--vmlinux was not used: %s; pass the kernel with build id %s",
			 core->refused, core->id.hex);
}

const struct dws_note *dws_recording_note(struct dws_recording *recording, size_t nth)
{
	static const struct dws_note no_memory = {
		"no_memory", NULL, 0, "cannot list what was missing or lost: out of memory"
	};

	if (nth == 0 || (!recording->notes.count && !recording->note_arena.failed)) {
		recording->notes.count = 0;
		arena_free(&recording->note_arena);
		recording->note_arena.failed = false;
		note_files(recording);
		note_losses(recording);
		note_stacks(recording);
		note_binaries(recording);
	}
	if (recording->note_arena.failed)
		return nth ? NULL : &no_memory;
	return nth < recording->notes.count ? &recording->notes.at[nth] : NULL;
}
