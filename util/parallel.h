/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Spreads numbered tasks over threads. */
#ifndef UTIL_PARALLEL_H
#define UTIL_PARALLEL_H

#include <stddef.h>

#define MAX_THREADS 64

/* @wanted, or for 0 the cores that this process may use; but at most MAX_THREADS. */
unsigned int thread_count(unsigned int wanted);

/*
 * Starts the tasks in order, and returns when all are done. The caller is thread 0, so the work
 * gets done even if no other thread can be started.
 */
typedef void task_fn(void *context, unsigned int thread, size_t task);
void run_in_parallel(unsigned int threads, size_t tasks, task_fn *run, void *context);

#endif
