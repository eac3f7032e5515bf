// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Compiles an entry of .ARM.exidx, the index of Arm's exception handling ABI, into a rule. An entry
 * is a list of operations that undo a prologue by moving a virtual SP and popping from it. Its
 * register numbers are DWARF's.
 */
#include "lib/unwind/rule.h"

#define WORD 4
#define ENTRY_SIZE 8
#define CANNOT_UNWIND 1
#define COMPACT (1U << 31)
#define CORE_REGS 16
#define FINISH 0xb0
#define DOUBLE 8
/* The longest list has three operations in its first word, and 255 more words. */
#define MAX_BYTES (3 + 255 * WORD)

struct virtual_frame {
	const struct frame_abi *abi;
	reg_t base;
	int64_t sp; /* an offset from @base, as are @places */
	uint32_t popped;
	int64_t places[CORE_REGS];
};

static bool word_at(const struct mapped_file *file, uint64_t address, uint32_t *word)
{
	const uint8_t *bytes = file_bytes(file, address, WORD);

	if (bytes)
		*word = (uint32_t)bytes_load(bytes, WORD, file->elf.big_endian);
	return bytes;
}

static uint32_t relative_to(uint64_t place, uint32_t word)
{
	return (uint32_t)(place + (uint64_t)sign_extend(word, 31));
}

