// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The sentences that the text and the page share. */
#include <inttypes.h>
#include <string.h>

#include "cli/report.h"

#define MAX_TYPEDEFS 3

const char *explain_reason(const struct dws_event_totals *event, const char *reason)
{
	static const char *const texts[][2] = {
		{ "no-access", "at an instruction that touches no memory" },
		{ "frame", "saved registers, return addresses and arguments on the stack" },
		{ "constant", "literals, jump tables and the GOT" },
		{ "ambiguous", "one of several types" },
		{ "code-fetch", "the instruction itself was being fetched" },
		{ "no-vmlinux", "in the kernel: give --vmlinux, with its modules beside it" },
		{ "no-binary",
		  "in code whose file was not found or cannot be used, or that has none" },
		{ "no-debug-info",
		  "in code that has none: build with -g, or install its debug package" },
		{ "unsupported", "in a file that cannot be analysed" },
		{ "not-code", "not at the start of an instruction" },
		{ "no-location", "the debug info has no variable for the pointer" },
		{ "void-pointer", "through a void or char pointer" },
		{ "integer", "through an integer" },
		{ "call-result", "through the result of an unknown function" },
		{ "arithmetic", "through a computed address" },
		{ "paths-disagree", "the pointer's type depends on the path" },
		{ "outside-type", "beyond the end of the pointer's type" },
		{ "index", "at an index that fits no array" },
		{ "spill", "a stack slot that is no variable" },
		{ "no-variable", "an address that is no variable's" },
		{ "thread-block", "the thread's control block, such as the stack canary" },
	};

	/* Each count of an exact event is an access, so the instruction does touch memory. */
	if (event->exact && strcmp(reason, "no-access") == 0)
		return "accesses that the instruction makes implicitly";
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		if (strcmp(reason, texts[i][0]) == 0)
			return texts[i][1];
	return "";
}

void put_amount(const struct dws_event_totals *event)
{
	if (event->exact)
		printf("%" PRIu64 " in all", event->total->samples);
	else
		printf("%" PRIu64 " samples, weighted by %s", event->total->samples,
		       weight_name(event->weight));
}

void put_exactness(const struct dws_event_totals *event)
{
	const struct dws_cache_model *cache = event->simulated;

	if (cache)
		printf("Misses are simulated, in a cache of %g KiB with %" PRIu32
		       " way%s and %" PRIu32 "-byte lines.\n",
		       (double)cache->size / 1024, cache->ways, cache->ways == 1 ? "" : "s",
		       cache->line);
	else if (event->exact)
		puts("Counts are exact: each access is one sample.");
}

void put_method(const struct dws_event_totals *event)
{
	put_exactness(event);
	if (event->shifted || event->in_doubt)
		printf("The event is not precise. Shifted to the preceding access: %" PRIu64
		       " (--no-shift turns this off).\n",
		       event->shifted);
	if (event->in_doubt)
		printf("Left on the access where they landed, as control flow leaves doubt: %" PRIu64
		       ".\n",
		       event->in_doubt);
	if (event->by_address)
		printf("Typed by their data address: %" PRIu64 ".\n", event->by_address);
}

static void put_party(const char *type, const char *member,
		      void (*put)(FILE *out, const char *text))
{
	put(stdout, type ?: "data of unknown type");
	if (member) {
		putchar('.');
		put(stdout, member);
	}
}

void put_sharing(const struct dws_sharing *sharing, void (*put)(FILE *out, const char *text))
{
	printf("line %" PRIu64 ": one CPU writes ", sharing->cache_line);
	put_party(sharing->type, sharing->member, put);
	printf(" (%" PRIu64 " sample%s) while another uses ", sharing->writes,
	       sharing->writes == 1 ? "" : "s");
	if (sharing->type == sharing->other_type &&
	    strcmp(sharing->member ?: "", sharing->other_member ?: "") == 0)
		fputs("a neighbouring ", stdout);
	put_party(sharing->other_type, sharing->other_member, put);
}

const char *typedefs_text(const struct profile *profile, uint64_t type_id, char cell[CELL_SIZE])
{
	size_t count = 0, used = 0;
	char short_form[CELL_SIZE];
	const char *name;

	*cell = '\0';
	for (; !dws_report_typedef(profile->report, type_id, count, &name); count++)
		if (count < MAX_TYPEDEFS)
			used += (size_t)sprintf(cell + used, "%s%.120s", count ? ", " : "",
						short_name(name, MAX_COLUMN_WIDTH, short_form));
	if (count > MAX_TYPEDEFS)
		sprintf(cell + used, " and %zu more", count - MAX_TYPEDEFS);
	return cell;
}
