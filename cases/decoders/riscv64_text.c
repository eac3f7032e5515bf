// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads what a riscv64 instruction does from its text. */
#include <stdlib.h>
#include <string.h>

#include "cases/decoders/crosscheck.h"
#include "util/macros.h"

#define FLOAT0 32
#define VECTOR0 96

static const char loads[] = "lb lbu lh lhu lw lwu ld flh flw fld flq lr.* hlv* vl*";
static const char stores[] = "sb sh sw sd fsh fsw fsd fsq sc.* hsv.* vs* cbo.zero";
static const char jumps[] = "j jal beq* bne* blt* bge* ble* bgt*";
static const char reads_first[] = "jr csrw* csrs* csrc* sfence* hfence* sinval* hinval* fence*";

static int position_in(const char *name, const char *const names[32])
{
	for (int i = 0; i < 32; i++)
		if (strcmp(name, names[i]) == 0)
			return i;
	return -1;
}

static reg_t register_named(const struct arch *arch, const char *text)
{
	static const char *const floats[32] = {
		"ft0", "ft1", "ft2", "ft3", "ft4",  "ft5",  "ft6", "ft7", "fs0",  "fs1",  "fa0",
		"fa1", "fa2", "fa3", "fa4", "fa5",  "fa6",  "fa7", "fs2", "fs3",  "fs4",  "fs5",
		"fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11",
	};
	size_t length = strcspn(text, ") ");

	if (*text == 'v')
		return VECTOR0 + strtoul(text + 1, NULL, 10);
	if (*text == 'f' && position_in(text, floats) >= 0)
		return FLOAT0 + position_in(text, floats);
	arch_for_each_reg(reg, arch)
		if (reg->dwarf > 0 && !strncmp(reg->name, text, length) && !reg->name[length])
			return reg->dwarf;
	return REG_NONE;
}

/* The letter after the first dot, as in "amoadd.w.aq", or else the last but for a "u". */
static int access_size(const char *mnemonic)
{
	static const int sizes[128] = { ['b'] = 1, ['h'] = 2, ['w'] = 4, ['d'] = 8, ['q'] = 16 };
	const char *dot = strchr(mnemonic, '.');

	if (is_one_of(mnemonic, "v* cbo.*"))
		return 0;
	return sizes[(dot ? dot[1] : mnemonic[*mnemonic == 'f' ? 2 : 1]) & 127];
}

/* "offset(base)", where an indexed vector access has its index in the next operand. */
static void expect_access(const struct arch *arch, const struct listed *listed, unsigned int nth,
			  struct expectation *expected)
{
	const char *mnemonic = listed->mnemonic, *operand = listed->operands[nth];
	struct expected_access access = { OP_UPDATE, access_size(mnemonic), true, {} };

	if (!is_one_of(mnemonic, "amo*"))
		access.kind = is_one_of(mnemonic, loads) ? OP_LOAD : OP_STORE;
	access.address = (struct sum){
		.disp = strtol(operand, NULL, 10),
		.base = register_named(arch, strchr(operand, '(') + 1),
		.index = is_one_of(mnemonic, "vlux* vlox* vsux* vsox*") ?
				 register_named(arch, listed->operands[nth + 1]) :
				 REG_NONE,
		.scale = 1,
		.special = *mnemonic == 'h' ? BASE_OTHER : BASE_NONE,
	};
	expected->accesses[expected->access_count++] = access;
}

/* An alias with fewer operands leaves out the destination: x0, or ra for a call. */
static reg_t destination(const struct arch *arch, const struct listed *listed, bool stores_first)
{
	const char *mnemonic = listed->mnemonic;

	if (is_one_of(mnemonic, "jal jalr c.jalr") && listed->operand_count == 1)
		return register_named(arch, "ra");
	if (stores_first || is_one_of(mnemonic, reads_first) ||
	    (is_one_of(mnemonic, jumps) && strcmp(mnemonic, "jal") != 0) ||
	    (is_one_of(mnemonic, "fscsr fsrm* fsflags*") && listed->operand_count == 1))
		return REG_NONE;
	return register_named(arch, listed->operands[0]);
}

static void expect_last_operand(const struct listed *listed, struct expectation *expected)
{
	const char *last = listed->operands[max(listed->operand_count, 1) - 1];

	expected->has_target = is_one_of(listed->mnemonic, jumps);
	expected->target = strtoull(last, NULL, 16);
	expected->constant = (uint64_t)strtoll(last, NULL, 0);
	expected->has_constant =
		is_one_of(listed->mnemonic, "li lui auipc add addi and andi or ori") &&
		!g_ascii_isalpha(*last);
	if (is_one_of(listed->mnemonic, "lui auipc"))
		expected->constant = (uint64_t)sign_extend(expected->constant << 12, 32);
	if (is_one_of(listed->mnemonic, "auipc"))
		expected->constant += listed->address;
}

/* Right after an auipc of its register, a jalr is a direct jump or call. */
static void expect_far_target(const struct arch *arch, const struct listed *listed,
			      struct expectation *expected)
{
	static uint64_t after_auipc, upper;
	static reg_t holder;
	const char *last = listed->operands[max(listed->operand_count, 1) - 1];
	const char *base = strchr(last, '(');

	if (is_one_of(listed->mnemonic, "jr jalr ret") && listed->address == after_auipc &&
	    holder != REG_NONE &&
	    register_named(arch, base  ? base + 1 :
				 *last ? last :
					 "ra") == holder) {
		expected->has_target = true;
		expected->target = upper + (uint64_t)strtoll(last, NULL, 10);
	} else if (is_one_of(listed->mnemonic, "auipc")) {
		after_auipc = listed->address + listed->length;
		upper = expected->constant;
		holder = register_named(arch, listed->operands[0]);
	}
}

bool expect_riscv64(const struct arch *arch, struct listed *listed, struct expectation *expected)
{
	const char *mnemonic = listed->mnemonic;
	bool may_access = is_one_of(mnemonic, loads) || is_one_of(mnemonic, stores) ||
			  is_one_of(mnemonic, "amo*");
	bool stores_first = false;

	/* objdump 2.40 shows any reserved encoding as this macro of the assembler. */
	if (*mnemonic == '.' || is_one_of(mnemonic, "vmsge.vx"))
		return false;
	for (unsigned int i = 0; may_access && i < listed->operand_count; i++) {
		if (!strchr(listed->operands[i], '('))
			continue;
		expect_access(arch, listed, i, expected);
		stores_first = expected->accesses->kind == OP_STORE && !is_one_of(mnemonic, "sc.*");
	}
	/* An address in an instruction that the lists above lack must not pass unseen. */
	if (!may_access && strchr(listed->text, '(') &&
	    !is_one_of(mnemonic, "jr jalr prefetch* cbo*"))
		expected->access_count = 1;
	regset_add(&expected->written, destination(arch, listed, stores_first));
	expect_last_operand(listed, expected);
	expect_far_target(arch, listed, expected);
	return true;
}
