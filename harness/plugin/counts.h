/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The file in which the plugin counts memory accesses for the harness. All processes and guests of
 * a profile map it shared, so it is complete however they end. It is sparse, and in the host's byte
 * order: a struct counts_index, and then a struct sheet for each phase of each thread.
 */
#ifndef HARNESS_PLUGIN_COUNTS_H
#define HARNESS_PLUGIN_COUNTS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

#include "util/table.h"

#define COUNTS_MAGIC "dwarfscope-counts 1"
#define MAX_WAYS 1024
#define MAX_REGIONS (1U << 20)
#define MAX_SITES (1U << 25)
#define MAX_NAME_BYTES (1U << 24)
/* No host has larger pages. */
#define COUNTS_ALIGNMENT 65536
/* No guest has smaller pages. */
#define CODE_PAGE_SIZE 4096

/* A cache with LRU replacement. The line and the number of sets are powers of two. */
struct geometry {
	uint32_t size, ways, line;
};

/* A region of code is a mapping of a program, or a page of a guest. */
struct region {
	uint64_t start, end, offset;
	/* The file_identity() of a mapping's file, or the page_identity() of a page. */
	uint64_t identity;
	/* The offset of the file's path in the index's names, or 0 if there is no file. */
	uint32_t name;
};

/* An instruction that was translated. */
struct site {
	uint64_t address;
	uint32_t region;
};

struct counts_index {
	_Alignas(COUNTS_ALIGNMENT) char magic[24];
	struct geometry cache;
	atomic_uint region_count, site_count, name_bytes, sheet_count;
	/* The errno of something that kept the plugin from counting, or 0. */
	atomic_int failure;
	/* The offset in @names of a program that was started but could not be emulated, or 0. */
	atomic_uint escaped;
	struct region regions[MAX_REGIONS];
	struct site sites[MAX_SITES];
	char names[MAX_NAME_BYTES];
};

/* What one thread did at one site. */
struct counter {
	uint64_t accesses, misses;
	/* The bits that were 1, and those that were 0, in the address of any access. */
	uint64_t ones, zeros;
};

struct sheet_header {
	int32_t pid, tid;
	/*
	 * The phase rises when a process gets a second thread, and when it has only one again. So
	 * two threads may have run at the same time only if they have sheets of the same phase.
	 */
	uint32_t phase;
	char comm[16];
};

struct sheet {
	struct sheet_header header;
	_Alignas(COUNTS_ALIGNMENT) struct counter counters[MAX_SITES];
};

static inline off_t sheet_offset(unsigned int nth)
{
	return (off_t)sizeof(struct counts_index) + (off_t)nth * (off_t)sizeof(struct sheet);
}

/* Returns a hash that changes when the file is written or replaced, or 0 if there is no file. */
static inline uint64_t file_identity(const char *path)
{
	struct stat status;

	if (stat(path, &status))
		return 0;
	return hash_number(hash_number(status.st_ino, (uint64_t)status.st_mtim.tv_sec),
			   (uint64_t)status.st_mtim.tv_nsec);
}

static inline uint64_t page_identity(const uint8_t bytes[CODE_PAGE_SIZE])
{
	uint64_t hash = HASH_START, word;

	for (size_t at = 0; at < CODE_PAGE_SIZE; at += sizeof(word)) {
		memcpy(&word, bytes + at, sizeof(word));
		hash = hash_number(hash, word);
	}
	return hash;
}

#endif
