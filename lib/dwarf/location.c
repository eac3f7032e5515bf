// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The location lists of DWARF 2 to 5, split or not, and the expressions that name a place. */
#include "lib/dwarf/location.h"

#include <dwarf.h>

#define NO_REGISTER 0xfffe
#define STACK_DEPTH 4
#define MAX_OPERATIONS 256

/* What an expression has computed: reg + index + offset, or addend + what is stored there. */
struct term {
	uint64_t offset, addend;
	uint16_t reg, index;
	bool loaded;
};

struct evaluation {
	const struct unit_reader *unit;
	const struct place *frame_base;
	struct reader code;
	struct term stack[STACK_DEPTH];
	unsigned int depth;
	enum place_kind kind; /* as far as an operation has said */
	bool has_address;
	bool opaque; /* this piece is of no kind that we follow */
};

static uint64_t indexed_address(const struct unit_reader *unit, uint64_t index)
{
	struct reader addresses = unit->addresses;

	read_bytes(&addresses, min(index, UINT32_MAX) * unit->address_size);
	return read_uint(&addresses, unit->address_size);
}

static void push(struct evaluation *eval, uint64_t reg, uint64_t offset)
{
	if (eval->depth == STACK_DEPTH || reg > PLACE_CFA)
		eval->opaque = true;
	else
		eval->stack[eval->depth++] = (struct term){ .reg = (uint16_t)reg,
							    .index = NO_REGISTER,
							    .offset = offset };
}

static bool read_constant(struct evaluation *eval, uint8_t op, uint64_t *value)
{
	if (op >= DW_OP_lit0 && op <= DW_OP_lit31) {
		*value = op - DW_OP_lit0;
	} else if (op >= DW_OP_const1u && op <= DW_OP_const8s) {
		unsigned int size = op < DW_OP_const2u ? 1 :
				    op < DW_OP_const4u ? 2 :
				    op < DW_OP_const8u ? 4 :
							 8;

		*value = read_uint(&eval->code, size);
		if ((op - DW_OP_const1u) % 2)
			*value = (uint64_t)sign_extend(*value, size * 8);
	} else if (op == DW_OP_constu || op == DW_OP_consts) {
		*value = read_leb128(&eval->code, op == DW_OP_consts);
	} else if (op == DW_OP_addr) {
		*value = read_uint(&eval->code, eval->unit->address_size);
		eval->has_address = true;
	} else if (op == DW_OP_addrx || op == DW_OP_constx || op == DW_OP_GNU_addr_index ||
		   op == DW_OP_GNU_const_index) {
		*value = indexed_address(eval->unit, read_uleb128(&eval->code));
		eval->has_address = true;
	} else {
		return false;
	}
	return true;
}

static bool read_register(struct evaluation *eval, uint8_t op)
{
	uint64_t reg;

	if ((op >= DW_OP_reg0 && op <= DW_OP_reg31) || op == DW_OP_regx) {
		push(eval, op == DW_OP_regx ? read_uleb128(&eval->code) : op - (uint64_t)DW_OP_reg0,
		     0);
		eval->kind = PLACE_REGISTER;
	} else if ((op >= DW_OP_breg0 && op <= DW_OP_breg31) || op == DW_OP_bregx) {
		reg = op == DW_OP_bregx ? read_uleb128(&eval->code) : op - (uint64_t)DW_OP_breg0;
		push(eval, reg, (uint64_t)read_sleb128(&eval->code));
	} else if (op == DW_OP_fbreg && eval->frame_base) {
		push(eval, eval->frame_base->reg,
		     (uint64_t)eval->frame_base->offset + (uint64_t)read_sleb128(&eval->code));
	} else if (op == DW_OP_call_frame_cfa) {
		push(eval, PLACE_CFA, 0);
	} else {
		return false;
	}
	return true;
}

/* Adds the term on top of the stack to the one below it, or subtracts it. */
static void add(struct evaluation *eval, bool subtract)
{
	struct term *sum = &eval->stack[eval->depth > 1 ? eval->depth - 2 : 0], *top = sum + 1;
	bool constant = top->reg == NO_REGISTER;

	if (eval->depth < 2 || top->loaded || top->index != NO_REGISTER ||
	    (!constant && (subtract || sum->loaded || sum->index != NO_REGISTER))) {
		eval->opaque = true;
		return;
	}
	*(sum->loaded ? &sum->addend : &sum->offset) += subtract ? -top->offset : top->offset;
	if (!constant)
		*(sum->reg == NO_REGISTER ? &sum->reg : &sum->index) = top->reg;
	eval->depth--;
}

