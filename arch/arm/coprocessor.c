// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lowers VFP, NEON and the other coprocessors' instructions. */
#include "arch/arm/lower.h"

/*
 * DWARF numbers d0 to d31 from 256, which does not fit a reg_t. So s0 to s31 use their obsolete
 * DWARF numbers, each of d0 to d15 is a pair of those, and d16 to d31 get the numbers that follow.
 */
#define S0 64
#define D16 96

enum coprocessor {
	CP_HALF = 9,
	CP_SINGLE = 10,
	CP_DOUBLE = 11,
	CP_SYSTEM = 15,
};

/* Each operand has four bits of its register's number in one place, and a fifth in another. */
enum operand {
	VD,
	VN,
	VM,
};

static unsigned int number_of(uint32_t word, enum operand operand, bool is_double)
{
	static const uint8_t four_at[] = { 12, 16, 0 }, fifth_at[] = { 22, 7, 5 };
	unsigned int four = word >> four_at[operand] & 15, fifth = bit(word, fifth_at[operand]);

	return is_double ? fifth << 4 | four : four << 1 | fifth;
}

static reg_t float_reg(unsigned int number, bool is_double)
{
	if (!is_double)
		return S0 + number;
	return number < 16 ? S0 + 2 * number : D16 + number - 16;
}

static bool clobber_floats(struct arm_insn *arm, enum operand first, bool is_double,
			   unsigned int count)
{
	unsigned int number = number_of(arm->word, first, is_double);

	for (; count && number < 32; count--, number++) {
		overwrite(arm, float_reg(number, is_double));
		if (is_double && number < 16)
			overwrite(arm, float_reg(number, is_double) + 1);
	}
	return true;
}

/*
 * A quadword register is an even doubleword register and the next. An even number may mean either,
 * so both doublewords count as written.
 */
static bool clobber_vector(struct arm_insn *arm, enum operand operand)
{
	return clobber_floats(arm, operand, true, number_of(arm->word, operand, true) % 2 ? 1 : 2);
}

static unsigned int coprocessor_of(const struct arm_insn *arm)
{
	return field(arm->word, 11, 8);
}

static bool is_floating(const struct arm_insn *arm)
{
	return coprocessor_of(arm) >= CP_HALF && coprocessor_of(arm) <= CP_DOUBLE;
}

/* Armv8 put its additions, such as vsel and vdot, where ldc2 and cdp2 were. */
static bool is_addition(const struct arm_insn *arm)
{
	return field(arm->word, 31, 28) == UNCONDITIONAL && coprocessor_of(arm) >= 8 &&
	       coprocessor_of(arm) <= 13;
}

static struct op *move_bytes(struct arm_insn *arm, bool is_load, unsigned int size, reg_t reg,
			     struct sum address)
{
	struct op *op = is_load ? emit_load(arm->insn, size, reg, address) :
				  emit_store(arm->insn, size, reg, address);

	op->reg_class = reg == REG_NONE ? CLASS_VECTOR : CLASS_FLOAT;
	return op;
}

/* vldr, vstr, vldm and vstm. A list of several registers is one access, as a vector is. */
static struct op *move_floats(struct arm_insn *arm, bool is_list, struct sum address)
{
	bool is_load = bit(arm->word, 20), is_double = coprocessor_of(arm) == CP_DOUBLE;
	unsigned int count = is_list ? field(arm->word, 7, 0) >> is_double : 1;
	reg_t reg = float_reg(number_of(arm->word, VD, is_double), is_double);

	if (is_load)
		clobber_floats(arm, VD, is_double, count);
	return move_bytes(arm, is_load, count << (coprocessor_of(arm) - 8),
			  count == 1 ? reg : REG_NONE, address);
}

/* For a coprocessor other than VFP, the number of words that are moved is not known. */
static bool load_or_store(struct arm_insn *arm)
{
	uint32_t word = arm->word;
	bool before = bit(word, 24), up = bit(word, 23), writes_back = bit(word, 21);
	uint32_t distance = field(word, 7, 0) * (coprocessor_of(arm) == CP_HALF ? 2 : WORD_BYTES);
	reg_t base = reg_at(arm, 16);
	struct sum moved = arm_plus(arm, base, immediate(up ? distance : -distance));
	struct sum address = before ? moved : arm_plus(arm, base, immediate(0));

	if (!before && !up && !writes_back)
		return false;
	if (is_floating(arm))
		move_floats(arm, !before || writes_back, address)->stack_op =
			base == ARM_SP && writes_back && up == bit(word, 20);
	else
		move_bytes(arm, bit(word, 20), 0, REG_NONE, address);
	if (writes_back)
		emit_sum(arm->insn, WORD_BYTES, base, moved);
	return true;
}

