// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * What only a class's virtual table leads to: the result of a virtual call, and a virtual base.
 * No variable holds either.
 *
 * @variants: gcc-O2 clang-O2 gcc-O0-dw4-nopie
 * @flags: -fno-exceptions -fno-rtti
 * @shape dwarf: DW_AT_vtable_elem_location
 */
#include "cases/case.h"

struct seed {
	int kind;
	int weight;
};

struct nest {
	int twigs;
	int eggs;
};

static seed grain;
static nest home;

struct eater {
	virtual void sleep();
	virtual seed *food();
};

struct builder {
	virtual nest *shelter();
	virtual nest *spare();
};

struct bird : eater, builder {
	void sleep() override;
	virtual nest *perch();
};

opaque void eater::sleep()
{
}

opaque void bird::sleep()
{
}

opaque seed *eater::food()
{
	return &grain;
}

opaque nest *builder::shelter()
{
	return &home;
}

opaque nest *builder::spare()
{
	return &home;
}

opaque nest *bird::perch()
{
	return &home;
}

/* The other accesses on these lines are to the object's table pointer and to the table. */
opaque void results(bird *hen)
{
	keep(hen->food()->weight); // => struct seed.weight; maybe struct bird.* | *
	keep(hen->perch()->eggs);  // => struct nest.eggs; maybe struct bird.* | *
}

/* The second base has a table of its own, whose entries start from 0 again. */
opaque void second_base(bird *hen)
{
	keep(hen->spare()->eggs); // => struct nest.eggs; maybe struct bird.* | *
}

struct stream {
	long position;
	int state;
};

struct input : virtual stream {
	int count;
};

struct file : input {
	int descriptor;
};

opaque void virtual_base(input *from, file *disk)
{
	keep(from->state); // => struct stream.state; maybe struct input.*
	keep(disk->state); // => struct stream.state; maybe struct file.*
}

int main()
{
	bird hen;
	file disk{};

	results(&hen);
	second_base(&hen);
	virtual_base(&disk, &disk);
	return 0;
}
