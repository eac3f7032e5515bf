// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * What s390x's code has that no other's does: operands in storage on both sides, executes, general
 * registers in floating-point ones, and parts of a member at the far end of it.
 *
 * @arch: s390x
 * @variants: gcc-O2 clang-O2 gcc-O3-dw4-nopie
 * @flags [O3]: -march=z14 -fno-toplevel-reorder
 * @shape [clang] code copy_member: ^mvc 8\(8,%r2\),16\(%r3\)
 * @shape code clear: ^xc
 * @shape code relative_long: ^strl
 * @shape code low_half: ^[la] %r\d+,4\(%r2\)
 * @shape code low_half: ^tm 7\(%r2\)
 * @shape code insert_field: ^r[io]sbg
 * @shape code on_condition: ^locg
 * @shape [O3] code vector_sum: ^vl
 * @shape [O3] code after_array: ^larl .*<limits\+0x20>
 * @shape [clang] code either_member: ^l %r\d+,0\(%r\d+,%r\d+\)
 * @shape code fifth_argument: ^stg %r6,
 */
#include "cases/case.h"

struct order {
	long number;
	double price;
	struct order *next;
	char note[40];
};

struct invoice {
	long flags;
	struct order *order;
	double total;
	unsigned short year : 7, month : 4, day : 5;
};

struct pair {
	int low, high;
};

struct series {
	long length;
	int values[8];
	int flags;
	int sum;
};

static struct counters {
	int first, second;
} counters;

opaque void copy_member(struct invoice *restrict invoice, const struct order *restrict order)
{
	invoice->order = order->next; // => load struct order.next; store struct invoice.order
}

opaque void compare_members(const struct invoice *invoice, const struct order *order)
{
	__asm__ volatile("clc 8(8,%0),16(%1)" ::"a"(invoice), "a"(order) : "cc");
	// => load struct invoice.order; load struct order.next
}

opaque void clear(struct order *order)
{
	__builtin_memset(order->note, 0, 40); // => store struct order.note[] size=40
}

opaque void relative_long(int value)
{
	set(counters.first, value); // => store struct counters.first variable=counters
}

opaque void low_half(struct invoice *invoice)
{
	keep((int)invoice->flags + 1); // => struct invoice.flags offset=4 size=4
	barrier();
	if (invoice->flags & 2) // => struct invoice.flags offset=7 size=1
		keep(invoice);
}

/* The first field has the highest bits. */
opaque void insert_field(struct invoice *invoice, unsigned int month)
{
	invoice->month = month; // => store struct invoice.month
	barrier();
	keep(invoice->year + 1); // => struct invoice.year
	barrier();
	keep(invoice->day + 1); // => struct invoice.day
}

opaque void on_condition(struct order *order, struct order *other, long which)
{
	void *first = order->next, *second = other->next;

	keep(first);
	keep(second);
	keep(((struct order *)(which ? first : second))->number); // => struct order.number
}

opaque void vector_sum(struct series *series)
{
	for (int i = 0; i < 8; i++)
		series->values[i] += 3; // => struct series.values[]
}

/* clang selects the offset, and the distance between the two fits the array's elements. */
opaque void either_member(struct series *series, long which)
{
	keep(*(which ? &series->sum : &series->values[0])); // => [clang] untyped
}

/* However small, a struct is returned through a pointer, which moves the arguments up. */
opaque struct pair small_result(const struct order *order)
{
	keep(order->number);	      // => struct order.number
	return (struct pair){ 1, 2 }; // => store struct pair.*
}

/* A long double takes a general register, for its address, and a double does not. */
opaque void wide_argument(long double wide, double narrow, const struct order *order)
{
	keep(wide > narrow);
	keep(order);
}

opaque void passed(void *opaque_order)
{
	wide_argument(1, 2, opaque_order);
	keep(((struct order *)opaque_order)->number); // => struct order.number
}

/* The sixth lies above the 160 bytes that a caller keeps for its callee. */
opaque void sixth_argument(long a, long b, long c, long d, long e, const struct order *order)
{
	keep(a + b + c + d + e);
	keep(order->number); // => struct order.number
}

/* r6 carries an argument though the callee must preserve it, so storing it is not always a save. */
opaque void fifth_argument(long a, long b, long c, long d, struct order *order)
{
	struct order *volatile copy = order; // => store struct order * variable=copy

	keep(a + b + c + d);
	keep(copy->number); // => struct order.number
}

/* The switch's table comes straight after this array, where an index counted down could start. */
const long limits[4] = { 1, 2, 3, 4 };

opaque void after_array(unsigned long which)
{
	switch (which) { // => [gcc] constant
	case 0:
		keep(10);
		break;
	case 1:
		keep(11);
		break;
	case 2:
		keep(12);
		break;
	case 3:
		keep(13);
		break;
	case 4:
		keep(14);
		break;
	default:
		break;
	}
}

#define with_order(code, order, ...) \
	__asm__ volatile(code ::"a"(order) : "r1", "r4", "r5", "cc", "memory", ##__VA_ARGS__)

opaque void parked(struct order *order)
{
	with_order("lg 1,16(%0); ldgr 0,1; lghi 1,0; lgdr 4,0; lg 1,0(4)", order, "f0");
	// => struct order.next; struct order.number
}

opaque void through_slot(struct order *order)
{
	with_order("mvc 8(8,15),16(%0); lg 4,8(15); lg 1,0(4)", order);
	// => struct order.next; struct order.number
}

opaque void multiple(struct order *order)
{
	with_order("lmg 4,5,8(%0); lg 1,0(5)", order);
	// => struct order.price; struct order.next; struct order.number
}

opaque void executed(struct order *order)
{
	with_order("lghi 1,3; j 2f; 1: xc 24(1,%0),24(%0); 2: exrl 1,1b", order);
	// => store struct order.note[]
}

/* Code for older machines jumps over its constants, and keeps their address. */
opaque void literal_pool(void)
{
	with_order("bras 1,2f; .long 4; 2: lgf 4,0(1)", &counters); // => constant
}

int main(void)
{
	static struct order second, first = { .next = &second };
	static struct invoice invoice;
	static struct series series;

	copy_member(&invoice, &first);
	compare_members(&invoice, &first);
	clear(&first);
	relative_long(1);
	low_half(&invoice);
	insert_field(&invoice, 3);
	on_condition(&first, &first, 1);
	vector_sum(&series);
	either_member(&series, 1);
	small_result(&first);
	passed(&first);
	sixth_argument(1, 2, 3, 4, 5, &first);
	fifth_argument(1, 2, 3, 4, &first);
	after_array(1);
	parked(&first);
	through_slot(&first);
	multiple(&first);
	executed(&first);
	literal_pool();
	return 0;
}
