// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads what a ppc64 instruction does from its text. */
#include <stdlib.h>
#include <string.h>

#include "cases/decoders/crosscheck.h"
#include "util/macros.h"

enum {
	FLOAT0 = 32,
	VECTOR0 = 68,
	LINK = 108,
	COUNT = 109,
};

static const char no_access[] = "li lis lnia lvsl lvsr lwsync lxvkq stop pli pla";
static const char pairs[] = "lq lqarx stq stqcx.";
static const char reads_first[] = "st* mt* tw* td* tabort* treclaim. tlb* slbi* slbmte dcb* icb* "
				  "dst* cmpw* cmpd* cmpl* msg* hash* copy paste. icswx*";
/* Of other processors, or dropped from the architecture. */
static const char foreign[] = "eciwx ecowx pbt. mtsrd* lfq* stfq*";

static reg_t register_named(const char *text)
{
	size_t letters = strspn(text, "rfvs");
	unsigned int number = (unsigned int)strtoul(text + letters, NULL, 10);

	if (!letters || !g_ascii_isdigit(text[letters]))
		return REG_NONE;
	if (letters == 2)
		return number < 32 ? FLOAT0 + number : VECTOR0 + number - 32;
	return number + (*text == 'f' ? FLOAT0 : *text == 'v' ? VECTOR0 : 0);
}

/* @name is the mnemonic after its "l" or "st". */
static int access_size(const char *name, const struct listed *listed)
{
	static const struct {
		const char *names;
		int size;
	} sizes[] = {
		{ "xvl xvll swx", 0 },
		{ "xvp*", 32 },
		{ "b* veb* xsib* xvrb*", 1 },
		{ "h* veh* xsih* xvrh*", 2 },
		{ "w* fs* fiw* vew* xsiw* xssp* xvrw* xvwsx", 4 },
		{ "fdp*", 16 },
		{ "d* q* fd* xsd* xvrd* xvdsx", 8 },
		{ "v* xv*", 16 },
	};

	if (is_one_of(name, "mw"))
		return 4 * (32 - register_named(listed->operands[0]));
	if (is_one_of(name, "swi"))
		return (int)strtol(listed->operands[2], NULL, 10);
	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
		if (is_one_of(name, sizes[i].names))
			return sizes[i].size;
	return UINT16_MAX + 1; /* differs from any */
}

static struct sum indexed_address(const char *base, const char *index)
{
	struct sum sum = { .base = register_named(base),
			   .index = register_named(index),
			   .scale = 1 };

	if (sum.base == REG_NONE)
		return (struct sum){ .base = sum.index, .index = REG_NONE };
	return sum;
}

/* "offset(base)", that relative to the pc, "base,index", or "base,something else" */
static struct sum address_named(const char *name, const struct listed *listed)
{
	const char *operand = listed->operands[1], *base = strchr(operand, '(');
	struct sum sum = { .base = register_named(base ? base + 1 : operand), .index = REG_NONE };

	if (is_one_of(name, "xvl xvll swi wat dat"))
		return sum;
	if (*operand == 'r' || *listed->operands[2] == 'r')
		return indexed_address(operand, listed->operands[2]);
	sum.disp = strtoll(operand, NULL, 10);
	sum.pc_relative = !base || *listed->operands[2] == '1';
	if (sum.pc_relative) {
		sum.disp += (int64_t)listed->address;
		sum.base = REG_NONE;
	}
	return sum;
}

static void expect_load_writes(const char *name, const struct listed *listed,
			       struct regset *written)
{
	reg_t first = register_named(listed->operands[0]);

	regset_add(written, first);
	if (is_one_of(name, "q* fdp* xvp*"))
		regset_add(written, first + 1);
	for (int i = 0; is_one_of(name, "mw swi") && i * 4 < access_size(name, listed); i++)
		regset_add(written, (first + i) % 32);
}

