/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Recognises the planned pages of a kernel in a guest's memory. */
#ifndef HARNESS_PLUGIN_PAGES_H
#define HARNESS_PLUGIN_PAGES_H

#include "harness/plugin/probes.h"

#pragma GCC visibility push(hidden)

struct pages {
	const struct plan_page *all;
	size_t count;
	struct extent text;
	struct fingerprint *fingerprints;
	size_t fingerprint_count;
	/* How far above its linked addresses the kernel proper runs, once that is known. */
	uint64_t slide;
};

void pages_init(struct pages *pages, const struct plan_header *plan);
/* Returns the planned page that the guest has at the virtual @address with @bytes, or NULL. */
const struct plan_page *pages_recognise(const struct pages *pages, uint64_t address,
					const uint8_t *bytes);

#pragma GCC visibility pop

#endif
