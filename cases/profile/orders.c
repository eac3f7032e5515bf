// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A program with one hot member: it walks orders that lie all over the heap, so the load of
 * `quantity` misses the caches. `price` is read just after it, from the same line, and is where a
 * timer's samples land.
 */
#include <stdio.h>
#include <stdlib.h>

#define ORDERS 300007
#define STEP 104729 /* has no factor in common with ORDERS */
#define ROUNDS 60

struct order {
	long id;
	char open;
	struct order *parent;
	char customer[40];
	long quantity;
	long price;
	char note[48];
};

static __attribute__((noinline)) long turnover(volatile struct order **orders)
{
	long sum = 0;

	for (long i = 0; i < ORDERS; i++) {
		long quantity = orders[i]->quantity;

		sum += quantity * orders[i]->price;
	}
	return sum;
}

int main(void)
{
	struct order *pool = aligned_alloc(64, ORDERS * sizeof(*pool));
	volatile struct order **orders = calloc(ORDERS, sizeof(*orders));
	long sum = 0;

	if (!pool || !orders)
		abort();
	for (long long i = 0; i < ORDERS; i++) {
		orders[i] = &pool[i * STEP % ORDERS];
		orders[i]->id = (long)i;
		orders[i]->quantity = (long)i % 7;
		orders[i]->price = 3;
	}
	for (int round = 0; round < ROUNDS; round++)
		sum += turnover(orders);
	printf("%ld\n", sum);
	free((void *)orders);
	free(pool);
	return 0;
}