/* mcrr, mrrc, and vmov with two general registers. */
static bool move_two(struct arm_insn *arm)
{
	bool is_double = coprocessor_of(arm) == CP_DOUBLE;

	if (bit(arm->word, 20))
		return overwrite(arm, reg_at(arm, 12)) && overwrite(arm, reg_at(arm, 16));
	return !is_floating(arm) || clobber_floats(arm, VM, is_double, is_double ? 1 : 2);
}

/* In a kernel TPIDRURO holds the current task, and in user code the thread pointer. */
static enum special_base base_read_by(uint32_t word)
{
	if (matches(word, 0x00ef0fef, 0x000d0f60))
		return BASE_THREAD_OR_TASK;
	return matches(word, 0x00ef0fef, 0x000d0f80) ? BASE_PERCPU : BASE_NONE; /* TPIDRPRW */
}

/* mrc, vmrs, and vmov to a general register. In place of the pc they write the flags. */
static bool move_out(struct arm_insn *arm)
{
	enum special_base base = base_read_by(arm->word);
	reg_t dst = reg_at(arm, 12);

	if (dst == ARM_PC)
		arm->insn->writes_flags = true;
	else if (base)
		emit_sum(arm->insn, WORD_BYTES, dst, sum_special(base));
	else
		overwrite(arm, dst);
	return true;
}

/* mcr, vmsr, vdup, and vmov from a general register. */
static bool move_in(struct arm_insn *arm)
{
	if (coprocessor_of(arm) == CP_DOUBLE)
		return clobber_floats(arm, VN, true,
				      bit(arm->word, 23) && bit(arm->word, 21) ? 2 : 1);
	return !is_floating(arm) || field(arm->word, 23, 21) || clobber_floats(arm, VN, false, 1);
}

/* A conversion's result may have the other width, so the register is written at both widths. */
static bool float_data(struct arm_insn *arm)
{
	bool is_double = coprocessor_of(arm) == CP_DOUBLE;
	bool is_unary = matches(arm->word, 0x00b00040, 0x00b00040);
	unsigned int opcode = field(arm->word, 19, 16);

	if (is_unary && (opcode == 4 || opcode == 5)) /* vcmp */
		return true;
	if (is_unary && opcode > 1)
		clobber_floats(arm, VD, !is_double, 1);
	return clobber_floats(arm, VD, is_double, 1);
}

bool arm_coprocessor(struct arm_insn *arm)
{
	uint32_t word = arm->word;

	if (is_addition(arm))
		return clobber_floats(arm, VD, false, 1) && clobber_vector(arm, VD);
	if (!bit(word, 25))
		return field(word, 24, 21) == 2 ? move_two(arm) : load_or_store(arm);
	if (bit(word, 4))
		return bit(word, 20) ? move_out(arm) : move_in(arm);
	return !is_floating(arm) || float_data(arm);
}

bool arm_neon_data(struct arm_insn *arm)
{
	if (matches(arm->word, 0x00b30e10, 0x00b20000)) /* vswp, vtrn, vuzp, vzip */
		clobber_vector(arm, VM);
	return clobber_vector(arm, VD);
}

/* The bytes that vldN and vstN move, and how many registers their list spans. */
struct structures {
	unsigned int bytes, span;
};

static struct structures whole_registers(uint32_t word)
{
	static const uint8_t counts[16] = { 4, 4, 4, 4, 3, 3, 3, 1, 2, 2, 2 };
	static const uint8_t spans[16] = { 4, 7, 4, 4, 3, 5, 3, 1, 2, 3, 2 };

	return (struct structures){ counts[field(word, 11, 8)] * 8U, spans[field(word, 11, 8)] };
}

static struct structures one_lane(uint32_t word)
{
	unsigned int count = field(word, 9, 8) + 1, size = field(word, 11, 10);
	bool is_spaced = size && bit(word, 4 + size);

	return (struct structures){ count << size, is_spaced ? 2 * count - 1 : count };
}

static struct structures all_lanes(uint32_t word)
{
	unsigned int count = field(word, 9, 8) + 1, size = min(field(word, 7, 6), 2);

	return (struct structures){ count << size, bit(word, 5) ? max(2 * count - 1, 2) : count };
}

bool arm_neon_memory(struct arm_insn *arm)
{
	uint32_t word = arm->word;
	struct structures moved = !bit(word, 23)	   ? whole_registers(word) :
				  field(word, 11, 10) == 3 ? all_lanes(word) :
							     one_lane(word);
	reg_t base = reg_at(arm, 16), step = reg_at(arm, 0);

	move_bytes(arm, bit(word, 21), moved.bytes, REG_NONE, sum_reg(base));
	if (bit(word, 21))
		clobber_floats(arm, VD, true, moved.span);
	if (step != ARM_PC)
		emit_sum(arm->insn, WORD_BYTES, base,
			 step == ARM_SP ? sum_offset(base, moved.bytes) :
					  sum_indexed(base, step, 1));
	return moved.bytes;
}
