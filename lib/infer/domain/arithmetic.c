// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Sums, products and bit operations on abstract values. */
#include "lib/infer/domain/value.h"

/* Far past any frame, and low enough for sums of offsets not to overflow. */
#define MAX_FRAME_OFFSET BIT_ULL(48)

/* A 64-bit product that has overflowed is almost never as small as this. */
#define MAX_EXACT_OFFSET BIT_ULL(48)

static int64_t wrapping_add(int64_t a, int64_t b)
{
	return (int64_t)((uint64_t)a + (uint64_t)b);
}

static uint64_t magnitude(int64_t number)
{
	return number < 0 ? -(uint64_t)number : (uint64_t)number;
}

static uint32_t stride_times(uint32_t stride, uint64_t factor)
{
	uint32_t product;

	return __builtin_mul_overflow(stride, factor, &product) ? 1 : product;
}

static struct value without_origin(struct value value)
{
	value.origin = 0;
	value.delta = 0;
	value.flags &= ~VALUE_FROM_UNION;
	return value;
}

/*
 * Makes a number or an address. The address of a per-CPU variable is not recognised, since on x86
 * it is a small number like any other.
 */
struct value value_constant(const struct domain *domain, int64_t number, bool is_address)
{
	uint64_t address = image_address(domain->image, (uint64_t)number);

	if (!is_address && domain->image->fixed_address && address >= 4096) {
		const struct section *section = image_section_at(domain->image, address);

		is_address = section ? !section->percpu :
				       domain->image->relocatable &&
					       image_symbol_at(domain->image, address);
	}
	return value_at(is_address ? VALUE_ADDRESS : VALUE_NUMBER,
			sign_extend(address, domain->word_size * 8));
}

struct value settle_entry(const struct value *entry)
{
	struct value settled = value_any_number(entry->stride);

	if (entry->offset > 4096 || entry->offset < -4096) {
		settled = value_at(VALUE_ADDRESS, entry->offset);
		settled.stride = entry->stride;
		settled.flags = VALUE_INDEX_FLAGS;
	}
	settled.reason = entry->reason;
	return settled;
}

/*
 * An index that is a difference has had its bias subtracted already, and one that comes from bit
 * operations has none. So both start at 0.
 */
static struct value unknown_as_number(struct value unknown)
{
	bool from_zero = (unknown.flags & VALUE_FROM_ZERO) || unknown.reason == REASON_ARITHMETIC;
	struct value number = from_zero ? value_from_zero(1) : value_any_number(1);

	number.offset = unknown.offset;
	return number;
}

/*
 * Compilers fold a member's offset into the index, so a constant added to an unknown index is kept.
 * A subtracted constant comes from the source, as in table[c - 'a'], and must not move the base.
 */
static struct value as_number(struct value value)
{
	struct value number = value_any_number(1);

	if (value.kind == VALUE_NONE)
		return value;
	if (value_is_exact(&value, VALUE_ADDRESS))
		return value_at(VALUE_NUMBER, value.offset);
	if (value.kind == VALUE_NUMBER)
		number = value;
	else if (value.kind == VALUE_UNKNOWN)
		number = unknown_as_number(value);
	if (number.stride == 1 && number.factor >= 0 && (number.flags & VALUE_FREE))
		number.offset = max(number.offset, 0);
	if (number.stride && !number.term && (value.origin || !number.factor)) {
		number.term = value.origin;
		number.factor = 1;
	}
	number.cast = (struct view){ 0 };
	number.flags &= VALUE_INDEX_FLAGS;
	return without_origin(number);
}

/*
 * A large constant in an index leaves a pointer far from its object. The offset within an element
 * is still known, so this function reduces the pointer to that. If the constant times the element's
 * size may have wrapped around, that works only for a size that is a power of two.
 */
static struct value in_reach(const struct domain *domain, struct value pointer)
{
	const struct type *type = complete(domain, pointer.type);
	int64_t size = (int64_t)type->size;
	bool may_wrap = domain->word_size < sizeof(uint64_t) ||
			magnitude(pointer.offset) > MAX_EXACT_OFFSET;

	if (size > 0 && offset_is_far(type, pointer.offset) && pointer.stride % size == 0 &&
	    !type->extends && (!may_wrap || !(size & (size - 1))))
		pointer.offset = (pointer.offset % size + size) % size;
	return pointer;
}

