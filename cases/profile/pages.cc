// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* As pages.c. The members are only read, and all their bytes are zero. */
#include <sys/mman.h>

#include <map>
#include <string>
#include <vector>

#define opaque __attribute__((noipa))

namespace exchange
{
struct fill {
	long quantity;
};

template <typename T> struct order {
	std::string symbol;
	std::vector<fill> fills;
	T notes;
};
} // namespace exchange

using Order = exchange::order<std::map<std::string, std::vector<exchange::fill>>>;

static opaque Order *untouched()
{
	return (Order *)mmap(nullptr, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static opaque size_t sizes(const Order *a, const Order *b, const Order *c)
{
	return a->symbol.size() + b->fills.size() + c->notes.size();
}

int main()
{
	for (int i = 0; i < 300; i++)
		sizes(untouched(), untouched(), untouched());
}
