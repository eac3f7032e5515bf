// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * `make bench`: measures the typed share, time and memory of `dwarfscope types` on real files, and
 * those of perf beside it.
 */
#include <dwarfscope.h>
#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cases/tools/bench/measure.h"

/*
 * perf does not finish a kernel, and outside x86_64 it takes minutes or types nothing. So it gets
 * an even sample of a file with many operands, and outside x86_64 also a time limit.
 */
#define PERF_MAX_OPERANDS 300000
#define PERF_SAMPLE 20000
#define PERF_SECONDS 60

struct settings {
	char *dwarfscope, *askperf, *perf, *cache;
	int perf_seconds;
	GStrv objdumps; /* "ARCH=PROGRAM" */
};

static bool read_header(const char *path, GElf_Ehdr *header)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	Elf *elf = fd < 0 ? NULL : elf_begin(fd, ELF_C_READ, NULL);
	bool ok = elf && gelf_getehdr(elf, header);

	elf_end(elf);
	if (fd >= 0)
		close(fd);
	return ok;
}

/* Returns the OBJDUMP of an @entry NAME=OBJDUMP if NAME is any name of @arch, or else NULL. */
static const char *objdump_for(const struct dws_arch *arch, const char *entry)
{
	const char *equals = strchrnul(entry, '=');
	g_autofree char *name = g_strndup(entry, (gsize)(equals - entry));
	const struct dws_arch *named;

	return *equals && !dws_arch_by_name(name, &named, NULL) && named == arch ? equals + 1 :
										   NULL;
}

static bool choose_objdump(const struct settings *settings, struct listing *listing, GError **error)
{
	const char *problem = "no objdump is named for its machine";
	const struct dws_arch *arch;
	GElf_Ehdr header;

	if (!read_header(listing->path, &header)) {
		problem = "not a readable ELF file";
	} else if (!dws_arch_by_elf(header.e_machine, header.e_ident[EI_CLASS], header.e_flags,
				    &arch, NULL)) {
		listing->machine = header.e_machine;
		listing->is_x86 = header.e_machine == EM_X86_64 || header.e_machine == EM_386;
		for (GStrv entry = settings->objdumps; *entry; entry++)
			listing->objdump = objdump_for(arch, *entry) ?: listing->objdump;
	}
	if (!listing->objdump)
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s: %s", listing->path,
			    problem);
	return listing->objdump;
}

static GArray *operands_for_perf(const struct listing *listing, GArray *operands)
{
	GArray *sample;

	if (operands->len <= (listing->machine == EM_X86_64 ? PERF_MAX_OPERANDS : PERF_SAMPLE))
		return g_array_ref(operands);
	sample = g_array_sized_new(FALSE, FALSE, sizeof(struct operand), PERF_SAMPLE);
	for (uint64_t i = 0; i < PERF_SAMPLE; i++)
		g_array_append_val(sample, g_array_index(operands, struct operand,
							 i * operands->len / PERF_SAMPLE));
	return sample;
}

static double percent(struct share share)
{
	return share.total ? 100.0 * (double)share.typed / (double)share.total : 0;
}

static void print_heading(void)
{
	printf("%-16s %-10s %9s %7s %10s %8s %8s %8s\n", "file", "resolver", "operands", "typed",
	       "non-stack", "wall s", "CPU s", "peak MB");
}

static void print_row(const char *name, const char *resolver, const struct measurement *result,
		      const char *remark)
{
	printf("%-16s %-10s %9zu %6.1f%% %9.1f%% %8.2f %8.2f %8.0f%s\n", name, resolver,
	       result->all.total, percent(result->all), percent(result->non_stack),
	       result->cost.wall_seconds, result->cost.cpu_seconds, result->cost.peak_megabytes,
	       remark);
	fflush(stdout);
}

/* A fetched file goes by the name of its folder, which also has its architecture. */
static char *name_of(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path), *file = g_path_get_basename(path);
	g_autofree char *name = g_path_get_basename(folder), *prefix = g_strconcat(file, "-", NULL);

	return g_str_has_prefix(name, prefix) ? g_steal_pointer(&name) : g_steal_pointer(&file);
}

