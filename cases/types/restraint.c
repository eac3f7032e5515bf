// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Code in which a likely answer is not the true one. */
#include "cases/case.h"

struct header {
	int length;
	int capacity;
};

struct entry {
	int key;
	int value;
};

struct rings {
	int head[8];
	int tail[8];
};

struct tables {
	long other[100];
	long digits[10];
};

struct number {
	long kind;
	union {
		long long integer;
		double real;
	} as;
};

struct text {
	long length;
	union {
		char bytes[16];
		long capacity;
	} in;
};

struct triple {
	int first, second, third;
};

struct colour {
	int red, green, blue;
};

static struct {
	struct header header;
	struct entry entries[4];
} vector;

opaque void after_header(struct header *header, long i)
{
	keep(((struct entry *)(header + 1))[i].value); // => maybe struct entry.value
}

opaque void two_back(struct rings *rings, long n)
{
	keep(rings->tail[n - 2]); // => maybe struct rings.tail[]
}

opaque void from_the_end(struct rings *rings, long i)
{
	keep(rings->head[8 - i]); // => maybe struct rings.head[]
}

opaque void far_back(struct tables *tables, long character)
{
	keep(tables->digits[character - '0']); // => maybe struct tables.digits[]
}

opaque void *look_up(void)
{
	void *found = &vector;

	hide(found);
	return found;
}

opaque void use_header(struct header *header)
{
	keep(header->length); // => struct header.length
}

/* Only fresh memory has one type on all paths. */
opaque int cast_by_path(int which)
{
	void *found = look_up();

	if (which)
		return ((struct entry *)found)->value; // => maybe struct entry.value
	use_header(found);
	return 0;
}

opaque void float_constant(struct number *number)
{
	set(number->as.real, 1.5); // => maybe struct number.as.real
}

opaque void word_of_bytes(struct text *text, long word)
{
	__builtin_memcpy(text->in.bytes, &word, sizeof(word));
	// => [!riscv64] maybe struct text.in.bytes[]; [riscv64 !Os] maybe struct text.in.bytes[]
}

opaque void use_object(const void *object)
{
	keep(object);
}

/* The literal has no name, and takes the place of the dead variable. */
opaque void temporary(int k)
{
	{
		struct triple triple = { k, k, k };

		use_object(&triple);
	}
	use_object(&(struct colour){ k, k + 1, k + 2 }); // => maybe struct colour.red
}

int main(void)
{
	static struct number number;
	static struct tables tables;
	static struct rings rings;
	static struct text text;

	after_header(&vector.header, 1);
	two_back(&rings, 7);
	from_the_end(&rings, 3);
	far_back(&tables, '9');
	float_constant(&number);
	word_of_bytes(&text, 1);
	temporary(1);
	return cast_by_path(0) + cast_by_path(1);
}
