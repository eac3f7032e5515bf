// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Members of one type at one place, which only the names of functions, variables and an enum's
 * values tell apart.
 *
 * @variants: gcc-O2 clang-O2
 * @run: no
 */
#include "cases/case.h"

struct packet {
	long length;
	union {
		unsigned long pk_deadline;
		unsigned long pk_arrival_time;
		unsigned long refdst;
	};
	union {
		long type;
		long size;
	};
	union {
		long tags[2];
		long marks[2];
	};
};

inlined unsigned long packet_deadline(const volatile struct packet *packet)
{
	return packet->pk_deadline; // => struct packet.pk_deadline
}

inlined unsigned long packet_dst(const volatile struct packet *packet)
{
	return packet->refdst; // => struct packet.refdst
}

/* The name has only a part of the member's. */
inlined unsigned long packet_time(const volatile struct packet *packet)
{
	return packet->pk_deadline;
	// => ambiguous struct packet.pk_deadline | struct packet.pk_arrival_time | struct packet.refdst
}

inlined unsigned long deadline_or_arrival_time(const volatile struct packet *packet)
{
	return packet->pk_arrival_time;
	// => ambiguous struct packet.pk_deadline | struct packet.pk_arrival_time | struct packet.refdst
}

inlined long packet_type_width(const volatile struct packet *packet)
{
	return packet->size; // => ambiguous struct packet.type | struct packet.size
}

inlined long first_of(const volatile long *words)
{
	return *words; // => struct packet.marks[]
}

inlined long PacketMark(const volatile struct packet *packet)
{
	return first_of(packet->marks);
}

opaque void by_function(const volatile struct packet *packet)
{
	keep(packet_deadline(packet));
	keep(packet_dst(packet));
	keep(packet_time(packet));
	keep(deadline_or_arrival_time(packet));
	keep(packet_type_width(packet));
	keep(PacketMark(packet));
}

struct page {
	long flags;
	union {
		unsigned long pages, pfn, deadline;
	};
};

/* This function is named after the struct, and the next one after what it computes. */
inlined unsigned long page_address(const volatile struct page *page)
{
	return page->pfn; // => ambiguous struct page.pages | struct page.pfn | struct page.deadline
}

inlined unsigned long next_deadline(const volatile struct page *page)
{
	return page->pfn + 100;
	// => ambiguous struct page.pages | struct page.pfn | struct page.deadline
}

inlined unsigned long deadline_reason(const volatile struct page *page)
{
	return page->pfn;
	// => ambiguous struct page.pages | struct page.pfn | struct page.deadline
}

opaque void by_misleading_functions(const volatile struct page *page)
{
	keep(page_address(page));
	keep(next_deadline(page));
	keep(deadline_reason(page));
}

/* A variable is named after its own role. */
opaque void by_variable(volatile struct page *page, unsigned long deadline)
{
	set(page->pfn, deadline);
	// => ambiguous struct page.pages | struct page.pfn | struct page.deadline
}

struct symbol {
	enum {
		TYPE_NUMBER,
		TYPE_STRING
	} type;
	union {
		const char *string, *name;
	};
};

/* This enum names one member by chance. */
opaque void by_another_enum(const volatile struct symbol *symbol)
{
	if (symbol->type == TYPE_STRING)
		keep(symbol->name); // => ambiguous struct symbol.string | struct symbol.name
}

struct value {
	enum {
		VALUE_LIST,
		VALUE_SEQUENCE
	} kind;
	union {
		struct page *list;
		struct packet *sequence;
	};
};

opaque void make_list(volatile struct value *value, struct packet *packet)
{
	value->kind = VALUE_LIST;
	value->sequence = packet;
}

/* What the code shows of a value counts for more than its name. */
opaque void against_the_evidence(const volatile struct value *value)
{
	if (value->kind == VALUE_LIST)
		keep(value->sequence); // => maybe struct value.sequence
}

typedef enum {
	SHAPE_SQUARE = 0,
	SHAPE_CIRCLE = 1,
	SHAPE_HALF_CIRCLE = 2,
	SHAPE_STAR = 3,
	SHAPE_DISC = 4,
	SHAPE_RING = 4
} shape_kind;

struct shape {
	shape_kind kind;
	union {
		struct {
			long side;
		} square;
		struct {
			long radius;
		} circle;
		struct {
			long width;
		} halfCircle;
		struct {
			long outer;
		} disc;
	} as;
};

opaque void by_enumerator(const volatile struct shape *shape)
{
	if (shape->kind == SHAPE_CIRCLE)
		keep(shape->as.circle.radius);
	// => [!arm] struct shape.as.circle.radius; maybe struct shape.as.circle.radius
}

opaque void by_longer_enumerator(const volatile struct shape *shape)
{
	if (shape->kind == SHAPE_HALF_CIRCLE)
		keep(shape->as.halfCircle.width);
	// => [!arm] struct shape.as.halfCircle.width; maybe struct shape.as.halfCircle.width
}

opaque void by_no_enumerator(const volatile struct shape *shape)
{
	if (shape->kind == SHAPE_STAR)
		keep(shape->as.square.side); // => untyped
}

opaque void by_two_enumerators(const volatile struct shape *shape)
{
	if (shape->kind == SHAPE_RING)
		keep(shape->as.circle.radius); // => untyped
}

struct node {
	enum {
		NODE_CALL,
		NODE_LOOP
	} kind;
	long line;
};

struct call_node {
	struct node node;
	long arguments;
} call_node;

struct loop_node {
	struct node node;
	long rounds;
} loop_node;

opaque void downcast_by_enumerator(const volatile struct node *node)
{
	if (node->kind == NODE_LOOP)
		keep(((const volatile struct loop_node *)node)->rounds);
	// => [!arm] struct loop_node.rounds; maybe struct loop_node.rounds
}

int main(void)
{
	return 0;
}
