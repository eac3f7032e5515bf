// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* dwarfscope oops: copies a kernel's log, and adds source lines and the faulting access. */
#include "cli/oops.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/output.h"

/* After this long without input, as from `dmesg -w`, a splat is taken to be whole. */
#define IDLE_MILLISECONDS 2000

struct request {
	struct kernel kernel;
	enum format format;
	bool help;
	const char *log_name;
	int log;
	struct splat splat;
	size_t splat_count;
};

static int print_help(void)
{
	puts("usage: dwarfscope oops VMLINUX [LOG] [OPTION...]\n"
	     "\n"
	     "Copies a kernel's log, by default from standard input. Each frame of an oops, a\n"
	     "warning or another trace gets its source line and its inlined calls, and a fault\n"
	     "gets the member that was accessed.\n"
	     "\n"
	     "  --modules DIR      a folder with modules below it; may be repeated\n"
	     "  --debug-path DIRS  where separate debug files are, colon-separated\n"
	     "  --format F         text (default), or json: only the frames and the accesses");
	return EXIT_SUCCESS;
}

static int take_option(int option, char **argv, struct request *request)
{
	switch (option) {
	case 'm':
		add_module_folder(&request->kernel, optarg, true);
		return 0;
	case 'd':
		request->kernel.debug_path = optarg;
		return 0;
	case 'f':
		return take_format("oops", &request->format);
	case 'h':
		request->help = true;
		return 0;
	default:
		return option_error(option, argv);
	}
}

static bool lacks_memory(const struct request *request)
{
	return request->kernel.arena.failed || request->splat.arena.failed;
}

/* Decodes and prints the lines that were held back. */
static void finish_splat(struct request *request)
{
	struct splat *splat = &request->splat;
	bool has_fault;

	if (!splat->lines.count || lacks_memory(request))
		return;
	has_fault = read_fault(splat, &splat->access.fault);
	settle_roles(splat);
	decode_frames(&request->kernel, splat);
	if (has_fault && !request->kernel.vmlinux.contradiction && !lacks_memory(request))
		name_access(&request->kernel, splat);
	if (lacks_memory(request))
		return;
	request->splat_count += splat->frames.count || splat->access.sentence;
	if (request->format == FORMAT_JSON)
		print_splat_json(splat, request->splat_count);
	else
		print_splat_text(splat);
	arena_reset(&splat->arena);
	splat->lines.count = splat->frames.count = 0;
	*splat = (struct splat){ .arena = splat->arena,
				 .lines = splat->lines,
				 .frames = splat->frames };
}

/* The read function of the log's stream. It prints all that it has before a long wait. */
static ssize_t read_log(void *cookie, char *buffer, size_t size)
{
	struct request *request = cookie;
	struct pollfd input = { .fd = request->log, .events = POLLIN };

	if (!poll(&input, 1, 0)) {
		out_flush();
		if (!poll(&input, 1, IDLE_MILLISECONDS))
			finish_splat(request);
		out_flush();
	}
	return read(request->log, buffer, size);
}

/*
 * Describes the file that starts with @bytes if it is clearly no plain log, or returns NULL. Such a
 * file would otherwise be copied without any splat being found.
 */
static const char *other_format(const char *bytes)
{
	if (starts_with(bytes, "\x1f\x8b") || starts_with(bytes, "\xfd\x37zXZ") ||
	    starts_with(bytes, "\x28\xb5\x2f\xfd"))
		return "compressed; pipe it through zcat, xzcat or zstdcat";
	if (starts_with(bytes, "\xff\xfe") || starts_with(bytes, "\xfe\xff"))
		return "text in UTF-16; pipe it through iconv -f UTF-16";
	return starts_with(bytes, "\177ELF") ? "an ELF file, not a log" : NULL;
}

static void take_line(struct request *request, const struct log_line *line)
{
	struct splat *splat = &request->splat;

	if (splat->lines.count && starts_splat(splat, line))
		finish_splat(request);
	if (!add_to_splat(splat, line) && request->format == FORMAT_TEXT) {
		out_bytes(line->bytes, line->size);
		out_end_record();
	}
	if (is_complete(splat))
		finish_splat(request);
}

static int copy_log(struct request *request, FILE *log)
{
	char *bytes = NULL;
	size_t capacity = 0, number = 0;
	const char *refusal = NULL;
	VEC(char) text = { 0 };
	ssize_t size;
	int cause;

	while (!lacks_memory(request) && !out_failed() &&
	       (size = getline(&bytes, &capacity, log)) > 0) {
		struct log_line line;

		if (!number && (refusal = other_format(bytes)))
			break;
		if (!vec_reserve(&text, (size_t)size + 1)) {
			request->splat.arena.failed = true;
			break;
		}
		line = read_log_line(bytes, (size_t)size, text.at);
		line.number = ++number;
		take_line(request, &line);
	}
	cause = errno;
	free(bytes);
	vec_free(&text);
	finish_splat(request);
	if (lacks_memory(request))
		return failure("out of memory");
	if (refusal || (!feof(log) && !out_failed()))
		return failure("%s: %s", request->log_name, refusal ?: strerror(cause));
	return 0;
}

static int run(struct request *request, const char *vmlinux, const char *path)
{
	bool is_stdin = !path || strcmp(path, "-") == 0;
	struct dws_error error;
	FILE *log;
	int status;

	request->log_name = is_stdin ? "standard input" : path;
	request->log = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	if (request->log < 0)
		return failure("%s: %s", path, strerror(errno));
	log = fopencookie(request, "r", (cookie_io_functions_t){ .read = read_log });
	status = log ? open_kernel(&request->kernel, vmlinux) ?: copy_log(request, log) :
		       failure("out of memory");
	if (!status && dws_object_check(request->kernel.vmlinux.object, &error))
		status = failure("%s", error.message);
	if (log)
		fclose(log);
	if (!is_stdin)
		close(request->log);
	return request->kernel.refused ? EXIT_FAILURE : status;
}

static int parse_and_run(struct request *request, int argc, char **argv)
{
	static const struct option options[] = {
		{ "modules", required_argument, NULL, 'm' },
		{ "debug-path", required_argument, NULL, 'd' },
		{ "format", required_argument, NULL, 'f' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	int option;

	while ((option = getopt_long(argc, argv, ":h", options, NULL)) != -1) {
		int status = take_option(option, argv, request);

		if (status)
			return status;
	}
	if (request->help)
		return print_help();
	if (optind == argc)
		return usage_error("oops", "no vmlinux given");
	if (argc - optind > 2)
		return usage_error("oops",
				   "give one log, and the folder of modules with --modules");
	return run(request, argv[optind], argv[optind + 1]);
}

int cmd_oops(int argc, char **argv)
{
	struct request request = { 0 };
	int status = parse_and_run(&request, argc, argv);

	vec_free(&request.splat.lines);
	vec_free(&request.splat.frames);
	arena_free(&request.splat.arena);
	close_kernel(&request.kernel);
	return status;
}