/* False at an operation whose length we do not know. */
static bool execute(struct evaluation *eval, uint8_t op)
{
	uint64_t constant;

	if (op == DW_OP_GNU_uninit || op == DW_OP_nop)
		return true;
	eval->opaque |= eval->kind != PLACE_NONE;
	if (read_register(eval, op))
		return true;
	if (read_constant(eval, op, &constant)) {
		push(eval, NO_REGISTER, constant);
		return true;
	}
	switch (op) {
	case DW_OP_plus_uconst:
		push(eval, NO_REGISTER, read_uleb128(&eval->code));
		add(eval, false);
		return true;
	case DW_OP_plus:
	case DW_OP_minus:
		add(eval, op == DW_OP_minus);
		return true;
	case DW_OP_deref_size:
		eval->opaque |= read_uint(&eval->code, 1) != eval->unit->address_size;
		/* fall through */
	case DW_OP_deref:
		eval->opaque |= eval->depth != 1 || eval->stack[0].loaded;
		eval->stack[0].loaded = true;
		return true;
	case DW_OP_stack_value:
		eval->kind = PLACE_VALUE;
		return true;
	case DW_OP_form_tls_address:
	case DW_OP_GNU_push_tls_address:
		eval->kind = PLACE_TLS;
		return true;
	case DW_OP_entry_value:
	case DW_OP_GNU_entry_value:
	case DW_OP_implicit_value:
		read_bytes(&eval->code, read_uleb128(&eval->code));
		eval->opaque = true;
		return true;
	default:
		return false;
	}
}

static enum place_kind classify(const struct evaluation *eval)
{
	const struct term *term = &eval->stack[0];

	if (eval->opaque || eval->depth != 1 || eval->code.overrun)
		return PLACE_NONE;
	if (term->reg == NO_REGISTER) {
		if (term->loaded || eval->kind == PLACE_VALUE)
			return PLACE_NONE;
		return eval->kind == PLACE_TLS ? PLACE_TLS : PLACE_GLOBAL;
	}
	/* A register that is added to a fixed address is an index, and not a pointer. */
	if (eval->kind == PLACE_TLS || eval->has_address)
		return PLACE_NONE;
	if (term->index != NO_REGISTER)
		return eval->kind == PLACE_VALUE && !term->loaded ? PLACE_SUM : PLACE_NONE;
	if (term->loaded)
		return eval->kind == PLACE_VALUE ? PLACE_STORED_VALUE : PLACE_INDIRECT;
	return eval->kind == PLACE_NONE ? PLACE_MEMORY : eval->kind;
}

/* Writes the place that has been computed, if any, and starts afresh. */
static size_t finish_piece(struct evaluation *eval, uint32_t offset, uint32_t size,
			   struct place *place)
{
	*place = (struct place){
		.kind = classify(eval),
		.reg = eval->stack[0].reg,
		.index = eval->stack[0].index,
		.offset = (int64_t)eval->stack[0].offset,
		.addend = (int32_t)eval->stack[0].addend,
		.piece_offset = offset,
		.piece_size = size,
	};
	eval->depth = 0;
	eval->kind = PLACE_NONE;
	eval->opaque = eval->has_address = false;
	return place->kind != PLACE_NONE;
}

static size_t evaluate(const struct unit_reader *unit, struct reader expression,
		       const struct place *frame_base, struct place places[MAX_PIECES])
{
	struct evaluation eval = { .unit = unit, .frame_base = frame_base, .code = expression };
	uint32_t offset = 0;
	size_t count = 0;

	for (unsigned int done = 0; eval.code.left && count < MAX_PIECES; done++) {
		uint8_t op = (uint8_t)read_uint(&eval.code, 1);

		if (done == MAX_OPERATIONS)
			return count;
		if (op == DW_OP_piece) {
			uint32_t size = (uint32_t)read_uleb128(&eval.code);

			count += finish_piece(&eval, offset, size, &places[count]);
			offset += size;
		} else if (!execute(&eval, op)) {
			return count;
		}
	}
	for (size_t i = 0; i < count; i++)
		places[i].all_pieces = offset;
	return offset || count ? count : finish_piece(&eval, 0, 0, places);
}

size_t read_places(const struct unit_reader *unit, struct reader expression,
		   const struct place *frame_base, struct place places[MAX_PIECES])
{
	/* Most expressions are just a register. */
	if (expression.left != 1 || *expression.at < DW_OP_reg0 || *expression.at > DW_OP_reg31)
		return evaluate(unit, expression, frame_base, places);
	*places = (struct place){ .kind = PLACE_REGISTER,
				  .reg = *expression.at - DW_OP_reg0,
				  .index = NO_REGISTER };
	return 1;
}

bool read_expression(const struct entry *entry, enum attribute attribute, struct reader *expression)
{
	Dwarf_Attribute attr;
	Dwarf_Block block;

	if (!entry_has(entry, attribute) ||
	    entry_field(entry, attribute)->form == DW_FORM_sec_offset ||
	    !entry_attr(entry, attribute, &attr) || attr.form == DW_FORM_loclistx ||
	    dwarf_formblock(&attr, &block))
		return false;
	*expression = (struct reader){
		.at = block.data,
		.left = block.length,
		.big_endian = entry->die.unit->bytes.big_endian,
	};
	return true;
}

