// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* qemu-user maps a program's files into its own process, so the host's kernel can name them. */
#include "harness/plugin/mappings.h"

#include <stdio.h>
#include <string.h>

#include "harness/plugin/counting.h"
#include "util/vec.h"

struct mapping {
	uint64_t start, end;
	uint32_t region;
};

static VEC(struct mapping) mappings;

static char *after_fields(char *text, unsigned int count)
{
	for (; count; count--) {
		text += strspn(text, " ");
		text += strcspn(text, " \n");
	}
	return text + strspn(text, " ");
}

/* A line is "START-END PERMISSIONS OFFSET DEVICE INODE PATH". */
static struct mapping read_mapping(uint64_t address, uintptr_t host)
{
	struct region region = { .start = address & -(uint64_t)CODE_PAGE_SIZE };
	FILE *maps = fopen("/proc/self/maps", "re");
	char *line = NULL;
	const char *path = "";
	size_t size = 0;
	uint32_t number;

	region.end = region.start + CODE_PAGE_SIZE;
	while (maps && getline(&line, &size, maps) > 0) {
		char *rest;
		uint64_t start = parse_number(line, &rest, 16);
		uint64_t end = parse_number(rest + 1, &rest, 16);

		if (host < start || host >= end)
			continue;
		rest[strcspn(rest, "\n")] = '\0';
		path = after_fields(rest, 4);
		/*
		 * An anonymous mapping counts as a single page, since the host may merge it with
		 * QEMU's own memory, or split it as it is used.
		 */
		if (*path == '/')
			region = (struct region){
				.start = address - (host - start),
				.end = address + (end - host),
				.offset = parse_number(after_fields(rest, 1), NULL, 16),
			};
		break;
	}
	if (maps)
		fclose(maps);
	path = *path == '/' ? path : "";
	region.identity = file_identity(path);
	number = counting_find_region(&region, path);
	free(line);
	return (struct mapping){ region.start, region.end, number };
}

uint32_t mappings_find(uint64_t address, uintptr_t host)
{
	struct mapping found;
	static size_t last;

	for (size_t i = 0; i < mappings.count; i++, last++) {
		last %= mappings.count;
		if (address >= mappings.at[last].start && address < mappings.at[last].end)
			return mappings.at[last].region;
	}
	found = read_mapping(address, host);
	allocated(vec_push(&mappings, found) ? mappings.at : NULL);
	return found.region;
}

void mappings_forget(uint64_t start, uint64_t size)
{
	size_t kept = 0;

	vec_for_each(mapping, &mappings)
		if (mapping->end <= start || mapping->start >= start + size)
			mappings.at[kept++] = *mapping;
	mappings.count = kept;
}
