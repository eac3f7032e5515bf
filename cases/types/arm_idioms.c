// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * What 32-bit arm code does in ways of its own. Each function is built as Thumb and, in the second
 * unit, as A32.
 *
 * @arch: arm
 * @flags: -march=armv7-a -mfpu=neon
 * @unit assembly: -x assembler-with-cpp
 * @unit thumb: -mthumb -mtp=cp15
 * @unit a32: -marm -mtp=soft
 * @shape elf: NOTYPE LOCAL .* \$a
 * @shape elf: NOTYPE LOCAL .* \$t
 * @shape elf: NOTYPE LOCAL .* \$d
 * @shape code either_thumb: ^ite eq
 * @shape code chained_a32: ^ldrne r\d+, \[r\d+, #4\]
 * @shape [!O0] code dispatch_thumb: ^tb[bh] \[pc
 * @shape [!O0] code dispatch_a32: ^(add|ldr)(ls)? pc,
 * @shape code thread_thumb: ^mrc 15, 0, \w+, cr13, cr0, \{3\}
 * @shape code thread_a32: ^blx? .*<__aeabi_read_tp>
 * @shape [nopie !Os] code global_thumb: ^movt
 * @shape [pie] code global_thumb: ^add r\d+, pc$
 * @shape [pie] code global_a32: ^ldr r\d+, \[pc, #
 */
#ifdef UNIT_ASSEMBLY

/* GNU as has this function start at an odd address in its debug info. */
/* clang-format off */
	.syntax unified
	.thumb
	.globl title_length
	.type title_length, %function
title_length:
	ldr r0, 2f
1:	add r0, pc
	ldr r0, [r0, #4] // => load struct label.length storage=global
	bx lr
	.balign 4
2:	.word title - 1b - 4
	.size title_length, . - title_length
	.section .note.GNU-stack, "", %progbits
/* clang-format on */

#else

#include "cases/case.h"

struct item {
	int key;
	struct item *next;
	short low, high;
	float weight;
	double mass;
};

struct label {
	const char *text;
	int length;
};

struct pair {
	int first, second;
};

struct point {
	float x, y;
};

extern struct label title;
extern __thread struct pair scratch;

int run_thumb(struct item *item);
int run_a32(struct item *item);
struct pair split_thumb(struct label *label), split_a32(struct label *label);

#ifdef UNIT_MAIN

struct label title = { "title", 5 };
__thread struct pair scratch;

int main(void)
{
	static struct item item = { .next = &item };

	return run_thumb(&item) + run_a32(&item);
}

#else

#ifdef __thumb__
#define own(name) name##_thumb
#define other(name) name##_a32
#else
#define own(name) name##_a32
#define other(name) name##_thumb
#endif

/* No variable has the types in these, so they come from the instructions alone. */
#define run(code, ...) \
	__asm__ volatile(code : : __VA_ARGS__ : "r2", "r3", "ip", "d0", "d1", "cc", "memory")
#define EITHER "cmp %0, #0; ite eq; ldreq r3, [%1, #4]; movne r3, %1; ldr r3, [r3]"
#define APART "cmp %0, #0; itete eq; moveq r3, %1; movne r3, %2; ldreq ip, [r3]; movne ip, #0"
#define MAYBE "mov r3, %2; cmp %0, #0; it ne; movne r3, %1; ldr r3, [r3, #4]"
#define CHAINED "mov r3, %0; cmp r3, #0; itt ne; movne r3, %1; ldrne r3, [r3, #4]"
#define RETESTED "mov r3, %2; cmp %0, #0; itt ne; movne r3, %1; cmpne %0, #1; it eq; ldreq ip, [r3]"

/* Just one side of an if-then-else runs, so nothing is left of what r3 held before. */
opaque void own(either)(int which, struct item *item, struct label *label)
{
	run("mov r3, %2;" EITHER, "r"(which), "r"(item), "r"(label));
	// => struct item.next; struct item.key
	run(APART, "r"(which), "r"(item), "r"(label)); // => struct item.key
	run(MAYBE, "r"(which), "r"(item), "r"(label));
	// => ambiguous struct item.next | struct label.length
}

/* Instructions under one condition all run or are all skipped, until the flags change. */
opaque void own(chained)(int which, struct item *item, struct label *label)
{
	run(CHAINED, "r"(which), "r"(item)); // => struct item.next
	run(RETESTED, "r"(which), "r"(item), "r"(label));
	// => ambiguous struct item.key | struct label.text
}

opaque void own(several)(struct item *item)
{
	run("ldm %0, {r3, ip}; ldr r3, [ip, #12]", "r"(item));
	// => struct item.key; struct item.next; struct item.weight
	run("add ip, %0, #8; ldmdb ip!, {r2, r3}; ldr r3, [ip, #12]", "r"(item));
	// => struct item.key; struct item.next; struct item.weight
	run("mov ip, %0; ldr r3, [ip], #8; ldrsh r3, [ip, #2]!; ldrh r3, [ip, #-2]", "r"(item));
	// => struct item.key; struct item.high; struct item.low
	run("vldr s0, [%0, #12]; vldr d1, [%0, #16]", "r"(item));
	// => struct item.weight size=4; struct item.mass size=8
	run("mov ip, %0; vld1.32 {d0}, [ip]!; vld1.16 {d1[0]}, [ip]", "r"(item));
	// => struct item.key,next size=8; struct item.low size=2
}

#define next_of(next) ((struct item *)(next))

/* The cases get their type only along the edges of the table. */
opaque void own(dispatch)(struct item *item, unsigned int which)
{
	void *next = item->next;

	keep(next);
	switch (which) {
	case 0:
		keep(next_of(next)->key); // => struct item.key
		break;
	case 1:
		keep(next_of(next)->low); // => struct item.low
		break;
	case 2:
		keep(next_of(next)->high); // => struct item.high
		break;
	case 3:
		set(next_of(next)->key, 3); // => struct item.key
		break;
	case 4:
		set(next_of(next)->low, 4); // => struct item.low
		break;
	case 5:
		set(next_of(next)->high, 5); // => struct item.high
		break;
	}
}

opaque void own(global)(void)
{
	keep(title.length); // => struct label.length storage=global variable=title
}

opaque void own(thread)(void)
{
	keep(scratch.second); // => struct pair.second storage=tls variable=scratch
}

/* A struct of over one word is returned in memory, so the argument is in r1. */
opaque struct pair own(split)(struct label *label)
{
	struct pair pair = { 0 };

	set(pair.first, label->length); // => struct label.length; maybe struct pair.*
	return pair;
}

/* One of floats alone is not. */
opaque struct point own(place)(struct item *item)
{
	keep(item->key); // => struct item.key
	return (struct point){ 1, 2 };
}

#define length_of(raw) (((struct label *)(raw))->length)

opaque void own(pass)(void *label)
{
	keep(length_of(label)); // => struct label.length
	keep(other(split)(label).first);
}

int own(run)(struct item *item)
{
	own(either)(0, item, &title);
	own(chained)(0, item, &title);
	own(several)(item);
	own(dispatch)(item, 0);
	own(global)();
	own(thread)();
	own(place)(item);
	own(pass)(&title);
	return 0;
}

#endif
#endif
