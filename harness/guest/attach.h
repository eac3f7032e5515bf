/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the host and the guest's `attach` program agree on. */
#ifndef HARNESS_GUEST_ATTACH_H
#define HARNESS_GUEST_ATTACH_H

/* The file that appears in the work folder when the job is about to start. */
#define ATTACH_BOOTED "booted"

/*
 * This file in the work folder lists what to mount. It starts with random bytes. Then each share
 * has a letter for its kind, its path in the guest and a NUL. The shares' 9p tags are numbered
 * in that order.
 */
#define ATTACH_PLAN "mounts"
#define ATTACH_SEED_SIZE 32
#define ATTACH_TAG "share%u"

enum attach_kind {
	ATTACH_READ_ONLY = 'r',
	ATTACH_WRITABLE = 'w',
	/* The host or another guest writes here too. */
	ATTACH_UNCACHED = 'u',
	ATTACH_PRIVATE = 'p',
	/*
	 * This share is the same folder as the next, a private one, which uses it as
	 * a second layer.
	 */
	ATTACH_TWIN = 't',
	/* The path is relative to /lib/modules/RELEASE. */
	ATTACH_MODULES = 'm',
};

#endif
