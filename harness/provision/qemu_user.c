// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The qemu-user in the cache, which profiles share with the oracle. */
#include "harness/provision/cache.h"
#include "harness/provision/provision.h"

#define ENTRY "oracle/qemu-1"

void qemu_user_fetch(void)
{
	cache_fetch(cache_path(ENTRY), "qemu-user", ARGV("setup-qemu-user"));
}

void qemu_user_command(const struct arch *arch, GPtrArray *argv)
{
	const char *const *words =
		ARGV(cache_path(ENTRY "/loader"), "--library-path", cache_path(ENTRY "/libraries"),
		     cache_path(format(ENTRY "/root/usr/bin/%s", arch->qemu_user)));

	qemu_user_fetch();
	for (; *words; words++)
		g_ptr_array_add(argv, (char *)*words);
}
