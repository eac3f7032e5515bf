// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Two threads besides the first, each with its own chain, all alive when any is sampled.
 *
 * @variants: gcc-O2 clang-O2
 * @ldflags: -pthread
 */
#include <pthread.h>

#include "cases/case.h"
#include "cases/sample.h"

static pthread_barrier_t all;

opaque void meet(const char *names)
{
	expect_chain(names);
	pthread_barrier_wait(&all);
	sample_here();
	pthread_barrier_wait(&all);
}

opaque void helper(void)
{
	meet("meet helper second_thread");
	barrier();
}

static void *first_thread(void *unused)
{
	meet("meet first_thread");
	return unused;
}

static void *second_thread(void *unused)
{
	helper();
	return unused;
}

int main(void)
{
	pthread_t first, second;

	if (pthread_barrier_init(&all, NULL, 3) ||
	    pthread_create(&first, NULL, first_thread, NULL) ||
	    pthread_create(&second, NULL, second_thread, NULL))
		return 1;
	meet("meet " FROM_MAIN);
	return pthread_join(first, NULL) || pthread_join(second, NULL);
}
