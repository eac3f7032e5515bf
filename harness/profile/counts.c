// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
#include "harness/profile/counts.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "harness/settings.h"

#define USUAL_CACHE "32K,8,64"
#define MIN_LINE 16
#define MAX_LINE 4096
#define MAX_CACHE (1U << 30)
#define COUNTERS_PER_READ 2048

static bool is_power_of_two(uint64_t number)
{
	return number && !(number & (number - 1));
}

static struct geometry parse_geometry(const char *value)
{
	g_auto(GStrv) parts = g_strsplit(value, ",", 0);
	uint64_t size, ways, line;

	if (!g_regex_match_simple("^[0-9]{1,10}([KM](i?B)?)?,[0-9]{1,4},[0-9]{1,4}$", value,
				  G_REGEX_CASELESS | G_REGEX_RAW, 0))
		die("D1=%s: expected the cache's size, ways and line, as in D1=" USUAL_CACHE,
		    value);
	size = g_ascii_strtoull(parts[0], NULL, 10);
	size <<= strpbrk(parts[0], "Mm") ? 20 : strpbrk(parts[0], "Kk") ? 10 : 0;
	ways = g_ascii_strtoull(parts[1], NULL, 10);
	line = g_ascii_strtoull(parts[2], NULL, 10);
	if (!is_power_of_two(line) || line < MIN_LINE || line > MAX_LINE)
		die("D1=%s: the line must be a power of two from %d to %d", value, MIN_LINE,
		    MAX_LINE);
	if (!ways || ways > MAX_WAYS)
		die("D1=%s: expected from 1 to %d ways", value, MAX_WAYS);
	if (size > MAX_CACHE || size % (ways * line) || !is_power_of_two(size / (ways * line)))
		die("D1=%s: the size must be the ways times the line times a power of two, up to 1024M",
		    value);
	return (struct geometry){ (uint32_t)size, (uint32_t)ways, (uint32_t)line };
}

struct counts *counts_new(const struct arch *arch)
{
	struct counts *counts = g_new(struct counts, 1);
	struct rlimit limit;

	if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
		die("a profile counts in a huge sparse file in memory, so it needs `ulimit -f unlimited`");
	counts->file = memfd_create("counts", MFD_CLOEXEC);
	counts->index = counts->file < 0 || ftruncate(counts->file, sizeof(*counts->index)) ?
				MAP_FAILED :
				mmap(NULL, sizeof(*counts->index), PROT_READ | PROT_WRITE,
				     MAP_SHARED, counts->file, 0);
	if (counts->index == MAP_FAILED)
		die("no memory for the profile's counts: %s", g_strerror(errno));
	counts->option = format("counts=/proc/%d/fd/%d", getpid(), counts->file);
	memcpy(counts->index->magic, COUNTS_MAGIC, sizeof(COUNTS_MAGIC));
	counts->index->cache = parse_geometry(setting("D1") ?: arch->cache ?: USUAL_CACHE);
	counts_add_name(counts, "");
	return counts;
}

void counts_free(struct counts *counts)
{
	munmap(counts->index, sizeof(*counts->index));
	close(counts->file);
	g_free(counts);
}

uint32_t counts_add_name(struct counts *counts, const char *name)
{
	uint32_t at = atomic_fetch_add(&counts->index->name_bytes, strlen(name) + 1);

	g_strlcpy(counts->index->names + at, name, MAX_NAME_BYTES - at);
	return at;
}

const char *counts_failure(const struct counts *counts)
{
	int failure = counts->index->failure;

	if (failure == EOVERFLOW)
		return format("its processes ran more than %u different instructions in all",
			      MAX_SITES);
	return failure ? format("a thread got no counters: %s", g_strerror(failure)) : NULL;
}

static int by_place(const void *left, const void *right)
{
	const struct site *a = left, *b = right;

	return compare(a->region, b->region) ?: compare(a->address, b->address);
}

/* Most of a sheet is a hole in the file, which SEEK_DATA skips. */
static GArray *read_counters(const struct counts *counts, off_t start)
{
	const off_t end = start + (off_t)(counts->index->site_count * sizeof(struct counter));
	GArray *found = g_array_new(false, false, sizeof(struct count));
	struct counter counters[COUNTERS_PER_READ];
	ssize_t size;

	for (off_t at = start; (at = lseek(counts->file, at, SEEK_DATA)) >= 0 && at < end;
	     at += size) {
		const struct site *sites =
			&counts->index->sites[(size_t)(at - start) / sizeof(*counters)];

		size = pread(counts->file, counters, min(sizeof(counters), (size_t)(end - at)), at);
		if (size <= 0)
			break;
		for (size_t i = 0; i < (size_t)size / sizeof(*counters); i++)
			if (counters[i].accesses)
				g_array_append_vals(found, &(struct count){ sites[i], counters[i] },
						    1);
	}
	g_array_sort(found, by_place);
	return found;
}

static void free_thread(void *data)
{
	struct thread_counts *thread = data;

	g_array_unref(thread->counts);
	g_free(thread);
}

static int by_thread(const void *left, const void *right)
{
	const struct sheet_header *a = *(void *const *)left, *b = *(void *const *)right;

	return compare(a->pid, b->pid) ?: compare(a->phase, b->phase) ?: compare(a->tid, b->tid);
}

GPtrArray *counts_read(const struct counts *counts)
{
	GPtrArray *threads = g_ptr_array_new_with_free_func(free_thread);

	for (unsigned int i = 0, total = counts->index->sheet_count; i < total; i++) {
		struct thread_counts thread;
		off_t start = sheet_offset(i);

		/* A process may have been killed before it had filled in a header. */
		if (pread(counts->file, &thread.header, sizeof(thread.header), start) <= 0 ||
		    !thread.header.pid)
			continue;
		thread.counts = read_counters(counts, start + offsetof(struct sheet, counters));
		g_ptr_array_add(threads, g_memdup2(&thread, sizeof(thread)));
	}
	g_ptr_array_sort(threads, by_thread);
	return threads;
}
