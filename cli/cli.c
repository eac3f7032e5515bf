// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Messages and argument parsing for all subcommands. */
#include "cli/cli.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <string.h>

#include "util/escape.h"

printf_like(2, 0) static void message(const char *prefix, const char *format, va_list args)
{
	char text[2048];

	vsnprintf(text, sizeof(text), format, args);
	fprintf(stderr, "dwarfscope: %s", prefix);
	put_text(stderr, text);
}

void warning(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	message("warning: ", format, args);
	va_end(args);
	fputc('\n', stderr);
}

/* Two threads may warn at once. */
void library_warning(const char *text, void *context)
{
	(void)context;
	flockfile(stderr);
	warning("%s", text);
	funlockfile(stderr);
}

int failure(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	message("", format, args);
	va_end(args);
	fputc('\n', stderr);
	return EXIT_FAILURE;
}

int usage_error(const char *command, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	message("", format, args);
	va_end(args);
	fprintf(stderr, "; see 'dwarfscope %s%s--help'\n", command, *command ? " " : "");
	return EXIT_USAGE;
}

int option_error(int result, char **argv)
{
	const char *word = argv[optind - 1];

	if (result == ':')
		return usage_error(argv[0], "%s needs a value", word);
	if (optopt && !starts_with(word, "--"))
		return usage_error(argv[0], "unknown option -%c", optopt);
	if (optopt && strchr(word, '='))
		return usage_error(argv[0], "%.*s takes no value", (int)strcspn(word, "="), word);
	return usage_error(argv[0], "unknown option %s", word);
}

int take_jobs(const char *command, unsigned int *jobs)
{
	enum {
		MAX_JOBS = 1024
	};
	char *end;
	long number = strtol(optarg, &end, 10);

	if (*end || number < 1 || number > MAX_JOBS)
		return usage_error(command, "-j takes a number from 1 to %d, not '%s'", MAX_JOBS,
				   optarg);
	*jobs = (unsigned int)number;
	return 0;
}

int take_cache_line(const char *command, uint32_t *line)
{
	enum {
		MAX_CACHE_LINE = 4096
	};
	unsigned long bytes;

	if (!parse_count(optarg, &bytes) || bytes < 8 || bytes > MAX_CACHE_LINE ||
	    bytes & (bytes - 1))
		return usage_error(command,
				   "--cacheline takes a power of two from 8 to %d, not '%s'",
				   MAX_CACHE_LINE, optarg);
	*line = (uint32_t)bytes;
	return 0;
}

int take_format(const char *command, enum format *format)
{
	if (!parse_format(optarg, format))
		return usage_error(command, "the format is text or json, not '%s'", optarg);
	return 0;
}

int take_list(const char *command, const char **list)
{
	if (*list)
		return usage_error(command, "give a filter once, with commas: %s,%s", *list,
				   optarg);
	*list = optarg;
	return 0;
}

bool parse_format(const char *text, enum format *format)
{
	*format = strcmp(text, "json") == 0 ? FORMAT_JSON : FORMAT_TEXT;
	return *format == FORMAT_JSON || strcmp(text, "text") == 0;
}

bool parse_count(const char *text, unsigned long *count)
{
	char *end;

	errno = 0;
	*count = strtoul(text, &end, starts_with(text, "0x") ? 16 : 10);
	return *text >= '0' && *text <= '9' && !*end && !errno;
}

bool parse_hex(const char *text, uint64_t *value)
{
	char *end;

	errno = 0;
	*value = strtoull(text, &end, 16);
	return isxdigit((unsigned char)*text) && !*end && !errno;
}
