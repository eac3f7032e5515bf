// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The set-up and the transcripts of recorded.h. */
#include "cases/unit/support/recorded.h"

#include <fcntl.h>
#include <unistd.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

struct writer writer;
struct dws_recording_options reading;

static struct dws_recording *opened;
static const char *notes, *program_copy;

static void set_up(void)
{
	scratch_make();
	writer = (struct writer){
		.events = { { "cycles:u", .sample_type = WRITER_BASIC_FIELDS } },
		.machine = "x86_64",
		.pid = 10,
		.tid = 10,
		.time = 1000,
	};
	reading = (struct dws_recording_options){ .size = sizeof(reading),
						  .symfs = scratch("root/."),
						  .buildid_dir = scratch("cache") };
}

static void tear_down(void)
{
	dws_recording_close(opened);
	opened = NULL;
	program_copy = NULL;
	writer_free(&writer);
	scratch_remove();
}

void use_recordings(TCase *tcase)
{
	tcase_add_checked_fixture(tcase, set_up, tear_down);
}

const char *save_recording(void)
{
	const char *path = scratch("perf.data");

	ck_assert(writer_save(&writer, path));
	return path;
}

void run_program(void)
{
	writer_comm(&writer, "name", true);
	program_copy = install(PROGRAM, "root/bin/program");
	ck_assert(writer_map_elf(&writer, program_copy, "/bin/program", BIAS, NULL));
}

/* A guest is slow to open a fixture, and quick with a copy. */
uint64_t in_program(const char *symbol)
{
	return BIAS + symbol_value(program_copy ?: PROGRAM, symbol);
}

struct dws_recording *open_recording(const char *path)
{
	struct dws_error error = { 0 };

	dws_recording_close(opened);
	ck_assert_msg(!dws_recording_open(path, &reading, &opened, &error), "%s", error.message);
	return opened;
}

const struct dws_recorded_sample *next_sample(struct dws_recording *recording)
{
	const struct dws_recorded_sample *sample;
	struct dws_error error;

	if (dws_recording_next(recording, &sample, &error))
		ck_abort_msg("%s", error.message);
	return sample;
}

static const char *without_folder(const char *path)
{
	const char *folder = scratch("");

	return strncmp(path, folder, strlen(folder)) == 0 ? strrchr(path, '/') + 1 : path;
}

struct transcript {
	FILE *out;
	const char *separator;
};

static int write_frame(const struct dws_site *frame, void *context)
{
	struct transcript *transcript = context;

	fputs(transcript->separator, transcript->out);
	transcript->separator = "<";
	if (frame->symbol)
		fprintf(transcript->out, "%s%s", frame->inlined ? "*" : "", frame->symbol);
	else if (frame->object)
		fprintf(transcript->out, *frame->object == '[' ? "%s" : "[%s]", frame->object);
	else
		fputc('?', transcript->out);
	return 0;
}

static void write_notes(FILE *out, struct dws_recording *recording)
{
	const struct dws_note *note;

	notes = "";
	for (size_t i = 0; (note = dws_recording_note(recording, i)); i++) {
		fprintf(out, "%s %" PRIu64 "%s%s\n", note->kind, note->samples,
			note->subject ? " " : "", without_folder(note->subject ?: ""));
		notes = text_of("%s%s\n", notes, note->message);
	}
}

const char *stacks_in(const char *path, bool inlined)
{
	struct dws_stack_options options = { .size = sizeof(options), .inlined = inlined };
	struct dws_recording *recording = open_recording(path);
	const struct dws_recorded_sample *sample;
	cleanup_free char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	while ((sample = next_sample(recording))) {
		struct transcript transcript = { out, ": " };
		const char *stop;

		fputs(sample->comm, out);
		ck_assert_int_eq(dws_recording_stack(recording, &options, write_frame, &transcript,
						     &stop, NULL),
				 0);
		fprintf(out, strcmp(stop, "no_stack") == 0 ? "\n" : " %s\n", stop);
	}
	write_notes(out, recording);
	fclose(out);
	return text_of("%s", text);
}

const char *last_notes(void)
{
	return notes;
}

const char *stacks_from_stdin(void)
{
	struct writer_bytes bytes = writer_contents(&writer);
	int saved = dup(STDIN_FILENO), ends[2];
	const char *stacks;

	ck_assert_int_eq(pipe2(ends, O_NONBLOCK), 0);
	ck_assert_int_eq(write(ends[1], bytes.at, bytes.size), bytes.size);
	close(ends[1]);
	free(bytes.at);
	dup2(ends[0], STDIN_FILENO);
	stacks = stacks_in("-", false);
	dup2(saved, STDIN_FILENO);
	close(saved);
	close(ends[0]);
	return stacks;
}

const char *memory_words(const struct dws_memory *memory)
{
	return text_of("%s %s %s %s%s%s%s", dws_memory_op_name(memory->op),
		       dws_memory_level_name(memory->level), dws_snoop_name(memory->snoop),
		       dws_tlb_name(memory->tlb), memory->missed ? " missed" : "",
		       memory->remote ? " remote" : "", memory->locked ? " locked" : "");
}
