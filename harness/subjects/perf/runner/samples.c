// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Tests a case of cases/regs or cases/unwind by comparing `perf script` with what the program did.
 */
#include <err.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "harness/subjects/perf/runner/registers.h"
#include "harness/subjects/perf/runner/runner.h"

#define DATA (SCRATCH "/samples.data")
#define NAME_LIMIT 80

struct sample {
	uint64_t address;
	VEC(const char *) frames;
	const char *registers; /* " NAME:0xVALUE" for each */
};

static VEC(struct sample) samples;

static bool ask(const struct batch *batch, const char *output)
{
	return record_programs(batch, DATA) &&
	       perf_run(ARGV("script", "-i", DATA, "--no-inline", "--max-stack", "1000", "-F",
			     "pid,addr,ip,sym,uregs"),
			output);
}

/* A sample is "PID ADDRESS", then "\tIP SYMBOL" for each frame, then " ABI:N" and the registers. */
static void read_samples(FILE *output, pid_t pid)
{
	struct sample *sample = NULL;

	for (char *line; (line = next_line(output));) {
		const char *registers = strstr(line, "ABI:");
		char *rest;

		if (*line == '\t') {
			line += strspn(line, "\t ");
			line += strcspn(line, " ");
			must_fit(!sample ||
				 vec_push(&sample->frames, format("%s", line + !!*line)));
		} else if (strtol(line, &rest, 10) == pid) {
			must_fit(vec_push(&samples,
					  (struct sample){ .address = strtoull(rest, NULL, 16) }));
			sample = &samples.at[samples.count - 1];
		} else if (rest != line) {
			sample = NULL;
		}
		if (sample && registers)
			sample->registers = format("%s", registers);
	}
}

static const struct sample *sample_on(uint64_t page)
{
	static const struct sample none;

	vec_for_each(sample, &samples)
		if (sample->address - page < (uint64_t)getpagesize())
			return sample;
	return &none;
}

/* perf does not say how it found a frame, so the marks = and ~ ask nothing of it. */
static bool is_named(const char *symbol, const char *word, size_t length)
{
	size_t marks = strspn(word, "=~");

	return word[marks] == '*' || (strcspn(symbol, ".") == length - marks &&
				      !strncmp(symbol, word + marks, length - marks));
}

/* For a @cut chain the frames must end before the names do. Otherwise all names must be matched. */
static bool frames_fit(const struct sample *sample, size_t nth, const char *names, bool cut)
{
	size_t length = strcspn(names, " ");
	const char *rest = names + length + strspn(names + length, " ");

	if (!length || nth == sample->frames.count)
		return cut == (length > 0) && nth > 1;
	if (!strncmp(names, "...", strlen("...")))
		return frames_fit(sample, nth, rest, cut) ||
		       frames_fit(sample, nth + 1, names, cut);
	return is_named(sample->frames.at[nth], names, length) &&
	       frames_fit(sample, nth + 1, rest, cut);
}

/* A point's name must not end in a space, since a file of expected failures would lose it. */
static const char *shortened(const char *names)
{
	size_t length = strnlen(names, NAME_LIMIT);

	return format("%.*s", (int)length - (length && names[length - 1] == ' '), names);
}

static void judge_chain(const struct sample *sample, const char *names, bool cut)
{
	bool passed = frames_fit(sample, 0, names, cut), show;
	const char *gap = strstr(names, " ...");

	if (!passed && perf_lacks("libdw-dwarf-unwind"))
		skip("this perf has no libdw unwinder");
	show = point(passed, format("chain %s", shortened(names)));
	/*
	 * If perf cannot unwind through the C library, this point still checks the
	 * frames before it.
	 */
	if (gap)
		show |= point(
			frames_fit(sample, 0, format("%.*s", (int)(gap - names), names), false),
			format("start of chain %s", shortened(names)));
	if (!show)
		return;
	fputs("  perf:", stdout);
	vec_for_each(frame, &sample->frames)
		printf(" %s", *frame);
	puts(sample->frames.count ? "" : sample->address ? " no frames" : " no such sample");
}

static const char *script_name(const char *name)
{
#if defined(__x86_64__) || defined(__i386__)
	/* Both rax and eax are AX. */
	return name + (strchr("re", name[0]) && name[1] >= 'a');
#elif defined(SCRIPT_NAMES)
	static const char *const pairs[][2] = { SCRIPT_NAMES };

	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++)
		if (!strcmp(name, pairs[i][0]))
			return pairs[i][1];
	return name;
#else
	return name;
#endif
}

static const char *perf_value(const struct sample *sample, const char *name)
{
	const char *label = format(" %s:", script_name(name));
	const char *found = sample->registers ? strcasestr(sample->registers, label) : NULL;

	return found ? found + strlen(label) : NULL;
}

static void judge_registers(const struct sample *sample, char *expected)
{
	for (char *word; (word = strsep(&expected, " "));) {
		const char *name = strsep(&word, "="), *value = perf_value(sample, name);

		if (point(word && value && strtoull(value, NULL, 16) == strtoull(word, NULL, 16),
			  format("register %s", name)))
			printf("  expected 0x%s, perf: %.*s\n", word ?: "",
			       value ? (int)strcspn(value, " ") : -1, value ?: "no such register");
	}
}

static void judge_line(char *line)
{
	const char *word = strsep(&line, " "), *kind = strsep(&line, " ");
	const char *page = strsep(&line, " ");

	if (!line || strcmp(word, "expect") != 0)
		return;
	if (!strcmp(kind, "regs"))
		judge_registers(sample_on(strtoull(page, NULL, 16)), line);
	else
		judge_chain(sample_on(strtoull(page, NULL, 16)), line, !strcmp(kind, "cut"));
}

void test_samples(const char *manifest)
{
	const char *last = "";
	FILE *output, *printed;
	size_t position;
	int status;
	pid_t pid;

	output = ask_in_batch("samples", manifest, ask, &position);
	if (!output)
		perf_failed();
	pid = program_pid(position, &status);
	read_samples(output, pid);
	fclose(output);
	printed = open_file(program_output(pid), "re");
	for (const char *line; (line = next_line(printed));) {
		last = format("%s", line);
		judge_line(format("%s", last));
	}
	fclose(printed);
	if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SKIP)
		skip(last);
	if (status)
		errx(EXIT_FAILURE, "the program ended with wait status %#x", status);
}
