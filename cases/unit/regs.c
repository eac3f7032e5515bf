// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Look-ups of ABIs and registers, masks, and the values in a sample. */
#include <dwarfscope/regs.h>
#include <elf.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <stdbool.h>
#include <string.h>

#include "cases/unit/unit.h"
#include "util/macros.h"

static const struct dws_arch *arch_named(const char *name)
{
	const struct dws_arch *arch;

	ck_assert_msg(dws_arch_by_name(name, &arch, NULL) == 0, "no architecture %s", name);
	return arch;
}

/* The masks are those that the kernels take; the last perf number is that of the uapi header. */
static const struct {
	const char *name, *alias;
	uint16_t machine;
	uint8_t elf_class;
	uint32_t flags;
	unsigned int frame_regs, last_perf;
	uint64_t sample_mask;
} abis[] = {
	{ "x86_64", "AMD64", EM_X86_64, ELFCLASS64, 0, 17, 62, 0xff0fff },
	{ "x32", "x32", EM_X86_64, ELFCLASS32, 0, 17, 62, 0xff0fff },
	{ "i386", "x86", EM_386, ELFCLASS32, 0, 9, 46, 0xffff },
	{ "arm", "armhf", EM_ARM, ELFCLASS32, 0x05000400, 16, 15, 0xffff },
	{ "arm64", "aarch64", EM_AARCH64, ELFCLASS64, 0, 97, 46, 0x1ffffffff },
	{ "csky", "cskyv2", EM_CSKY, ELFCLASS32, 0x21000008, 38, 37, 0x3fffffffff },
	{ "cskyv1", "cskyv1", EM_CSKY, ELFCLASS32, 0x10000002, 38, 19, 0xfffff },
	{ "loongarch64", "loongarch", EM_LOONGARCH, ELFCLASS64, 0x43, 74, 31, 0xffffffff },
	{ "loongarch32", "loongarch32", EM_LOONGARCH, ELFCLASS32, 0x41, 74, 31, 0xffffffff },
	{ "mips", "mipsel", EM_MIPS, ELFCLASS32, 0x70001007, 71, 31, 0xf3ffffff },
	{ "mipsn32", "mipsn32el", EM_MIPS, ELFCLASS32, 0x80000027, 71, 31, 0xf3ffffff },
	{ "mips64", "mips64el", EM_MIPS, ELFCLASS64, 0x80000007, 71, 31, 0xf3ffffff },
	{ "ppc32", "ppc", EM_PPC, ELFCLASS32, 0, 145, 44, 0x1fffffffffff },
	{ "ppc64", "powerpc", EM_PPC64, ELFCLASS64, 2, 145, 58, 0x1fffffffffff },
	{ "riscv64", "riscv", EM_RISCV, ELFCLASS64, 5, 66, 31, 0xffffffff },
	{ "riscv32", "rv32", EM_RISCV, ELFCLASS32, 1, 66, 31, 0xffffffff },
	{ "s390x", "s390", EM_S390, ELFCLASS64, 0, 32, 33, 0x3ffffffff },
	{ "s390-31", "s390-31", EM_S390, ELFCLASS32, 0, 32, 33, 0x3ffffffff },
	{ "sparc", "sparc32", EM_SPARC, ELFCLASS32, 0, 103, 0, 0 },
	{ "sparc32plus", "sparcv8plus", EM_SPARC32PLUS, ELFCLASS32, 0x100, 103, 0, 0 },
	{ "sparc64", "sparcv9", EM_SPARCV9, ELFCLASS64, 2, 103, 0, 0 },
};

