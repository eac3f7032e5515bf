/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What a case uses to keep the compiler from optimising its subject away. */
#ifndef CASES_CASE_H
#define CASES_CASE_H

/* A function that is compiled as if its callers were in another unit. */
#ifdef __clang__
#define opaque __attribute__((noinline, weak))
#else
#define opaque __attribute__((noipa))
#endif

/* A function that stays one, though the compiler may use what it knows of it. */
#define not_inlined __attribute__((noinline))
#define inlined inline __attribute__((always_inline))

/* Memory accesses are neither moved, merged nor dropped across it. */
#define barrier() __asm__ volatile("" ::: "memory")
/* A load and a store that stay on their own line: gcc gives a load the line of its user. */
#define keep(value) __asm__ volatile("" ::"r"(value) : "memory")
#define set(place, value)          \
	do {                       \
		(place) = (value); \
		barrier();         \
	} while (0)
/* The compiler forgets what @variable holds. */
#define hide(variable) __asm__ volatile("" : "+r"(variable))

#ifndef __cplusplus
#define container_of(pointer, type, member) \
	((type *)((char *)(pointer) - __builtin_offsetof(type, member)))
#endif

#endif
