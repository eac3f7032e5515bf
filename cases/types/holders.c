// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Structs that the code knows only by a part, and parts that the code takes for a whole struct.
 *
 * @variants: gcc-O2 clang-O2
 * @run: no
 */
#include "cases/case.h"

struct link {
	struct link *left, *right;
};

struct list {
	struct link items;
	long count;
};

struct item {
	struct link link;
	long key;
};

/* The list holds such a link too, but what follows this one is an item's. */
opaque void past_a_link(struct list *list)
{
	keep(((volatile struct item *)list->items.left)->key);
	// => unknown; maybe struct list.items.left
}

struct mutex {
	long owner, waiters;
};

struct reader {
	long count, index;
	struct mutex lock;
};

struct file {
	void *private_data;
};

opaque void lock(struct mutex *mutex)
{
	keep(mutex);
}

opaque void rewind_reader(struct reader *reader)
{
	keep(reader);
}

/* Only one path shows the struct, but that has the mutex just where the code has it. */
opaque void around_a_mutex(struct file *file, int rewinds)
{
#define READER ((struct reader *)private)
	char *const private = file->private_data;

	lock(&READER->lock);
	if (rewinds)
		rewind_reader(READER);
	set(READER->index, 1); // => struct reader.index
}

struct buffer {
	struct buffer *next, *prev;
	long length;
};

struct buffer_links {
	struct buffer *next, *prev;
};

struct queue {
	struct buffer_links links;
	int count;
} queue;

/* The buffer before another may be the queue's head. */
opaque void unlink_buffer(volatile struct buffer *buffer)
{
	struct buffer *prev = buffer->prev; // => struct buffer.prev

	set(prev->next, 0); // => struct buffer_links.next
}

opaque void next_buffer(volatile struct buffer *buffer)
{
	volatile struct buffer *next = buffer->next;

	keep(next->length);
	keep(next->prev); // => struct buffer.prev
}

struct tree {
	struct tree *next, *prev;
	long weight;
};

/* No queue begins with these, so they are only a pair of pointers. */
struct pair {
	struct tree *next, *prev;
} pair;

opaque void beside_a_pair(volatile struct tree *tree)
{
	struct tree *prev = tree->prev;

	set(prev->next, 0); // => struct tree.next
}

struct counted {
	union {
		unsigned int both;
		struct {
			struct {
				unsigned short held;
			} lock;
			unsigned short count;
		};
	};
	union {
		unsigned int time;
		struct {
			unsigned short x, y;
		};
		struct {
			unsigned char key, modifiers;
		};
	};
};

opaque void number_or_pieces(volatile struct counted *counted)
{
	keep(counted->count); // => struct counted.count
	keep(counted->both);  // => struct counted.both
}

/* Several structs are variants, and the two stores become one that fits another variant. */
opaque void one_of_the_variants(struct counted *counted)
{
	counted->key = 13, counted->modifiers = 0;
	// => maybe struct counted.key,modifiers | struct counted.key | struct counted.modifiers
}

struct entry {
	long id;
	union {
		struct link link;
		struct mutex *mutex;
	};
};

opaque void link_to_itself(struct entry *entry)
{
	set(entry->link.left, &entry->link); // => struct entry.link.left
}

struct branch {
	long key;
	struct branch *children[2];
};

/* The root is null in the first round, and no variable has the branch that the walk is at. */
opaque void grow(const long *keys, const long *end, struct branch *spare)
{
	struct branch *root = 0;

	for (; keys < end; keys++) {
		struct branch **link = &root;

		for (long key = *keys; *link; key /= 2) {
			keep(*(volatile long *)&(*link)->key);
			// => struct branch.key
			link = &(*link)->children[key & 1];
		}
		*link = spare++;
	}
}

int main(void)
{
	return 0;
}