START_TEST(finds_each_abi)
{
	struct dws_reg reg = { .size = sizeof(reg) };
	const struct dws_arch *arch;

	ck_assert(!dws_arch_by_elf(abis[_i].machine, abis[_i].elf_class, abis[_i].flags, &arch,
				   NULL));
	ck_assert_str_eq(dws_arch_name(arch), abis[_i].name);
	ck_assert_ptr_eq(arch_named(abis[_i].name), arch);
	ck_assert_ptr_eq(arch_named(abis[_i].alias), arch);
	ck_assert_uint_eq(dws_arch_frame_regs(arch), abis[_i].frame_regs);
	ck_assert_uint_eq(dws_arch_sample_mask(arch), abis[_i].sample_mask);
	ck_assert_int_eq(dws_regs_check_mask(arch, abis[_i].sample_mask, 0, NULL),
			 abis[_i].sample_mask ? 0 : -EINVAL);
	ck_assert_int_eq(dws_reg_by_perf(arch, abis[_i].last_perf, 0, &reg),
			 abis[_i].sample_mask ? 0 : -ENOENT);
	ck_assert_int_eq(dws_reg_by_perf(arch, abis[_i].last_perf + 1, 0, &reg), -ENOENT);
	ck_assert_int_eq(dws_reg_by_perf(arch, (unsigned int)DWS_REG_NONE, 0, &reg), -ENOENT);
	ck_assert_int_eq(dws_reg_by_dwarf(arch, (unsigned int)DWS_REG_NONE, 0, &reg), -ENOENT);
}
END_TEST

START_TEST(refuses_unknown_abis)
{
	const struct dws_arch *arch;
	struct dws_error error;

	ck_assert_ptr_nonnull(dws_arch_at(ARRAY_SIZE(abis) - 1));
	ck_assert_ptr_null(dws_arch_at(ARRAY_SIZE(abis)));
	ck_assert_int_eq(dws_arch_by_name("vax", &arch, &error), -ENOTSUP);
	ck_assert_str_eq(error.message, "unknown architecture 'vax'");
	ck_assert_int_eq(dws_arch_by_elf(EM_VAX, ELFCLASS32, 0, &arch, &error), -ENOTSUP);
	ck_assert_str_eq(error.message, "unknown ELF machine 75 of class 1");
	ck_assert_int_eq(dws_arch_by_elf(EM_386, ELFCLASS64, 0, &arch, NULL), -ENOTSUP);
	ck_assert_int_eq(dws_arch_by_elf(EM_X86_64, ELFCLASSNONE, 0, &arch, NULL), -ENOTSUP);
}
END_TEST

/* So no name or number is in a table twice. */
static bool each_key_finds(const struct dws_arch *arch, const struct dws_reg *reg)
{
	struct dws_reg named = { .size = sizeof(named) }, by_perf = *reg, by_dwarf = *reg;

	if (dws_reg_by_name(arch, reg->name, 0, &named) ||
	    (reg->perf >= 0 && dws_reg_by_perf(arch, (unsigned int)reg->perf, 0, &by_perf)) ||
	    (reg->dwarf >= 0 && dws_reg_by_dwarf(arch, (unsigned int)reg->dwarf, 0, &by_dwarf)))
		return false;
	return named.perf == reg->perf && named.dwarf == reg->dwarf && by_perf.name == reg->name &&
	       by_dwarf.name == reg->name;
}

START_TEST(table_is_consistent)
{
	const struct dws_arch *arch = dws_arch_at((size_t)_i);
	struct dws_reg reg = { .size = sizeof(reg) };
	unsigned int pcs = 0, sps = 0, arguments = 0;
	int32_t last_perf = -1;

	for (size_t i = 0; dws_reg_at(arch, i, 0, &reg) == 0; i++) {
		/* `dwarfscope regs` lists a sample's registers in the table's order. */
		if (!each_key_finds(arch, &reg) || (reg.perf >= 0 && reg.perf <= last_perf))
			ck_abort_msg("%s: %s is repeated or out of order", dws_arch_name(arch),
				     reg.name);
		last_perf = max(last_perf, reg.perf);
		pcs += !!(reg.roles & DWS_ROLE_PC);
		sps += !!(reg.roles & DWS_ROLE_SP);
		arguments += reg.argument ? 1U << (reg.argument - 1) : 0;
	}
	ck_assert_uint_eq(sps, 1);
	ck_assert_uint_eq(pcs, last_perf >= 0);
	ck_assert_msg(!(arguments & (arguments + 1)), "argument positions have a gap");
}
END_TEST

