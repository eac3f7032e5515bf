// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Accesses that are not one plain load or store of one member: strength-reduced and vectorised
 * loops, merged stores, register pairs, write-back, atomics and string instructions.
 *
 * @variants: default gcc-O3
 * @flags [i386]: -msse2
 * @flags [arm64]: -march=armv8.1-a
 * @shape [x86_64 O2] code reduced: ^add \$0x(18|c0|60),%r
 * @shape [x86 O3] code vectorised: ^padd
 * @shape [arm64 O3] code vectorised: ^add v\d+\.4s
 * @shape [x86_64 !O0] code merged: (l \$0x0|%e\w+),0x8\(%rdi\)
 * @shape [arm64 !O0] code pair: ^ldp x
 * @shape [arm64 O2] code write_back: \], #\d+|\]!
 * @shape [x86] code atomics: ^lock cmpxchg
 * @shape [arm64] code atomics: ^ldadd
 * @shape [ppc64le] code atomics: ^stwcx\.
 * @shape [riscv64] code atomics: ^amoadd\.w
 * @shape [riscv64] code atomics: ^sc\.w
 * @shape [arm64] code exclusive: ^stxr
 * @shape [x86] code strings: ^rep stos
 * @shape [x86] code strings: ^rep movs
 */
#include "cases/case.h"

struct particle {
	int id;
	int charge;
	int position[3];
	int mass;
};

struct signal {
	int length;
	int padding[3];
	int input[64];
	int output[64];
};

struct stats {
	int id;
	int kind;
	short reads;
	short writes;
	int errors;
};

struct extent {
	long id;
	long start;
	long stop;
};

struct lock {
	int id;
	int owner;
	int waiters;
	_Atomic int count;
};

struct buffer {
	int length;
	char bytes[60];
};

opaque void reduced(struct particle *particles, long count)
{
	for (long i = 0; i < count; i++) {
		keep(particles[i].charge); // => load struct particle.charge
		set(particles[i].mass, 1); // => store struct particle.mass
	}
}

opaque void backwards(struct particle *particles, long count)
{
	while (count--)
		keep(particles[count].mass); // => struct particle.mass
}

opaque void inner_array(struct signal *signal, int count)
{
	for (int i = 0; i < count; i++)
		set(signal->output[i], i); // => store struct signal.output[]
}

opaque void vectorised(struct signal *s)
{
	for (int i = 0; i < 64; i++)
		s->output[i] = s->input[i] + 7; // => load struct signal.input[]
						// => store struct signal.output[]
}

opaque void merged(struct stats *s)
{
	s->reads = s->writes = 0; // => [!O0] store struct stats.reads,writes offset=8 size=4
				  // => [O0] struct stats.reads; [O0] struct stats.writes
}

opaque void pair(const struct extent *extent)
{
	keep(extent->stop - extent->start); // => struct extent.start; struct extent.stop
}

opaque void copy(struct extent *to, const struct extent *from)
{
	set(*to, *from);
	// => [!riscv64] load struct extent.*; [!riscv64] store struct extent.*
	// => [riscv64 !Os] load struct extent.*; [riscv64 !Os] store struct extent.*
}

opaque void write_back(const struct extent *extent, const struct extent *end)
{
	for (; extent != end; extent++)
		keep(extent->id); // => struct extent.id offset=0
}

#define exchange_if(place, old, new) __sync_val_compare_and_swap(place, old, new)

opaque void atomics(struct lock *lock)
{
	keep(__sync_fetch_and_add(&lock->waiters, 1));
	// => struct lock.waiters; [!ppc64le !arm] update struct lock.waiters
	keep(exchange_if(&lock->owner, 0, 1));
	// => struct lock.owner; [!ppc64le !riscv64 !arm] update struct lock.owner
	keep(__atomic_load_n(&lock->owner, __ATOMIC_ACQUIRE)); // => load struct lock.owner
	__atomic_store_n(&lock->owner, 0, __ATOMIC_RELEASE);
	// => struct lock.owner; [!riscv64] store struct lock.owner
	lock->count++;
	// => struct lock.count; [!ppc64le !arm] update struct lock.count
}

#ifdef __aarch64__
#define increment(place)                                                                 \
	__asm__ volatile("1: ldxr w9, %0; add w9, w9, 1; stxr w10, w9, %0; cbnz w10, 1b" \
			 : "+Q"(place)::"x9", "x10")
#else
#define increment(place) (place)++
#endif

opaque void exclusive(struct lock *lock)
{
	increment(lock->waiters); // => [arm64] load struct lock.waiters; struct lock.waiters
}

#if defined(__x86_64__) || defined(__i386__)
#define fill(to, count)                                                                     \
	({                                                                                  \
		void *to_ = (to);                                                           \
		long left_ = (count);                                                       \
		__asm__ volatile("rep stosb" : "+D"(to_), "+c"(left_) : "a"(0) : "memory"); \
	})
#define move(to, from, count)                                                                  \
	({                                                                                     \
		void *to_ = (to), *from_ = (from);                                             \
		long left_ = (count);                                                          \
		__asm__ volatile("rep movsl" : "+D"(to_), "+S"(from_), "+c"(left_)::"memory"); \
	})
#else
#define fill(to, count) __builtin_memset(to, 0, count)
#define move(to, from, count) __builtin_memcpy(to, from, 4 * (count))
#endif

opaque void strings(struct buffer *buffer, struct signal *s, long count)
{
	fill(buffer->bytes, count);	  // => [x86] store struct buffer.bytes[]
	move(s->output, s->input, count); // => [x86] load struct signal.input[]
					  // => [x86] store struct signal.output[]
}

static struct particle cloud[20];
static struct signal wave;
static struct stats totals;
static struct extent extents[20];
static struct lock mutex;
static struct buffer text;

int main(void)
{
	reduced(cloud, 19);
	backwards(cloud, 19);
	inner_array(&wave, 63);
	vectorised(&wave);
	merged(&totals);
	pair(extents);
	copy(extents, extents + 1);
	write_back(extents, extents + 19);
	atomics(&mutex);
	exclusive(&mutex);
	strings(&text, &wave, 60);
	return 0;
}
