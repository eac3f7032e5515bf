// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Traces each bit of a stored value back through the code before the store, to find the bits that
 * the memory already held. The remaining bits belong to the bit-fields that the store is for.
 */
#include <string.h>

#include "lib/answer/answer.h"

#define MAX_HISTORY 48
#define MAX_TRACED 96 /* operations, for one store */
#define BITS 64

/* A value n below BITS stands for bit n of the memory as it was before the store. */
enum bit {
	BIT_ZERO = BITS,
	BIT_ONE,
	BIT_OTHER,
};

struct bits {
	uint8_t at[BITS];
};

/* The moment before @op, which is in the step that ran @age steps before the store's step. */
struct moment {
	unsigned int age;
	const struct op *op;
};

/* A register's value, named by the step that made it, plus a constant. */
struct root {
	unsigned int age;
	uint8_t cell;
	uint64_t offset;
};

struct tracer {
	const struct analysis *an;
	const struct op *store;
	const struct step *history[MAX_HISTORY]; /* by age */
	unsigned int length;
	unsigned int traced;
	unsigned int oldest_load; /* the age of the earliest load that gives a bit */
	bool trusts_masks;	  /* assume that a value merged into a word fits the cleared bits */
};

static struct bits bits_of_number(uint64_t number)
{
	struct bits bits;

	for (unsigned int i = 0; i < BITS; i++)
		bits.at[i] = number >> i & 1 ? BIT_ONE : BIT_ZERO;
	return bits;
}

static struct bits filled(struct bits bits, unsigned int from, uint8_t bit)
{
	if (from < BITS)
		memset(bits.at + from, bit, BITS - from);
	return bits;
}

static struct bits unknown_bits(void)
{
	return filled((struct bits){ 0 }, 0, BIT_OTHER);
}

static uint64_t places_of(const struct bits *bits, uint8_t bit)
{
	uint64_t places = 0;

	for (unsigned int i = 0; i < BITS; i++)
		places |= (uint64_t)(bits->at[i] == bit) << i;
	return places;
}

static uint64_t places_kept(const struct bits *bits)
{
	uint64_t places = 0;

	for (unsigned int i = 0; i < BITS; i++)
		places |= (uint64_t)(bits->at[i] == i) << i;
	return places;
}

static bool is_number(const struct bits *bits)
{
	return (places_of(bits, BIT_ZERO) | places_of(bits, BIT_ONE)) == UINT64_MAX;
}

/* Shifts @bits left, or right if @by is negative. */
static struct bits shifted(struct bits bits, int by)
{
	struct bits result;

	for (int i = 0; i < BITS; i++)
		result.at[i] = i - by >= 0 && i - by < BITS ? bits.at[i - by] : BIT_ZERO;
	return result;
}

static struct bits extended(struct bits bits, unsigned int width, bool is_signed)
{
	uint8_t sign = is_signed && width && width < BITS ? bits.at[width - 1] : BIT_ZERO;

	return filled(bits, width, sign < BITS ? BIT_OTHER : sign);
}

static uint8_t combine_bit(enum op_kind kind, uint8_t a, uint8_t b)
{
	uint8_t neutral = kind == OP_AND ? BIT_ONE : BIT_ZERO;
	uint8_t decisive = kind == OP_AND ? BIT_ZERO : BIT_ONE;

	if (a == neutral || b == neutral)
		return a == neutral ? b : a;
	if (kind == OP_XOR)
		return a == b && a != BIT_OTHER ? BIT_ZERO : BIT_OTHER;
	if (a == decisive || b == decisive)
		return decisive;
	return a == b ? a : BIT_OTHER;
}

/* If @word is the old memory with some bits cleared, assumes that @part lies within those bits. */
static void fit_into_hole(const struct tracer *tracer, const struct bits *word, struct bits *part)
{
	uint64_t kept = places_kept(word);

	if (!tracer->trusts_masks ||
	    !(places_of(word, BIT_ZERO) & low_bits(tracer->store->size * 8)))
		return;
	for (unsigned int i = 0; i < BITS; i++)
		if ((kept >> i & 1) && part->at[i] == BIT_OTHER)
			part->at[i] = BIT_ZERO;
}

static struct bits combine(const struct tracer *tracer, enum op_kind kind, struct bits a,
			   struct bits b)
{
	bool carries = false;

	if (kind == OP_SUM && is_number(&a) && is_number(&b))
		return bits_of_number(places_of(&a, BIT_ONE) + places_of(&b, BIT_ONE));
	if (kind != OP_AND) {
		fit_into_hole(tracer, &a, &b);
		fit_into_hole(tracer, &b, &a);
	}
	for (unsigned int i = 0; i < BITS; i++) {
		carries |= kind == OP_SUM && a.at[i] != BIT_ZERO && b.at[i] != BIT_ZERO;
		a.at[i] = carries ? BIT_OTHER : combine_bit(kind, a.at[i], b.at[i]);
	}
	return a;
}

