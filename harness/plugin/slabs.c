// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Traces a kernel for the oracle, in a guest with one CPU. Between two markers, counts the accesses
 * to slab objects, globals and per-CPU data, and writes them to descriptor 3. The options give the
 * addresses and offsets in `facts`, under their names in the kernel.
 */
#include <err.h>
#include <inttypes.h>
#include <string.h>

#include "harness/guest/marker.h"
#include "harness/plugin/guest_memory.h"
#include "harness/plugin/tally.h"
#include "harness/plugin/trace.h"
#include "util/table.h"

/* The top byte of a slab's page_type, from Linux 6.12. */
#define SLAB_PAGE_TYPE 0xf5
#define PAGE_TYPE_SHIFT 24
#define SECTION_FLAG_BITS 6
#define MAX_CACHE_NAME 64

static struct {
	uint64_t text, text_end, image_end, root, placement, sections;
	uint64_t cpu_offsets, cpu_start, cpu_end;
	uint64_t page_size, compound_head, page_type, slab_cache, stride, object_size, name;
} facts;

struct cache {
	uint64_t stride;
	unsigned int origin;
};

static FILE *trace;
static struct guest_memory memory;
static uintptr_t image;
static bool is_counting;
static uint64_t page_array, cpu_offset;
static unsigned int image_origin;
static struct table caches;

static uint64_t word_at(uint64_t address)
{
	return guest_read(&memory, address, sizeof(uint64_t));
}

static uint64_t int_at(uint64_t address)
{
	return guest_read(&memory, address, sizeof(uint32_t));
}

static const struct cache *cache_at(uint64_t address)
{
	struct cache *cache = table_find(&caches, address);
	char name[MAX_CACHE_NAME] = "", origin[2 * MAX_CACHE_NAME];

	if (cache)
		return cache;
	for (size_t i = 0; i + 1 < sizeof(name) && (!i || name[i - 1]); i++)
		name[i] = (char)guest_read(&memory, word_at(address + facts.name) + i, 1);
	snprintf(origin, sizeof(origin), "slab\t%" PRIx64 "\t%s",
		 int_at(address + facts.object_size), name);
	cache = allocated(malloc(sizeof(*cache)));
	*cache = (struct cache){ int_at(address + facts.stride), tally_origin(origin, trace) };
	return allocated(table_put(&caches, address, cache) ? cache : NULL);
}

static bool find_in_slab(uint64_t address, struct touch *touch)
{
	uint64_t physical = guest_physical(&memory, address);
	uint64_t page = page_array + (physical >> GUEST_PAGE_BITS) * facts.page_size;
	uint64_t head = word_at(page + facts.compound_head), start;
	const struct cache *cache;

	if (head & 1)
		page = head - 1;
	if (!physical || int_at(page + facts.page_type) >> PAGE_TYPE_SHIFT != SLAB_PAGE_TYPE)
		return false;
	cache = cache_at(word_at(page + facts.slab_cache));
	if (!cache->stride)
		return false;
	start = (page - page_array) / facts.page_size << GUEST_PAGE_BITS;
	touch->origin = cache->origin;
	touch->offset = (physical - start) % cache->stride;
	return true;
}

static bool is_between(uint64_t address, uint64_t start, uint64_t end)
{
	return address >= start && address < end;
}

/* A per-CPU variable counts at its address in vmlinux. */
static void count(struct insn *insn, struct range range, bool other)
{
	struct touch touch = { insn, range.start, range.size, image_origin, 0, other };

	if (!is_counting || (int64_t)range.start >= 0)
		return;
	if (is_between(range.start - cpu_offset, facts.cpu_start, facts.cpu_end))
		touch.offset -= cpu_offset;
	else if (!is_between(range.start, facts.text, facts.image_end) &&
		 !find_in_slab(range.start, &touch))
		return;
	tally_add(&touch);
}

/*
 * Returns the address that the struct page of frame 0 would have. The struct mem_section of each
 * section that is present starts with that address.
 */
static uint64_t find_page_array(void)
{
	uint64_t sections = word_at(word_at(facts.sections)), found = 0;

	for (uint64_t at = 0; !found && at < BIT_ULL(GUEST_PAGE_BITS); at += sizeof(uint64_t))
		found = word_at(sections + at);
	return found & ~low_bits(SECTION_FLAG_BITS);
}

static void on_marker(unsigned int cpu unused, void *data unused)
{
	execution_finish();
	is_counting = !is_counting;
	if (!image)
		errx(EXIT_FAILURE, "oracle: the kernel does not run at its own addresses");
	guest_memory_locate(&memory, image, facts.root, facts.placement);
	page_array = find_page_array();
	cpu_offset = word_at(facts.cpu_offsets);
}

static void on_translate(uint64_t id unused, struct qemu_block *block)
{
	const struct qemu_insn *first = qemu_plugin_tb_get_insn(block, 0);
	uint64_t start = qemu_plugin_insn_vaddr(first);

	if (is_marker(first, SEGMENT_MARKER))
		qemu_plugin_register_vcpu_tb_exec_cb(block, on_marker, QEMU_NO_REGISTERS, NULL);
	if (!is_between(start, facts.text, facts.text_end))
		return;
	image = (uintptr_t)qemu_plugin_insn_haddr(first) - start;
	execution_watch(block, 0);
}

static bool take_facts(const struct options *options)
{
	const struct {
		const char *name;
		uint64_t *value;
	} wanted[] = {
		{ "_stext", &facts.text },
		{ "_etext", &facts.text_end },
		{ "_end", &facts.image_end },
		{ memory.is_x86 ? "init_top_pgt" : "swapper_pg_dir", &facts.root },
		{ memory.is_x86 ? "phys_base" : "kimage_voffset", &facts.placement },
		{ "mem_section", &facts.sections },
		{ "__per_cpu_offset", &facts.cpu_offsets },
		{ "__per_cpu_start", &facts.cpu_start },
		{ "__per_cpu_end", &facts.cpu_end },
		{ "page.", &facts.page_size },
		{ "page.compound_head", &facts.compound_head },
		{ "page.page_type", &facts.page_type },
		{ "slab.slab_cache", &facts.slab_cache },
		{ "kmem_cache.size", &facts.stride },
		{ "kmem_cache.object_size", &facts.object_size },
		{ "kmem_cache.name", &facts.name },
	};

	for (size_t i = 0; i < ARRAY_SIZE(wanted); i++) {
		const char *value = option(options, wanted[i].name);

		if (!value) {
			warnx("oracle: expected %s=NUMBER", wanted[i].name);
			return false;
		}
		*wanted[i].value = parse_number(value, NULL, 0);
	}
	return true;
}

bool slabs_install(uint64_t id, const struct options *options, const struct qemu_info *info)
{
	memory.is_x86 = strcmp(info->target_name, "x86_64") == 0;
	if ((!memory.is_x86 && strcmp(info->target_name, "aarch64") != 0) || info->max_cpus != 1) {
		warnx("oracle: expected an x86_64 or arm64 guest with one CPU");
		return false;
	}
	if (!take_facts(options))
		return false;
	trace = trace_open(id);
	if (!trace)
		return false;
	fputs("bias\t0\n", trace);
	image_origin = tally_origin("image", trace);
	execution_init(count);
	watch_translations(id, on_translate);
	return true;
}
