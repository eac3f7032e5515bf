// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Has one `perf record` sample every page fault of a batch of programs. Unwinding them all would
 * take minutes, so its stream is copied without the samples that no program has an expectation for.
 */
#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/subjects/perf/runner/runner.h"

#define STACK_BYTES 32768
#define PIPE_HEADER_SIZE 16
#define RECORD_HEADER_ATTR 64
#define RECORD_FINISHED_ROUND 68

union record {
	struct perf_event_header header;
	struct {
		struct perf_event_header header;
		struct perf_event_attr attr;
	} event;
	struct {
		struct perf_event_header header;
		uint32_t pid, ppid, tid, ptid;
	} task;
	uint64_t words[(UINT16_MAX + 1) / sizeof(uint64_t)];
};

struct sample {
	uint32_t pid;
	uint64_t address;
	size_t size;
	union record *record;
};

struct filter {
	FILE *out;
	uint64_t sample_type;
	VEC(struct sample) pending;
};

const char *program_output(pid_t pid)
{
	return format(SCRATCH "/%d.printed", pid);
}

static const char *status_path(size_t position)
{
	return format(SCRATCH "/%zu.status", position);
}

pid_t program_pid(size_t position, int *status)
{
	FILE *file = open_file(status_path(position), "re");
	char *line = next_line(file);
	pid_t pid;

	if (!line)
		errx(EXIT_FAILURE, "perf did not let the program finish");
	pid = (pid_t)strtol(line, &line, 10);
	*status = (int)strtol(line, NULL, 10);
	fclose(file);
	return pid;
}

/*
 * This runs as an idle task, which yields the one CPU to perf and the filter, so no sample is lost.
 */
int run_programs(char **programs)
{
	if (sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){}))
		err(EXIT_FAILURE, "sched_setscheduler");
	for (size_t i = 0; programs[i]; i++) {
		FILE *file = open_file(status_path(i), "we");
		pid_t pid = fork();
		int status;

		if (pid == 0) {
			if (freopen(program_output(getpid()), "w", stdout))
				execl(programs[i], programs[i], NULL);
			err(127, "%s", programs[i]);
		}
		if (pid < 0 || waitpid(pid, &status, 0) < 0)
			err(EXIT_FAILURE, "%s", programs[i]);
		fprintf(file, "%d %d\n", pid, status);
		fclose(file);
	}
	return EXIT_SUCCESS;
}

/* After the header and any identifier come the IP, the process, the time and the address. */
static void hold_sample(struct filter *filter, const union record *record)
{
	const uint64_t *fields =
		record->words + 1 + !!(filter->sample_type & PERF_SAMPLE_IDENTIFIER);
	struct sample sample = { .address = fields[3], .size = record->header.size };

	memcpy(&sample.pid, &fields[1], sizeof(sample.pid));
	sample.record = malloc(sample.size);
	must_fit(sample.record && vec_push(&filter->pending, sample));
	memcpy(sample.record, record, sample.size);
}

/*
 * Keeps only the last fault on @page, since the loader may have had something else at that address.
 */
static void keep_sample(struct filter *filter, uint32_t pid, uint64_t page)
{
	const struct sample *last = NULL;

	vec_for_each(sample, &filter->pending)
		if (sample->pid == pid && sample->address - page < (uint64_t)getpagesize())
			last = sample;
	if (last)
		fwrite(last->record, last->size, 1, filter->out);
}

/* Each expectation is a line "expect KIND PAGE TEXT". */
static void end_process(struct filter *filter, uint32_t pid)
{
	FILE *printed = fopen(program_output((pid_t)pid), "re");

	for (char *line; printed && (line = next_line(printed));)
		if (!strcmp(strsep(&line, " "), "expect") && strsep(&line, " ") && line)
			keep_sample(filter, pid, strtoull(line, NULL, 16));
	if (printed)
		fclose(printed);
	vec_for_each(sample, &filter->pending)
		free(sample->record);
	vec_free(&filter->pending);
}

/* The records that end a round are dropped, so that perf sorts the kept samples back into place. */
static void take_record(struct filter *filter, const union record *record)
{
	uint32_t type = record->header.type;

	if (type == RECORD_HEADER_ATTR && !filter->sample_type)
		filter->sample_type = record->event.attr.sample_type;
	if (type == PERF_RECORD_EXIT && record->task.pid == record->task.tid)
		end_process(filter, record->task.pid);
	if (type == PERF_RECORD_SAMPLE)
		hold_sample(filter, record);
	else if (type != RECORD_FINISHED_ROUND)
		fwrite(record, record->header.size, 1, filter->out);
}

static void copy_stream(FILE *in, const char *path)
{
	struct filter filter = { .out = open_file(path, "we") };
	static union record record;

	fwrite(&record, fread(&record, 1, PIPE_HEADER_SIZE, in), 1, filter.out);
	while (fread(&record, sizeof(record.header), 1, in) &&
	       record.header.size >= sizeof(record.header)) {
		size_t rest = record.header.size - sizeof(record.header);

		if (fread(&record.words[1], 1, rest, in) != rest)
			break;
		take_record(&filter, &record);
	}
	end_process(&filter, 0);
	if (fclose(filter.out))
		err(EXIT_FAILURE, "%s", path);
}

/*
 * The kernel cuts its copy of a stack at the top of the address space, to any size, and perf
 * refuses a sample that is no multiple of 8 bytes. A large environment keeps the stacks away from
 * there.
 */
static void lower_stacks(void)
{
	must_fit(!setenv("PADDING", format("%*s", STACK_BYTES, ""), true));
}

bool record_programs(const struct batch *batch, const char *data)
{
	const char *const command[] = {
		"record",
		"-B",
		"-N",
		"--no-bpf-event",
		"-e",
		"page-faults:u",
		"-c",
		"1",
		"-d",
		"--call-graph",
		format("dwarf,%d", STACK_BYTES),
		"-m",
		"16M",
		"-o",
		"-",
		"bin/perf-runner",
		"--run",
	};
	VEC(const char *) arguments = { 0 };
	FILE *stream;
	int ends[2];
	pid_t pid;

	lower_stacks();
	for (size_t i = 0; i < ARRAY_SIZE(command); i++)
		must_fit(vec_push(&arguments, command[i]));
	vec_for_each(path, &batch->manifests) {
		struct manifest manifest;

		load_manifest(*path, &manifest);
		must_fit(vec_push(&arguments, format("%s", manifest.program)));
		manifest_free(&manifest);
	}
	must_fit(vec_push(&arguments, NULL));
	stream = pipe2(ends, O_CLOEXEC) ? NULL : fdopen(ends[0], "r");
	if (!stream)
		err(EXIT_FAILURE, "pipe");
	pid = perf_start(arguments.at, ends[1]);
	close(ends[1]);
	copy_stream(stream, data);
	fclose(stream);
	vec_free(&arguments);
	return perf_wait(pid);
}
