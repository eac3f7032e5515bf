// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Lists the titles of splats. Only the text is matched, since one report may come with different
 * levels and facilities.
 */
#include "harness/guest/splat.h"

#include <fnmatch.h>
#include <string.h>

#include "util/macros.h"

static const char *const titles[] = {
	/* WARN() and most of lockdep. */
	"WARNING[: ]*",
	/* KASAN, KCSAN, KMSAN, KFENCE, the slab's checks, sleeping in atomic context and more. */
	"BUG[: ]*",
	"\\[ BUG: *",
	"[Kk]ernel BUG at *",
	"KASAN: *",
	"UBSAN: *",
	"kmemleak: * new suspected memory leak*",
	/* The rest of lockdep. */
	"INFO: trying to register non-static key*",
	"INFO: possible *lock*",
	"INFO: inconsistent lock state*",
	/* Stalls. */
	"*BUG: soft lockup*",
	"*[Hh]ard LOCKUP*",
	"*INFO: rcu*detected*stall*",
	"INFO: task * blocked for more than *",
	"unregister_netdevice: waiting for *",
	/* An oops, in each architecture's words. */
	"Oops*",
	"Internal error: *",
	"Unable to handle kernel *",
	"general protection fault*",
	"Kernel panic - *",
};

bool is_splat_title(const char *message)
{
	message += strspn(message, " \t");
	/* A pseries kernel says this of the blank NVRAM that QEMU gives it. */
	if (fnmatch("WARNING: nvram corruption detected*", message, 0) == 0)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(titles); i++)
		if (fnmatch(titles[i], message, 0) == 0)
			return true;
	return false;
}
