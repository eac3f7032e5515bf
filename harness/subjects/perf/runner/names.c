// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Tests perf's table of DWARF registers, as `perf probe` shows it for the variables of registers.S.
 */
#include <string.h>

#include "harness/subjects/perf/runner/registers.h"
#include "harness/subjects/perf/runner/runner.h"

#define TEXT(...) #__VA_ARGS__
#define EXPANDED_TEXT(...) TEXT(__VA_ARGS__)

static void judge_name(const char *definition, const char *name)
{
	const char *label = format(" in_%s=", name), *found = strstr(definition, label);
	const char *given = found ? found + strlen(label) : "nothing";

	given = format("%.*s", (int)strcspn(given, ": "), given);
	/* The tracer has a second name for the stack pointer. */
	if (point(!strcmp(given, format("%%%s", name)) ||
			  (!strcmp(name, "sp") && !strcmp(given, "$stack")),
		  format("DWARF register %s", name)))
		printf("  perf: %s\n", given);
}

void test_register_names(const char *program)
{
	const char *path = SCRATCH "/output", *probe = "probed", *definition;
	char *names = format(EXPANDED_TEXT(TRACER_REGISTERS));
	VEC(const char *) registers = { 0 };
	FILE *output;

	for (const char *name; (name = strtok_r(names, ", ", &names));) {
		must_fit(vec_push(&registers, name));
		probe = format("%s in_%s", probe, name);
	}
	if (perf_run(ARGV("probe", "-x", program, "--definition", probe), path)) {
		output = open_file(path, "re");
		definition = next_line(output) ?: "";
		vec_for_each(name, &registers)
			judge_name(definition, *name);
		fclose(output);
	} else if (perf_said("is not a perf-command") || perf_said("not available")) {
		skip("this perf has no `perf probe`");
	} else if (perf_lacks("dwarf")) {
		skip("this perf's `perf probe` knows no variables: it is built without libdw");
	} else {
		perf_failed();
	}
	vec_free(&registers);
}
