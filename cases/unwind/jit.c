// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Code in anonymous memory, as a JIT compiler makes it: no file describes it, but it keeps frame
 * pointers. On arm64 a frame record does not give the caller's SP, which its CFI needs.
 *
 * @arch: x86_64 i386 arm64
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
	expect_chain("callback * ~* ~enter main ... _start");
	enter((jit_fn *)code);
	return 0;
}
