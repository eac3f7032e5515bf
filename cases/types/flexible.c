// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Flexible arrays, as [] and as [0]: an access past the end of the struct is the array's, and
 * counts for the struct. Past the end of a struct that has none, there is no answer.
 *
 * @shape [x86_64 !O0] code scalars: 0x8\(%rdi,%rdx,4\)
 * @shape [arm64 !O0] code constant_index: ^ldr w\d+, \[x0, #48\]
 * @shape [gcc] dwarf: DW_AT_count ?: (\(\w+\) )?0$|DW_AT_upper_bound ?: (\(\w+\) )?(-1|0xf+)$
 */
#include "cases/case.h"

struct vector {
	int length;
	int capacity;
	int data[];
};

struct old_vector {
	int length;
	short flags;
	short data[0];
};

struct record {
	int key;
	short low;
	short high;
	int value;
};

struct table {
	int count;
	struct record rows[];
};

struct old_table {
	int count;
	struct record rows[0];
};

/* The array starts inside the struct's own padding. */
struct name {
	int hash;
	char length;
	char text[];
};

struct message {
	int sender;
	struct vector body;
};

struct fixed {
	int first;
	int second;
};

opaque void scalars(const struct vector *vector, const struct old_vector *old, long i)
{
	keep(vector->data[i]); // => struct vector.data[] offset=8
	keep(old->data[i]);    // => struct old_vector.data[] offset=6
}

opaque void constant_index(struct vector *vector, struct old_vector *old)
{
	keep(vector->data[0]);	// => struct vector.data[] offset=8
	keep(vector->data[10]); // => struct vector.data[] offset=48
	set(old->data[0], 1);	// => store struct old_vector.data[] offset=6
	set(old->data[5], 1);	// => store struct old_vector.data[] offset=16
}

opaque void structs(const struct table *table, const struct old_table *old, long i)
{
	keep(table->rows[i].value); // => struct table.rows[].value offset=12
	keep(old->rows[i].high);    // => struct old_table.rows[].high offset=10
	keep(table->rows[2].low);
	// => struct table.rows[].low | struct table.rows[].low,rows[].high offset=32
	keep(old->rows[1].key); // => struct old_table.rows[].key offset=16
}

opaque void last(const struct vector *vector)
{
	keep(vector->data[vector->length - 1]); // => struct vector.length; struct vector.data[]
}

opaque void loop(struct table *table, int count)
{
	for (int i = 0; i < count; i++)
		set(table->rows[i].value, i); // => store struct table.rows[].value
}

opaque void in_padding(const struct name *name, long i)
{
	keep(name->text[1]); // => struct name.text[] offset=6
	keep(name->text[i]); // => struct name.text[] offset=5
}

opaque void nested(const struct message *message, long i)
{
	keep(message->body.data[i]); // => struct message.body.data[] offset=12
}

/* What follows the struct has a type that nothing shows. */
opaque void past_the_end(const struct fixed *fixed)
{
	keep(*(const short *)((const char *)fixed + 10)); // => untyped
}

static struct vector numbers = { 12, 12, { [11] = 1 } };
static struct table records = { 3, { [2] = { 1, 2, 3, 4 } } };
static struct name word = { 0, 4, { 'w', 'o', 'r', 'd' } };

int main(void)
{
	void *spare = __builtin_calloc(1, 256);

	if (!spare)
		return 1;
	scalars(&numbers, spare, 3);
	constant_index(&numbers, spare);
	structs(&records, spare, 1);
	last(&numbers);
	loop(&records, 3);
	in_padding(&word, 3);
	nested(spare, 2);
	past_the_end(spare);
	__builtin_free(spare);
	return 0;
}
