// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Walks a list that does not fit the cache, which is the worst case for the model. */
#include <stdio.h>

#define NODES 10000
#define WALKS 3000

static struct node {
	long key;
	char cold[120];
	long visits;
	struct node *next;
} nodes[NODES];

int main(void)
{
	long sum = 0;

	for (int i = 0; i < NODES - 1; i++)
		nodes[i] = (struct node){ .key = i, .next = &nodes[i + 1] };
	for (int i = 0; i < WALKS; i++) {
		for (struct node *node = nodes; node; node = node->next) {
			sum += node->key;
			node->visits++;
		}
	}
	return printf("%ld\n", sum) < 0;
}
