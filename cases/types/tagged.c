// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The member of a union, by its value's source and use, by its tag, and by the accesses before it.
 *
 * @variants: gcc-O2 clang-O2
 * @run: no
 */
#include "cases/case.h"

enum kind {
	NUMBER,
	TEXT,
	LIST,
	HOOK,
	OTHER,
	SERIAL
};

struct list {
	struct list *next;
	long length;
};

struct text {
	unsigned short hash;
	unsigned char colour;
};

struct cell {
	union {
		long number;
		struct text *text;
		struct list *list;
		void (*hook)(void);
		void *other;
	} as;
	unsigned char tag;
};

opaque void take_number(long number)
{
	keep(number);
}

opaque void take_anything(const void *thing)
{
	keep(thing);
}

opaque void set_number(struct cell *cell, long number)
{
	set(cell->as.number, number); // => struct cell.as.number
	set(cell->tag, NUMBER);
}

opaque void set_list(struct cell *cell, struct list *list)
{
	set(cell->as.list, list); // => struct cell.as.list
	set(cell->tag, LIST);
}

opaque void set_other(struct cell *cell, struct cell *other)
{
	set(cell->as.other, other); // => struct cell.as.other
}

opaque void set_sum(struct cell *cell, long one, long other)
{
	set(cell->as.number, (one ^ other) + one); // => struct cell.as.number
}

opaque void set_small(struct cell *cell)
{
	set(cell->as.number, 7); // => struct cell.as.number
}

opaque long get_number(const volatile struct cell *cell, int wanted)
{
	return wanted ? cell->as.number : 0; // => struct cell.as.number
}

opaque void pass_number(const volatile struct cell *cell)
{
	take_number(cell->as.number);
	// => [!i386] struct cell.as.number
	// => [i386] maybe struct cell.as.number
	barrier();
}

opaque void multiply(const volatile struct cell *cell, long factor)
{
	keep(cell->as.number * factor); // => struct cell.as.number
}

opaque void call_hook(const volatile struct cell *cell)
{
	cell->as.hook(); // => struct cell.as.hook
	barrier();
}

opaque void follow_text(const struct cell *cell)
{
	keep(cell->as.text->colour); // => struct cell.as.text; struct text.colour
}

opaque int is_that_list(const volatile struct cell *cell, const struct list *list)
{
	return cell->as.list == list;
	// => [!i386] struct cell.as.list; maybe struct cell.as.list
}

opaque void copy(struct cell *to, const struct cell *from)
{
	set(to->as, from->as); // => load struct cell.as; store struct cell.as
}

opaque void clear(struct cell *cell)
{
	set(cell->as.other, 0); // => struct cell.as
}

/* Nothing here shows the member, and there is no tag. */
opaque void without_evidence(const volatile struct cell *cell)
{
	keep(cell->as.list); // => untyped
}

opaque void by_tested_tag(const volatile struct cell *cell)
{
	if (cell->tag == LIST)
		keep(cell->as.list);
	// => [!arm] struct cell.as.list; maybe struct cell.as.list
}

opaque void by_stored_tag(struct cell *cell)
{
	set(cell->as.list, 0); // => struct cell.as.list
	set(cell->tag, LIST);
}

opaque void after_a_new_tag(volatile struct cell *cell, unsigned char tag)
{
	if (cell->tag != LIST)
		return;
	set(cell->tag, tag);
	keep(cell->as.number); // => untyped
}

opaque void after_a_call(volatile struct cell *cell)
{
	if (cell->tag != LIST)
		return;
	set_small((struct cell *)cell);
	keep(cell->as.number); // => untyped
}

/* No other function shows what this tag means. */
opaque void by_unknown_tag(const volatile struct cell *cell)
{
	if (cell->tag == SERIAL)
		keep(cell->as.number); // => untyped
}

opaque void by_switch(const volatile struct cell *cell)
{
	switch (cell->tag) {
	case NUMBER:
		__asm__ volatile("/* number */" ::"r"(cell->as.number));
		// => [!arm64 !s390x] struct cell.as.number; maybe struct cell.as.number
		break;
	case TEXT:
		take_number(11);
		break;
	case LIST:
		__asm__ volatile("/* list */" ::"r"(cell->as.list));
		// => [!s390x] struct cell.as.list; maybe struct cell.as.list
		break;
	case HOOK:
		take_anything(0);
		break;
	case OTHER:
		keep(13);
		break;
	case SERIAL:
		__asm__ volatile("/* serial */" ::"r"(17));
		break;
	}
	barrier();
}

/* One value goes with both members, so this is no tag, whatever its name. */
struct pair {
	int kind;
	union {
		struct list *list;
		struct text *text;
	} as;
};

opaque void set_first(struct pair *pair, struct list *list)
{
	set(pair->kind, 1);
	set(pair->as.list, list); // => struct pair.as.list
}

