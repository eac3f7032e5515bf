// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The register tables against sources that owe them nothing: the kernel's headers, and libdw. */
#include <dwarfscope/regs.h>
#include <elfutils/libdwfl.h>
#include <stdio.h>
#include <string.h>

#include "cases/unit/support/loader.h"
#include "cases/unit/unit.h"
#include "lib/regs/regs.h"

static const struct {
	const char *arch, *header;
	uint64_t lacks; /* numbers that the header has for a wider sibling only */
} headers[] = {
	{ "x86_64", "x86", 0 },
	{ "i386", "x86", 0xffff000000ff0000 },
	{ "arm", "arm", 0 },
	{ "arm64", "arm64", 0 },
	{ "csky", "csky", 0 },
	{ "cskyv1", "cskyv1", 0 },
	{ "loongarch64", "loongarch", 0 },
	{ "mips", "mips", 0 },
	{ "mips64", "mips", 0 },
	{ "ppc32", "powerpc", UINT64_MAX << 45 },
	{ "ppc64", "powerpc", 0 },
	{ "riscv64", "riscv", 0 },
	{ "s390x", "s390", 0 },
};

/* The enumerators are PERF_REG_MACHINE_NAME [= NUMBER]. Limits such as ..._MAX name no register. */
START_TEST(agrees_with_uapi_header)
{
	const struct arch *arch = arch_by_name(headers[_i].arch);
	struct dws_reg reg = { .size = sizeof(reg) };
	uint64_t in_header = 0, in_table = 0;
	cleanup_free char *text = NULL;
	char path[64], name[32];
	long number = -1;
	size_t size;

	snprintf(path, sizeof(path), FIXTURE("perf_regs/%s"), headers[_i].header);
	text = file_contents(path, &size);
	for (char *rest = strchr(text, '{') + 1, *item; (item = strsep(&rest, ","));) {
		if (strstr(item, "_MAX") ||
		    sscanf(item, " PERF_REG_%*[^_]_%31[A-Z0-9_]", name) != 1)
			continue;
		number = strchr(item, '=') ? strtol(strchr(item, '=') + 1, NULL, 10) : number + 1;
		if (headers[_i].lacks & BIT_ULL(number))
			continue;
		if (dws_reg_by_name(handle_of(arch), name, 0, &reg) || reg.perf != number)
			ck_abort_msg("%s: the kernel numbers %s %ld, and we do not", arch->name,
				     name, number);
		in_header |= BIT_ULL(number);
	}
	arch_for_each_reg(row, arch)
		in_table |= row->perf == NO_NUMBER ? 0 : BIT_ULL(row->perf);
	ck_assert_uint_eq(in_table, in_header);
}
END_TEST

/* Those that libdw has had a back end for since 0.188. */
static const char *const known_to_libdw[] = {
	"x86_64", "i386",    "arm",   "arm64",	 "csky",  "ppc32",
	"ppc64",  "riscv64", "s390x", "s390-31", "sparc", "sparc64",
};

union header {
	Elf32_Ehdr narrow;
	Elf64_Ehdr wide;
};

struct comparison {
	const struct arch *arch;
	bool named[512]; /* by DWARF number */
};

static int give_header(Dwfl_Module *module, void **header, const char *name, Dwarf_Addr base,
		       char **path, Elf **elf)
{
	(void)module, (void)name, (void)base, (void)path;
	*elf = elf_memory(*header, sizeof(union header));
	return -1;
}

/* libdw calls RISC-V's floating-point registers by their roles, as ft0 and fs0. */
static bool has_other_name(const struct arch *arch, int dwarf)
{
	return arch->machine == EM_RISCV && dwarf >= 32;
}

static int compare_name(void *context, int dwarf, const char *set, const char *prefix,
			const char *name, int bits, int type)
{
	struct comparison *comparison = context;
	const struct arch *arch = comparison->arch;
	const struct arch_reg *ours = arch_reg_by_dwarf(arch, (unsigned int)dwarf);
	struct dws_reg named = { .size = sizeof(named) };

	(void)set, (void)prefix, (void)type;
	if (!ours)
		return 0;
	if (!has_other_name(arch, dwarf) &&
	    (dws_reg_by_name(handle_of(arch), name, 0, &named) || named.dwarf != dwarf))
		ck_abort_msg("%s: DWARF register %d is %s to libdw, %s to us", arch->name, dwarf,
			     name, ours->name);
	if ((ours->roles & ROLE_GENERAL) && ours->bits != bits)
		ck_abort_msg("%s: %s has %d bits to libdw", arch->name, name, bits);
	comparison->named[dwarf] = true;
	return 0;
}

static void compare_with_libdw(struct comparison *comparison)
{
	static const Dwfl_Callbacks callbacks = { .find_elf = give_header };
	const struct arch *arch = comparison->arch;
	Dwfl *dwfl = dwfl_begin(&callbacks);
	Dwfl_Module *module = dwfl_report_module(dwfl, arch->name, 0, 1);
	union header header;
	void **userdata;

	/* Both classes have these fields in the same place. */
	memset(&header, 0, sizeof(header));
	memcpy(header.wide.e_ident, ELFMAG, SELFMAG);
	header.wide.e_ident[EI_CLASS] = arch->word_size == 8 ? ELFCLASS64 : ELFCLASS32;
	header.wide.e_ident[EI_DATA] = BYTE_ORDER == BIG_ENDIAN ? ELFDATA2MSB : ELFDATA2LSB;
	header.wide.e_ident[EI_VERSION] = EV_CURRENT;
	header.wide.e_type = ET_DYN;
	header.wide.e_machine = arch->machine;
	dwfl_module_info(module, &userdata, NULL, NULL, NULL, NULL, NULL, NULL);
	*userdata = &header;
	ck_assert_msg(dwfl_module_register_names(module, compare_name, comparison) == 0, "%s",
		      dwfl_errmsg(-1));
	dwfl_end(dwfl);
}

START_TEST(agrees_with_libdw)
{
	struct comparison comparison = { .arch = arch_by_name(known_to_libdw[_i]) };

	compare_with_libdw(&comparison);
	/* It has no name for some that it never unwinds, but must know all that it does. */
	arch_for_each_reg(reg, comparison.arch)
		if ((reg->roles & ROLE_GENERAL) && !comparison.named[reg->dwarf])
			ck_abort_msg("%s: libdw does not know %s", comparison.arch->name,
				     reg->name);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_loop_test(tcase, agrees_with_uapi_header, 0, ARRAY_SIZE(headers));
	tcase_add_loop_test(tcase, agrees_with_libdw, 0, ARRAY_SIZE(known_to_libdw));
}
