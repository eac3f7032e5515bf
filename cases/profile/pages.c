// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Each access is the first to its page, so a recording of page faults has exact counts. */
#include <stddef.h>
#include <sys/mman.h>

#define opaque __attribute__((noipa))
#define ROOM (256 << 10)

typedef struct connection {
	char open;
	unsigned int kind : 2, dirty : 1, pinned : 1;
	union {
		long count;
		double weight;
		short parts[12];
	} value;
	char name[100];
	unsigned int bins[32768];
} Connection;

typedef struct table {
	Connection **buckets;
} Table;

struct link {
	struct link *next;
};

struct queue {
	long length;
	struct link a_member_with_a_name_that_is_much_too_long_for_the_screen_of_a_phone;
};

static opaque void *untouched(void)
{
	return mmap(NULL, ROOM, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

#define READER(name, type, expression)              \
	static opaque long name(type *at, size_t n) \
	{                                           \
		(void)n;                            \
		return (long)(expression);          \
	}

READER(read_open, Connection, at->open)
READER(read_dirty, Connection, at->dirty)
READER(read_pinned, Connection, at->pinned)
READER(read_part, Connection, at->value.parts[8])
READER(read_first, Connection, at->name[1])
READER(read_last, Connection, at->name[99])
READER(read_bin, Connection, at->bins[n])
READER(read_bucket, Table, at->buckets[n])
READER(read_next, struct queue,
       at->a_member_with_a_name_that_is_much_too_long_for_the_screen_of_a_phone.next)

#define REPEAT(count, call)               \
	for (int i = 0; i < (count); i++) \
	call

int main(void)
{
	REPEAT(190, read_open(untouched(), 0));
	REPEAT(250, read_dirty(untouched(), 0));
	REPEAT(50, read_pinned(untouched(), 0));
	REPEAT(100, read_part(untouched(), 0));
	REPEAT(60, read_first(untouched(), 0));
	REPEAT(40, read_last(untouched(), 0));
	REPEAT(310, read_bin(untouched(), 20000));
	REPEAT(300, read_bucket(&(Table){ untouched() }, 1));
	REPEAT(200, read_next(untouched(), 0));
	return 0;
}
