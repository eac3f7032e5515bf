// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* dwarfscope types: tells which member of which type each instruction accesses. */
#include "cli/types.h"

#include <getopt.h>
#include <stdio.h>

struct request {
	struct dws_object_options object_options;
	struct dws_types_options options;
	struct printer printer;
	struct stats stats;
	bool help;
	bool wants_stats;
	bool wants_rules;
};

static int print_help(void)
{
	puts("usage: dwarfscope types ELF [ADDRESS|SYMBOL|SYMBOL+OFFSET|-...] [OPTION...]\n"
	     "       dwarfscope types --rules [--format F]\n"
	     "\n"
	     "Prints the type and member of each memory access, in address order: of the whole\n"
	     "file, or of the given functions and instructions. Numbers are hexadecimal. In a\n"
	     "relocatable file an ADDRESS is in .text; SECTION+OFFSET names any other.\n"
	     "An operand may be a line from an oops, objdump or gdb, and - reads such lines from\n"
	     "standard input.\n"
	     "\n"
	     "  --lines            add the source file and line\n"
	     "  --explain          add how each answer was reached\n"
	     "  --rules            list the rules by which answers are reached\n"
	     "  --without RULES    answer without these rules, comma-separated\n"
	     "  --stats            count the accesses by status and reason instead\n"
	     "  --format F         text (default) or json\n"
	     "  --debug-path DIRS  where separate debug files are, colon-separated\n"
	     "  -j, --jobs N       threads for a whole file (default: one for each core)");
	return EXIT_SUCCESS;
}

static int take_option(int option, char **argv, struct request *request)
{
	switch (option) {
	case 'l':
		request->printer.lines = true;
		return 0;
	case 'e':
		request->printer.explain = request->options.explain = true;
		return 0;
	case 's':
		request->wants_stats = true;
		return 0;
	case 'r':
		request->wants_rules = true;
		return 0;
	case 'w':
		if (request->options.without_rules)
			return usage_error("types",
					   "give --without once, with commas between the rules");
		request->options.without_rules = optarg;
		return 0;
	case 'f':
		return take_format("types", &request->printer.format);
	case 'd':
		request->object_options.debug_path = optarg;
		return 0;
	case 'j':
		return take_jobs("types", &request->options.jobs);
	case 'h':
		request->help = true;
		return 0;
	default:
		return option_error(option, argv);
	}
}

/*
 * A positive result comes from a visitor, which has either reported its error or leaves a failed
 * write for main() to report.
 */
static int status_of(int result, const struct dws_error *error)
{
	if (result < 0)
		return failure("%s", error->message);
	return result ? EXIT_FAILURE : 0;
}

static int walk(struct request *request, const span_vec *spans)
{
	dws_access_fn *visit = request->wants_stats ? count_access : print_row;
	void *context = request->wants_stats ? (void *)&request->stats : &request->printer;
	struct dws_object *object = request->printer.object;
	struct dws_error error;
	int result = 0;

	if (!spans->count)
		result = dws_types_all(object, &request->options, visit, context, &error);
	for (size_t i = 0; i < spans->count && !result; i++) {
		uint64_t before = request->printer.rows;

		result = dws_types_range(object, spans->at[i].start, spans->at[i].end,
					 &request->options, visit, context, &error);
		if (!result && !request->wants_stats && request->printer.rows == before &&
		    spans->at[i].operand && request->printer.format == FORMAT_TEXT)
			warning("%s makes no memory access", spans->at[i].operand);
	}
	if (!result && request->wants_stats)
		print_stats(&request->stats, request->printer.format);
	return status_of(result, &error);
}

static int run(struct request *request, const char *path, char **words)
{
	operand_vec operands = { 0 };
	struct arena arena = { 0 };
	struct dws_error error;
	span_vec spans = { 0 };
	int status;

	if (dws_object_open(path, &request->object_options, &request->printer.object, &error))
		return failure("%s", error.message);
	status = read_operands(&arena, words, &operands) ?:
			 resolve_operands(request->printer.object, path, &operands, &spans);
	if (spans.count || !*words)
		status = walk(request, &spans) ?: status;
	if (!status && dws_object_check(request->printer.object, &error))
		status = failure("%s", error.message);
	vec_free(&spans);
	vec_free(&operands);
	arena_free(&arena);
	free_stats(&request->stats);
	dws_object_close(request->printer.object);
	return status;
}

int cmd_types(int argc, char **argv)
{
	static const struct option options[] = {
		{ "lines", no_argument, NULL, 'l' },
		{ "explain", no_argument, NULL, 'e' },
		{ "stats", no_argument, NULL, 's' },
		{ "rules", no_argument, NULL, 'r' },
		{ "without", required_argument, NULL, 'w' },
		{ "format", required_argument, NULL, 'f' },
		{ "debug-path", required_argument, NULL, 'd' },
		{ "jobs", required_argument, NULL, 'j' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	struct request request = {
		.object_options = { .size = sizeof(request.object_options),
				    .warn = library_warning },
		.options = { .size = sizeof(request.options) },
	};
	int option;

	while ((option = getopt_long(argc, argv, ":hj:", options, NULL)) != -1) {
		int status = take_option(option, argv, &request);

		if (status)
			return status;
	}
	if (request.help)
		return print_help();
	if (request.wants_rules && optind < argc)
		return usage_error("types",
				   "--rules takes no file; --explain names those of each answer");
	if (request.wants_rules)
		return print_rules(request.printer.format);
	if (optind == argc)
		return usage_error("types", "no ELF file given");
	return run(&request, argv[optind], argv + optind + 1);
}
