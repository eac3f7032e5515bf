// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lowers A64's loads, stores and atomics, but for those of SVE. */
#include "arch/arm64/fields.h"

/* What one register's access moves. */
struct transfer {
	uint8_t size;
	uint8_t sign_extends_to; /* bytes; 0 if it does not */
	bool is_load;
	bool is_vector;
};

static void transfer(struct insn *insn, struct transfer how, unsigned int number,
		     struct sum address)
{
	reg_t reg = how.is_vector ? vector(number) : general(number);
	/* A signed load fills all 64 bits, which is too many for a W register. */
	bool narrows = how.sign_extends_to == 4;
	struct op *op = how.is_load ?
				emit_load(insn, how.size, narrows ? REG_TEMP0 : reg, address) :
				emit_store(insn, how.size, reg, address);

	op->is_signed = how.sign_extends_to;
	if (how.is_vector)
		op->reg_class = how.size == 1 || how.size == 16 ? CLASS_VECTOR : CLASS_FLOAT;
	if (!how.is_load && reg == REG_NONE)
		op_set_imm(op, 0);
	if (narrows)
		emit_sum(insn, 4, reg, sum_reg(REG_TEMP0));
}

static struct sum base_plus(uint32_t word, int64_t offset)
{
	return sum_offset(reg_or_sp(word, RN), offset);
}

static void write_back(uint32_t word, int64_t offset, struct insn *insn)
{
	emit_sum(insn, 8, reg_or_sp(word, RN), base_plus(word, offset));
}

/* The indexing field of single registers and pairs. Its other two values mean a plain offset. */
enum indexing {
	POST_INDEX = 1,
	PRE_INDEX = 3,
};

static struct sum indexed_address(uint32_t word, enum indexing indexing, int64_t offset)
{
	return base_plus(word, indexing == POST_INDEX ? 0 : offset);
}

static void finish_indexing(uint32_t word, enum indexing indexing, int64_t offset,
			    struct insn *insn)
{
	if (indexing == POST_INDEX || indexing == PRE_INDEX)
		write_back(word, offset, insn);
}

static unsigned int size_field(uint32_t word)
{
	return 1U << field(word, 31, 30);
}

/* From the size, V and opc fields. The size is 0 for a prefetch and for unallocated ones. */
static struct transfer single_transfer(uint32_t word)
{
	struct transfer how = { .size = size_field(word), .is_vector = bit(word, 26) };

	how.is_load = bit(word, 22);
	if (!bit(word, 23))
		return how;
	if (how.is_vector) {
		how.size = how.size == 1 ? 16 : 0;
		return how;
	}
	how.is_load = true;
	how.sign_extends_to = bit(word, 22) ? 4 : 8;
	if (how.size >= how.sign_extends_to)
		how.size = 0;
	return how;
}

static bool single(uint32_t word, struct transfer how, struct sum address, struct insn *insn)
{
	bool is_prefetch = matches(word, 0xc4c00000, 0xc0800000);

	if (how.size)
		transfer(insn, how, field(word, 4, 0), address);
	return how.size || is_prefetch;
}

static bool unscaled_offset(uint32_t word, struct insn *insn)
{
	enum indexing indexing = field(word, 11, 10);
	int64_t offset = signed_field(word, 20, 12);

	if (!single(word, single_transfer(word), indexed_address(word, indexing, offset), insn))
		return false;
	finish_indexing(word, indexing, offset, insn);
	return true;
}

static bool scaled_offset(uint32_t word, struct insn *insn)
{
	struct transfer how = single_transfer(word);

	return single(word, how, base_plus(word, (int64_t)field(word, 21, 10) * how.size), insn);
}

static bool register_offset(uint32_t word, struct insn *insn)
{
	struct transfer how = single_transfer(word);
	int32_t scale = bit(word, 12) ? how.size : 1;

	return bit(word, 14) &&
	       single(word, how, extended_register(word, reg_or_sp(word, RN), scale), insn);
}

/* ldraa and ldrab */
static bool authenticated(uint32_t word, struct insn *insn)
{
	int64_t offset = sign_extend(field(word, 22, 22) << 9 | field(word, 20, 12), 10) * 8;

	emit_load(insn, 8, reg_or_zero(word, RD), base_plus(word, offset));
	finish_indexing(word, bit(word, 11) ? PRE_INDEX : 0, offset, insn);
	return size_field(word) == 8 && !bit(word, 26);
}

