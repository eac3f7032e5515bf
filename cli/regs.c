// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* dwarfscope regs: prints an architecture's registers, or those that a perf mask names. */
#include <dwarfscope/regs.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>

#include "cli/cli.h"
#include "cli/json.h"

struct request {
	const char *arch;
	bool help;
	bool has_mask;
	uint64_t mask;
	unsigned int mask_flags;
	enum format format;
};

static int print_help(void)
{
	const struct dws_arch *arch;

	puts("usage: dwarfscope regs --arch ARCH [--mask MASK [--intr] [--precise]] [--format F]\n"
	     "\n"
	     "Prints each register's name, perf number, DWARF number and width in bits.\n"
	     "\n"
	     "  --arch ARCH   one of those below, or a usual alias such as aarch64\n"
	     "  --mask MASK   only the registers of this perf mask (hexadecimal), in the order of a\n"
	     "                sample; fails if the kernel would refuse the mask\n"
	     "  --intr        the mask is sample_regs_intr, not sample_regs_user\n"
	     "  --precise     the event is precise\n"
	     "  --format F    text (default) or json");
	for (size_t i = 0; (arch = dws_arch_at(i)); i++)
		printf("%s%s", i % 8 ? " " : "\n  ", dws_arch_name(arch));
	putchar('\n');
	return EXIT_SUCCESS;
}

static int take_option(int option, char **argv, struct request *request)
{
	switch (option) {
	case 'a':
		request->arch = optarg;
		return 0;
	case 'm':
		request->has_mask = true;
		if (!parse_hex(optarg, &request->mask))
			return usage_error("regs", "'%s' is no hexadecimal mask of 64 bits",
					   optarg);
		return 0;
	case 'i':
		request->mask_flags |= DWS_MASK_INTR;
		return 0;
	case 'p':
		request->mask_flags |= DWS_MASK_PRECISE;
		return 0;
	case 'f':
		return take_format("regs", &request->format);
	case 'h':
		request->help = true;
		return 0;
	default:
		return option_error(option, argv);
	}
}

static int parse(int argc, char **argv, struct request *request)
{
	static const struct option options[] = {
		{ "arch", required_argument, NULL, 'a' },
		{ "mask", required_argument, NULL, 'm' },
		{ "intr", no_argument, NULL, 'i' },
		{ "precise", no_argument, NULL, 'p' },
		{ "format", required_argument, NULL, 'f' },
		{ "help", no_argument, NULL, 'h' },
		{},
	};
	int option;

	while ((option = getopt_long(argc, argv, ":h", options, NULL)) != -1) {
		int status = take_option(option, argv, request);

		if (status || request->help)
			return status;
	}
	if (optind < argc)
		return usage_error("regs", "unexpected argument '%s'", argv[optind]);
	if (!request->arch)
		return usage_error("regs", "--arch is needed");
	if (request->mask_flags && !request->has_mask)
		return usage_error("regs", "--intr and --precise need --mask");
	return 0;
}

static void print_number(int32_t number, int width)
{
	if (number == DWS_REG_NONE)
		out_format("%*s", width, "-");
	else
		out_format("%*" PRId32, width, number);
}

static void print_text(const struct dws_reg *reg)
{
	out_format("%-8s", reg->name);
	print_number(reg->perf, 5);
	print_number(reg->dwarf, 7);
	out_format("%6" PRIu32 "\n", reg->bits);
	out_end_record();
}

static void print_json(const struct dws_reg *reg)
{
	json_line();
	json_string("name", reg->name);
	json_signed_or_null("perf", reg->perf, reg->perf != DWS_REG_NONE);
	json_signed_or_null("dwarf", reg->dwarf, reg->dwarf != DWS_REG_NONE);
	json_number("bits", reg->bits);
	json_end_line();
}

/* Returns the mask bits of the registers printed. */
static uint64_t print_rows(const struct dws_arch *arch, const struct request *request)
{
	struct dws_reg reg = { .size = sizeof(reg) };
	uint64_t printed = 0;

	if (request->format == FORMAT_TEXT)
		out_format("%-8s%5s%7s%6s\n", "name", "perf", "dwarf", "bits");
	for (size_t i = 0; dws_reg_at(arch, i, 0, &reg) == 0; i++) {
		if (request->has_mask && !(request->mask & reg.mask))
			continue;
		if (request->has_mask && (reg.mask & ~request->mask))
			warning("the mask has only half of %s, whose bits are %#" PRIx64, reg.name,
				reg.mask);
		(request->format == FORMAT_JSON ? print_json : print_text)(&reg);
		printed |= reg.mask;
	}
	return printed;
}

int cmd_regs(int argc, char **argv)
{
	struct request request = {};
	const struct dws_arch *arch;
	struct dws_error error;
	uint64_t unnamed;
	int status = parse(argc, argv, &request);

	if (status)
		return status;
	if (request.help)
		return print_help();
	if (dws_arch_by_name(request.arch, &arch, &error))
		return failure("%s; 'dwarfscope regs --help' lists the known ones", error.message);
	if (request.has_mask && dws_regs_check_mask(arch, request.mask, request.mask_flags, &error))
		return failure("%s", error.message);
	unnamed = request.mask & ~print_rows(arch, &request);
	if (unnamed)
		warning("the kernel takes bits %#" PRIx64 ", but %s has no such registers", unnamed,
			dws_arch_name(arch));
	return EXIT_SUCCESS;
}