static void expect_access(const struct listed *listed, struct expectation *expected)
{
	const char *mnemonic = listed->mnemonic + (*listed->mnemonic == 'p');
	bool loads = *mnemonic == 'l';
	const char *name = mnemonic + (loads ? 1 : 2);
	bool updates = g_str_has_suffix(name, "u") || g_str_has_suffix(name, "ux");
	struct expected_access access = { loads ? OP_LOAD : OP_STORE, access_size(name, listed),
					  true, address_named(name, listed) };

	if (is_one_of(name, "wat dat"))
		access.kind = OP_UPDATE;
	if (loads)
		expect_load_writes(name, listed, &expected->written);
	if (updates)
		regset_add(&expected->written, access.address.base);
	/* The back chain and the TOC pointer's slot count as pushes and pops. */
	if (access.address.base == 1 &&
	    (updates ? !loads && *listed->operands[0] == 'r' :
		       is_one_of(name, "d") && is_one_of(listed->operands[0], "r2") &&
			       access.address.disp == 24))
		return;
	expected->accesses[expected->access_count++] = access;
	access.address.disp += access.size;
	if (is_one_of(mnemonic, pairs))
		expected->accesses[expected->access_count++] = access;
}

/* The mnemonic may end in "l" for a link, "a" for an absolute target, and a hint. */
static void expect_branch(const struct listed *listed, struct expectation *expected)
{
	const char *last = listed->operands[max(listed->operand_count, 1) - 1];
	char name[16];

	g_strlcpy(name, listed->mnemonic, sizeof(name));
	name[strcspn(name, "+-")] = '\0';
	if (g_str_has_suffix(name, "l") || g_str_has_suffix(name, "la"))
		regset_add(&expected->written, LINK);
	if (g_str_has_prefix(name, "bd"))
		regset_add(&expected->written, COUNT);
	if (strstr(name, "lr") || strstr(name, "ctr") || strstr(name, "tar"))
		return;
	expected->target = strtoull(last, NULL, 16);
	/* objdump cuts an absolute target to 32 bits. */
	if (g_str_has_suffix(name, "a"))
		expected->target = (uint64_t)sign_extend(expected->target, 32);
	expected->has_target = !is_one_of(name, "bcl") || expected->target != listed->address + 4;
}

static void expect_constant(const struct listed *listed, struct expectation *expected)
{
	const char *last = listed->operands[max(listed->operand_count, 1) - 1];

	expected->constant = strtoull(last, NULL, 10);
	if (is_one_of(listed->mnemonic, "lis addis oris xoris andis."))
		expected->constant <<= 16;
	expected->has_constant = is_one_of(
		listed->mnemonic,
		"li lis pli addi addis addic* subfic ori oris xori xoris andi* cmpwi cmpdi cmplwi cmpldi");
}

bool expect_ppc64(const struct arch *arch, struct listed *listed, struct expectation *expected)
{
	const char *mnemonic = listed->mnemonic;

	(void)arch;
	if (*mnemonic == '.')
		return false;
	expected->may_refuse = is_one_of(mnemonic, foreign);
	if (is_one_of(mnemonic, "l* st* pl* pst*") && !is_one_of(mnemonic, no_access))
		expect_access(listed, expected);
	else if (is_one_of(mnemonic, "dcbz*"))
		expected->accesses[expected->access_count++] = (struct expected_access){
			OP_STORE, 0, true, indexed_address(listed->operands[0], listed->operands[1])
		};
	else if (*mnemonic == 'b' && !is_one_of(mnemonic, "bcd* bpermd brd brh brw"))
		expect_branch(listed, expected);
	else if (is_one_of(mnemonic, "mtlr mtctr"))
		regset_add(&expected->written, mnemonic[2] == 'l' ? LINK : COUNT);
	else if (!is_one_of(mnemonic, reads_first) || is_one_of(mnemonic, "mtfpr* mtvr* mtvsr*"))
		regset_add(&expected->written, is_one_of(mnemonic, "mtvrsave") ?
						       REG_NONE :
						       register_named(listed->operands[0]));
	expect_constant(listed, expected);
	return true;
}
