// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * x86's absolute operands at addresses whose top bit is set: above 2 GiB on i386, where they are
 * zero-extended, and in x86_64's kernel half, where a disp32 is sign-extended. Address 0 is an
 * operand that was never relocated, even when a variable lies there.
 *
 * @arch: x86
 * @kind: image
 * @variants: gcc-O2-nopie clang-O2-nopie gcc-O0-dw4-nopie
 * @unit assembly: -x assembler-with-cpp
 * @flags [x86_64]: -mcmodel=kernel
 * @ldflags [i386]: -Wl,-Ttext=0xc1000000,-Tdata=0xc2000000,-Tbss=0xc3000000
 * @ldflags [x86_64]: -Wl,-Ttext=0xffffffff81000000,-Tdata=0xffffffff82000000
 * @ldflags [x86_64]: -Wl,-Tbss=0xffffffff83000000
 * @ldflags: -Wl,--section-start=.zero=0
 * @shape [i386] code scalars: mov %e\w+,0xc3000\w{3}$
 * @shape [i386 !O0] code indexed: -0x3c\w{6}\(,%e\w+,8\)
 * @shape [x86_64 !O0] code indexed: -0x7c\w{6}\(,%r\w+,8\)
 * @shape [x86_64] code without_frame_base: 0xffffffff83000\w{3}
 * @shape code address_zero: mov 0x0,%e
 * @shape elf: 0+ 4 OBJECT GLOBAL DEFAULT \d+ at_zero
 * @shape code branches: call [0-9a-f]+ <scalars>
 */
#ifdef UNIT_ASSEMBLY

/* Assembly has no frame base, and "no base register" must not be taken for that. */
/* clang-format off */
	.text
	.type without_frame_base, @function
without_frame_base:
	mov console + 4, %ecx // => load struct device.state storage=global variable=console
	ret
	.size without_frame_base, . - without_frame_base
	.section .note.GNU-stack, "", @progbits
/* clang-format on */

#else

#include "cases/case.h"

struct entry {
	int key;
	int hits;
};

struct device {
	int id;
	int state;
	void (*probe)(void);
};

int counter;
struct device console;
struct device *boot_device = &console;
struct entry entries[32];
int at_zero __attribute__((section(".zero"))) = 1;

opaque void scalars(int value)
{
	set(counter, value); // => store int storage=global variable=counter
	keep(console.state); // => load struct device.state offset=4 variable=console
}

opaque void follow(void)
{
	keep(boot_device->state); // => struct device * variable=boot_device
				  // => struct device.state storage=pointer
}

opaque void indexed(long i)
{
	keep(entries[i].hits); // => struct entry.hits storage=global variable=entries
}

opaque void address_zero(void)
{
	__asm__ volatile("mov 0, %%ecx" ::: "ecx"); // => load unknown
}

opaque void branches(void)
{
	scalars(1);	 // => none
	console.probe(); // => load struct device.probe variable=console
	barrier();
}

void _start(void)
{
	follow();
	indexed(1);
	branches();
}

#endif
