// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * What RISC-V's RVA23 profile adds: scaled adds, bit instructions, conditional zeroing and vectors.
 * It is an image, since the guest's processor lacks some, and so does objdump after the C library's
 * start-up code.
 *
 * @arch: riscv64
 * @variants: gcc-O2-nopie clang-O2-nopie
 * @kind: image
 * @flags [gcc]: -march=rv64gc_zba_zbb_zbs
 * @flags [clang]: -march=rv64gcv_zba_zbb_zbs_zicond
 * @shape code scaled: ^sh3add \w
 * @shape code scaled: ^sh2add\.uw
 * @shape code single_bits: ^bclri?
 * @shape [clang] code either: ^or a\d,a\d,a\d
 * @shape [clang] no-code either: ^(b|and)
 * @shape [clang] code vectorised: ^v(l\d+re|le)32\.v
 */
#include "cases/case.h"

struct entry {
	long key;
	long value;
	long age;
};

struct cache {
	long hits;
	long keys[4];
	int ages[8];
	struct entry entries[4];
	struct entry *newest, *oldest;
	unsigned long low : 40, valid : 1, high : 23;
};

struct samples {
	long count;
	int values[1024];
};

opaque void scaled(struct cache *cache, long index, unsigned int narrow)
{
	keep(cache->keys[index]);	   // => struct cache.keys[]
	keep(cache->ages[narrow]);	   // => struct cache.ages[]
	keep(cache->entries[index].value); // => struct cache.entries[].value
}

opaque void single_bits(struct cache *cache)
{
	set(cache->valid, 0); // => struct cache.valid
}

opaque void either(struct cache *cache, int newest)
{
	void *one = cache->newest, *other = cache->oldest;

	keep(one);
	keep(other);
	keep(((struct entry *)(newest ? one : other))->age); // => struct entry.age
}

opaque void vectorised(struct samples *samples)
{
	for (int i = 0; i < 1024; i++)
		samples->values[i] += 3; // => struct samples.values[]
}

void _start(void)
{
}
