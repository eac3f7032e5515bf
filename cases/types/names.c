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

opaque void pause(void)
{
	barrier();
}

opaque void by_variable(volatile struct packet *packet)
{
	unsigned long refdst = packet->refdst;
	// => [!i386] struct packet.refdst; maybe struct packet.refdst

	keep(refdst);
	pause();
}

opaque void by_another_name(volatile struct packet *packet)
{
	unsigned long deadline = packet->pk_arrival_time;
	// => ambiguous struct packet.pk_deadline | struct packet.pk_arrival_time | struct packet.refdst

	keep(deadline);
	pause();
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