static bool is_far_element(const struct value *value)
{
	return value->kind == VALUE_POINTER && value->stride &&
	       magnitude(value->offset) > NEAR_OFFSET;
}

struct value value_plus(const struct domain *domain, struct value value, int64_t constant)
{
	if (!constant || value.kind == VALUE_NONE)
		return value;
	value.offset =
		sign_extend((uint64_t)wrapping_add(value.offset, constant), domain->word_size * 8);
	if (value.kind == VALUE_FRAME && magnitude(value.offset) > MAX_FRAME_OFFSET)
		return value_unknown(REASON_ARITHMETIC);
	if (value.cast.type)
		value.cast = view_moved(value.cast, constant, 0);
	if (__builtin_add_overflow(value.delta, constant, &value.delta))
		value = without_origin(value);
	if (magnitude(constant) >= 4096)
		value.flags &= ~VALUE_SMALL;
	if (value.kind == VALUE_NUMBER)
		value.flags &= ~VALUE_RAISED;
	value.flags &= ~VALUE_FROM_UNION;
	return is_far_element(&value) ? in_reach(domain, value) : value;
}

struct value value_scale(struct value value, int64_t factor)
{
	uint8_t small = factor == -1 && value.kind == VALUE_NUMBER ? value.flags & VALUE_SMALL : 0;

	if (factor == 1)
		return value;
	if (value.kind == VALUE_ENTRY && factor > 0 && !value.offset) {
		value.stride = stride_times(value.stride, (uint64_t)factor);
		return without_origin(value);
	}
	value = as_number(value);
	value.offset = (int64_t)((uint64_t)value.offset * (uint64_t)factor);
	value.stride = stride_times(value.stride, magnitude(factor));
	if (__builtin_mul_overflow(value.factor, factor, &value.factor) || !value.factor)
		value.term = 0;
	value.flags |= small;
	return value;
}

struct value value_extend(struct value value, unsigned int bits, bool is_signed)
{
	uint64_t low = (uint64_t)value.offset & low_bits(bits);

	if (value.kind == VALUE_ADDRESS && (uint64_t)value.offset == low)
		return value;
	if (value.kind == VALUE_ENTRY) {
		if (is_signed && bits == value.table->entry_size * 8U)
			value.flags |= VALUE_SIGNED;
		return value;
	}
	if (value_is_constant(&value))
		return value_at(VALUE_NUMBER, is_signed ? sign_extend(low, bits) : (int64_t)low);
	value = as_number(value);
	value.offset = sign_extend((uint64_t)value.offset, bits);
	/* No integer type has this width, so it is that of a mask. */
	if (bits % 8 && !value.offset)
		value.flags &= ~VALUE_LOOSE;
	return value;
}

struct value value_multiply(struct value a, struct value b)
{
	if (value_is_constant(&a))
		return value_scale(as_number(b), a.offset);
	if (value_is_constant(&b))
		return value_scale(as_number(a), b.offset);
	return value_any_number(1);
}

/* Compilers compute a remainder as (x + c) - q * n. The constant c is no offset of the result. */
static bool takes_remainder(const struct value *dividend, const struct value *multiple)
{
	return multiple->factor < 0 && (multiple->flags & VALUE_FREE) && dividend->factor >= 0 &&
	       dividend->stride &&
	       (dividend->stride == 1 ||
		(dividend->offset && dividend->stride != multiple->stride));
}

/* Two multiples of one number add up as in `lea (x,x,2)`, which is how compilers multiply. */
static struct value add_numbers(struct value a, struct value b)
{
	struct value sum = a;
	int32_t factor;

	sum.offset = wrapping_add(a.offset, b.offset);
	sum.flags |= b.flags;
	if (a.term && a.term == b.term && !__builtin_add_overflow(a.factor, b.factor, &factor) &&
	    factor) {
		sum.stride = stride_times(a.stride / magnitude(a.factor) ?: 1, magnitude(factor));
		sum.factor = factor;
	} else if (takes_remainder(&a, &b) || takes_remainder(&b, &a)) {
		sum = value_from_zero(1);
	} else {
		sum.stride = (uint32_t)gcd(a.stride, b.stride);
		sum.term = 0;
		sum.factor = 0;
	}
	return sum;
}

/*
 * Moves a pointer at a[i + 1] back to a[i]. An index into a member is about to hide the stride,
 * which is what shows a to be an array.
 */
