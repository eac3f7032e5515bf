/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The two files through which the harness and the plugin cover a kernel. Both are in the host's
 * byte order, and all addresses are those of vmlinux.
 *
 * The plan is a struct plan_header and then its pages, functions and probes, each sorted
 * by address. The output is a series of segments, each with one byte of enum probe_flag
 * for each probe.
 */
#ifndef HARNESS_PLUGIN_PROBES_H
#define HARNESS_PLUGIN_PROBES_H

#include <stddef.h>
#include <stdint.h>

#define PLAN_MAGIC "dwarfscope-plan 1"
/* No guest has smaller pages. */
#define PLAN_PAGE_SIZE 4096

struct extent {
	uint64_t start, end;
};

/* The build ID is part of the image. Its extent is empty if there is none. */
struct build_id {
	struct extent extent;
	uint8_t bytes[32];
};

struct plan_header {
	char magic[24];
	/* The section .text. */
	struct extent text;
	/* The probe at start_kernel(), which runs only in the kernel that has this build ID. */
	uint64_t boot_probe;
	struct build_id build_id;
	uint64_t pages, functions, probes;
};

/* The code that vmlinux has for a page, with zeros around it. */
struct plan_page {
	uint64_t address;
	uint8_t bytes[PLAN_PAGE_SIZE];
};

/* A probe is an extent of code. Its flags say what became of it in a segment. */
enum probe_flag {
	/* Some instruction of the probe began to execute. */
	PROBE_RAN = 1,
	/* An instruction that the kernel has not patched began to execute. */
	PROBE_RAN_AS_LINKED = 2,
	/* The probe's first instruction began to execute. */
	PROBE_ENTERED = 4,
	/*
	 * Control reached the probe from the instruction before it, or on return from a call there.
	 */
	PROBE_FALLEN_INTO = 8,
};

#define PROBE_FLAG_BITS 4

/* Compares an address with a struct extent, for bsearch(). */
static inline int extent_locate(const void *key, const void *element)
{
	const struct extent *extent = element;
	uint64_t address = *(const uint64_t *)key;

	return address < extent->start ? -1 : address >= extent->end;
}

#endif
