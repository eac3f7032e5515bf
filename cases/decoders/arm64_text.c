// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads what an arm64 instruction does from its text. */
#include <stdlib.h>
#include <string.h>

#include "cases/decoders/crosscheck.h"
#include "util/macros.h"

#define VECTOR0 64

static const char fetches[] = "ldadd* ldclr* ldeor* ldset* ldsmax* ldsmin* ldumax* ldumin* swp*";
static const char blind_updates[] = "stadd* stclr* steor* stset* stsmax* stsmin* stumax* stumin*";
static const char pairs[] = "ldp ldnp ldpsw stp stnp stgp ldxp ldaxp stxp stlxp casp*";
static const char with_status[] = "stxr* stlxr* stxp stlxp st64bv*";
static const char no_access[] = "prf* rprfm stg st2g stgm ldg ldgm";
static const char reads_first[] =
	"st* at cmp cmn tst ccmp ccmn cmpp fcmp* fccmp* cbz cbnz tbz tbnz "
	"br bra* blr blra* ret rmif setf* wfet wfit cterm*";

static reg_t register_named(const char *text)
{
	unsigned int number = (unsigned int)strtoul(text + (*text != '\0'), NULL, 10);

	if (g_str_has_prefix(text, "sp") || g_str_has_prefix(text, "wsp"))
		return 31;
	if (!*text || !g_ascii_isdigit(text[1]))
		return REG_NONE;
	if (strchr("xw", *text))
		return number;
	return strchr("bhsdqvz", *text) ? VECTOR0 + number : REG_NONE;
}

static int letter_size(char letter)
{
	static const int sizes[128] = {
		['b'] = 1, ['h'] = 2, ['s'] = 4, ['w'] = 4, ['d'] = 8, ['x'] = 8, ['q'] = 16,
	};

	return sizes[letter & 127];
}

/* The registers of "{v0.4s-v3.4s}" or "{v0.4s, v1.4s}". */
static unsigned int list_length(const char *list)
{
	const char *dash = strchr(list, '-');
	unsigned int count = 1;

	if (dash)
		return (register_named(dash + 1) - register_named(list + 1) + 32U) % 32 + 1;
	for (; *list; list++)
		count += *list == ',';
	return count;
}

static int list_size(const struct listed *listed)
{
	const char *list = listed->operands[0];
	char *letter;
	int lanes = (int)strtol(strchr(list, '.') + 1, &letter, 10);

	if (!lanes || g_str_has_suffix(listed->mnemonic, "r"))
		lanes = 1;
	return (int)list_length(list) * lanes * letter_size(*letter);
}

static int access_size(const struct listed *listed)
{
	const char *mnemonic = listed->mnemonic;
	const char *data = listed->operands[is_one_of(mnemonic, with_status)];
	char last = mnemonic[strlen(mnemonic) - 1];

	if (is_one_of(mnemonic, "ld64b st64b*"))
		return 64;
	if (is_one_of(mnemonic, "stzg stz2g stzgm"))
		return mnemonic[3] == '2' ? 32 : last == 'g' ? 16 : 0;
	if (*data == '{')
		return list_size(listed);
	if (strchr("bhw", last) && !is_one_of(mnemonic, "ldrab"))
		return letter_size(last);
	return letter_size(*data);
}

/* "[base]", "[base, #offset]" or "[base, index, extension #shift]" */
static struct sum address_named(const char *operand)
{
	struct sum sum = { .base = register_named(operand + 1), .index = REG_NONE };
	const char *second = strchr(operand, ' '), *number = strchr(operand, '#');
	long value = number ? strtol(number + 1, NULL, 0) : 0;

	if (!second || second[1] == '#') {
		sum.disp = value;
		return sum;
	}
	sum.index = register_named(second + 1);
	sum.scale = 1 << value;
	sum.index_bits = second[1] == 'w' ? 32 : 0;
	sum.index_signed = strstr(operand, "sxtw");
	return sum;
}

static enum op_kind access_kind(const char *mnemonic)
{
	if (is_one_of(mnemonic, fetches) || is_one_of(mnemonic, blind_updates) ||
	    is_one_of(mnemonic, "cas*"))
		return OP_UPDATE;
	return *mnemonic == 'l' ? OP_LOAD : OP_STORE;
}

static void expect_access(const struct listed *listed, struct sum address,
			  struct expectation *expected)
{
	struct expected_access access = { access_kind(listed->mnemonic), access_size(listed), true,
					  address };

	expected->accesses[expected->access_count++] = access;
	if (is_one_of(listed->mnemonic, pairs)) {
		access.address.disp += access.size;
		expected->accesses[expected->access_count++] = access;
	}
}

/* Its address is checked where general registers give all of it. */
static void expect_sve_access(const struct listed *listed, const char *operand,
			      struct expectation *expected)
{
	bool is_known = !strchr(operand, 'z') && !strstr(operand, ", #") &&
			!is_one_of(listed->mnemonic, "ld1r* ldr str");