static const struct {
	const char *arch, *asked, *name;
	int32_t perf, dwarf;
	uint32_t bits, argument, result;
	bool in_frame;
} known[] = {
	{ "x86_64", "DX", "rdx", 3, 1, 64, 3, 2, true },
	{ "x86_64", "%rip", "rip", 8, 16, 64, 0, 0, true },
	{ "x86_64", "xmm0", "xmm0", 32, 17, 128, 0, 0, false },
	{ "x86_64", "XMM15", "xmm15", 62, 32, 128, 0, 0, false },
	{ "x86_64", "xmm31", "xmm31", -1, 82, 128, 0, 0, false },
	{ "i386", "dx", "edx", 3, 2, 32, 0, 2, true },
	{ "i386", "eflags", "eflags", 9, 9, 32, 0, 0, false },
	{ "i386", "xmm7", "xmm7", 46, 28, 128, 0, 0, false },
	{ "arm64", "lr", "x30", 30, 30, 64, 0, 0, true },
	{ "arm64", "pc", "pc", 32, 32, 64, 0, 0, true },
	{ "arm64", "vg", "vg", 46, 46, 64, 0, 0, true },
	{ "arm", "d8", "d8", -1, 264, 64, 0, 0, false },
	{ "csky", "a0", "r0", 6, 0, 32, 1, 1, true },
	{ "cskyv1", "a0", "r2", 6, 2, 32, 1, 1, true },
	{ "cskyv1", "sp", "sp", 4, 0, 32, 0, 0, true },
	{ "cskyv1", "regs9", "r1", 19, 1, 32, 0, 0, true },
	{ "loongarch", "pc", "pc", 0, -1, 64, 0, 0, false },
	{ "loongarch", "$r4", "a0", 4, 4, 64, 1, 1, true },
	{ "mips", "pc", "pc", 0, -1, 32, 0, 0, false },
	{ "mips", "$ra", "r31", 31, 31, 32, 0, 0, true },
	{ "mips", "r8", "r8", 8, 8, 32, 0, 0, true },
	{ "mipsn32", "r8", "r8", 8, 8, 64, 5, 0, true },
	{ "riscv64", "pc", "pc", 0, -1, 64, 0, 0, false },
	{ "riscv64", "x0", "zero", -1, 0, 64, 0, 0, true },
	{ "ppc64le", "link", "lr", 36, 108, 64, 0, 0, true },
	{ "ppc64le", "dar", "dar", 41, 119, 64, 0, 0, false },
	{ "ppc32", "r3", "r3", 3, 3, 32, 1, 1, true },
	{ "s390x", "f1", "f1", 17, 20, 64, 0, 0, true },
	{ "s390x", "pc", "pswa", 33, 65, 64, 0, 0, false },
};

START_TEST(knows_register)
{
	const struct dws_arch *arch = arch_named(known[_i].arch);
	struct dws_reg reg = { .size = sizeof(reg) };

	ck_assert_int_eq(dws_reg_by_name(arch, known[_i].asked, 0, &reg), 0);
	ck_assert_str_eq(reg.name, known[_i].name);
	ck_assert_int_eq(reg.perf, known[_i].perf);
	ck_assert_int_eq(reg.dwarf, known[_i].dwarf);
	ck_assert_uint_eq(reg.bits, known[_i].bits);
	ck_assert_uint_eq(reg.argument, known[_i].argument);
	ck_assert_uint_eq(reg.result, known[_i].result);
	ck_assert_int_eq(dws_reg_by_name(arch, known[_i].asked, DWS_REG_IN_FRAME, &reg),
			 known[_i].in_frame ? 0 : -ENOENT);
}
END_TEST

START_TEST(lists_only_the_frame)
{
	const struct dws_arch *arch = arch_named("x86_64");
	struct dws_reg reg = { .size = sizeof(reg) }, no_size = {};

	ck_assert_int_eq(dws_reg_at(arch, 16, DWS_REG_IN_FRAME, &reg), 0);
	ck_assert_str_eq(reg.name, "r15");
	ck_assert_int_eq(dws_reg_at(arch, 17, DWS_REG_IN_FRAME, &reg), -ENOENT);
	ck_assert_int_eq(dws_reg_by_dwarf(arch, 17, DWS_REG_IN_FRAME, &reg), -ENOENT);
	ck_assert_int_eq(dws_reg_by_perf(arch, 9, DWS_REG_IN_FRAME, &reg), -ENOENT);
	ck_assert_int_eq(dws_reg_by_name(arch, "", 0, &reg), -ENOENT);
	ck_assert_int_eq(dws_reg_at(arch, 0, 2, &reg), -EINVAL);
	ck_assert_int_eq(dws_reg_at(arch, 0, 0, &no_size), -EINVAL);
}
END_TEST

