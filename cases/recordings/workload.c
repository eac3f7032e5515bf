// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What perf records in a guest: a known number of page faults, in a thread and in a child too. */
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAGES 10
#define noinline __attribute__((noinline))

static volatile int finished;

static noinline void touch(volatile char *page)
{
	*page = 1;
}

static noinline void *touch_pages(void *unused)
{
	size_t size = (size_t)sysconf(_SC_PAGESIZE);
	char *pages = mmap(NULL, PAGES * size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			   -1, 0);

	if (pages == MAP_FAILED)
		abort();
	for (size_t i = 0; i < PAGES; i++)
		touch(pages + i * size);
	return unused;
}

static noinline void *in_thread(void *unused)
{
	touch_pages(unused);
	finished++;
	return NULL;
}

static noinline void in_child(void)
{
	touch_pages(NULL);
	_exit(0);
}

int main(void)
{
	pthread_t thread;
	int status;

	touch_pages(NULL);
	if (pthread_create(&thread, NULL, in_thread, NULL) || pthread_join(thread, NULL))
		return EXIT_FAILURE;
	if (fork() == 0)
		in_child();
	return wait(&status) < 0 || status ? EXIT_FAILURE : EXIT_SUCCESS;
}