/* On arm and s390, perf does not tell instructions apart, and askperf says so and fails. */
static bool bench_perf(const struct settings *settings, const struct listing *listing,
		       GArray *operands, GError **error)
{
	int seconds = listing->machine == EM_X86_64 ? 0 : settings->perf_seconds;
	g_autoptr(GArray) sample = operands_for_perf(listing, operands);
	struct measurement result = {};

	if (measure_perf(settings->askperf, settings->perf, listing->path, seconds, sample, &result,
			 error)) {
		print_row("", "perf", &result, sample == operands ? "" : "  an even sample");
		return true;
	}
	if (g_error_matches(*error, G_SPAWN_EXIT_ERROR, EXIT_TIMED_OUT))
		printf("%-16s %-10s %9u  unfinished after %d s\n", "", "perf", sample->len,
		       seconds);
	else if (!listing->is_x86 && g_error_matches(*error, G_SPAWN_EXIT_ERROR, EXIT_FAILURE))
		printf("%-16s %-10s %9u  no answers\n", "", "perf", sample->len);
	else
		return false;
	g_clear_error(error);
	return true;
}

static bool bench_file(const struct settings *settings, const char *path, GError **error)
{
	struct listing listing = { .path = path, .section = ".text" };
	struct measurement ours = {};
	g_autofree char *name = name_of(path);
	g_autoptr(GArray) operands = NULL;

	if (!choose_objdump(settings, &listing, error))
		return false;
	operands = list_operands(&listing, settings->cache, error);
	if (!operands || !measure_dwarfscope(settings->dwarfscope, path, operands, &ours, error))
		return false;
	print_row(name, "dwarfscope", &ours, "");
	return !settings->perf || bench_perf(settings, &listing, operands, error);
}

static bool parse_options(int *argc, char ***argv, struct settings *settings)
{
	const GOptionEntry entries[] = {
		{ "dwarfscope", 0, 0, G_OPTION_ARG_FILENAME, &settings->dwarfscope,
		  "The command to measure", "PATH" },
		{ "objdump", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &settings->objdumps,
		  "The disassembler for an architecture", "ARCH=PATH" },
		{ "cache", 0, 0, G_OPTION_ARG_FILENAME, &settings->cache,
		  "Where lists of operands are kept", "DIR" },
		{ "perf", 0, 0, G_OPTION_ARG_FILENAME, &settings->perf, "Also measure this perf",
		  "PATH" },
		{ "perf-seconds", 0, 0, G_OPTION_ARG_INT, &settings->perf_seconds,
		  "When to give up on perf, except on x86_64; 0 for never", "N" },
		{ "askperf", 0, 0, G_OPTION_ARG_FILENAME, &settings->askperf,
		  "The program that drives perf", "PATH" },
		{},
	};
	g_autoptr(GOptionContext) options = g_option_context_new("ELF...");
	g_autofree char *help = NULL;

	g_option_context_add_main_entries(options, entries, NULL);
	if (g_option_context_parse(options, argc, argv, NULL) && *argc > 1 &&
	    settings->dwarfscope && settings->objdumps && settings->cache &&
	    (settings->askperf || !settings->perf))
		return true;
	help = g_option_context_get_help(options, TRUE, NULL);
	fputs(help, stderr);
	return false;
}

int main(int argc, char **argv)
{
	static struct settings settings = { .perf_seconds = PERF_SECONDS };
	int status = EXIT_SUCCESS;

	if (!parse_options(&argc, &argv, &settings))
		return 2;
	elf_version(EV_CURRENT);
	print_heading();
	for (int i = 1; i < argc; i++) {
		g_autoptr(GError) error = NULL;

		if (!bench_file(&settings, argv[i], &error)) {
			fprintf(stderr, "bench: %s\n", error->message);
			status = EXIT_FAILURE;
		}
	}
	return status;
}
