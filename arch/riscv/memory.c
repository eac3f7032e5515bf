// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lowers RISC-V's loads, stores and atomics. */
#include "arch/riscv/fields.h"

static struct sum address_in(uint32_t word, const struct format *format)
{
	return sum_offset(integer_reg(word, RS1), riscv_immediate(format, word));
}

static struct sum plain_address(uint32_t word)
{
	return sum_reg(integer_reg(word, RS1));
}

static void load_integer(uint32_t word, unsigned int size, bool extends_sign, struct sum address,
			 struct insn *insn)
{
	emit_load(insn, size, integer_reg(word, RD), address)->is_signed = extends_sign && size < 8;
}

static struct op *store_integer(uint32_t word, unsigned int size, struct sum address,
				struct insn *insn)
{
	struct op *op = emit_store(insn, size, integer_reg(word, RS2), address);

	if (op->src == REG_NONE)
		op_set_imm(op, 0);
	return op;
}

bool riscv_load(uint32_t word, struct insn *insn)
{
	load_integer(word, 1U << field(word, 13, 12), !bit(word, 14),
		     address_in(word, &riscv_format_i), insn);
	return funct3(word) != 7;
}

bool riscv_store(uint32_t word, struct insn *insn)
{
	store_integer(word, 1U << field(word, 13, 12), address_in(word, &riscv_format_s), insn);
	return !bit(word, 14);
}

/* The size depends on the CPU or on vsetvli. A strided access is placed at its first element. */
static void vector_access(uint32_t word, bool is_load, struct insn *insn)
{
	bool is_indexed = bit(word, 26);
	reg_t index = is_indexed ? VECTOR0 + field(word, 24, 20) : REG_NONE;

	emit(insn, is_load ? OP_LOAD : OP_STORE, 0, REG_NONE, REG_NONE,
	     sum_indexed(integer_reg(word, RS1), index, 1))
		->reg_class = CLASS_VECTOR;
	if (is_load)
		clobber_vector_group(word, insn);
}

/* Widths of 2 to 16 bytes mean a single float. The other values of the field mean a vector. */
bool riscv_float_access(uint32_t word, struct insn *insn)
{
	bool is_load = opcode_of(word) == OPCODE_LOAD_FP;
	unsigned int size = 1U << funct3(word);
	struct op *op;

	if (size < 2 || size > 16) {
		vector_access(word, is_load, insn);
		return !bit(word, 28);
	}
	op = is_load ?
		     emit_load(insn, size, float_reg(word, RD), address_in(word, &riscv_format_i)) :
		     emit_store(insn, size, float_reg(word, RS2),
				address_in(word, &riscv_format_s));
	op->reg_class = CLASS_FLOAT;
	return true;
}

/* amocas.q, on two pairs of registers. x0 stands for a pair of zeros. */
static void compare_and_swap_pair(uint32_t word, struct insn *insn)
{
	reg_t old = integer_reg(word, RD), new = integer_reg(word, RS2);

	for (unsigned int i = 0; i < 2; i++)
		emit(insn, OP_UPDATE, 8, old == REG_NONE ? old : old + i,
		     new == REG_NONE ? new : new + i, sum_offset(integer_reg(word, RS1), i * 8L));
}

/* With Zabha's bytes and halves, Zacas, Zalasr and the swap on a shadow stack. */
bool riscv_atomic(uint32_t word, struct insn *insn)
{
	enum {
		SWAP = 1,
		LR = 2,
		SC = 3,
		CAS = 5,
		LOAD_ACQUIRE = 6,
		STORE_RELEASE = 7,
		SHADOW_SWAP = 9,
	};
	unsigned int funct5 = field(word, 31, 27), size = 1U << funct3(word);
	bool stores_source = funct5 == SWAP || funct5 == CAS || funct5 == SHADOW_SWAP;

	if (size > 8) {
		compare_and_swap_pair(word, insn);
		return size == 16 && funct5 == CAS;
	}
	if (funct5 == LR || funct5 == LOAD_ACQUIRE) {
		load_integer(word, size, true, plain_address(word), insn);
	} else if (funct5 == SC || funct5 == STORE_RELEASE) {
		store_integer(word, size, plain_address(word), insn)->conditional = funct5 == SC;
		clobber_rd(word, insn);
	} else {
		emit(insn, OP_UPDATE, size, integer_reg(word, RD),
		     stores_source ? integer_reg(word, RS2) : REG_NONE, plain_address(word))
			->is_signed = size < 8;
		return stores_source || funct5 % 4 == 0;
	}
	return true;
}

/* cbo.zero clears a block whose size the processor chooses. */
void riscv_fence_or_cache(uint32_t word, struct insn *insn)
{
	if (matches(word, 0xfff07f80, 0x00402000))
		op_set_imm(emit_store(insn, 0, REG_NONE, plain_address(word)), 0);
}

/* A hypervisor's hlv, hlvx and hsv address the memory of its guest. */
void riscv_guest_access(uint32_t word, struct insn *insn)
{
	unsigned int size = 1U << field(word, 27, 26);
	struct sum address = plain_address(word);

	address.special = BASE_OTHER;
	if (bit(word, 25))
		store_integer(word, size, address, insn);
	else
		load_integer(word, size, !bit(word, 20), address, insn);
}
