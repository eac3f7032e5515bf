// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * From a real sample to a member. Each access is the first to touch its page, and its object
 * starts that page, so the address that the kernel reports gives the true offset.
 *
 * @variants: gcc-O2 clang-O2-nopie gcc-O0-dw4
 * @shape elf: OBJECT .* statistics$
 * @shape [pie] elf: Type: DYN
 * @shape [nopie] elf: Type: EXEC
 */
#include <stdlib.h>
#include <sys/mman.h>

#include "cases/case.h"

#define LARGEST_PAGE 65536

struct request {
	int id;
	int state;
	struct {
		short port;
		short flags;
	} peers[4];
	struct request *next;
	int data[];
};

struct statistics {
	int started;
	int finished;
	char rest[LARGEST_PAGE];
};

struct statistics statistics __attribute__((aligned(LARGEST_PAGE)));

opaque struct request *fresh_request(void)
{
	void *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (page == MAP_FAILED)
		abort();
	return page;
}

opaque void touch(const struct request *one, struct request *other, struct request *third)
{
	keep(one->state);	       // => load struct request.state sampled
	set(other->peers[2].flags, 1); // => store struct request.peers[].flags sampled
	set(third->data[100], 1);      // => store struct request.data[] sampled
}

opaque void follow(const struct request *request)
{
	keep(request->next->state); // => struct request.next; struct request.state sampled
}

opaque void count(void)
{
	set(statistics.finished, 1); // => struct statistics.finished storage=global sampled
}

int main(void)
{
	struct request *head = fresh_request();

	touch(fresh_request(), fresh_request(), fresh_request());
	head->next = fresh_request();
	follow(head);
	count();
	return 0;
}
