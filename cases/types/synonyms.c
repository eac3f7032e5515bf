// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The unions and bit-fields of kernel code: second names, padding, links, and distant masks. */
#include "cases/case.h"

struct link {
	struct link *next;
};

struct area {
	union {
		unsigned long start;
		struct link free;
	};
	union {
		const unsigned long flags;
		unsigned long __flags;
	};
	union {
		long mapping;
		long _pool_pad;
	};
};

struct packet {
	unsigned char cloned : 1;
	unsigned char type : 6;
	unsigned char last : 1;
};

struct common {
	int family;
	int port;
};

struct socket {
	struct common common;
	int backlog;
};

struct request {
	struct common shared;
	short retries;
};

opaque void second_name(struct area *area)
{
	keep(area->flags); // => struct area.flags
}

opaque void padding(struct area *area)
{
	keep(area->mapping); // => struct area.mapping
}

opaque void reckoned(const struct area *area, unsigned long address)
{
	keep(address - area->start); // => struct area.start
}

opaque void either(const struct area *area)
{
	keep(area->start); // => ambiguous struct area.start | struct area.free.next
}

opaque void sign_bit(const struct packet *packet)
{
	if (packet->last) // => [!arm !ppc64le] load struct packet.last; maybe struct packet.last
		barrier();
}

opaque void pause(void)
{
	barrier();
}

opaque int mask_after_call(const volatile unsigned char *flags, const struct packet *packet)
{
	unsigned int unit = *(const volatile unsigned char *)packet;
	// => [!O0 !i386] load struct packet.cloned; [O0] maybe *

	pause();
	if (*flags)
		pause();
	return (int)(unit & (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 0x80 : 1));
}

opaque void whole_unit(struct packet *to, const struct packet *from)
{
	set(*to, *from); // => [!O0] load struct packet.cloned,type,last
			 // => [!O0] store struct packet.cloned,type,last
}

opaque void cast_of_one_head(struct socket *socket)
{
	struct request *request = (struct request *)socket;

	keep(request);
	keep(request->shared.port); // => [!O0 !i386] struct common.port offset=4
	keep(socket);
	keep(request);
}

static struct area heap;
static struct packet first, second;
static struct socket listener;
static unsigned char none;

int main(void)
{
	second_name(&heap);
	padding(&heap);
	reckoned(&heap, 1);
	either(&heap);
	sign_bit(&first);
	mask_after_call(&none, &first);
	whole_unit(&first, &second);
	cast_of_one_head(&listener);
	return 0;
}
