// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* `dwarfscope regs` as its users run it. */
#include <string.h>

#include "cases/unit/support/command.h"
#include "cases/unit/unit.h"
#include "util/macros.h"

static const struct {
	const char *arguments;
	int status;
	const char *output; /* stdout and stderr; a part of them, if it ends with no newline */
} runs[] = {
	{ "--arch x86_64 --mask 0x182", 0,
	  "name     perf  dwarf  bits\n"
	  "rbx         1      3    64\n"
	  "rsp         7      7    64\n"
	  "rip         8     16    64\n" },
	{ "--format json --mask 5 --arch=riscv", 0,
	  "{\"name\":\"pc\",\"perf\":0,\"dwarf\":null,\"bits\":64}\n"
	  "{\"name\":\"sp\",\"perf\":2,\"dwarf\":2,\"bits\":64}\n" },
	{ "--arch amd64 --mask 0xC00000000 --intr --precise --format json", 0,
	  "{\"name\":\"xmm1\",\"perf\":34,\"dwarf\":18,\"bits\":128}\n" },
	{ "--arch aarch64", 0, "\nv31         -     95   128" },
	{ "--arch x86_64 --mask 100000000 --intr --precise", 0, "only half of xmm0" },
	{ "--arch i386 --mask 3000000000000 --intr --precise", 0, "i386 has no such registers" },
	{ "--help", 0, " sparc64" },
	{ "--arch i386 --mask 0x10001", 1,
	  "dwarfscope: i386 cannot sample bit 16: r8 to r15 exist only on x86_64\n" },
	{ "--arch x86_64 --mask 0x300000000 --intr", 1, "precise event" },
	{ "--arch arm --mask 0", 1, "dwarfscope: the register mask is empty\n" },
	{ "--arch vax", 1, "unknown architecture 'vax'" },
	{ "", 2, "--arch is needed" },
	{ "--arch", 2, "--arch needs a value" },
	{ "--arch arm r0", 2, "unexpected argument 'r0'" },
	{ "--arch arm --intr", 2, "need --mask" },
	{ "--arch arm --mask 0x10000000000000000", 2, "no hexadecimal mask" },
	{ "--arch arm --format xml", 2, "not 'xml'" },
};

START_TEST(prints)
{
	const char *expected = runs[_i].output;
	char *output cleanup_free =
		run_dwarfscope(runs[_i].status, "regs %s 2>&1", runs[_i].arguments);

	if (expected[strlen(expected) - 1] == '\n')
		ck_assert_str_eq(output, expected);
	else
		ck_assert_msg(strstr(output, expected), "%s printed: %.300s", runs[_i].arguments,
			      output);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_loop_test(tcase, prints, 0, ARRAY_SIZE(runs));
}
