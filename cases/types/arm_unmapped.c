// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A file without mapping symbols. Its functions' symbols tell A32 from Thumb, and only the loads
 * show the literals and tables among them. Read as code, those would be a path that no edge leads
 * to, and would spoil what r2 is known to hold where that path ends.
 *
 * @arch: arm
 * @variants: gcc-O2 clang-O2-nopie
 * @flags: -mthumb
 * @ldflags: -Wl,--discard-all
 * @shape no-elf: \$t
 */
#include "cases/case.h"

struct item {
	int key;
	struct item *next;
};

#define run(code, item) __asm__ volatile(code : : "l"(item) : "r1", "r2", "r3", "cc")
#define NEXT "ldr r2, [%0, #4];"
#define LITERAL "ldr r3, 1f; b 2f; .balign 4; 1: .word 0x30013001; 2:"
#define DOUBLE "adr r3, 1f; ldrd r1, r3, [r3]; b 2f; .balign 4; 1: .word 0x30013001, 1; 2:"
#define TABLE "ldr r3, [%0]; cmp r3, #1; bhi 1f; tbb [pc, r3]; .byte 2, 2; 1: nop;"

opaque void thumb(struct item *item)
{
	run(NEXT LITERAL, item);
	run("ldr r3, [r2]", item); // => struct item.key
	run(NEXT DOUBLE, item);
	run("ldr r3, [r2]", item); // => struct item.key
	run(NEXT TABLE, item);
	run("ldr r3, [r2]", item); // => struct item.key
}

__attribute__((target("arm"))) opaque void a32(struct item *item)
{
	run(NEXT LITERAL, item);
	run("ldr r3, [r2]", item); // => struct item.key
}

int main(void)
{
	static struct item item = { .next = &item };

	thumb(&item);
	a32(&item);
	return 0;
}
