// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Lowers SVE as far as following pointers needs: its accesses, whose size depends on the machine,
 * and the registers that it writes. A Z register is its V register. Where the result is a
 * predicate, a V register is counted as written all the same, which can only cost an answer.
 */
#include "arch/arm64/fields.h"

/* Counts, lengths, and the last active element. */
static bool writes_general(uint32_t word)
{
	return matches(word, 0xff20e000, 0x0420e000) || matches(word, 0xffa0f000, 0x04a05000) ||
	       matches(word, 0xff2ee000, 0x0520a000) || matches(word, 0xff38c000, 0x25208000) ||
	       matches(word, 0xff38f800, 0x25288800);
}

static void data_processing(uint32_t word, struct insn *insn)
{
	insn->writes_flags = true;
	if (matches(word, 0xffa0f000, 0x04205000)) /* addvl, addpl */
		clobber(insn, reg_or_sp(word, RD));
	else
		clobber(insn, writes_general(word) ? reg_or_zero(word, RD) : vector_reg(word, RD));
}

static bool is_prefetch(uint32_t word)
{
	return matches(word, 0xbfa08000, 0x84200000) || matches(word, 0xffc08000, 0x85c00000) ||
	       matches(word, 0xfe60c000, 0x8400c000) || matches(word, 0xffe08000, 0xc4608000) ||
	       matches(word, 0xfe60e000, 0xc400e000);
}

/* An address that depends on the vector length or on a vector's lanes. */
static struct sum unknown_address(void)
{
	return sum_special(BASE_OTHER);
}

static struct sum scalar_plus_scalar(uint32_t word, unsigned int scale)
{
	return sum_indexed(reg_or_sp(word, RN), reg_or_zero(word, RM), INT32_C(1) << scale);
}

static struct sum scalar_plus_immediate(uint32_t word)
{
	return field(word, 19, 16) ? unknown_address() : sum_reg(reg_or_sp(word, RN));
}

static struct sum contiguous_load_address(uint32_t word)
{
	unsigned int msz = field(word, 24, 23);

	switch (field(word, 15, 13)) {
	case 2:
	case 3: /* A load that extends the sign has its size inverted. */
		return scalar_plus_scalar(word, field(word, 22, 21) >= msz ? msz : 3 - msz);
	case 0:
	case 6:
		return scalar_plus_scalar(word, msz);
	case 4: /* into quadwords: ld2q to ld4q, or ld1w and ld1d */
		return scalar_plus_scalar(word, bit(word, 21) ? 4 : msz);
	default:
		return scalar_plus_immediate(word);
	}
}

static struct sum store_address(uint32_t word)
{
	unsigned int form = field(word, 15, 13);
	bool is_str = field(word, 24, 22) == 6;

	if (form == 0 && !bit(word, 24)) /* st2q to st4q */
		return bit(word, 21) ? scalar_plus_scalar(word, 4) : scalar_plus_immediate(word);
	if (form == 3 || (form == 2 && !is_str))
		return scalar_plus_scalar(word, field(word, 24, 23));
	return form == 7 ? scalar_plus_immediate(word) : unknown_address();
}

/* How many registers a load writes: several for ld2 to ld4, and at most 4 for quadword forms. */
static unsigned int contiguous_load_registers(uint32_t word)
{
	unsigned int form = field(word, 15, 13);

	if (form == 4 || (form == 7 && bit(word, 20)))
		return 4;
	return form >= 6 ? field(word, 22, 21) + 1 : 1;
}

static void load(uint32_t word, struct insn *insn)
{
	bool is_contiguous = bit(word, 29);
	unsigned int count = is_contiguous ? contiguous_load_registers(word) : 1;

	emit_load(insn, 0, REG_NONE,
		  is_contiguous ? contiguous_load_address(word) : unknown_address());
	for (unsigned int i = 0; i < count; i++)
		clobber(insn, vector(field(word, 4, 0) + i));
}

bool arm64_sve(uint32_t word, struct insn *insn)
{
	if (!bit(word, 31)) {
		data_processing(word, insn);
		return true;
	}
	if (is_prefetch(word))
		return true;
	if (field(word, 30, 29) == 3)
		emit_store(insn, 0, REG_NONE, store_address(word));
	else
		load(word, insn);
	insn->ops[0].reg_class = CLASS_VECTOR;
	insn->ops[0].conditional = true;
	return true;
}
