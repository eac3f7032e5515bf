// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Tests a case of cases/types or cases/bare by running `perf report -s typeoff` on a made-up sample
 * of each instruction. perf names a type, an offset and a member, so nothing else is asked of it.
 */
#include <err.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <sys/utsname.h>

#include "cases/tools/runners/expectation.h"
#include "cases/tools/peer/answer.h"
#include "cases/tools/perfdata/writer.h"
#include "harness/subjects/perf/runner/registers.h"
#include "harness/subjects/perf/runner/runner.h"

#define DATA (SCRATCH "/types.data")
/*
 * A sample's period identifies it: its test's position times this, plus its instruction's number.
 */
#define PER_TEST 0x10000
/* With the process as a key, perf cannot merge the rows of two binaries. */
#define REPORT                                                                      \
	"report", "-i", DATA, "--stdio", "-q", "-t", ";", "-w", "0,1,1024,1", "-s", \
		"symoff,typeoff,pid", "-F", "period,symoff,typeoff,pid"

static struct perf_answer answers[PER_TEST];

static void start_recording(struct writer *writer)
{
	static struct utsname system;

	uname(&system);
	*writer = (struct writer){
		.events = { { "cpu-clock", PERF_TYPE_SOFTWARE,
			      .sample_type = WRITER_BASIC_FIELDS } },
		.machine = system.machine,
		.big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__,
		.narrow_longs = sizeof(long) == 4,
		.pid = WRITER_UNUSED_PID,
		.time = 1,
	};
}

static void add_samples(struct writer *writer, const struct manifest *manifest, size_t object,
			struct writer_sample sample)
{
	vec_for_each(line, &manifest->lines) {
		vec_for_each(insn, &line->insns) {
			sample.ip = insn->address;
			sample.period++;
			if (insn->object == object)
				writer_sample(writer, &sample);
		}
	}
}

static void save(struct writer *writer)
{
	if (!writer_save(writer, DATA))
		err(EXIT_FAILURE, "%s", DATA);
	writer_free(writer);
}

/* Each binary is a process of its own. */
static void add_test(struct writer *writer, const char *path, size_t position)
{
	struct manifest manifest;

	load_manifest(path, &manifest);
	for (size_t i = 0; i < manifest.objects.count; i++) {
		cleanup_free char *binary = realpath(manifest.objects.at[i], NULL);

		writer->tid = ++writer->pid;
		if (!binary || !writer_map_elf(writer, binary, binary, 0, NULL))
			errx(EXIT_FAILURE, "%s: no code to map", manifest.objects.at[i]);
		add_samples(writer, &manifest, i,
			    (struct writer_sample){ .period = (uint64_t)position * PER_TEST });
	}
	manifest_free(&manifest);
}

static bool ask(const struct batch *batch, const char *output)
{
	struct writer writer;

	start_recording(&writer);
	for (size_t i = 0; i < batch->manifests.count; i++)
		add_test(&writer, batch->manifests.at[i], i);
	save(&writer);
	return perf_run(ARGV(REPORT), output);
}

/* perf has rules that hold only in a kernel, and it takes one kernel at a time. */
static FILE *ask_as_kernel(const struct manifest *manifest)
{
	const char *output = SCRATCH "/output";
	struct writer writer;

	start_recording(&writer);
	writer.pid = -1;
	writer_mmap(&writer, PERF_RECORD_MISC_KERNEL, 0, UINT64_MAX, 0, "[kernel.kallsyms]", NULL);
	writer.pid = 0;
	add_samples(&writer, manifest, 0,
		    (struct writer_sample){ .misc = PERF_RECORD_MISC_KERNEL });
	save(&writer);
	if (!perf_run(ARGV(REPORT, "--vmlinux", manifest->program), output))
		return NULL;
	return open_file(output, "re");
}

static void read_answers(FILE *output, size_t position)
{
	for (char *row; (row = next_line(output));) {
		uint64_t index = strtoull(strsep(&row, ";"), NULL, 10) - 1 - position * PER_TEST;

		if (index < PER_TEST && strsep(&row, ";") && row)
			answers[index] = perf_parse_answer(format("%s", strsep(&row, ";")));
	}
	fclose(output);
}

/* perf leaves out C++'s scopes, and the word class. */
static const char *unqualified(const char *type)
{
	const char *name = strchr(type, ' ');

	if (!name || (!strstr(name, "::") && strncmp(type, "class ", 6) != 0))
		return type;
	name = (strrchr(name, ':') ?: name) + 1;
	return *type == 'c' ? name : format("%.*s %s", (int)strcspn(type, " "), type, name);
}

/*
 * perf writes "struct node*" for "struct node *" and "int[]" for an element of an array, and it
 * names a scalar by its typedef.
 */
static bool type_fits(const struct reading *reading, const char *actual)
{
	int length = (int)strcspn(actual, "*["), stars = (int)strspn(actual + length, "*");
	const char *type =
		format("%.*s%s%.*s", length, actual, stars ? " " : "", stars, actual + length);

	return !strcmp(reading->type, "*") || same_type(unqualified(reading->type), type) ||
	       (!reading->members && !fnmatch("*_t", type, 0));
}