static bool changes(const struct analysis *an, const struct step *step, uint8_t cell)
{
	return (step->written | (step->flow == FLOW_CALL ? an->regs->caller_saved : 0)) >> cell & 1;
}

static const struct op *definition_in(const struct step *step, const struct op *end, uint8_t cell)
{
	while (end-- > step->ops)
		if (end->dst == cell)
			return end->conditional ? NULL : end;
	return NULL;
}

/*
 * Finds where @cell got its value. The result has no operation if that is unknown, or if it lies
 * before the history.
 */
static struct moment definition_of(const struct tracer *tracer, struct moment now, uint8_t cell)
{
	const struct analysis *an = tracer->an;

	if (cell >= an->regs->count) {
		now.op = cell <= CELL_TEMP1 ?
				 definition_in(tracer->history[now.age], now.op, cell) :
				 NULL;
		return now;
	}
	while (++now.age < tracer->length) {
		const struct step *step = tracer->history[now.age];

		if (changes(an, step, cell)) {
			now.op = definition_in(step, step->ops + step->op_count, cell);
			return now;
		}
	}
	return (struct moment){ now.age, NULL };
}

static struct root root_of(const struct tracer *tracer, struct moment now, uint8_t cell)
{
	uint64_t offset = 0;

	while (cell != CELL_NONE) {
		now = definition_of(tracer, now, cell);
		if (!now.op || now.op->kind != OP_SUM || now.op->sum.index != CELL_NONE ||
		    now.op->sum.special || now.op->size != word_size(tracer->an))
			return (struct root){ now.age, cell, offset };
		offset += (uint64_t)now.op->sum.disp;
		cell = now.op->sum.base;
	}
	return (struct root){ 0, CELL_NONE, offset };
}

static bool same_root(struct root a, struct root b)
{
	return a.age == b.age && a.cell == b.cell && a.cell != CELL_OTHER;
}

/* Whether the access at @now is a known number of bytes past the store's address. */
static bool distance_from_store(const struct tracer *tracer, struct moment now, int64_t *distance)
{
	const struct sum *sum = &now.op->sum, *own = &tracer->store->sum;
	struct moment store = { 0, tracer->store };
	struct root base = root_of(tracer, now, sum->base),
		    index = root_of(tracer, now, sum->index);
	struct root own_base = root_of(tracer, store, own->base);
	struct root own_index = root_of(tracer, store, own->index);

	*distance = (int64_t)(base.offset - own_base.offset + (uint64_t)sum->disp -
			      (uint64_t)own->disp +
			      (index.offset - own_index.offset) * (uint64_t)sum->scale);
	return same_root(base, own_base) && same_root(index, own_index) &&
	       sum->special == own->special &&
	       (sum->index == CELL_NONE || sum->scale == own->scale);
}

/* Sets *@bits to what the access at @now moves. Returns false unless it overlaps the store. */
static bool bits_in_memory(struct tracer *tracer, struct moment now, struct bits *bits)
{
	int64_t distance, size = now.op->size, own_size = tracer->store->size, first;

	*bits = unknown_bits();
	if (!distance_from_store(tracer, now, &distance) || distance <= -size ||
	    distance >= own_size)
		return false;
	first = 8 * (tracer->an->image->big_endian ? own_size - distance - size : distance);
	for (int64_t i = max(-first, 0); i < min(size * 8, BITS) && first + i < own_size * 8; i++)
		bits->at[i] = (uint8_t)(first + i);
	tracer->oldest_load = max(tracer->oldest_load, now.age);
	return true;
}

/*
 * Whether @cell was stored to the same place at an age between @after and @before. If so, the
 * register equals that memory, and *@bits says so.
 */
static bool was_stored(struct tracer *tracer, unsigned int after, unsigned int before, uint8_t cell,
		       struct bits *bits)
{
	for (unsigned int age = after + 1; age < before; age++) {
		const struct step *step = tracer->history[age];
		const struct op *op = step->ops;

		if (step->op_count && op->kind == OP_STORE && op->src == cell &&
		    op->size >= tracer->store->size &&
		    bits_in_memory(tracer, (struct moment){ age, op }, bits))
			return true;
	}
	return false;
}

/*
 * A constant that was set before the history is known to the dataflow, as long as its register has
 * not changed since.
 */
static struct bits bits_before_history(const struct tracer *tracer, uint8_t cell)
{
	const struct analysis *an = tracer->an;

	for (unsigned int age = tracer->length; age-- > 0 && value_is_constant(&an->cells[cell]);) {
		if (tracer->history[age] == current_step(an))
			return bits_of_number((uint64_t)an->cells[cell].offset);
		if (changes(an, tracer->history[age], cell))
			break;
	}
	return unknown_bits();
}

