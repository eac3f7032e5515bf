// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Accesses outside the struct that a pointer is known by, and pointers that stand for only a part
 * of theirs. No variable records any of these casts.
 *
 * @variants: gcc-O2 clang-O2
 * @run: no
 */
#include "cases/case.h"

struct head {
	struct head *next;
	unsigned char kind;
};

struct box {
	struct head *next;
	unsigned char kind;
	long weight;
	struct head *inner;
};

struct bag {
	struct head head;
	long count;
	char name[40];
	short spare;
};

opaque void make_box(struct box *box)
{
	set(box->kind, 1);
	set(box->weight, 5); // => struct box.weight
}

opaque void make_bag(struct bag *bag)
{
	set(bag->head.kind, 2);
	set(bag->count, 6); // => struct bag.count
}

opaque void only_one_fits(volatile struct head *head)
{
	keep(((volatile struct box *)head)->inner); // => struct box.inner
	keep(((volatile struct bag *)head)->spare); // => struct bag.spare
}

opaque void two_fit(volatile struct head *head)
{
	keep(((volatile struct box *)head)->weight);
	// => ambiguous struct box.weight | struct bag.count
}

opaque void by_kind(volatile struct head *head)
{
	if (head->kind == 2)
		keep(((volatile struct bag *)head)->count);
	// => [!arm] struct bag.count; maybe struct bag.count
}

opaque void in_any_buffer(volatile struct head *head)
{
	keep(((volatile struct bag *)head)->name[21]); // => unknown
}

/* Nothing marks a point as a header, so what follows one may be another. */
struct point {
	int x, y;
};

struct circle {
	struct point centre;
	int radius;
} circle;

opaque void next_point(const volatile struct point *points)
{
	keep(points[1].x); // => unknown
}

/* A lock stands at any place of any struct, so the one that starts with it proves nothing. */
struct lock {
	int owner, depth, waiters;
};

struct first {
	struct lock lock;
	short value;
} first;

struct later {
	int before;
	struct lock lock;
	short value;
} later;

opaque void past_a_lock(struct lock *lock)
{
	keep(container_of(lock, struct later, lock)->value); // => unknown
}

struct inode {
	long words[40];
};

struct pipe_inode {
	short readers;
	long bytes;
	struct inode inode;
} pipe_inode;

opaque void around_a_large_struct(struct inode *inode)
{
	keep(container_of(inode, struct pipe_inode, inode)->readers);
	// => struct pipe_inode.readers
}

struct cell {
	long payload;
	unsigned char tag;
};

struct machine {
	struct cell *top;
};

opaque void before_top(const struct machine *machine)
{
	const volatile struct cell *top = machine->top;

	keep(top[-2].payload); // => struct cell.payload
	keep(top[-1].tag);     // => struct cell.tag
}

/* A word before a struct may be the header of its allocation. */
opaque void before_an_array(const volatile struct cell *cells)
{
	keep(((const volatile long *)cells)[-2]); // => unknown
}

struct particle {
	long x, y, z;
};

opaque void unrolled(volatile struct particle *particles)
{
	set(particles[1].y, 1); // => struct particle.y
	set(particles[2].y, 2); // => struct particle.y
}

struct message {
	long length, type, serial;
};

opaque void payload(const volatile struct message *message)
{
	keep(*(const volatile long *)(message + 1)); // => unknown
}

/* A union of numbers makes no tagged value. */
struct object {
	union {
		long references;
		int halves[sizeof(long) / sizeof(int)];
	};
	const char *class;
};

struct text {
	struct object object;
	long length;
	struct {
		unsigned int interned : 2, kind : 3;
	} state;
	long hash;
} text;

struct range {
	struct object object;
	char *name;
	long step;
} range;

opaque void past_a_counted_header(volatile struct object *object)
{
	keep(((volatile struct text *)object)->length);
	// => ambiguous struct text.length | struct range.name
}

/* The compiler may load the padding too, and then the load is as wide as range.step. */
opaque int flags_past_a_header(const struct object *object)
{
	return ((const struct text *)object)->state.kind == 2;
	// => maybe struct text.state.kind | struct text.state
}

struct blob {
	struct object object;
	short size[sizeof(long) / sizeof(short)];
	unsigned char bytes[];
};

opaque void take_blob(struct blob *blob)
{
	keep(blob);
}

struct wide_text {
	struct text text;
	long *characters;
};

/* The variable's type is more than the access needs, and more than the object may have. */
opaque void base_of_a_cast(struct object *object)
{
	volatile struct wide_text *wide = (struct wide_text *)object;

	keep(wide->text.hash); // => struct text.hash
	keep(object);
}

opaque void bit_field_or_buffer(const struct object *object)
{
	keep(((const struct text *)object)->state.interned == 1);
	// => [x86_64] struct text.state.interned; maybe struct text.state.interned | struct text.state
}

struct chunk {
	long size, owner;
	struct chunk *next_free;
};

opaque void payload_of_a_chunk(struct chunk *volatile *list)
{
	struct chunk *chunk = *list;

	keep(*(volatile long *)(chunk + 1)); // => unknown
}

struct sock_common {
	int state, family;
};

struct sock {
	struct sock_common common;
	long window;
};

opaque void of_any_socket(const volatile struct sock *sock)
{
	if (sock->common.state == 3) // => struct sock_common.state
		keep(sock->window);
}

opaque void of_a_full_socket(const volatile struct sock *sock)
{
	keep(sock->common.state); // => struct sock.common.state
	keep(sock->window);
	keep(sock->common.family); // => struct sock.common.family
}

struct list_head {
	struct list_head *next, *prev;
};

struct task {
	long id;
	struct list_head link;
};

opaque void take_task(struct task *task)
{
	keep(task);
}

/* The list may be empty, and then its first task is made from its head. */
opaque void first_task(struct list_head *list)
{
	struct task *task = container_of(list->next, struct task, link);

	take_task(task);
	keep(*(struct list_head *volatile *)&task->link.next);
	// => struct list_head.next
}

opaque void given_task(volatile struct task *task)
{
	keep(task->link.next); // => struct task.link.next
}

int main(void)
{
	return 0;
}
