// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Globals, however they are addressed: absolutely, from the PC, from a page (adrp), from i386's
 * PIC base, from a section anchor or a merged global; and whether DWARF locates them with
 * DW_OP_addr or with an index.
 *
 * @variants: default clang-O2-nopie-split gcc-O2-dw4-split
 * @flags [clang arm64]: -mglobal-merge
 * @shape [i386 nopie] code store_scalar: mov %e\w+,0x[0-9a-f]{6,7}$
 * @shape [i386 pie] code load_member: add \$0x[0-9a-f]+,%e\w+
 * @shape [x86_64] code load_member: \(%rip\)
 * @shape [x86_64 nopie !O0] code indexed: 0x[0-9a-f]{6}\(,?%r
 * @shape [arm64] code load_member: ^adrp
 * @shape [arm64 gcc] code load_member: ^ldr w\d+, \[x\d+, #\d+\]
 * @shape [arm64 gcc O2] code neighbours: ^str w\d+, \[x\d+, #[1-9]\d*\]
 * @shape [arm64 gcc O2] code neighbours: ^add x\d+, x\d+, #
 * @shape [arm64 clang O3] dwarf: DW_OP_addr: \w+; DW_OP_plus_uconst
 * @shape [clang dw5] dwarf: DW_OP_addrx
 * @shape [split dw5] dwarf: DW_OP_addrx
 * @shape [split dw4] dwarf: DW_OP_GNU_addr_index
 * @shape [x86 gcc !O0] code branches: (call|jmp) \*(0x|-0x)
 */
#include "cases/case.h"

struct entry {
	int key;
	int hits;
};

struct config {
	long serial;
	int level;
	struct entry table[16];
	struct config *parent;
};

struct hooks {
	int count;
	void (*run)(void);
};

int counter;
struct config config;
struct config *active;
struct entry entries[32];
short samples[64];
struct hooks hooks;
const struct entry defaults[4] = { { 1, 2 }, { 3, 4 }, { 5, 6 }, { 7, 9 } };

/* Small and static, so that they are reached from one anchor. */
static int before;
static struct entry middle;
static unsigned int after;

opaque void store_scalar(int value)
{
	set(counter, value); // => store int offset=0 storage=global variable=counter
}

opaque void load_member(void)
{
	keep(config.level);	    // => load struct config.level storage=global variable=config
	keep(config.table[3].hits); // => struct config.table[].hits
}

opaque void far_member(void)
{
	keep(config.parent);
	// => [64bit] struct config.parent offset=144
	// => [32bit] struct config.parent offset=136
}

opaque void follow(void)
{
	keep(active->level);
	// => struct config * storage=global variable=active
	// => struct config.level storage=pointer
}

opaque void indexed(long i)
{
	keep(entries[i].hits);	    // => struct entry.hits storage=global variable=entries
	keep(config.table[i].hits); // => struct config.table[].hits variable=config
	keep(samples[i]);	    // => short variable=samples
}

/* The displacement names whatever lies before the array. */
opaque void folded_index(long n)
{
	keep(entries[n - 1].hits); // => struct entry.hits variable=entries
}

opaque void read_only(long i)
{
	keep(defaults[i].hits); // => struct entry.hits storage=global variable=defaults
}

opaque void neighbours(int value)
{
	set(before, value);	 // => store int variable=before
	set(middle.hits, value); // => store struct entry.hits offset=4 variable=middle
	set(after, value);	 // => store unsigned int variable=after
}

opaque int read_neighbours(void)
{
	return before + middle.key + middle.hits + (int)after;
}

/* The loop ends at a pointer that is also the address of the next variable. */
opaque void sweep(void)
{
	for (struct entry *entry = entries; entry != entries + 32; entry++)
		set(entry->hits, 1); // => store struct entry.hits
}

opaque void local_static(int value)
{
	static struct entry cache;

	keep(cache.hits);	// => struct entry.hits storage=global variable=cache
	set(cache.hits, value); // => store struct entry.hits variable=cache
	keep(&cache);
}

/* Another function's static of the same name. */
opaque void local_static_twin(int value)
{
	static struct hooks cache;

	set(cache.count, value); // => store struct hooks.count variable=cache
	keep(&cache);
}

opaque void callee(void)
{
	barrier();
}

opaque void branches(void)
{
	callee();    // => none
	hooks.run(); // => load struct hooks.run storage=global variable=hooks
	barrier();
}

int main(void)
{
	active = &config;
	hooks.run = callee;
	store_scalar(1);
	load_member();
	far_member();
	follow();
	indexed(2);
	folded_index(1);
	read_only(3);
	neighbours(1);
	sweep();
	local_static(1);
	local_static_twin(1);
	branches();
	return read_neighbours() != 3;
}