START_TEST(sample_abi_picks_the_table)
{
	static const char *const pairs[][2] = {
		{ "x86_64", "i386" },
		{ "arm64", "arm" },
		{ "ppc64", "ppc32" },
		{ "s390x", "s390-31" },
		{ "mips64", "mips" },
		{ "riscv64", "riscv32" },
		{ "loongarch64", "loongarch32" },
	};
	const struct dws_arch *arch;

	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++) {
		const struct dws_arch *wide = arch_named(pairs[i][0]),
				      *narrow = arch_named(pairs[i][1]);

		ck_assert_int_eq(dws_arch_by_sample(wide, PERF_SAMPLE_REGS_ABI_64, &arch, NULL), 0);
		ck_assert_ptr_eq(arch, wide);
		ck_assert_int_eq(dws_arch_by_sample(wide, PERF_SAMPLE_REGS_ABI_32, &arch, NULL), 0);
		ck_assert_ptr_eq(arch, narrow);
		ck_assert_int_eq(dws_arch_by_sample(narrow, PERF_SAMPLE_REGS_ABI_32, &arch, NULL),
				 0);
		ck_assert_ptr_eq(arch, narrow);
		ck_assert_int_eq(dws_arch_by_sample(narrow, PERF_SAMPLE_REGS_ABI_64, &arch, NULL),
				 -ENOTSUP);
		ck_assert_int_eq(dws_arch_by_sample(wide, PERF_SAMPLE_REGS_ABI_NONE, &arch, NULL),
				 -ENODATA);
		/* A flag that we do not know may give the mask's bits another meaning. */
		ck_assert_int_eq(dws_arch_by_sample(wide, PERF_SAMPLE_REGS_ABI_64 | 4, &arch, NULL),
				 -ENOTSUP);
	}
	ck_assert_int_eq(
		dws_arch_by_sample(arch_named("sparc64"), PERF_SAMPLE_REGS_ABI_32, &arch, NULL),
		-ENOTSUP);
}
END_TEST

#define XMM0 (UINT64_C(3) << 32)
#define BOTH (DWS_MASK_INTR | DWS_MASK_PRECISE)

static const struct {
	const char *arch;
	uint64_t mask;
	unsigned int flags;
	const char *complaint; /* or NULL */
} masks[] = {
	{ "x86_64", 0, 0, "empty" },
	{ "x86_64", 1, 4, "unknown flags" },
	{ "x86_64", 0xffffff, 0, "ds (bit 12): a 64-bit kernel" },
	{ "x86_64", 0x8000, BOTH, "gs (bit 15)" },
	{ "x86_64", 0x1000000, BOTH, "bit 24: it is reserved" },
	{ "x86_64", 0x4000001, BOTH, "bit 26: it is reserved" },
	{ "x86_64", XMM0, 0, "xmm0 (bit 32): only the interrupt registers" },
	{ "x86_64", XMM0, DWS_MASK_INTR, "precise" },
	{ "x86_64", BIT_ULL(63), DWS_MASK_PRECISE, "xmm15 (bit 63)" },
	{ "x86_64", 0xffffffff00ff0fff, BOTH, NULL },
	{ "i386", 0x10000, 0, "bit 16: r8 to r15" },
	{ "i386", 0x80000000, 0, "reserved" },
	{ "i386", 0xffff | XMM0, BOTH, NULL },
	{ "arm", 0x10000, 0, "reserved" },
	{ "arm64", BIT_ULL(33), 0, "reserved" },
	{ "arm64", BIT_ULL(46), 0, NULL },
	{ "ppc64", BIT_ULL(58), DWS_MASK_INTR, NULL },
	{ "ppc64", BIT_ULL(59), DWS_MASK_INTR, "reserved" },
	{ "sparc64", 1, 0, "reserved" },
};