/* perf names one member, and does not look into arrays: "items" stands for "items[].key". */
static bool member_fits(const char *paths, const char *member)
{
	if (!paths || !member)
		return !paths && !member;
	for (const char *path = paths; path; path = strchr(path, ',')) {
		path += *path == ',';
		if (*path == '*' ||
		    (!strncmp(path, member, strlen(member)) && strchr(",[", path[strlen(member)])))
			return true;
	}
	return false;
}

/* The right type without a member is not wrong, but it is only a part of the answer. */
static bool names_answer(const struct expectation *expectation, const struct perf_answer *answer,
			 bool whole)
{
	for (size_t i = 0; answer->typed && i < expectation->reading_count; i++) {
		const struct reading *reading = &expectation->readings[i];

		if (type_fits(reading, answer->type) &&
		    (member_fits(reading->members, answer->member) || (!whole && !answer->member)))
			return true;
	}
	return false;
}

static bool meets(const struct expectation *expectation, const struct perf_answer *answer)
{
	return names_answer(expectation, answer, true) &&
	       (!expectation->offset || !answer->member ||
		strtoull(expectation->offset, NULL, 10) == answer->offset);
}

/* A spill may stand on any line, and perf does not say which accesses are to the stack. */
static bool may_be_spill(const struct manifest_insn *insn)
{
	for (const char *const *base = ARGV(STACK_BASES); *base; base++)
		if (strstr(insn->text, *base))
			return true;
	return false;
}

static void parse(const char *text, struct expectation *expectation)
{
	const char *problem = expectation_parse(text, expectation);

	if (problem)
		errx(EXIT_FAILURE, "%s: %s", text, problem);
}

static bool is_missed(const struct manifest_line *line, const struct perf_answer *given)
{
	struct expectation expectation;

	vec_for_each(text, &line->expectations) {
		bool met = false;

		parse(*text, &expectation);
		for (size_t i = 0; i < line->insns.count; i++)
			met |= meets(&expectation, &given[i]);
		if (expectation.claim == CLAIM_TYPED && !met)
			return true;
	}
	return false;
}

static bool is_wrong(const struct manifest_line *line, const struct perf_answer *given)
{
	struct expectation expectation;

	for (size_t i = 0; i < line->insns.count; i++) {
		bool allowed = !given[i].typed || may_be_spill(&line->insns.at[i]);

		vec_for_each(text, &line->expectations) {
			parse(*text, &expectation);
			allowed |= names_answer(&expectation, &given[i], false);
		}
		if (!allowed)
			return true;
	}
	return false;
}

/* A point is named by its line's code, which other edits of the case leave alone. */
static const char *code_of(const struct manifest_line *line)
{
	const char *code = line->source + strspn(line->source, " \t");
	const char *end = strstr(code, "// =>") ?: code + strlen(code);

	while (end > code && strchr(" \t\\", end[-1]))
		end--;
	return format("%.*s", (int)(end - code), code);
}

static void judge_line(const struct manifest *manifest, const struct manifest_line *line,
		       const struct perf_answer *given)
{
	bool show = point(!is_missed(line, given), format("finds %s", code_of(line)));

	show |= point(!is_wrong(line, given), format("is not wrong about %s", code_of(line)));
	if (!show)
		return;
	vec_for_each(text, &line->expectations)
		printf("  %s:%u: expected %s\n", manifest->source, line->number, *text);
	for (size_t i = 0; i < line->insns.count; i++) {
		printf("    %s: %s", line->insns.at[i].text, given[i].type ?: "no row");
		if (given[i].typed)
			printf(" +%#" PRIx64 " %s", given[i].offset, given[i].member ?: "");
		putchar('\n');
	}
}

/* This comes first, since `perf report` exits with 0 when it refuses a key. */
static void skip_without_types(void)
{
	if (perf_tells("report", "-h", "--sort") && !perf_tells("report", "-h", "typeoff"))
		skip("this perf has no data type profiling: `perf report` lacks -s typeoff");
	if (perf_lacks("dwarf"))
		skip("this perf has no data type profiling: it is built without libdw");
}

/* In a kernel's case, only the lines of the first object are judged, and not its companions'. */
static void judge(const char *path, bool kernel)
{
	const struct perf_answer *given = answers;
	struct manifest manifest;
	size_t position = 0;
	FILE *output;

	skip_without_types();
	load_manifest(path, &manifest);
	if (manifest.failure)
		errx(EXIT_FAILURE, "the binary does not fit the case: %s", manifest.failure);
	output = kernel ? ask_as_kernel(&manifest) : ask_in_batch("types", path, ask, &position);
	if (output) {
		read_answers(output, position);
		vec_for_each(line, &manifest.lines) {
			if (!kernel || (line->insns.count && !line->insns.at[0].object))
				judge_line(&manifest, line, given);
			given += line->insns.count;
		}
	} else {
		perf_failed();
	}
	manifest_free(&manifest);
}

void test_types(const char *manifest)
{
	judge(manifest, false);
}

void test_kernel_types(const char *manifest)
{
	judge(manifest, true);
}
