// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Code in anonymous memory, as a JIT compiler makes it: no file describes it, but it keeps frame
 * pointers or the back chain. On arm64 a frame record does not give the caller's SP, which its CFI
 * needs.
 *
 * @variants: gcc-O2 clang-O2 gcc-O0-dw4-nopie
 */
#include <string.h>

#include "cases/case.h"
#include "cases/sample.h"

typedef void jit_fn(void (*callback)(void));

/* Calls itself once, and then its argument. Each frame has room for locals beside its record. */
__attribute__((visibility("hidden"))) extern const char template[], template_end[];
__asm__(".pushsection .rodata\n.balign 4\ntemplate:\n"
#if defined(__x86_64__)
	"push %rbp; mov %rsp, %rbp; sub $32, %rsp; call 1f; leave; ret\n"
	"1: push %rbp; mov %rsp, %rbp; sub $16, %rsp; call *%rdi; leave; ret\n"
#elif defined(__i386__)
	"push %ebp; mov %esp, %ebp; sub $24, %esp; mov 8(%ebp), %eax; call 1f; leave; ret\n"
	"1: push %ebp; mov %esp, %ebp; sub $8, %esp; call *%eax; leave; ret\n"
#elif defined(__arm__)
	".arm; push {r11, lr}; mov r11, sp; sub sp, #32; bl 1f; mov sp, r11; pop {r11, pc}\n"
	"1: push {r11, lr}; mov r11, sp; sub sp, #16; blx r0; mov sp, r11; pop {r11, pc}; .thumb\n"
#elif defined(__riscv)
	"add sp, sp, -48; sd ra, 40(sp); sd s0, 32(sp); add s0, sp, 48; jal 1f\n"
	"ld ra, 40(sp); ld s0, 32(sp); add sp, sp, 48; ret\n"
	"1: add sp, sp, -32; sd ra, 24(sp); sd s0, 16(sp); add s0, sp, 32; jalr a0\n"
	"ld ra, 24(sp); ld s0, 16(sp); add sp, sp, 32; ret\n"
#elif defined(__powerpc64__)
	"mflr 0; std 0, 16(1); stdu 1, -64(1); bl 1f; addi 1, 1, 64; ld 0, 16(1); mtlr 0; blr\n"
	"1: mflr 0; std 0, 16(1); stdu 1, -48(1); mr 12, 3; mtctr 12; bctrl\n"
	"addi 1, 1, 48; ld 0, 16(1); mtlr 0; blr\n"
#elif defined(__s390x__)
	"stmg %r14, %r15, 112(%r15); lgr %r1, %r15; aghi %r15, -192; stg %r1, 0(%r15)\n"
	"bras %r14, 1f; lmg %r14, %r15, 304(%r15); br %r14\n"
	"1: stmg %r14, %r15, 112(%r15); lgr %r1, %r15; aghi %r15, -176; stg %r1, 0(%r15)\n"
	"basr %r14, %r2; lmg %r14, %r15, 288(%r15); br %r14\n"
#else
	"stp x29, x30, [sp, -48]!; mov x29, sp; bl 1f; ldp x29, x30, [sp], 48; ret\n"
	"1: stp x29, x30, [sp, -32]!; mov x29, sp; blr x0; ldp x29, x30, [sp], 32; ret\n"
#endif
	"template_end:\n.popsection");

opaque void callback(void)
{
	sample_here();
}

opaque void enter(jit_fn *code)
{
	char locals[200];

	keep(&locals[0]);
	code(callback);
	keep(&locals[0]);
}

int main(void)
{
	size_t size = (size_t)((uintptr_t)template_end - (uintptr_t)template);
	char *code = mmap(NULL, size, PROT_READ | PROT_WRITE | PROT_EXEC,
			  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (code == MAP_FAILED)
		abort();
	memcpy(code, template, size);
	__builtin___clear_cache(code, code + size);
	expect_chain("callback * ~* ~enter " FROM_MAIN);
	enter((jit_fn *)code);
	return 0;
}
