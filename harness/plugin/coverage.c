// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Covers a guest's kernel: notes in out=FILE which probes of plan=FILE run. probes.h describes both
 * files. The output is a shared mapping, so it is complete however QEMU ends.
 */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/guest/marker.h"
#include "harness/plugin/pages.h"
#include "harness/plugin/plugin.h"

/* A translated block of a planned function. */
struct block {
	struct extent extent;
	size_t function;
	/* The probe that starts where the block does, or NULL. */
	const struct extent *probe;
};

static const struct plan_header *plan;
static const struct extent *functions, *probes;
static struct pages pages;

/*
 * For each CPU and function, the end address of the last block that ran to its end. Calls and
 * interrupts do not change the entry, so a block that starts at that address was reached by falling
 * through and not by a jump.
 */
static uint64_t *last_ends;

static int output;
static _Atomic(atomic_uchar *) segment;

/* A segment stays mapped, since another CPU may still be writing to it. */
static bool begin_segment(void)
{
	off_t start = lseek(output, 0, SEEK_END), slack = start % sysconf(_SC_PAGESIZE);
	atomic_uchar *mapping;

	/* On a full disk this fails, where a write to a hole would raise SIGBUS. */
	if (posix_fallocate(output, start, (off_t)plan->probes))
		return false;
	mapping = mmap(NULL, (size_t)slack + plan->probes, PROT_READ | PROT_WRITE, MAP_SHARED,
		       output, start - slack);
	if (mapping == MAP_FAILED)
		return false;
	segment = mapping + slack;
	return true;
}

static void on_marker(unsigned int cpu unused, void *data unused)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

	pthread_mutex_lock(&lock);
	if (!begin_segment())
		errx(EXIT_FAILURE, "coverage: no room for the trace");
	pthread_mutex_unlock(&lock);
}

static void set_flags(size_t probe, unsigned char flags)
{
	atomic_uchar *slot = &segment[probe];

	if (~*slot & flags)
		*slot |= flags;
}

/* @event is a probe's index, with its new flags in the lowest bits. */
static void on_insn(unsigned int cpu unused, void *event)
{
	set_flags((uintptr_t)event >> PROBE_FLAG_BITS,
		  (uintptr_t)event & low_bits(PROBE_FLAG_BITS));
}

static void on_block_start(unsigned int cpu, void *data)
{
	const struct block *block = data;

	if (last_ends[cpu * plan->functions + block->function] == block->extent.start)
		set_flags((size_t)(block->probe - probes), PROBE_FALLEN_INTO);
}

static void on_block_end(unsigned int cpu, void *data)
{
	const struct block *block = data;

	last_ends[cpu * plan->functions + block->function] = block->extent.end;
}

static const struct extent *find_extent(const struct extent *extents, size_t count,
					uint64_t address)
{
	return bsearch(&address, extents, count, sizeof(*extents), extent_locate);
}

/* A block as it lies in a planned page. */
struct translation {
	struct qemu_block *handle;
	const struct plan_page *page;
	/* The page's address and contents in the guest. */
	uint64_t address;
	const uint8_t *bytes;
};

static struct extent insn_extent(const struct translation *block, const struct qemu_insn *insn)
{
	uint64_t start = qemu_plugin_insn_vaddr(insn) - block->address + block->page->address;

	return (struct extent){ start, start + qemu_plugin_insn_size(insn) };
}

static bool is_as_linked(const struct translation *block, struct extent insn)
{
	uint64_t offset = insn.start - block->page->address;

	return offset < PLAN_PAGE_SIZE &&
	       memcmp(block->bytes + offset, block->page->bytes + offset,
		      min(insn.end - insn.start, PLAN_PAGE_SIZE - offset)) == 0;
}

/* A fault can leave a block at any instruction, so each probe gets a callback of its own. */
static void watch_probes(const struct translation *block)
{
	const struct extent *previous = NULL;
	uintptr_t known = 0;

	for (size_t i = 0; i < qemu_plugin_tb_n_insns(block->handle); i++) {
		struct qemu_insn *insn = qemu_plugin_tb_get_insn(block->handle, i);
		struct extent extent = insn_extent(block, insn);
		const struct extent *probe = find_extent(probes, plan->probes, extent.start);
		uintptr_t flags = PROBE_RAN;

		if (!probe)
			continue;
		if (is_as_linked(block, extent))
			flags |= PROBE_RAN_AS_LINKED;
		if (extent.start == probe->start)
			flags |= PROBE_ENTERED | (i ? PROBE_FALLEN_INTO : 0);
		if (probe == previous && !(flags & ~known))
			continue;
		previous = probe;
		known = flags;
		flags |= (uintptr_t)(probe - probes) << PROBE_FLAG_BITS;
		/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
		qemu_plugin_register_vcpu_insn_exec_cb(insn, on_insn, QEMU_NO_REGISTERS,
						       (void *)flags);
	}
}