START_TEST(checks_mask)
{
	struct dws_error error = {};
	int result = dws_regs_check_mask(arch_named(masks[_i].arch), masks[_i].mask,
					 masks[_i].flags, &error);

	ck_assert_int_eq(result, masks[_i].complaint ? -EINVAL : 0);
	ck_assert_msg(!result || strstr(error.message, masks[_i].complaint), "%s", error.message);
}
END_TEST

START_TEST(reads_packed_values)
{
	/* rbx, cs, r8, xmm0, the lower half of xmm1, xmm15 */
	const uint64_t values[] = { 0xffffffff00000011, 0x10033, 8, 0x10, 0x11, 0x20, 0xf0, 0xf1 };
	struct dws_regs regs = {
		.size = sizeof(regs),
		.arch = arch_named("x86_64"),
		.mask = 0xc000000700010402,
		.values = values,
		.count = ARRAY_SIZE(values),
	};
	struct dws_reg_value value = { .size = sizeof(value) };

	ck_assert_int_eq(dws_regs_value(&regs, 1, &value), 0);
	ck_assert_uint_eq(value.low, values[0]);
	ck_assert_uint_eq(value.high, 0);
	ck_assert_int_eq(dws_regs_value(&regs, 10, &value), 0);
	ck_assert_uint_eq(value.low, 0x33);
	ck_assert_int_eq(dws_regs_value(&regs, 16, &value), 0);
	ck_assert_uint_eq(value.low, 8);
	ck_assert_int_eq(dws_regs_value(&regs, 32, &value), 0);
	ck_assert_uint_eq(value.low, 0x10);
	ck_assert_uint_eq(value.high, 0x11);
	ck_assert_int_eq(dws_regs_value(&regs, 62, &value), 0);
	ck_assert_uint_eq(value.low, 0xf0);
	ck_assert_uint_eq(value.high, 0xf1);
	ck_assert_int_eq(dws_regs_value(&regs, 0, &value), -ENODATA);
	ck_assert_int_eq(dws_regs_value(&regs, 34, &value), -ENODATA);
	ck_assert_int_eq(dws_regs_value(&regs, 33, &value), -ENOENT);
	ck_assert_int_eq(dws_regs_value(&regs, 64, &value), -ENOENT);

	/* A 32-bit task has no r8, but its sample has a word for it. */
	regs.arch = arch_named("i386");
	ck_assert_int_eq(dws_regs_value(&regs, 1, &value), 0);
	ck_assert_uint_eq(value.low, 0x11);
	ck_assert_int_eq(dws_regs_value(&regs, 32, &value), 0);
	ck_assert_uint_eq(value.low, 0x10);
	ck_assert_uint_eq(value.high, 0x11);
	ck_assert_int_eq(dws_regs_value(&regs, 16, &value), -ENOENT);
}
END_TEST

START_TEST(refuses_malformed_samples)
{
	const struct dws_arch *arch = arch_named("arm");
	const uint64_t word = 1;
	const struct dws_regs bad[] = {
		{ 0, arch, 1, &word, 1 },
		{ sizeof(*bad), NULL, 1, &word, 1 },
		{ sizeof(*bad), arch, 3, &word, 1 },
		{ sizeof(*bad), arch, 1, NULL, 1 },
	};
	struct dws_reg_value value = { .size = sizeof(value) };

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		ck_assert_int_eq(dws_regs_value(&bad[i], 0, &value), -EINVAL);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_loop_test(tcase, finds_each_abi, 0, ARRAY_SIZE(abis));
	tcase_add_test(tcase, refuses_unknown_abis);
	tcase_add_loop_test(tcase, table_is_consistent, 0, ARRAY_SIZE(abis));
	tcase_add_loop_test(tcase, knows_register, 0, ARRAY_SIZE(known));
	tcase_add_test(tcase, lists_only_the_frame);
	tcase_add_test(tcase, sample_abi_picks_the_table);
	tcase_add_loop_test(tcase, checks_mask, 0, ARRAY_SIZE(masks));
	tcase_add_test(tcase, reads_packed_values);
	tcase_add_test(tcase, refuses_malformed_samples);
}
