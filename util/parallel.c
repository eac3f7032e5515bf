// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Threads that take tasks from one counter. */
#include "util/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "util/macros.h"

struct pool {
	task_fn *run;
	void *context;
	size_t tasks;
	atomic_size_t next_task;
	atomic_uint next_thread;
};

unsigned int thread_count(unsigned int wanted)
{
	cpu_set_t cpus;

	if (!wanted && !sched_getaffinity(0, sizeof(cpus), &cpus))
		wanted = (unsigned int)CPU_COUNT(&cpus);
	return min(max(wanted, 1), MAX_THREADS);
}

static void work(struct pool *pool, unsigned int thread)
{
	for (size_t task; (task = pool->next_task++) < pool->tasks;)
		pool->run(pool->context, thread, task);
}

static void *help(void *argument)
{
	struct pool *pool = argument;

	work(pool, ++pool->next_thread);
	return NULL;
}

void run_in_parallel(unsigned int threads, size_t tasks, task_fn *run, void *context)
{
	struct pool pool = { .run = run, .context = context, .tasks = tasks };
	pthread_t helpers[MAX_THREADS - 1];
	size_t started = 0;

	while (started + 1 < min(threads, tasks) &&
	       !pthread_create(&helpers[started], NULL, help, &pool))
		started++;
	work(&pool, 0);
	while (started)
		pthread_join(helpers[--started], NULL);
}
