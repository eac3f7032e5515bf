// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Debug info as distributions rework it. dwz moves what units share into partial units that each
 * imports, and with -m into a file of their own. Sections may also be compressed.
 *
 * @variants: gcc-O2-dw4 gcc-O2 gcc-O0 clang-O2-dw4
 * @unit other:
 * @library shared:
 * @rework [gcc dw4]: dwz
 * @rework [gcc dw5]: dwz -m {}.common -M {}.common
 * @flags [clang]: -gz=zlib
 * @shape [gcc] dwarf: DW_TAG_imported_unit
 * @shape [gcc dw4] dwarf: DW_TAG_partial_unit
 * @shape [gcc dw5] elf: \.gnu_debugaltlink
 * @shape [clang] elf: \.debug_info PROGBITS .* C\b
 */
#include "cases/case.h"

struct page {
	unsigned long flags;
	int references;
	struct zone *zone;
	struct page *next;
};

struct zone {
	const char *name;
	int free_pages;
	struct page *first;
	struct {
		short low;
		short high;
	} watermarks[4];
};

extern struct zone normal_zone;

struct page *first_page(void);
void in_library(struct page *page);

static inlined void get_page(struct page *page)
{
	set(page->references, 1); // => store struct page.references
}

#if defined(UNIT_SHARED)

opaque void in_library(struct page *page)
{
	get_page(page);
	keep(page->zone->free_pages); // => struct page.zone; struct zone.free_pages
}

#elif defined(UNIT_OTHER)

static struct page only_page = { .zone = &normal_zone };
struct zone normal_zone = { .first = &only_page };

opaque struct page *first_page(void)
{
	get_page(&only_page);
	return normal_zone.first;
}

#else

opaque void in_program(void *page)
{
	get_page(page);
	keep(normal_zone.watermarks[1].high); // => struct zone.watermarks[].high storage=global
	keep(first_page()->next);	      // => struct page.next
}

int main(void)
{
	in_program(first_page());
	in_library(first_page());
	return 0;
}

#endif