bool first_constant(const struct unit_reader *unit, struct reader expression, uint64_t *number)
{
	struct evaluation eval = { .unit = unit, .code = expression };
	uint8_t op;

	do
		op = (uint8_t)read_uint(&eval.code, 1);
	while (op == DW_OP_dup || op == DW_OP_deref);
	return read_constant(&eval, op, number) && !eval.has_address && !eval.code.overrun;
}

bool location_list_open(struct location_list *list, const struct entry *variable)
{
	const struct unit_reader *unit = variable->die.unit;
	uint64_t offset;

	*list = (struct location_list){ unit, unit->lists, unit->base_address };
	if (!unit->lists.at || !entry_constant(variable, AT_location, &offset))
		return false;
	if (entry_field(variable, AT_location)->form == DW_FORM_loclistx) {
		struct reader offsets = unit->lists;

		read_bytes(&offsets, unit->list_base + offset * unit->offset_size);
		offset = unit->list_base + read_uint(&offsets, unit->offset_size);
		if (offsets.overrun)
			return false;
	}
	return read_bytes(&list->entries, offset);
}

enum list_entry {
	ENTRY_END,
	ENTRY_OTHER, /* without an expression */
	ENTRY_RANGE,
};

static enum list_entry read_address_pair(struct location_list *list, struct range *range)
{
	unsigned int size = list->unit->address_size;
	uint64_t start = read_uint(&list->entries, size), end = read_uint(&list->entries, size);

	if (!start && !end)
		return ENTRY_END;
	if (start == low_bits(size * 8)) {
		list->base = end;
		return ENTRY_OTHER;
	}
	*range = (struct range){ list->base + start, list->base + end };
	return ENTRY_RANGE;
}

static uint64_t read_address(struct location_list *list, bool indexed)
{
	return indexed ? indexed_address(list->unit, read_uleb128(&list->entries)) :
			 read_uint(&list->entries, list->unit->address_size);
}

/* DWARF 4's split lists use the first four kinds of entry, but give a length in four bytes. */
static enum list_entry read_tagged_entry(struct location_list *list, struct range *range)
{
	struct reader *entries = &list->entries;
	uint64_t kind = read_uint(entries, 1);
	bool indexed = kind <= DW_LLE_startx_length;

	switch (kind) {
	case DW_LLE_base_addressx:
	case DW_LLE_base_address:
		list->base = read_address(list, indexed);
		return ENTRY_OTHER;
	case DW_LLE_startx_endx:
	case DW_LLE_start_end:
		range->start = read_address(list, indexed);
		range->end = read_address(list, indexed);
		return ENTRY_RANGE;
	case DW_LLE_startx_length:
	case DW_LLE_start_length:
		range->start = read_address(list, indexed);
		range->end = range->start + (list->unit->version < 5 ? read_uint(entries, 4) :
								       read_uleb128(entries));
		return ENTRY_RANGE;
	case DW_LLE_offset_pair:
		range->start = list->base + read_uleb128(entries);
		range->end = list->base + read_uleb128(entries);
		return ENTRY_RANGE;
	case DW_LLE_default_location:
		*range = (struct range){ 0, 0 };
		return ENTRY_RANGE;
	default:
		return ENTRY_END;
	}
}

/* Reads a LEB128 number of at most three bytes. The caller must check that three bytes remain. */
static inline bool read_short(const uint8_t **at, uint64_t *number)
{
	const uint8_t *bytes = *at;

	*number = bytes[0] & 0x7fU;
	if (*(*at)++ < 0x80)
		return true;
	*number |= (bytes[1] & 0x7fU) << 7;
	if (*(*at)++ < 0x80)
		return true;
	*number |= (uint64_t)bytes[2] << 14;
	return *(*at)++ < 0x80;
}

/* Nine entries in ten are two short offsets and an expression of a few bytes. */
static bool read_short_pair(struct location_list *list, struct range *range,
			    struct reader *expression)
{
	const size_t longest = 1 + 3 + 3 + 1 + 0x7f;
	const uint8_t *at = list->entries.at;
	uint64_t start, end;

	if (list->entries.left < longest || *at++ != DW_LLE_offset_pair ||
	    !read_short(&at, &start) || !read_short(&at, &end) || *at > 0x7f)
		return false;
	*range = (struct range){ list->base + start, list->base + end };
	*expression = (struct reader){ at + 1, *at, list->entries.big_endian, false };
	at += 1 + *at;
	list->entries.left -= (size_t)(at - list->entries.at);
	list->entries.at = at;
	return true;
}

bool location_list_next(struct location_list *list, struct range *range, struct reader *expression)
{
	bool modern = list->unit->version >= 5;
	enum list_entry entry;
	uint64_t length;

	if (modern && read_short_pair(list, range, expression))
		return true;
	do
		entry = modern || list->unit->split ? read_tagged_entry(list, range) :
						      read_address_pair(list, range);
	while (entry == ENTRY_OTHER);
	if (entry == ENTRY_END)
		return false;
	length = modern ? read_uleb128(&list->entries) : read_uint(&list->entries, 2);
	*expression = list->entries;
	expression->left = length;
	return read_bytes(&list->entries, length) && !list->entries.overrun;
}
