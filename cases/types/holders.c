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

struct timer {
	long owner;
	struct link link;
	short slack;
};

struct job {
	struct link ready, waiting;
	long first, second, third;
};

opaque void take_timer(struct timer *timer)
{
	keep(timer);
}

opaque void around_a_link(struct timer *timer)
{
	keep(*(volatile short *)&container_of(timer->link.left, struct timer, link)->slack);
	// => struct timer.slack; maybe struct timer.link.left | struct link.left
}

/* Either link of a job would lead to a member. */
opaque void around_one_of_two_links(struct job *job, struct link *link)
{
	keep(job);
	keep(*(volatile long *)&container_of(link, struct job, ready)->first); // => unknown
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
	long count;
	struct buffer_links links;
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

struct flags {
	union {
		struct {
			unsigned char blocked, urgent;
		};
		struct {
			unsigned char low;
		};
		struct {
			unsigned short value;
		} all;
	};
	union {
		struct {
			char text[4];
		};
		unsigned int code;
	};
};

opaque void number_or_pieces(volatile struct flags *flags)
{
	keep(flags->urgent);	// => struct flags.urgent
	keep(flags->all.value); // => struct flags.all.value
	keep(flags->code);	// => ambiguous struct flags.code | struct flags.text[]
}

struct entry {
	long id;
	union {
		struct link link;
		struct {
			struct mutex *mutex;
			void (*release)(void);
		};
	};
};

opaque void release(void)
{
	barrier();
}

opaque void link_to_itself(struct entry *entry)
{
	set(entry->link.left, &entry->link); // => struct entry.link.left
}

opaque void compare_with_function(const struct entry *entry)
{
	keep(entry->release == release);
	// => [x86_64 arm64] struct entry.release; maybe struct entry.release
}

int main(void)
{
	return 0;
}
