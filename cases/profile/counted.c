// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A program whose accesses are known, for exact.sh. Its first argument names what it does. With
 * -DLIBRARY it is a library, and with -DBARE it needs no C library and ends in a trap.
 */
#define opaque __attribute__((noinline))

#ifndef ROUNDS
#define ROUNDS 1000
#endif

struct account {
	long read, written;
	long wide __attribute__((vector_size(16)));
};

struct account account __attribute__((aligned(256)));

/* A loop of one access tells whether executions are told from the pieces of a wide access. */
opaque void use_account(volatile struct account *user)
{
	for (int i = 0; i < 3 * ROUNDS; i++)
		(void)user->read;
	for (int i = 0; i < 2 * ROUNDS; i++)
		user->written = i;
}

#if defined(BARE)

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void _start(void)
{
	use_account(&account);
	__builtin_trap();
}

#elif !defined(LIBRARY)

#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define POOL_SIZE (1 << 20)
#define PROBES 50000

struct pair {
	long left, right;
} pair __attribute__((aligned(256)));

struct __attribute__((packed)) unaligned {
	uint32_t word;
};

static char pool[POOL_SIZE] __attribute__((aligned(4096)));
static pthread_barrier_t both;

opaque static void use_wide(volatile struct account *user)
{
	for (int i = 0; i < ROUNDS; i++)
		user->wide = (__typeof__(user->wide)){ i, i };
}

static void *use_half(void *half)
{
	pthread_barrier_wait(&both);
	for (int i = 0; i < 5 * ROUNDS; i++)
		if (half)
			((volatile struct pair *)&pair)->right = i;
		else
			((volatile struct pair *)&pair)->left = i;
	use_account(&account);
	pthread_barrier_wait(&both);
	return NULL;
}

static void run_threads(unsigned int at_once)
{
	pthread_t threads[2];

	pthread_barrier_init(&both, NULL, at_once);
	for (unsigned int i = 0; i < 2; i++) {
		pthread_create(&threads[i], NULL, use_half, i ? &pair : NULL);
		if (at_once == 1)
			pthread_join(threads[i], NULL);
	}
	for (unsigned int i = 0; at_once == 2 && i < 2; i++)
		pthread_join(threads[i], NULL);
}

static void use_library(const char *path)
{
	void *library = dlopen(path, RTLD_NOW);
	void (*use)(struct account *) = library ? dlsym(library, "use_account") : NULL;

	if (!use)
		abort();
	printf("%p\n", use);
	use(&account);
	dlclose(library);
}

/* These crowd into few sets, and some of them span two lines. */
static inline uint32_t next_offset(uint32_t *state)
{
	*state = *state * 1664525 + 1013904223;
	return *state >> 12 & 0x5a0bf;
}

opaque static void probe(void)
{
	uint32_t state = 0;

	for (int i = 0; i < PROBES; i++)
		(void)((volatile struct unaligned *)(pool + next_offset(&state)))->word;
}

/* Moves the line to the front of its set, and tells whether it was missing. */
static int misses(uint32_t *set, unsigned int ways, uint32_t line)
{
	unsigned int way = 0;
	int missing;

	while (way < ways - 1 && set[way] != line + 1)
		way++;
	missing = set[way] != line + 1;
	memmove(set + 1, set, way * sizeof(*set));
	*set = line + 1;
	return missing;
}

/* Prints what probe() must miss. Nothing has touched the pool before. */
static void predict(unsigned int sets, unsigned int ways, unsigned int line_size)
{
	uint32_t *lines = calloc((size_t)sets * ways, sizeof(*lines)), state = 0;
	int total = 0;

	for (int i = 0; lines && i < PROBES; i++) {
		uint32_t offset = next_offset(&state);
		int missed = 0;

		for (uint32_t line = offset / line_size; line <= (offset + 3) / line_size; line++)
			missed |= misses(lines + (size_t)(line % sets) * ways, ways, line);
		total += missed;
	}
	printf("%d\n", total);
	free(lines);
}

static unsigned int number(const char *text)
{
	return (unsigned int)strtoul(text, NULL, 10);
}

int main(int argc, char **argv)
{
	const char *mode = argc > 1 ? argv[1] : "";

	use_account(&account);
	use_wide(&account);
	/* QEMU translates for threads from here on, though there are none yet. */
	if (strcmp(mode, "shared") == 0 &&
	    mmap(NULL, 1, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED) {
		use_account(&account);
		run_threads(2);
	}
	if (strcmp(mode, "threads") == 0)
		run_threads(number(argv[2]));
	if (strcmp(mode, "fork") == 0) {
		pid_t child = fork();

		use_account(&account);
		waitpid(child, NULL, 0);
	}
	if (strcmp(mode, "exec") == 0)
		return execv(argv[2], argv + 2) ? 3 : 0;
	for (int i = 2; strcmp(mode, "dlopen") == 0 && i < argc; i++)
		use_library(argv[i]);
	if (strcmp(mode, "cache") == 0) {
		predict(number(argv[2]), number(argv[3]), number(argv[4]));
		probe();
	}
	return 0;
}

#endif
