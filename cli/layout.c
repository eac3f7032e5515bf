// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* dwarfscope layout: what changed in the structs of two builds. */
#include "cli/layout.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>

#include "cli/cli.h"
#include "cli/output.h"
#include "util/parallel.h"

struct request {
	struct dws_object_options options;
	const char *save;
	uint32_t line;
	enum format format;
	bool help;
	/* Whether structs that only one build has are listed, and not just counted. */
	bool all;
	size_t counts[STRUCT_STATUS_COUNT];
};

struct build {
	const char *path;
	const struct dws_object_options *options;
	struct dws_structs *structs;
	struct dws_error error;
	int status;
};

static int print_help(void)
{
	puts("usage: dwarfscope layout OLD NEW [TYPE...] [OPTION...]\n"
	     "       dwarfscope layout --save FILE ELF...\n"
	     "\n"
	     "Lists the structs whose size, holes or cache lines differ between two builds, and\n"
	     "the members that moved. OLD and NEW are ELF files with debug info, or saved structs.\n"
	     "\n"
	     "  --all              also list the structs that only one build has\n"
	     "  --cacheline BYTES  the size of a cache line (default: 64)\n"
	     "  --save FILE        write the structs of all the ELF files to FILE instead\n"
	     "  --format F         text (default) or json\n"
	     "  --debug-path DIRS  where separate debug files are, colon-separated");
	return EXIT_SUCCESS;
}

static int take_option(int option, char **argv, struct request *request)
{
	switch (option) {
	case 'a':
		request->all = true;
		return 0;
	case 'c':
		return take_cache_line("layout", &request->line);
	case 's':
		request->save = optarg;
		return 0;
	case 'f':
		return take_format("layout", &request->format);
	case 'd':
		request->options.debug_path = optarg;
		return 0;
	case 'h':
		request->help = true;
		return 0;
	default:
		return option_error(option, argv);
	}
}

/* A file without debug info, such as one made from assembly, only warns unless all are so. */
static int save(const struct request *request, struct dws_structs *structs, char **paths)
{
	struct dws_error error;
	bool any = false;

	for (; *paths; paths++) {
		int status = dws_structs_add(structs, *paths, &request->options, &error);

		if (status == -ENODATA && (any || paths[1]))
			warning("%s", error.message);
		else if (status)
			return failure("%s", error.message);
		any |= !status;
	}
	return dws_structs_save(structs, request->save, &error) ? failure("%s", error.message) : 0;
}

static void read_build(void *context, unsigned int thread, size_t task)
{
	struct build *build = (struct build *)context + task;

	(void)thread;
	build->status = dws_structs_add(build->structs, build->path, build->options, &build->error);
}

static int print_change(const struct dws_struct_change *change, void *context)
{
	struct request *request = context;

	request->counts[struct_status_of(change)]++;
	if (request->all || change->differs)
		(request->format == FORMAT_JSON ? print_struct_json :
						  print_struct_text)(change, request->line);
	return out_failed();
}

static void print_totals(const struct request *request, size_t total)
{
	const size_t *counts = request->counts;

	out_format("%zu of %zu struct%s changed", counts[STRUCT_CHANGED],
		   total - counts[STRUCT_ADDED], total - counts[STRUCT_ADDED] == 1 ? "" : "s");
	if (counts[STRUCT_ADDED] || counts[STRUCT_REMOVED])
		out_format("; %zu added and %zu removed%s", counts[STRUCT_ADDED],
			   counts[STRUCT_REMOVED], request->all ? "" : ", which --all lists");
	out_word(".\n");
}

/* A name that matches no struct is an error, but the other names are still printed. */
static int compare_builds(struct request *request, struct build builds[2], char **names)
{
	const struct dws_structs *before = builds[0].structs, *after = builds[1].structs;
	struct dws_error error;
	int status = 0;

	run_in_parallel(thread_count(0), 2, read_build, builds);
	for (const struct build *build = builds; build < builds + 2; build++) {
		if (build->status)
			return failure("%s", build->error.message);
		if (!dws_structs_count(build->structs))
			warning("%s: its debug info describes no struct", build->path);
	}
	if (!*names) {
		if (dws_structs_compare(before, after, NULL, print_change, request, &error) < 0)
			return failure("%s", error.message);
		if (request->format == FORMAT_TEXT)
			print_totals(request, dws_structs_count(after));
	}
	for (request->all = true; *names; names++)
		if (dws_structs_compare(before, after, *names, print_change, request, &error) < 0)
			status = failure("%s", error.message);
	return status;
}

static int run(struct request *request, char **operands)
{
	struct build builds[2];
	int status;

	for (size_t i = 0; i < ARRAY_SIZE(builds); i++)
		builds[i] = (struct build){ operands[i], &request->options,
					    .structs = dws_structs_new() };
	if (!builds[0].structs || !builds[1].structs)
		status = failure("out of memory");
	else if (request->save)
		status = save(request, builds[0].structs, operands);
	else
		status = compare_builds(request, builds, operands + 2);
	dws_structs_free(builds[0].structs);
	dws_structs_free(builds[1].structs);
	return status;
}

int cmd_layout(int argc, char **argv)
{
	static const struct option options[] = {
		{ "all", no_argument, NULL, 'a' },
		{ "cacheline", required_argument, NULL, 'c' },
		{ "save", required_argument, NULL, 's' },
		{ "format", required_argument, NULL, 'f' },
		{ "debug-path", required_argument, NULL, 'd' },
		{ "help", no_argument, NULL, 'h' },
		{},
	};
	struct request request = { { .size = sizeof(request.options), .warn = library_warning },
				   .line = 64 };
	int option;

	while ((option = getopt_long(argc, argv, ":h", options, NULL)) != -1) {
		int status = take_option(option, argv, &request);

		if (status)
			return status;
		if (request.help)
			return print_help();
	}
	if (request.save && optind == argc)
		return usage_error("layout", "--save needs the ELF files whose structs to save");
	if (!request.save && argc - optind < 2)
		return usage_error("layout", "two files are needed, the old build and the new one");
	return run(&request, argv + optind);
}
