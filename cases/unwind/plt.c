// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A sample inside a PLT stub: the GOT is made unreadable, so that the stub's load faults. GNU ld
 * describes x86's stubs with an expression, and ppc64's plainly; the others have no CFI.
 *
 * @variants: gcc-O2 clang-O2 clang-O3-dw4-nopie
 * @ldflags: -Wl,-z,lazy
 * @shape elf: _JU?MP_SLOT? .* getppid
 */
#include <dlfcn.h>
#include <signal.h>

#include "cases/case.h"
#include "cases/sample.h"

/* Not in .data, which shares the GOT's page. */
static __thread void (*leave)(int status);

static void on_fault(int number)
{
	leave(number != SIGSEGV);
}

/* The page of the first word that a stub reads. The loader relocates the entry on most machines. */
static char *got_page(void)
{
	const ElfW(Addr) bias = _r_debug.r_map->l_addr;
	const ElfW(Dyn) *entry = _DYNAMIC;
	const ElfW(Rel) * first;

	while (entry->d_tag != DT_JMPREL)
		entry++;
	first = (const ElfW(Rel) *)(entry->d_un.d_ptr + (entry->d_un.d_ptr < bias ? bias : 0));
	return (char *)((bias + first->r_offset) & -(size_t)getpagesize());
}

opaque void caller(char *page)
{
	mprotect(page, 1, PROT_NONE);
	keep(getppid());
}

int main(void)
{
	char *page = got_page();

	leave = (void (*)(int))dlsym(dlopen(NULL, RTLD_LAZY), "_exit");
	if (!leave || signal(SIGSEGV, on_fault) == SIG_ERR)
		abort();
	sample_page = page;
	print_expectation("chain", "getppid@plt caller " FROM_MAIN);
	caller(page);
	return 1;
}