static bool literal(uint32_t word, uint64_t pc, struct insn *insn)
{
	struct transfer how = { .is_load = true, .is_vector = bit(word, 26) };
	unsigned int opc = field(word, 31, 30);

	if (opc == 3)
		return !how.is_vector; /* prfm */
	how.size = 4U << opc;
	if (opc == 2 && !how.is_vector) {
		how.size = 4;
		how.sign_extends_to = 8;
	}
	transfer(insn, how, field(word, 4, 0),
		 sum_address(pc + (uint64_t)signed_field(word, 23, 5) * 4));
	return true;
}

static void transfer_pair(uint32_t word, struct transfer how, struct sum address, struct insn *insn)
{
	transfer(insn, how, field(word, 4, 0), address);
	address.disp += how.size;
	transfer(insn, how, field(word, 14, 10), address);
}

static bool pair(uint32_t word, struct insn *insn)
{
	struct transfer how = { .is_load = bit(word, 22), .is_vector = bit(word, 26) };
	enum indexing indexing = field(word, 24, 23);
	int64_t offset = signed_field(word, 21, 15);
	unsigned int opc = field(word, 31, 30);

	if (opc == 3)
		return false;
	how.size = how.is_vector ? 4U << opc : data_size(word);
	if (opc == 1 && !how.is_vector && how.is_load) { /* ldpsw */
		how.sign_extends_to = 8;
	} else if (opc == 1 && !how.is_vector) { /* stgp, whose offset counts granules */
		how.size = 8;
		offset *= 2;
	}
	offset *= how.size;
	transfer_pair(word, how, indexed_address(word, indexing, offset), insn);
	finish_indexing(word, indexing, offset, insn);
	return true;
}

static void compare_and_swap(uint32_t word, unsigned int size, unsigned int count,
			     struct insn *insn)
{
	for (unsigned int i = 0; i < count; i++)
		emit(insn, OP_UPDATE, size, general(field(word, 20, 16) + i),
		     general(field(word, 4, 0) + i), base_plus(word, (int64_t)i * size));
}

/* Exclusive, load-acquire and store-release accesses, and compare-and-swap. */
static bool exclusive(uint32_t word, struct insn *insn)
{
	struct transfer how = { .size = size_field(word), .is_load = bit(word, 22) };
	bool is_exclusive = !bit(word, 23);

	if (!bit(word, 21)) {
		transfer(insn, how, field(word, 4, 0), base_plus(word, 0));
	} else if (!is_exclusive) {
		compare_and_swap(word, how.size, 1, insn);
		return true;
	} else {
		how.size = bit(word, 30) ? 8 : 4;
		if (!bit(word, 31)) {
			compare_and_swap(word, how.size, 2, insn);
			return true;
		}
		transfer_pair(word, how, base_plus(word, 0), insn);
	}
	if (is_exclusive && !how.is_load) {
		clobber(insn, reg_or_zero(word, RM));
		for (unsigned int i = 0; i < insn->op_count; i++)
			insn->ops[i].conditional = true;
	}
	return true;
}

static bool atomic(uint32_t word, struct insn *insn)
{
	enum {
		SWP = 8,
		ST64B,
		ST64BV0,
		ST64BV,
		LDAPR,
		LD64B
	};
	unsigned int opcode = field(word, 15, 12), size = size_field(word);
	bool moves_64_bytes = field(word, 31, 22) == 0x3e0;
	struct sum address = base_plus(word, 0);

	if (bit(word, 26))
		return false;
	if (opcode <= SWP) {
		emit(insn, OP_UPDATE, size, reg_or_zero(word, RD),
		     opcode == SWP ? reg_or_zero(word, RM) : REG_NONE, address);
	} else if (opcode == LDAPR) {
		emit_load(insn, size, reg_or_zero(word, RD), address);
	} else if (!moves_64_bytes || opcode > LD64B) {
		return false;
	} else if (opcode == LD64B) {
		emit_load(insn, 64, REG_NONE, address);
		for (unsigned int i = 0; i < 8; i++)
			clobber(insn, general(field(word, 4, 0) + i));
	} else {
		emit_store(insn, 64, REG_NONE, address);
		clobber(insn, reg_or_zero(word, RM));
	}
	return true;
}

