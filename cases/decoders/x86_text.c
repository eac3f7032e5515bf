// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads what an x86 instruction does from its text in Intel's syntax. */
#include <stdlib.h>
#include <string.h>

#include "cases/decoders/crosscheck.h"
#include "util/macros.h"

static const char no_access[] = "nop lea prefetch* clflush* clwb cldemote invlpg ud0 ud1 bnd* "
				"vgatherpf* vscatterpf*";
static const char reads_first[] =
	"cmp test bt push pushw call jmp mul div idiv out outs cmps scas xlat ptest vptest vtestp* "
	"comis* ucomis* vcomis* vucomis* pcmpestr* pcmpistr* vpcmpestr* vpcmpistr* maskmov* "
	"vmaskmovdqu fld* fild fbld fadd fsub* fmul fdiv* fcom* fiadd fisub* fimul fidiv* ficom* "
	"frstor* fxrstor* xrstor* ldmxcsr vldmxcsr lgdt* lidt* lldt ltr lmsw verr verw wrfsbase "
	"wrgsbase incssp* inv* vmptrld vmclear vmxon vmwrite umonitor umwait tpause monitor* mwait* "
	"nop ud0 ud1 ptwrite ldtilecfg movdir64b enqcmd* senduipi bndc* vmload vmsave llwpcb";
static const char only_writes_first[] =
	"mov* vmov* kmov* set* pop popw stos ins fst* fnst* fist* fbstp fnsave* fsave* fxsave* "
	"xsavec* xsaves* stmxcsr vstmxcsr sgdt* sidt* sldt str smsw pextr* vpextr* "
	"extractps vextract* vmaskmov* vpmaskmov* vpmov* vcompress* vpcompress* vscatter* "
	"vpscatter* vcvtps2ph vmptrst vmread wrss* wruss* tilestored sttilecfg";

static const struct {
	const char *mnemonics;
	const char *registers;
} implicit_writes[] = {
	{ "cbw cwde cdqe lahf xlat cmpxchg int syscall xbegin lods mul div idiv", "ax" },
	{ "cwd cdq cqo", "dx" },
	{ "rdtsc rdtscp rdmsr rdpmc rdpkru xgetbv cmpxchg8b cmpxchg16b", "ax dx" },
	{ "rdtscp syscall loop* pcmpestri pcmpistri vpcmpestri vpcmpistri", "cx" },
	{ "cpuid", "ax bx cx dx" },
	{ "push pushw pushf* pusha* pop popw popf* popa*", "sp" },
	{ "leave* enter*", "sp bp" },
	{ "popa*", "ax bx cx dx si di bp" },
	{ "movs cmps lods outs", "si" },
	{ "movs cmps stos scas ins", "di" },
};

static reg_t table_number(const struct arch *arch, const char *name)
{
	arch_for_each_reg(reg, arch)
		if (!strcmp(reg->name, name) && ((reg->roles & ROLE_GENERAL) || reg->bits == 128))
			return (reg_t)reg->dwarf;
	return REG_NONE;
}

/* The whole register that the name at the start of @text is part of, by the ABI's own table. */
static reg_t register_named(const struct arch *arch, const char *text)
{
	static const char *const legacy[][2] = {
		{ "ax", "al ah ax eax rax" }, { "bx", "bl bh bx ebx rbx" },
		{ "cx", "cl ch cx ecx rcx" }, { "dx", "dl dh dx edx rdx" },
		{ "si", "sil si esi rsi" },   { "di", "dil di edi rdi" },
		{ "bp", "bpl bp ebp rbp" },   { "sp", "spl sp esp rsp" },
	};
	char name[8] = {}, whole[8] = { arch->word_size == 8 ? 'r' : 'e' };

	for (size_t i = 0; i < sizeof(name) - 1 && g_ascii_isalnum(text[i]); i++)
		name[i] = text[i];
	if (is_one_of(name, "xmm* ymm* zmm*")) {
		name[0] = 'x';
		return table_number(arch, name);
	}
	if (name[0] == 'r' && g_ascii_isdigit(name[1])) {
		name[strspn(name, "r0123456789")] = '\0';
		return table_number(arch, name);
	}
	for (size_t i = 0; i < ARRAY_SIZE(legacy); i++)
		if (is_one_of(name, legacy[i][1]))
			g_strlcat(whole, legacy[i][0], sizeof(whole));
	return table_number(arch, whole);
}

