// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Spends its time in a std::map, and in a leaf that two functions call. */
#include <cstdio>
#include <map>
#include <vector>

#define opaque extern "C" __attribute__((noinline))

struct order {
	long id;
	char note[56];
	long quantity, price;
};

opaque bool is_known(const std::map<unsigned int, long> &known, unsigned int key)
{
	return known.find(key) != known.end(); /* the own line */
}

/* The samples for the load of quantity, which misses the caches, land on the load of price. */
opaque long worth(const volatile order *one)
{
	long quantity = one->quantity;

	return quantity + one->price;
}

opaque long often(const std::vector<order> &orders)
{
	long sum = 0;

	for (unsigned int i = 0; i < 3000000; i++)
		sum += worth(&orders[i * 2654435761U % orders.size()]);
	return sum;
}

opaque long seldom(const std::vector<order> &orders)
{
	long sum = 0;

	for (unsigned int i = 0; i < 600000; i++)
		sum += worth(&orders[i * 2246822519U % orders.size()]);
	return sum;
}

int main()
{
	const std::vector<order> orders(1 << 20);
	std::map<unsigned int, long> known;
	long sum = often(orders) + seldom(orders);

	for (unsigned int i = 0; i < 20000; i++)
		known[i * 2654435761U] = 1;
	for (unsigned int i = 0; i < 300000; i++)
		sum += is_known(known, i * 2246822519U);
	return std::printf("%ld\n", sum) < 0;
}