	expected->accesses[expected->access_count++] =
		(struct expected_access){ access_kind(listed->mnemonic), 0, is_known,
					  address_named(operand) };
}

static void expect_memory(const struct listed *listed, unsigned int nth,
			  struct expectation *expected)
{
	const char *operand = listed->operands[nth], *data = listed->operands[0];

	if (g_str_has_suffix(operand, "!") || nth + 1 < listed->operand_count)
		regset_add(&expected->written, register_named(operand + 1));
	if (is_one_of(listed->mnemonic, no_access) || is_one_of(listed->mnemonic, "adr"))
		return;
	if (strchr("zp", data[*data == '{']))
		expect_sve_access(listed, operand, expected);
	else
		expect_access(listed, address_named(operand), expected);
}

/* "cpyp [to]!, [from]!, count!" and "setp [to]!, count!, value" */
static void expect_copy_or_set(const struct listed *listed, struct expectation *expected)
{
	for (unsigned int i = 3; i-- > 0;) {
		const char *operand = listed->operands[i];

		if (g_str_has_suffix(operand, "!"))
			regset_add(&expected->written, register_named(operand + (*operand == '[')));
		if (*operand == '[')
			expected->accesses[expected->access_count++] =
				(struct expected_access){ i ? OP_LOAD : OP_STORE, 1, true,
							  address_named(operand) };
	}
}

static void expect_writes(const struct listed *listed, struct regset *written)
{
	const char *mnemonic = listed->mnemonic, *first = listed->operands[0];

	if (is_one_of(mnemonic, "bl blr*"))
		regset_add(written, 30);
	if (is_one_of(mnemonic, fetches) || is_one_of(mnemonic, "ldp ldnp ldpsw ldxp ldaxp casp*"))
		regset_add(written, register_named(listed->operands[1]));
	if (is_one_of(mnemonic, fetches) || is_one_of(mnemonic, "b b.* bc.* bl msr") ||
	    (is_one_of(mnemonic, reads_first) && !is_one_of(mnemonic, with_status)))
		return;
	if (g_str_has_prefix(first, "{p"))
		return;
	if (*first != '{')
		regset_add(written, register_named(first));
	for (unsigned int i = 0; *first == '{' && i < list_length(first); i++)
		regset_add(written, VECTOR0 + (register_named(first + 1) + i) % 32);
}

static void expect_last_operand(const struct listed *listed, struct expectation *expected)
{
	const char *last = listed->operands[max(listed->operand_count, 1) - 1];
	uint64_t number = strtoull(last + (*last == '#'), NULL, 16);
	bool is_general = strchr("xw", *listed->operands[0]);
	struct sum literal = { .base = REG_NONE, .index = REG_NONE, .pc_relative = true };

	literal.disp = (int64_t)number;
	expected->target = expected->constant = number;
	expected->has_target = is_one_of(listed->mnemonic, "b b.* bc.* bl cbz cbnz tbz tbnz");
	if (is_one_of(listed->mnemonic, "ldr ldrsw") && !strchr(listed->text, '['))
		expect_access(listed, literal, expected);
	expected->has_constant =
		is_general &&
		(is_one_of(listed->mnemonic, "adr adrp") ||
		 (*last == '#' && is_one_of(listed->mnemonic, "mov and* orr eor tst add")));
}

static bool is_sme(const struct listed *listed)
{
	return (listed->bytes[3] & 0x9e) == 0x80;
}

/* The extensions that docs/decoders.md lists as not decoded, which binutils 2.40 does not know. */
static bool is_too_new(const struct listed *listed)
{
	if (is_one_of(listed->mnemonic, "ldapur stlur"))
		return !strchr("xw", *listed->operands[0]);
	return is_one_of(listed->mnemonic, "ldclrp* ldsetp* swpp* rcw* ldiapp stilp mrrs msrr sysp "
					   "tlbip addpt subpt");
}

bool expect_arm64(const struct arch *arch, struct listed *listed, struct expectation *expected)
{
	(void)arch;
	if (*listed->mnemonic == '.')
		return false;
	expected->may_refuse = is_sme(listed);
	if (expected->may_refuse)
		return true;
	expected->may_refuse = is_too_new(listed);
	if (is_one_of(listed->mnemonic, "cpy* set*") && *listed->operands[0] == '[') {
		expect_copy_or_set(listed, expected);
		return true;
	}
	if (is_one_of(listed->mnemonic, "dc") && is_one_of(listed->operands[0], "zva gzva"))
		expected->accesses[expected->access_count++].kind = OP_STORE;
	for (unsigned int i = 0; i < listed->operand_count; i++)
		if (is_address_operand(listed->operands[i]))
			expect_memory(listed, i, expected);
	expect_writes(listed, &expected->written);
	expect_last_operand(listed, expected);
	return true;
}