static struct bits result_of(struct tracer *tracer, struct moment now);

static struct bits bits_in(struct tracer *tracer, struct moment now, uint8_t cell)
{
	struct moment made;
	struct bits bits;

	if (cell == CELL_NONE)
		return bits_of_number(0);
	if (++tracer->traced > MAX_TRACED)
		return unknown_bits();
	made = definition_of(tracer, now, cell);
	if (was_stored(tracer, now.age, made.age, cell, &bits))
		return bits;
	if (made.age == tracer->length)
		return bits_before_history(tracer, cell);
	if (!made.op)
		return unknown_bits();
	return extended(result_of(tracer, made), made.op->size * 8U,
			made.op->kind == OP_LOAD && made.op->is_signed);
}

/* A product has at least the low zeros of its factors. */
static struct bits scaled(struct bits bits, int32_t scale)
{
	uint64_t set = ~places_of(&bits, BIT_ZERO);

	if (!scale || !set)
		return bits_of_number(0);
	if (scale < 0 || (scale & (scale - 1)))
		bits = filled(bits, (unsigned int)__builtin_ctzll(set), BIT_OTHER);
	return shifted(bits, __builtin_ctz((unsigned int)scale));
}

static struct bits bits_of_sum(struct tracer *tracer, struct moment now)
{
	const struct sum *sum = &now.op->sum;
	struct bits index = bits_in(tracer, now, sum->index);

	if (sum->special)
		return unknown_bits();
	if (sum->index_bits)
		index = extended(index, sum->index_bits, sum->index_signed);
	index = combine(tracer, OP_SUM, bits_in(tracer, now, sum->base), scaled(index, sum->scale));
	return combine(tracer, OP_SUM, index, bits_of_number((uint64_t)sum->disp));
}

static struct bits with_field(struct bits bits, struct bits field, const struct op *op)
{
	for (unsigned int i = 0; i < op->field_bits && op->field_shift + i < BITS; i++)
		bits.at[op->field_shift + i] = field.at[i];
	return bits;
}

static struct bits rotated(struct bits bits, const struct op *op)
{
	unsigned int width = min(op->size * 8U, BITS);
	struct bits result = bits;

	for (unsigned int i = 0; i < width; i++)
		result.at[(i + op->field_shift) % width] = bits.at[i];
	return result;
}

static struct bits result_of(struct tracer *tracer, struct moment now)
{
	const struct op *op = now.op;
	struct bits bits;

	switch (op->kind) {
	case OP_LOAD:
		bits_in_memory(tracer, now, &bits);
		return bits;
	case OP_SUM:
		return bits_of_sum(tracer, now);
	case OP_AND:
	case OP_OR:
	case OP_XOR:
		bits = bits_in(tracer, now, op->src);
		return combine(tracer, op->kind, bits, bits_of_sum(tracer, now));
	case OP_INSERT:
		bits = bits_in(tracer, now, op->src);
		return with_field(bits, bits_of_sum(tracer, now), op);
	case OP_EXTRACT:
		return extended(shifted(bits_in(tracer, now, op->src), -op->field_shift),
				op->field_bits, op->is_signed);
	case OP_ROTATE:
		return rotated(bits_in(tracer, now, op->src), op);
	default:
		return unknown_bits();
	}
}

static bool branched_since_load(const struct tracer *tracer)
{
	for (unsigned int age = 1; age < tracer->oldest_load; age++)
		if (tracer->history[age]->block != tracer->history[0]->block)
			return true;
	return false;
}

static struct bits stored_bits(struct tracer *tracer, bool trusts_masks)
{
	tracer->traced = 0;
	tracer->trusts_masks = trusts_masks;
	return bits_in(tracer, (struct moment){ 0, tracer->store }, tracer->store->src);
}

uint64_t bits_changed(const struct analysis *an, const struct step *step, const struct op *store)
{
	struct tracer tracer = { .an = an, .store = store };
	uint64_t whole = low_bits(store->size * 8), constant, variable;
	struct bits bits;

	if (store->has_imm || store->src == CELL_NONE || store->size > sizeof(uint64_t))
		return 0;
	do
		tracer.history[tracer.length++] = step;
	while (tracer.length < MAX_HISTORY && (step = only_predecessor(an->code, step)));
	bits = stored_bits(&tracer, false);
	if (!(places_kept(&bits) & whole))
		bits = stored_bits(&tracer, true);
	if (!(places_kept(&bits) & whole))
		return 0;
	constant = (places_of(&bits, BIT_ZERO) | places_of(&bits, BIT_ONE)) & whole;
	variable = whole & ~places_kept(&bits) & ~constant;
	/* After `if (p->kind == 3)`, a compiler may write that field back as the constant 3. */
	return variable && branched_since_load(&tracer) ? variable : variable | constant;
}