/* The place of the second word of the last entry that starts at or before @address; or 0. */
static uint64_t find_entry(const struct mapped_file *file, uint64_t address)
{
	uint64_t low = 0, high = file->elf.exidx.size / ENTRY_SIZE;

	while (low < high) {
		uint64_t middle = low + (high - low) / 2;
		uint64_t place = file->elf.exidx.address + middle * ENTRY_SIZE;
		uint32_t start;

		if (!word_at(file, place, &start))
			return 0;
		if ((relative_to(place, start) & ~file->arch->mode_bits) <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? file->elf.exidx.address + low * ENTRY_SIZE - WORD : 0;
}

/* A word's operations run from its high byte to its low one. */
static size_t unpack(uint32_t word, unsigned int count, uint8_t *bytes)
{
	bytes_store(bytes, count, true, word);
	return count;
}

/*
 * Copies the entry's operations to @bytes and returns their size, or 0. They are in the entry
 * itself or in .ARM.extab, where they may follow the address of a personality routine. The routines
 * of gcc and clang use the same format.
 */
static size_t read_operations(const struct mapped_file *file, uint64_t place, uint8_t *bytes)
{
	unsigned int more;
	uint32_t word;
	size_t size;

	if (!word_at(file, place, &word) || word == CANNOT_UNWIND)
		return 0;
	if (!(word & COMPACT)) {
		place = relative_to(place, word);
		if (!word_at(file, place, &word))
			return 0;
	}
	if (word >> 24 == 0x80)
		return unpack(word, 3, bytes);
	if (word >> 24 == 0x81 || word >> 24 == 0x82) {
		more = word >> 16 & 0xff;
		size = unpack(word, 2, bytes);
	} else if (!(word & COMPACT) && word_at(file, place += WORD, &word)) {
		more = word >> 24;
		size = unpack(word, 3, bytes);
	} else {
		return 0;
	}
	for (; more; more--) {
		if (!word_at(file, place += WORD, &word))
			return 0;
		size += unpack(word, WORD, bytes + size);
	}
	return size;
}

static bool pop(struct virtual_frame *frame, uint32_t mask)
{
	for (unsigned int reg = 0; reg < CORE_REGS; reg++) {
		if (!(mask >> reg & 1))
			continue;
		frame->places[reg] = frame->sp;
		frame->sp += WORD;
	}
	frame->popped |= mask;
	return mask;
}

/* gcc sets SP from the frame pointer before any pop, so an earlier skip of locals is dropped. */
static bool set_sp(struct virtual_frame *frame, reg_t reg)
{
	frame->base = reg;
	frame->sp = 0;
	return !frame->popped && reg != frame->abi->sp && reg != frame->abi->pc;
}

static bool skip(struct virtual_frame *frame, int64_t size)
{
	frame->sp += size;
	return true;
}

/* Skips floating-point and Wireless MMX registers, which a sample does not have. */
static bool skip_coprocessor(struct virtual_frame *frame, unsigned int code, struct reader *rest)
{
	const int64_t few = (code & 7) + 1;
	unsigned int operand;

	if ((code & 0xf8) == 0xb8)
		return skip(frame, few * DOUBLE + WORD);
	if ((code & 0xf8) == 0xd0 || (code >= 0xc0 && code <= 0xc5))
		return skip(frame, few * DOUBLE);
	operand = (unsigned int)read_uint(rest, 1);
	if (code == 0xc7)
		return operand && operand < 16 &&
		       skip(frame, (int64_t)__builtin_popcount(operand) * WORD);
	return (code == 0xb3 || code == 0xc6 || code == 0xc8 || code == 0xc9) &&
	       skip(frame, (int64_t)((operand & 15) + 1) * DOUBLE + (code == 0xb3 ? WORD : 0));
}

/* False for a spare code, and for the one that refuses to unwind. */
static bool apply(struct virtual_frame *frame, unsigned int code, struct reader *rest)
{
	uint64_t operand;

	if (code < 0x80)
		return skip(frame, (int64_t)((code & 0x3f) + 1) * (code & 0x40 ? -WORD : WORD));
	if (code < 0x90)
		return pop(frame, (code & 15) << 12 | (uint32_t)read_uint(rest, 1) << 4);
	if (code < 0xa0)
		return set_sp(frame, code & 15);
	if (code < 0xb0)
		return pop(frame, (uint32_t)low_bits((code & 7) + 1) << 4 | (code & 8) << 11);
	if (code == 0xb1) {
		operand = read_uint(rest, 1);
		return operand < 16 && pop(frame, (uint32_t)operand);
	}
	if (code == 0xb2) {
		operand = read_uleb128(rest);
		return operand <= UINT32_MAX && skip(frame, 0x204 + (int64_t)operand * WORD);
	}
	return skip_coprocessor(frame, code, rest);
}

static bool is_popped(const struct virtual_frame *frame, reg_t reg)
{
	return frame->popped >> reg & 1;
}

/* Only a signal's trampoline pops both SP and the PC. */
static void draft_rule(const struct virtual_frame *frame, struct draft *draft)
{
	const struct frame_abi *abi = frame->abi;
	const reg_t returns_by = is_popped(frame, abi->pc) ? abi->pc : abi->link;
	const bool is_signal = is_popped(frame, abi->sp);

	if (is_signal && returns_by != abi->pc)
		return;
	draft->rule = (struct rule){
		.kind = is_signal ? RULE_SIGRETURN : RULE_INDEXED,
		.is_signal = is_signal,
		.cfa_reg = frame->base,
		.cfa_offset = (int32_t)frame->sp,
		.return_reg = is_popped(frame, returns_by) ? REG_NONE : returns_by,
		.return_offset = (int32_t)(frame->places[returns_by] - frame->sp),
		.kept = abi->callee_saved.bits[0] & ~(uint64_t)frame->popped,
	};
	for (reg_t reg = 0; reg < CORE_REGS; reg++)
		if (is_popped(frame, reg) && (is_signal || regset_has(&abi->callee_saved, reg)))
			draft_add_slot(draft, reg, (int32_t)(frame->places[reg] - frame->sp));
}

void compile_exidx(const struct mapped_file *file, const struct frame_abi *abi, uint64_t address,
		   struct draft *draft)
{
	struct virtual_frame frame = { .abi = abi, .base = abi->sp };
	uint64_t place = find_entry(file, address);
	uint8_t bytes[MAX_BYTES];
	struct reader rest = { .at = bytes,
			       .left = place ? read_operations(file, place, bytes) : 0 };

	draft->rule = (struct rule){ .kind = RULE_NONE };
	if (!rest.left)
		return;
	while (rest.left && *rest.at != FINISH)
		if (!apply(&frame, (unsigned int)read_uint(&rest, 1), &rest) || rest.overrun ||
		    frame.sp > MAX_FRAME)
			return;
	draft_rule(&frame, draft);
}