static void watch_edges(const struct translation *translation)
{
	struct qemu_block *handle = translation->handle;
	struct qemu_insn *last =
		qemu_plugin_tb_get_insn(handle, qemu_plugin_tb_n_insns(handle) - 1);
	uint64_t start = insn_extent(translation, qemu_plugin_tb_get_insn(handle, 0)).start;
	const struct extent *function = find_extent(functions, plan->functions, start);
	struct block *block;

	if (!function)
		return;
	block = allocated(malloc(sizeof(*block)));
	*block = (struct block){
		.extent = { start, insn_extent(translation, last).end },
		.function = (size_t)(function - functions),
		.probe = find_extent(probes, plan->probes, start),
	};
	if (block->probe && block->probe->start == start)
		qemu_plugin_register_vcpu_tb_exec_cb(handle, on_block_start, QEMU_NO_REGISTERS,
						     block);
	qemu_plugin_register_vcpu_insn_exec_cb(last, on_block_end, QEMU_NO_REGISTERS, block);
}

/*
 * The image is contiguous in the guest's memory and in QEMU's, so any of its pages leads to the ID.
 */
static bool has_build_id(const struct translation *block)
{
	const struct build_id *id = &plan->build_id;

	return !id->extent.end ||
	       memcmp(block->bytes + (ptrdiff_t)(id->extent.start - block->page->address),
		      id->bytes, id->extent.end - id->extent.start) == 0;
}

static void on_translate(uint64_t id unused, struct qemu_block *handle)
{
	const struct qemu_insn *first = qemu_plugin_tb_get_insn(handle, 0);
	const uint8_t *code = qemu_plugin_insn_haddr(first);
	uint64_t address = qemu_plugin_insn_vaddr(first), offset = address % PLAN_PAGE_SIZE;
	struct translation block = { .handle = handle, .address = address - offset };

	/* Code that is not in a page of RAM is the firmware's. */
	if (!code || (uintptr_t)code % PLAN_PAGE_SIZE != offset)
		return;
	if (is_marker(first, SEGMENT_MARKER))
		qemu_plugin_register_vcpu_tb_exec_cb(handle, on_marker, QEMU_NO_REGISTERS, NULL);
	block.bytes = code - offset;
	block.page = pages_recognise(&pages, block.address, block.bytes);
	if (!block.page)
		return;
	if (block.page->address + offset == probes[plan->boot_probe].start) {
		if (!has_build_id(&block))
			return;
		/* No other CPU has started yet. */
		pages.slide = block.address - block.page->address;
	}
	watch_probes(&block);
	watch_edges(&block);
}

static bool map_plan(const char *path)
{
	int file = open(path, O_RDONLY | O_CLOEXEC);
	struct stat status;

	if (file < 0)
		return false;
	plan = fstat(file, &status) || (size_t)status.st_size < sizeof(*plan) ?
		       MAP_FAILED :
		       mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
	close(file);
	if (plan == MAP_FAILED || memcmp(plan->magic, PLAN_MAGIC, sizeof(PLAN_MAGIC)) != 0)
		return false;
	functions = (const struct extent *)((const struct plan_page *)(plan + 1) + plan->pages);
	probes = functions + plan->functions;
	return (const char *)(probes + plan->probes) == (const char *)plan + status.st_size;
}

bool coverage_install(uint64_t id, const struct options *options, unsigned int cpus)
{
	const char *in = option(options, "plan"), *out = option(options, "out");

	if (!in || !out) {
		warnx("coverage: expected plan=FILE,out=FILE");
		return false;
	}
	if (!map_plan(in)) {
		warnx("coverage: %s is not a plan of this version", in);
		return false;
	}
	output = open(out, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	if (output < 0 || !begin_segment()) {
		warnx("coverage: cannot write %s", out);
		return false;
	}
	pages_init(&pages, plan);
	last_ends = allocated(calloc(cpus * plan->functions + 1, sizeof(*last_ends)));
	watch_translations(id, on_translate);
	return true;
}
