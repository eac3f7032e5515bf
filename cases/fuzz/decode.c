// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Any bytes as code, and as a relocation, for the architecture that ends the program's name. What
 * a decoder accepts must keep the promises of arch/insn.h, on which the analysis relies unchecked.
 */
#include <stdlib.h>
#include <string.h>

#include "arch/arch.h"
#include "cases/fuzz/support/fuzz.h"

/* Read from the start of the input; the code follows. */
struct setting {
	uint64_t pc, symbol;
	int32_t addend;
	uint16_t type;
	uint8_t partner_type;
	uint8_t flags;
};

enum {
	OTHER_MODE = 1,
	HAS_ADDEND = 2,
	HAS_PARTNER = 4,
	LOW_TYPE = 8
};

static const struct arch *arch;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	assert(*argc);
	arch = arch_by_name(strrchr(**argv, '-') + 1);
	assert(arch && arch->code);
	return 0;
}

static bool is_register(reg_t reg)
{
	return reg <= REG_TEMP1 || reg == REG_NONE;
}

static void check_op(const struct insn *insn, const struct op *op)
{
	assert(op->kind <= OP_UPDATE && op->reg_class <= CLASS_VECTOR);
	assert(is_register(op->dst) && is_register(op->src));
	assert(is_register(op->sum.base) && is_register(op->sum.index));
	assert(op->sum.special <= BASE_OTHER && op->sum.index_bits <= 64);
	assert(op->dst >= REG_LIMIT || regset_has(&insn->written, op->dst));
	if (op->kind == OP_EXTRACT || op->kind == OP_INSERT)
		assert(op->field_bits && op->field_shift + op->field_bits <= 64);
	if (op->kind == OP_ROTATE)
		assert(op->field_shift < 64);
}

static void check_insn(const struct insn *insn, size_t room)
{
	assert(insn->length && insn->length <= room && !(insn->length % arch->code->alignment));
	assert(insn->flow <= FLOW_STOP && insn->condition <= COND_ABOVE_OR_EQUAL);
	assert(is_register(insn->target_reg) && is_register(insn->zero_test));
	assert(insn->op_count <= INSN_MAX_OPS);
	for (unsigned int i = 0; i < insn->op_count; i++)
		check_op(insn, &insn->ops[i]);
}

static void decode_all(uint32_t mode, const uint8_t *bytes, size_t size, uint64_t pc)
{
	const struct arch_code *code = arch->code;
	struct decoder_state state = { .mode = mode };
	struct insn insn, executed;

	for (size_t at = 0; at < size; at += insn.length) {
		if (!code->decode(&state, bytes + at, size - at, pc + at, &insn)) {
			insn.length = code->alignment;
			continue;
		}
		check_insn(&insn, size - at);
		if (insn.executes && code->decode(&(struct decoder_state){ mode, insn.executes },
						  bytes, size, pc, &executed))
			check_insn(&executed, size);
	}
}

static void find_data(const struct code_modes *modes, const uint8_t *bytes, size_t size,
		      uint64_t pc)
{
	bool *is_data = calloc(size, sizeof(*is_data));
	uint32_t mode = modes->guess_mode(bytes, size, pc);

	assert(is_data && !(mode & ~arch->mode_bits));
	modes->find_data(mode, bytes, size, pc, is_data);
	free(is_data);
}

/* At the end of the bytes, where the room for the place may be too small. */
static void relocate(const struct setting *setting, const uint8_t *bytes, size_t size)
{
	size_t room = size % 16 + 1 < size ? size % 16 + 1 : size;
	struct static_reloc partner, reloc = {
		.type = setting->type % (setting->flags & LOW_TYPE ? 256 : 1280),
		.has_addend = setting->flags & HAS_ADDEND,
		.addend = setting->addend,
		.symbol = setting->symbol,
		.place = setting->pc,
		.got = setting->pc ^ setting->symbol,
		.got_entry = ~setting->symbol,
		.global_pointer = ~setting->pc,
	};
	uint8_t *place = malloc(room);

	assert(place);
	partner = reloc;
	partner.type = setting->partner_type;
	if (setting->flags & HAS_PARTNER && arch->code->has_partner &&
	    arch->code->has_partner(reloc.type))
		reloc.partner = &partner;
	memcpy(place, bytes + size - room, room);
	arch->code->relocate(&reloc, place, room);
	free(place);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct setting setting;

	if (size <= sizeof(setting))
		return 0;
	memcpy(&setting, data, sizeof(setting));
	data += sizeof(setting);
	size -= sizeof(setting);

	decode_all(setting.flags & OTHER_MODE ? arch->mode_bits : 0, data, size, setting.pc);
	if (arch->code->modes)
		find_data(arch->code->modes, data, size, setting.pc);
	relocate(&setting, data, size);
	return 0;
}
