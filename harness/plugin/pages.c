// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * An address does not say which code runs. Early boot, trampolines and POWER's exception vectors
 * run at other addresses than vmlinux gives them, and so does all of a recent s390 kernel. An older
 * s390 kernel has the same addresses as its programs. So a page is known by its contents.
 */
#include "harness/plugin/pages.h"

#include <string.h>

#include "harness/plugin/plugin.h"

/* A page has a fingerprint at each multiple of this. Patching leaves most of them alone. */
#define FINGERPRINT_STEP 256

struct fingerprint {
	uint64_t words[2];
	size_t offset;
	const struct plan_page *page;
};

static struct fingerprint fingerprint_at(const uint8_t *bytes, size_t offset)
{
	struct fingerprint print = { .offset = offset };

	memcpy(print.words, bytes + offset, sizeof(print.words));
	return print;
}

static int by_contents(const void *first, const void *second)
{
	const struct fingerprint *a = first, *b = second;

	return memcmp(a->words, b->words, sizeof(a->words)) ?: compare(a->offset, b->offset);
}

static int locate_page(const void *address, const void *page)
{
	return compare(*(const uint64_t *)address, ((const struct plan_page *)page)->address);
}

void pages_init(struct pages *pages, const struct plan_header *plan)
{
	size_t count = 0, most = plan->pages * (PLAN_PAGE_SIZE / FINGERPRINT_STEP);
	struct fingerprint *prints = allocated(calloc(most, sizeof(*prints)));
	const struct plan_page *all = (const struct plan_page *)(plan + 1);

	for (const struct plan_page *page = all; page < all + plan->pages; page++) {
		for (size_t offset = 0; offset < PLAN_PAGE_SIZE; offset += FINGERPRINT_STEP) {
			prints[count] = fingerprint_at(page->bytes, offset);
			prints[count].page = page;
			count += prints[count].words[0] || prints[count].words[1];
		}
	}
	qsort(prints, count, sizeof(*prints), by_contents);
	*pages = (struct pages){ all, plan->pages, plan->text, prints, count, 0 };
}

/* Tells whether @bytes match more than @percent of the nonzero bytes of @page. */
static bool resembles(const struct plan_page *page, const uint8_t *bytes, unsigned int percent)
{
	unsigned int known = 0, same = 0;

	for (size_t i = 0; i < PLAN_PAGE_SIZE; i++) {
		known += page->bytes[i] != 0;
		same += (page->bytes[i] != 0) & (page->bytes[i] == bytes[i]);
	}
	return same * 100 > known * percent;
}

const struct plan_page *pages_recognise(const struct pages *pages, uint64_t address,
					const uint8_t *bytes)
{
	uint64_t linked = address - pages->slide;
	const struct plan_page *page =
		bsearch(&linked, pages->all, pages->count, sizeof(*page), locate_page);

	if (page)
		return resembles(page, bytes, 50) ? page : NULL;
	/*
	 * An unplanned page of .text is other code, even if its stubs or padding look like
	 * a planned page's.
	 */
	if (extent_locate(&linked, &pages->text) == 0)
		return NULL;
	for (size_t offset = 0; offset < PLAN_PAGE_SIZE; offset += FINGERPRINT_STEP) {
		const struct fingerprint key = fingerprint_at(bytes, offset);
		const struct fingerprint *found =
			bsearch(&key, pages->fingerprints, pages->fingerprint_count, sizeof(key),
				by_contents);

		if (found && resembles(found->page, bytes, 80))
			return found->page;
	}
	return NULL;
}
