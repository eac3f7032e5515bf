// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* An index, by cookie, of the deferred call chains that wait in the queue. */
#include <errno.h>
#include <search.h>

#include "lib/perfdata/perfdata.h"

#define COOKIE_SIZE 8

/*
 * The tree's keys are the record bodies, each of which is a cookie, a count and
 * that many addresses.
 */
static int by_cookie(const void *left, const void *right)
{
	return memcmp(left, right, COOKIE_SIZE);
}

static struct reader addresses_in(struct reader body)
{
	read_bytes(&body, COOKIE_SIZE);
	return read_array(&body, read_u64(&body), sizeof(uint64_t));
}

static bool is_whole(const struct perfdata *data, const uint8_t *body, size_t size)
{
	return addresses_in((struct reader){ body, size, data->big_endian, false }).left;
}

int deferred_add(struct perfdata *data, const uint8_t *body, size_t size)
{
	return !is_whole(data, body, size) || tsearch(body, &data->deferred, by_cookie) ? 0 :
											  -ENOMEM;
}

void deferred_remove(struct perfdata *data, const uint8_t *body, size_t size)
{
	if (is_whole(data, body, size))
		tdelete(body, &data->deferred, by_cookie);
}

struct reader deferred_chain(const struct perfdata *data, const uint8_t *cookie)
{
	const uint8_t *const *found =
		(const uint8_t *const *)tfind(cookie, &data->deferred, by_cookie);

	if (!found)
		return (struct reader){};
	return addresses_in((struct reader){ *found, UINT16_MAX, data->big_endian, false });
}

static void leave_body(void *body)
{
	(void)body;
}

void deferred_free(struct perfdata *data)
{
	tdestroy(data->deferred, leave_body);
}
