/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Samples in signal handlers. The signal comes from a function's first instruction, so that taking
 * its PC for a return address would find another function.
 */
#include <setjmp.h>
#include <signal.h>

#include "cases/case.h"
#include "cases/sample.h"

#define INTERRUPTED "=* =victim provoke sample_in_handlers " FROM_MAIN

static sigjmp_buf resume;

/* After a trap, s390's PC would be that of the next instruction. */
opaque int victim(const volatile int *nowhere)
{
	return *nowhere;
}

opaque void handler(int number)
{
	sample_here();
	siglongjmp(resume, number);
}

/* On i386 it returns through another trampoline, with another frame. */
opaque void info_handler(int number, siginfo_t *info, void *context)
{
	(void)info, (void)context;
	sample_here();
	siglongjmp(resume, number);
}

opaque void raising_handler(int number)
{
	raise(SIGUSR1);
	keep(number);
}

opaque void provoke(const struct sigaction *action)
{
	if (sigaction(SIGSEGV, action, NULL))
		abort();
	if (!sigsetjmp(resume, 1))
		keep(victim(NULL));
}

opaque void sample_in_handlers(void)
{
	static char other_stack[128 * 1024];
	const stack_t other = { .ss_sp = other_stack, .ss_size = sizeof(other_stack) };

	if (sigaltstack(&other, NULL) || signal(SIGUSR1, handler) == SIG_ERR)
		abort();
	expect_chain("handler " INTERRUPTED);
	provoke(&(struct sigaction){ .sa_handler = handler });
	expect_chain("info_handler " INTERRUPTED);
	provoke(&(struct sigaction){ .sa_sigaction = info_handler, .sa_flags = SA_SIGINFO });
	expect_chain("handler =* =* ... raising_handler " INTERRUPTED);
	provoke(&(struct sigaction){ .sa_handler = raising_handler });
	/* A sample holds only the stack that the handler is on. */
	expect_cut_chain("handler " INTERRUPTED);
	provoke(&(struct sigaction){ .sa_handler = handler, .sa_flags = SA_ONSTACK });
	barrier();
}