static struct value in_first_element(struct value pointer)
{
	if (pointer.kind == VALUE_POINTER && pointer.stride == pointer.type->size &&
	    view_is_past_header(view_of(&pointer)) && step_shows_array(pointer.type))
		pointer.offset %= pointer.stride;
	return pointer;
}

static struct value add_index(const struct domain *domain, struct value base, struct value index)
{
	if (base.stride && index.stride % base.stride && !base.cast.type)
		base = in_first_element(base);
	base = without_origin(value_plus(domain, base, index.offset));
	base.stride = (uint32_t)gcd(base.stride, index.stride);
	base.rules |= index.rules;
	base.flags |= (index.flags & VALUE_INDEX_FLAGS) |
		      (index.kind == VALUE_NUMBER && index.factor < 0 ? VALUE_DOWN : 0);
	if (base.cast.type)
		base.cast = view_moved(base.cast, 0, index.stride);
	return is_far_element(&base) ? in_reach(domain, base) : base;
}

/*
 * Adds @other to a CPU's offset. A per-CPU pointer or variable is itself an offset, so it may look
 * like a pointer, an address or a number.
 */
static struct value add_to_cpu_offset(const struct domain *domain, struct value cpu,
				      struct value other)
{
	if (other.kind == VALUE_POINTER || other.kind == VALUE_CHOICE) {
		other = add_index(domain, other, cpu);
		other.flags |= VALUE_ON_CPU;
		return other;
	}
	if (other.kind == VALUE_NUMBER || other.kind == VALUE_ADDRESS)
		return add_index(domain, cpu, other);
	return value_unknown(other.kind == VALUE_UNKNOWN ? other.reason : REASON_ARITHMETIC);
}

/* Of two values in a sum, the one of higher rank is the base. */
static unsigned int rank(const struct value *value)
{
	switch (value->kind) {
	case VALUE_NUMBER:
		return value->stride ? 1 : 0;
	case VALUE_UNKNOWN:
		return value->reason == REASON_INTEGER ? 2 : 3;
	case VALUE_ADDRESS:
		return 4;
	case VALUE_PERCPU:
		return 6;
	default:
		return 5;
	}
}

/* An unknown value is a number if it is added to a multiple of itself. */
static struct value add_to_unknown(struct value unknown, struct value other)
{
	struct value sum = value_unknown(unknown.reason);

	if (unknown.origin &&
	    unknown.origin == (other.kind == VALUE_NUMBER ? other.term : other.origin))
		return add_numbers(as_number(unknown), as_number(other));
	if (other.kind == VALUE_NUMBER && other.factor < 0)
		sum.flags = VALUE_FROM_ZERO;
	return sum;
}

/*
 * In a program that is linked at a fixed, low address, an offset in a large struct or frame can
 * look like an address.
 */
static bool is_large_offset(const struct domain *domain, const struct value *base,
			    const struct value *offset)
{
	return domain->image->fixed_address && value_is_exact(offset, VALUE_ADDRESS) &&
	       (base->kind == VALUE_FRAME ||
		(base->kind == VALUE_POINTER && type_is_aggregate(base->type) &&
		 (uint64_t)offset->offset <= complete(domain, base->type)->size + 4096));
}

/*
 * Whether @value, which came from a union, must be the union's number. No program adds an arbitrary
 * number of bytes to a pointer to a struct.
 */
static bool is_number_of_union(const struct value *value, const struct value *added)
{
	if ((value->flags & VALUE_DOUBTS) != VALUE_DOUBTS ||
	    (added->kind == VALUE_NUMBER && added->stride != 1))
		return false;
	for (size_t i = 0; value->kind == VALUE_CHOICE && i < value->choices->count; i++)
		if (type_is_raw(value->choices->at[i].type))
			return false;
	return value->kind == VALUE_CHOICE ||
	       (value->kind == VALUE_POINTER && !type_is_raw(value->type));
}

static void settle_union(struct value *value, const struct value *added)
{
	if (is_number_of_union(value, added))
		*value = value_unknown(REASON_INTEGER);
}