static int size_named(const char *operand)
{
	static const struct {
		const char *word;
		int size;
	} sizes[] = {
		{ "BYTE ", 1 },	    { "WORD ", 2 },	{ "DWORD ", 4 },  { "FWORD ", ANY_SIZE },
		{ "QWORD ", 8 },    { "TBYTE ", 10 },	{ "OWORD ", 16 }, { "XMMWORD ", 16 },
		{ "YMMWORD ", 32 }, { "ZMMWORD ", 64 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
		if (g_str_has_prefix(operand, sizes[i].word))
			return sizes[i].size;
	return ANY_SIZE;
}

static enum special_base segment_named(const struct arch *arch, const char *operand)
{
	bool is_fs = strstr(operand, "fs:");

	if (!is_fs && !strstr(operand, "gs:"))
		return BASE_NONE;
	return is_fs == (arch->word_size == 8) ? BASE_THREAD : BASE_PERCPU;
}

static struct sum address_named(const struct arch *arch, const struct listed *listed,
				const char *operand)
{
	struct sum sum = { .base = REG_NONE, .index = REG_NONE };
	const char *term = strchr(operand, '[') ?: strchr(operand, ':');
	uint64_t disp = 0;

	for (; term; term = strpbrk(term + 1, "+-")) {
		const char *end = term + 1 + strcspn(term + 1, "+-*]");

		if (g_ascii_isdigit(term[1])) {
			disp += strtoull(term + (*term != '-'), NULL, 16);
		} else if (g_str_has_prefix(term + 2, "ip")) {
			disp += listed->address + listed->length;
			sum.pc_relative = true;
		} else if (*end == '*') {
			sum.index = register_named(arch, term + 1);
			sum.scale = end[1] - '0';
		} else {
			sum.base = register_named(arch, term + 1);
		}
	}
	sum.disp = (int64_t)disp;
	sum.special = segment_named(arch, operand);
	return sum;
}

static bool first_is_read(const struct listed *listed)
{
	return is_one_of(listed->mnemonic, reads_first) ||
	       (is_one_of(listed->mnemonic, "imul") && listed->operand_count == 1);
}

static void expect_access(const struct arch *arch, const struct listed *listed, unsigned int nth,
			  struct expected_access *access)
{
	const char *operand = listed->operands[nth];
	/* 16-bit addressing, by the address-size prefix in 32-bit code */
	bool is_legacy = arch->word_size == 4 && memchr(listed->bytes, 0x67, listed->length);

	if (nth || first_is_read(listed))
		access->kind = OP_LOAD;
	else
		access->kind =
			is_one_of(listed->mnemonic, only_writes_first) ? OP_STORE : OP_UPDATE;
	access->size = size_named(operand);
	access->address = address_named(arch, listed, operand);
	/* The text leaves out xlat's index, and the step of a pop that goes to the stack. */
	access->has_address = !is_legacy && !is_one_of(listed->mnemonic, "xlat pop popw");
}

static void expect_accesses(const struct arch *arch, const struct listed *listed,
			    struct expectation *expected)
{
	bool is_movs = is_one_of(listed->mnemonic, "movs");

	for (unsigned int i = 0; i < listed->operand_count && expected->access_count < 2; i++)
		if (is_address_operand(listed->operands[i ^ is_movs]))
			expect_access(arch, listed, i ^ is_movs,
				      &expected->accesses[expected->access_count++]);
	if (is_one_of(listed->mnemonic, "maskmov* vmaskmovdqu clzero movdir64b enqcmd*"))
		expected->accesses[expected->access_count++] =
			(struct expected_access){ .kind = OP_STORE, .size = ANY_SIZE };
}

static void expect_writes(const struct arch *arch, const struct listed *listed,
			  struct regset *written)
{
	if (!first_is_read(listed))
		regset_add(written, register_named(arch, listed->operands[0]));
	if (is_one_of(listed->mnemonic, "xchg xadd mulx"))
		regset_add(written, register_named(arch, listed->operands[1]));
	for (size_t i = 0; i < ARRAY_SIZE(implicit_writes); i++) {
		const char *name = implicit_writes[i].registers;

		if (!is_one_of(listed->mnemonic, implicit_writes[i].mnemonics))
			continue;
		for (; name; name = strchr(name + 1, ' '))
			regset_add(written, register_named(arch, name + (*name == ' ')));
	}
}

bool expect_x86(const struct arch *arch, struct listed *listed, struct expectation *expected)
{
	enum {
		FWAIT = 0x9b
	};
	char *end;

	if (!*listed->mnemonic || *listed->mnemonic == '.' || strstr(listed->text, "(bad)"))
		return false;
	/* objdump shows fwait and the x87 instruction after it as one. */
	if (listed->bytes[0] == FWAIT && listed->length > 1) {
		memmove(listed->bytes, listed->bytes + 1, --listed->length);
		listed->address++;
	}
	if (!is_one_of(listed->mnemonic, no_access))
		expect_accesses(arch, listed, expected);
	expect_writes(arch, listed, &expected->written);
	expected->target = strtoull(listed->operands[0], &end, 16);
	expected->has_target = is_one_of(listed->mnemonic, "j* call* loop* xbegin*") && !*end &&
			       register_named(arch, listed->operands[0]) == REG_NONE;
	return true;
}
