// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A sample inside a PLT stub: the GOT is made unreadable, so that the stub's load faults. GNU ld
 * describes x86's stubs with an expression; lld, and both linkers on arm64, give them no CFI.
 *
 * @variants: gcc-O2 clang-O2 clang-O3-dw4-nopie
 * @ldflags: -Wl,-z,lazy
 * @shape code: getppid@plt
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

/* The page of the first word that a stub reads: three come before it. */
static char *got_page(void)
{
	const ElfW(Dyn) *entry = _DYNAMIC;

	while (entry->d_tag != DT_PLTGOT)
		entry++;
	return (char *)((entry->d_un.d_ptr + 3 * sizeof(void *)) & -(size_t)getpagesize());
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
	print_expectation("chain", "getppid@plt caller main ... _start");
	caller(page);
	return 1;
}
