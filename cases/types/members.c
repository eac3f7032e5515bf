// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Members behind a pointer that a register or a stack slot holds: chains of pointers, nested
 * structs and arrays, anonymous members, typedefs, scalars, and the ends of location ranges.
 *
 * @shape [!O0 !split] dwarf: DW_OP_reg\d+
 * @shape [O0] dwarf: DW_OP_fbreg
 * @shape [!O0 x86_64] code folded_index: ^mov \(%rdi,%rsi,8\)
 */
#include "cases/case.h"

struct node {
	int key;
	short rank;
	unsigned char flags;
	struct node *next;
	double weight;
};

struct item {
	int key;
	int value;
};

struct outer {
	int id;
	struct {
		int count;
		struct item items[4];
	} in;
	int grid[3][5];
	struct {
		int hidden;
	};
	struct node *links[3];
};

struct queue {
	long length;
	long slot[8];
	long limit;
};

/* Two untagged structs of one size, and a third that has not even a typedef. */
typedef struct {
	int width;
	int height;
} extent_t;

typedef struct {
	int start;
	int stop;
} span_t;

struct holder {
	int tag;
	struct {
		int low;
		int high;
	} *range;
};

struct __attribute__((packed)) packet {
	char kind;
	int length;
};

typedef const struct node *node_ref;
typedef unsigned int count_t;

opaque void load_member(const struct node *node)
{
	keep((int)node->rank); // => load struct node.rank offset=4 size=2 storage=pointer
}

opaque void store_members(struct node *node, double weight)
{
	set(node->flags, 3);	   // => store struct node.flags offset=6 size=1
	set(node->weight, weight); // => store struct node.weight
}

opaque void update_member(struct node *node)
{
	node->key += 5; // => struct node.key offset=0; [x86 !O0] update struct node.key
}

opaque void chase(const struct outer *outer)
{
	keep(outer->links[1]->next->rank);
	// => struct outer.links[]; struct node.next
	// => struct node.rank | struct node.rank,flags
}

opaque void walk(node_ref node)
{
	/* s390x can load and test in one instruction, which gets the line of the test. */
	while (node) {		   // => [s390x gcc O2] load struct node.next
		keep(node->key);   // => load struct node.key
		node = node->next; // => [!s390x] load struct node.next
		// => [s390x !O2] load struct node.next; [s390x clang O2] load struct node.next
	}
}

opaque void nested(struct outer *outer, long i, long j)
{
	set(outer->in.count, 1);	  // => struct outer.in.count offset=4
	set(outer->in.items[2].value, 2); // => struct outer.in.items[].value offset=28
	set(outer->hidden, 3);		  // => struct outer.hidden offset=100
	set(outer->grid[i][j], 4);	  // => struct outer.grid[][] offset=40
}

opaque void indexed(const struct outer *outer, long i)
{
	keep(outer->in.items[i].value); // => struct outer.in.items[].value offset=12
}

opaque void element(const struct item *items, long i)
{
	keep(items[i].value); // => struct item.value offset=4
}

/* The compiler folds the -1 into the displacement, which then names @length. */
opaque void folded_index(const struct queue *queue, long n)
{
	keep(queue->slot[n - 1]); // => struct queue.slot[]
}

opaque void folded_index_up(const struct queue *queue, long n)
{
	keep(queue->slot[n + 8]); // => struct queue.slot[]
}

opaque void untagged(extent_t *extent, span_t *span, struct holder *holder)
{
	set(extent->height, 1);	     // => extent_t.height offset=4
	set(span->stop, 2);	     // => span_t.stop offset=4
	set(holder->range->high, 3); // => struct holder.range; struct <anonymous>.high
}

opaque void packed(const struct packet *packet)
{
	keep(packet->length); // => struct packet.length offset=1
}

opaque void scalars(volatile count_t *count, long *wide, struct node **link)
{
	set(*count, 1); // => store unsigned int offset=0 storage=pointer
	set(*wide, 2);	// => store long
	set(*link, 0);	// => store struct node *
}

static inlined void read_value(const struct item *item)
{
	keep(item->value); // => [gcc] struct item.value
			   // => [clang !i386] struct item.value
}

/* Only the inlined scope's parameter tells what @data is. */
opaque void inlined_scope(const void *data)
{
	read_value(data);
}

/* One register holds each pointer in turn, and is used at the first address of its new range. */
opaque void register_reused(const struct holder *holder, struct outer **list)
{
	const struct outer *outer;
	const struct node *node, *next;

	keep(outer = list[holder->tag]); // => struct holder.tag; struct outer *
	keep(node = outer->links[0]);	 // => struct outer.links[]
	keep(next = node->next);	 // => struct node.next
	keep((int)next->flags);		 // => struct node.flags
}

static struct node last = { .key = 2, .rank = 7 };
static struct node first = { .key = 1, .next = &last };
static struct outer root = { .links = { &first, &first } };
static struct outer *roots[] = { &root };
static struct queue numbers = { .slot = { 11, 12 } };
static __typeof__(*((struct holder *)0)->range) bounds;
static struct holder bounds_holder = { .range = &bounds };
static struct packet header = { .length = 9 };
static extent_t area;
static span_t interval;
static count_t counter;
static long number;
static struct node *cursor;

int main(void)
{
	store_members(&first, 0.5);
	update_member(&first);
	nested(&root, 1, 2);
	untagged(&area, &interval, &bounds_holder);
	scalars(&counter, &number, &cursor);
	load_member(&last);
	chase(&root);
	walk(&first);
	indexed(&root, 2);
	element(root.in.items, 2);
	folded_index(&numbers, 2);
	folded_index_up(&numbers, -8);
	packed(&header);
	inlined_scope(&root.in.items[2]);
	register_reused(&bounds_holder, roots);
	return 0;
}
