// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * RISC-V makes an address in steps: from gp once the linker has relaxed a pair, from lui or auipc
 * and a low part, and with an index that two shifts extend and an add applies. A lui of a large
 * offset looks like an address, since programs start at 0x10000.
 *
 * @arch: riscv64
 * @variants: gcc-O2 gcc-O2-nopie clang-O2-nopie gcc-Os-dw4-nopie
 * @flags [Os]: -msave-restore
 * @ldflags [clang]: -Wl,--relax-gp
 * @unit far: -mno-relax
 * @shape [nopie O2] code small_data: \(gp\)
 * @shape [nopie] code unrelaxed: ^lui
 * @shape [pie] code unrelaxed: ^auipc
 * @shape code unrelaxed: ^jalr -?\d+\(ra\)
 * @shape code narrow_indexes: ^srli? \w+,\w+,0x1d
 * @shape code large_offset: ^lui \w+,0x1[0-3]$
 * @shape [O2] code machine: ^jr a\d
 * @shape [gcc O2] code copy_in_blocks: ^bne
 * @shape [Os] code saved_by_routine: ^jal t0,
 */
#include "cases/case.h"

struct pair {
	int left;
	int right;
};

struct table {
	long count;
	long keys[4];
	int flags[8];
	struct pair *pair;
};

struct arena {
	char bytes[0x12010];
	int used;
	struct pair *owner;
};

struct record {
	long history[12];
	long first, second, third, fourth;
	struct pair pairs[4];
};

struct pair *first_pair(void);
void unrelaxed(long index);

#ifdef UNIT_FAR

static struct table tables[300];

opaque void unrelaxed(long index)
{
	set(tables[299].count, 1);    // => store struct table.count variable=tables
	keep(tables[index].flags[2]); // => struct table.flags[] variable=tables
	keep(first_pair()->right);    // => struct pair.right storage=pointer
	__asm__ volatile("" ::"r"(tables));
}

#else

struct pair origin = { 1, 2 };
short level = 3;
static struct table table = { .pair = &origin };

opaque struct pair *first_pair(void)
{
	return &origin;
}

opaque void small_data(void)
{
	keep(origin.right); // => load struct pair.right storage=global variable=origin
	set(level, 4);	    // => store short variable=level
}

opaque void narrow_indexes(struct table *in, unsigned int word, unsigned short half)
{
	keep(in->keys[word]); // => struct table.keys[]
	half++;
	keep(in->flags[half]); // => struct table.flags[]
}

opaque void large_offset(struct arena *arena)
{
	keep(arena->used);	   // => struct arena.used
	keep(arena->owner->right); // => struct arena.owner; struct pair.right
}

opaque void large_frame(void)
{
	struct arena arena;

	set(arena.used, 1); // => store struct arena.used storage=stack
	arena.owner = &origin;
	large_offset(&arena);
}

/* No variable has the type, so it must flow through the table, whose first index is a constant. */
#define as_pair(pointer) ((struct pair *)(pointer))

opaque void machine(struct table *in)
{
	void *pair = in->pair;

	for (unsigned int state = 0;; state = (unsigned int)in->count) {
		switch (state) {
		case 0:
			set(in->count, 9);
			break;
		case 1:
			keep(as_pair(pair)->left); // => struct pair.left
			break;
		case 2:
			set(as_pair(pair)->left, 2); // => struct pair.left
			break;
		case 3:
			keep(as_pair(pair)->right); // => struct pair.right
			break;
		case 4:
			set(as_pair(pair)->right, 4); // => struct pair.right
			break;
		case 5:
			set(in->keys[0], 5);
			break;
		default:
			return;
		}
	}
}

/* gcc's loop over blocks starts in the array, and runs on past it. */
opaque void copy_in_blocks(struct record *to, const struct record *from)
{
	set(*to, *from); // => [gcc O2] load unknown; [gcc O2] store unknown
}

opaque void fill(struct pair *pair)
{
	pair->left = pair->right = 0;
}

opaque void saved_by_routine(struct table *in)
{
	struct pair local;

	fill(&local);
	keep(local.right); // => load struct pair.right storage=stack
	keep(in->count);   // => struct table.count
}

int main(void)
{
	unrelaxed(1);
	small_data();
	narrow_indexes(&table, 1, 2);
	large_frame();
	machine(&table);
	saved_by_routine(&table);
	return 0;
}

#endif