struct value value_add(const struct domain *domain, struct value a, struct value b)
{
	if (a.kind == VALUE_NONE || b.kind == VALUE_NONE)
		return value_at(VALUE_NONE, 0);
	if (b.kind == VALUE_ENTRY && value_is_constant(&a))
		return value_plus(domain, b, a.offset);
	if (a.kind == VALUE_ENTRY && value_is_constant(&b))
		return value_plus(domain, a, b.offset);
	a = value_settle(a);
	b = value_settle(b);
	settle_union(&a, &b);
	settle_union(&b, &a);
	if (rank(&a) < rank(&b)) {
		struct value base = b;

		b = a;
		a = base;
	}
	if (a.kind == VALUE_PERCPU)
		return add_to_cpu_offset(domain, a, b);
	if (value_is_exact(&b, VALUE_NUMBER) || is_large_offset(domain, &a, &b)) {
		a.rules |= b.rules;
		return value_plus(domain, a, b.offset);
	}
	if (a.kind == VALUE_NUMBER)
		return add_numbers(as_number(a), as_number(b));
	if (a.kind == VALUE_UNKNOWN)
		return add_to_unknown(a, b);
	if (b.kind == VALUE_UNKNOWN && b.reason == REASON_DIFFERENCE)
		return value_unknown(REASON_DIFFERENCE);
	if (b.kind == VALUE_NUMBER || b.kind == VALUE_UNKNOWN)
		return add_index(domain, a, as_number(b));
	/* An offset from the GOT or the thread pointer can happen to be an address. */
	if (b.kind == VALUE_ADDRESS && (a.kind == VALUE_ADDRESS || a.kind == VALUE_THREAD))
		return add_index(domain, a, b);
	return value_unknown(REASON_ARITHMETIC);
}

/*
 * Compilers add the distance between two objects to a pointer into one of them, to walk both with
 * one register. So a pointer must lose its type when such a distance is added.
 */
static struct value distance(struct value a, struct value b)
{
	bool related = a.kind == b.kind && a.kind != VALUE_CHOICE &&
		       (a.kind != VALUE_POINTER || type_same(a.type, b.type));

	if (related && a.kind == VALUE_POINTER && a.type->size && !type_is_aggregate(a.type))
		return value_any_number(stride_times(1, a.type->size));
	if (related && a.kind != VALUE_POINTER && !a.stride && !b.stride)
		return value_at(VALUE_NUMBER, (int64_t)((uint64_t)a.offset - (uint64_t)b.offset));
	return value_unknown(REASON_DIFFERENCE);
}

struct value value_subtract(const struct domain *domain, struct value a, struct value b)
{
	b = value_settle(b);
	if (a.origin && a.origin == b.origin)
		return value_at(VALUE_NUMBER, (int64_t)a.delta - b.delta);
	settle_union(&b, &a);
	if (b.kind == VALUE_UNKNOWN && b.reason != REASON_INTEGER && a.kind == VALUE_UNKNOWN)
		return value_unknown(REASON_ARITHMETIC);
	if (b.kind == VALUE_NUMBER || b.kind == VALUE_UNKNOWN || b.kind == VALUE_NONE ||
	    (a.kind == VALUE_FRAME && is_large_offset(domain, &a, &b)))
		return value_add(domain, a, value_scale(b, -1));
	return distance(a, b);
}

static uint64_t compute(const struct op *op, uint64_t a, uint64_t b)
{
	uint64_t field = low_bits(op->field_bits) << op->field_shift;

	switch (op->kind) {
	case OP_AND:
		return a & b;
	case OP_OR:
		return a | b;
	case OP_XOR:
		return a ^ b;
	case OP_ROTATE:
		return rotate_left(a, op->field_shift, op->size * 8);
	case OP_INSERT:
		return (a & ~field) | (b << op->field_shift & field);
	default:
		a = (a & field) >> op->field_shift;
		return op->is_signed && op->field_bits ? (uint64_t)sign_extend(a, op->field_bits) :
							 a;
	}
}

/* Clearing low bits takes a tag off a pointer, and makes a number a multiple. */
static struct value mask(const struct domain *domain, struct value value, int64_t bits)
{
	bool untags = bits < 0 && bits >= -8 && uses_rule(domain, RULE_UNTAG);