/* Tags are not data: only the forms that also zero their granules make an access. */
static bool memory_tags(uint32_t word, struct insn *insn)
{
	enum {
		STZGM,
		LDG,
		STGM,
		LDGM
	} unindexed = field(word, 23, 22);
	enum indexing indexing = field(word, 11, 10);
	int64_t offset = signed_field(word, 20, 12) * 16;
	reg_t reg = reg_or_zero(word, RD);

	if (indexing ? bit(word, 22) : unindexed == STZGM)
		op_set_imm(emit_store(insn, indexing ? 16U << bit(word, 23) : 0, REG_NONE,
				      indexed_address(word, indexing, offset)),
			   0);
	else if (!indexing && unindexed == LDG)
		emit_sum(insn, 8, reg, sum_reg(reg));
	else if (!indexing && unindexed == LDGM)
		clobber(insn, reg);
	finish_indexing(word, indexing, offset, insn);
	return true;
}

/* The instructions for memcpy() and memset(), which go on for a count of bytes. */
static bool copy_or_set(uint32_t word, struct insn *insn)
{
	reg_t to = reg_or_zero(word, RD), from = reg_or_zero(word, RM);
	bool is_set = field(word, 23, 22) == 3;

	if (!is_set) {
		emit_load(insn, 1, REG_NONE, sum_reg(from))->repeated = true;
		clobber(insn, from);
	}
	emit_store(insn, 1, REG_NONE, sum_reg(to))->repeated = true;
	clobber(insn, to);
	clobber(insn, reg_or_zero(word, RN));
	insn->writes_flags = true;
	return true;
}

/* ld1 to ld4 and st1 to st4, on @count registers, as one access of @size bytes. */
static bool structures(uint32_t word, unsigned int count, unsigned int size, struct insn *insn)
{
	reg_t base = reg_or_sp(word, RN), step = reg_or_zero(word, RM);
	bool is_load = bit(word, 22);

	emit(insn, is_load ? OP_LOAD : OP_STORE, size, REG_NONE, REG_NONE, sum_reg(base))
		->reg_class = CLASS_VECTOR;
	for (unsigned int i = 0; is_load && i < count; i++)
		clobber(insn, vector(field(word, 4, 0) + i));
	if (bit(word, 23))
		emit_sum(insn, 8, base,
			 step == REG_NONE ? sum_offset(base, size) : sum_indexed(base, step, 1));
	return count;
}

static bool whole_structures(uint32_t word, struct insn *insn)
{
	static const uint8_t registers[16] = { 4, 0, 4, 0, 3, 0, 3, 1, 2, 0, 2 };
	unsigned int count = registers[field(word, 15, 12)];

	return structures(word, count, count * (bit(word, 30) ? 16 : 8), insn);
}

static bool one_structure(uint32_t word, struct insn *insn)
{
	enum {
		WORD_OR_DOUBLEWORD = 2,
		REPLICATE
	};
	unsigned int count = (field(word, 13, 13) << 1 | field(word, 21, 21)) + 1;
	unsigned int scale = field(word, 15, 14);

	if (scale == REPLICATE)
		scale = field(word, 11, 10);
	else if (scale == WORD_OR_DOUBLEWORD)
		scale += bit(word, 10);
	return structures(word, count, count << scale, insn);
}

static bool one_register(uint32_t word, struct insn *insn)
{
	if (bit(word, 24))
		return scaled_offset(word, insn);
	if (!bit(word, 21))
		return unscaled_offset(word, insn);
	if (bit(word, 10))
		return authenticated(word, insn);
	return bit(word, 11) ? register_offset(word, insn) : atomic(word, insn);
}

bool arm64_memory(uint32_t word, uint64_t pc, struct insn *insn)
{
	if (field(word, 29, 28) == 3)
		return one_register(word, insn);
	if (field(word, 29, 28) == 2)
		return pair(word, insn);
	if (matches(word, 0x3b000000, 0x18000000))
		return literal(word, pc, insn);
	if (matches(word, 0x3f000000, 0x08000000))
		return exclusive(word, insn);
	if (matches(word, 0xbe000000, 0x0c000000))
		return bit(word, 24) ? one_structure(word, insn) : whole_structures(word, insn);
	if (matches(word, 0x3f200c00, 0x19000000)) /* ldapur and stlur */
		return unscaled_offset(word, insn);
	if (matches(word, 0xff200000, 0xd9200000))
		return memory_tags(word, insn);
	return matches(word, 0xfb200c00, 0x19000400) && copy_or_set(word, insn);
}