opaque void set_second(struct pair *pair, struct text *text)
{
	set(pair->kind, 1);
	set(pair->as.text, text); // => struct pair.as.text
}

opaque void by_no_tag(const volatile struct pair *pair)
{
	if (pair->kind == 1)
		keep(pair->as.text);
	// => ambiguous struct pair.as.list | struct pair.as.text
}

struct flagged {
	unsigned short flags;
	union {
		struct list *list;
		struct text *text;
	} as;
};

opaque void flag_list(struct flagged *flagged, struct list *list)
{
	set(flagged->flags, 0x14);
	set(flagged->as.list, list); // => struct flagged.as.list
}

opaque void flag_text(struct flagged *flagged, struct text *text)
{
	set(flagged->flags, 0x12);
	set(flagged->as.text, text); // => struct flagged.as.text
}

opaque void by_flag(const volatile struct flagged *flagged)
{
	if (flagged->flags & 4)
		keep(flagged->as.list);
	// => [x86_64 arm64] struct flagged.as.list
	// => maybe struct flagged.as.list
}

/* A value of two words that is passed in registers. */
struct boxed {
	long kind;
	union {
		struct list *list;
		long number;
	} as;
};

opaque void put_boxed(struct boxed *place, struct boxed value)
{
	set(place->as, value.as); // => maybe struct boxed.as
}

opaque struct boxed get_boxed(const volatile struct boxed *place)
{
	return (struct boxed){ 1, place->as };
	// => [!ppc64le] maybe struct boxed.as | struct boxed.kind
}

opaque void move_boxed(struct boxed *to, struct boxed *from)
{
	put_boxed(to, (struct boxed){ 2, from->as }); // => maybe struct boxed.as
	set(to->as, get_boxed(from).as);	      // => maybe struct boxed.as
}

union slot {
	struct {
		long payload;
		unsigned char tag;
	} plain;
	struct {
		long payload;
		unsigned char tag;
		unsigned short link;
	} chained;
};

opaque void twins(const union slot *slot)
{
	keep(slot->chained.tag); // => union slot.plain.tag
}

struct frame {
	union {
		struct {
			struct text *name;
			long depth;
		} own;
		struct {
			struct list *arguments;
			long context;
		} foreign;
	} u;
};

opaque void by_company(volatile struct frame *frame, struct text *name)
{
	set(frame->u.own.name, name);	  // => struct frame.u.own.name
	keep(frame->u.own.depth);	  // => struct frame.u.own.depth
	set(frame->u.foreign.context, 3); // => untyped
}

opaque void after_a_conversion(volatile struct frame *frame, struct text *name)
{
	set(frame->u.own.name, name);
	take_anything((void *)frame);
	keep(frame->u.foreign.context); // => untyped
}

struct callback_head {
	struct callback_head *next;
	void (*func)(struct callback_head *head);
};

struct route {
	union {
		struct list *list;
		struct list *list_rcu;
	};
	union {
		unsigned long expires;
		struct callback_head rcu;
	};
	union {
		unsigned int both;
		struct {
			unsigned short source, destination;
		};
	};
};

opaque void other_names(const volatile struct route *route)
{
	keep(route->list_rcu);	  // => struct route.list
	keep(route->expires);	  // => struct route.expires
	keep(route->destination); // => struct route.destination
	keep(route->both);	  // => struct route.both
}

struct term {
	int kind;
	union {
		long number;
		struct term *inner;
	};
};

/* A compiler may load the union once for both paths, and the number is only returned. */
opaque unsigned int evaluate(const struct term *term, int is_leaf)
{
	long number = term->number; // => maybe struct term.number

	return is_leaf ? (unsigned int)number : (unsigned int)((struct term *)number)->kind;
}

union closure {
	struct {
		char count;
		long code;
	} native;
	struct {
		char count;
		struct term *body, *constants;
	} script;
};

/* The object may be no larger than either struct, so neither name is sure to be true. */
opaque void of_any_closure(const volatile union closure *closure)
{
	keep(closure->script.count);
	// => ambiguous union closure.native.count | union closure.script.count
}

struct payload_cell {
	long payload;
	char kind;
};

struct upvalue {
	union {
		struct payload_cell value;
		struct {
			struct upvalue *next, **previous;
		} open;
	};
};

opaque void close_upvalue(struct upvalue *upvalue, const struct payload_cell *source)
{
	struct payload_cell *slot = &upvalue->value;

	keep(upvalue->open.previous); // => maybe struct upvalue.open.previous
	set(slot->kind, source->kind);
}

opaque void defer(struct route *route, void (*func)(struct callback_head *head))
{
	set(route->rcu.func, func); // => struct route.rcu.func
}

int main(void)
{
	return 0;
}