	if (untags && value.kind == VALUE_POINTER && type_is_aggregate(value.type) &&
	    !value.offset && !(value.flags & VALUE_MAY_BE_NUMBER)) {
		value.rules |= RULE(RULE_UNTAG);
		return without_origin(value);
	}
	if (bits < 0 && value.kind != VALUE_NUMBER)
		return value_unknown(value.kind == VALUE_UNKNOWN ? value.reason :
								   REASON_ARITHMETIC);
	if (!bits)
		return value_at(VALUE_NUMBER, 0);
	if (value.kind == VALUE_NUMBER && value.stride && !value.offset && bits < 0 &&
	    value.stride % magnitude(bits) == 0)
		return as_number(value);
	return value_from_zero(stride_times(1, (uint64_t)bits & -(uint64_t)bits));
}

/* clang uses an OR to add a small constant to an aligned address or index. */
static bool or_adds(const struct value *value, int64_t constant)
{
	if (constant < 0 || constant >= 64 || (value->offset & constant))
		return false;
	return value->kind == VALUE_FRAME ||
	       (value->kind == VALUE_NUMBER && (value->stride & -value->stride) > constant);
}

/*
 * On a target that has no instruction to extend an index, code shifts the index to the top of the
 * register and then part of the way back. This function is the left shift.
 */
static struct value raise_to_top(struct value value, unsigned int shift)
{
	value = value_scale(as_number(value_extend(value, 64 - shift, false)),
			    (int64_t)BIT_ULL(shift - 32));
	if (value.stride)
		value.flags |= VALUE_RAISED;
	return value;
}

static struct value shift_right(struct value value, unsigned int shift)
{
	int64_t divisor = (int64_t)BIT_ULL(max(shift, 32) - 32);

	if (value.kind != VALUE_NUMBER || !(value.flags & VALUE_RAISED) ||
	    (value.stride | value.offset | value.factor) % divisor)
		return value_from_zero(1);
	value = as_number(value);
	value.stride /= divisor;
	value.offset /= divisor;
	value.factor = (int32_t)(value.factor / divisor);
	return value_scale(value, (int64_t)BIT_ULL(32 - min(shift, 32)));
}

static bool is_truth_mask(const struct value *value)
{
	return value->stride == 1 && value_is_null_like(value);
}

/* Without a select instruction, compilers write `c ? p : q` as `(p & mask) | (q & ~mask)`. */
static bool selects(const struct op *op, const struct value *a, const struct value *b)
{
	if (op->kind == OP_AND)
		return a->kind > VALUE_NUMBER && is_truth_mask(b);
	return op->kind == OP_OR && a->kind == VALUE_POINTER && b->kind == VALUE_POINTER &&
	       view_equal(view_of(a), view_of(b));
}

struct value value_bitwise(const struct domain *domain, const struct op *op, struct value a,
			   struct value b)
{
	bool unary = op->kind == OP_EXTRACT;

	if (a.kind == VALUE_NONE)
		return a;
	if (value_is_constant(&a) && (unary || value_is_constant(&b)))
		return value_constant(domain,
				      (int64_t)compute(op, (uint64_t)a.offset, (uint64_t)b.offset),
				      false);
	if (op->kind == OP_INSERT && op->src == REG_NONE && op->field_shift >= 32 &&
	    op->field_shift + op->field_bits == 64 && b.kind <= VALUE_NUMBER)
		return raise_to_top(b, op->field_shift);
	if (unary && op->field_shift && op->field_shift + op->field_bits == 64)
		return shift_right(a, op->field_shift);
	if (unary)
		return op->field_shift || !op->field_bits ?
			       value_from_zero(1) :
			       value_extend(a, op->field_bits, op->is_signed);
	if (selects(op, &a, &b) || selects(op, &b, &a))
		return without_origin(a.kind > VALUE_NUMBER ? a : b);
	if (op->kind == OP_OR && a.kind == VALUE_ENTRY && value_is_exact(&b, VALUE_NUMBER) &&
	    b.offset == domain->image->arch->mode_bits)
		return a;
	if (op->kind == OP_AND && value_is_constant(&b))
		return mask(domain, a, b.offset);
	if (op->kind == OP_OR && value_is_exact(&b, VALUE_NUMBER) && or_adds(&a, b.offset))
		return value_plus(domain, a, b.offset);
	if (op->kind == OP_OR && b.kind == VALUE_NUMBER && b.term && b.term == as_number(a).term)
		return add_numbers(as_number(a), b);
	if ((a.kind == VALUE_NUMBER || value_is_integer(&a)) &&
	    (b.kind == VALUE_NUMBER || value_is_integer(&b)))
		return value_from_zero(1);
	return value_unknown(REASON_ARITHMETIC);
}
