/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
#ifndef CASES_TRACE_KERNEL_TINY_H
#define CASES_TRACE_KERNEL_TINY_H

extern volatile int seen;

void start_kernel(void);
void fault(void);
void patched(void);
void secondary(void);
void firmware(unsigned long call, unsigned long cpu, void (*entry)(void), volatile int *context);
int check(int value);
void rules(void);
void never(void);

static inline void note(int value) /* is: covered note 1 2 */
{
	if (value > 100)  /* is: covered note 1 2 */
		never();  /* is: uncovered note */
	seen = value + 1; /* is: covered note 1 2 */
}

#endif
