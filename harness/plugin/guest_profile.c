// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Implements PROFILE=1: while a test runs, counts a guest's accesses in counts=FILE. QEMU knows
 * nothing of the guest's processes and files, so a page of code is identified by its contents.
 */
#include <pthread.h>

#include "harness/guest/marker.h"
#include "harness/plugin/counting.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t plugin;
static atomic_bool has_begun;
/* The page of the last instruction in the block that is being translated. */
static struct {
	uint64_t start;
	uint32_t region;
	bool is_known;
} last;

static uint32_t region_of(const struct qemu_insn *insn)
{
	uint64_t address = qemu_plugin_insn_vaddr(insn), offset = address % CODE_PAGE_SIZE;
	struct region page = { address - offset, .end = address - offset + CODE_PAGE_SIZE };
	const uint8_t *code = qemu_plugin_insn_haddr(insn);

	if (last.is_known && last.start == page.start)
		return last.region;
	if (code && (uintptr_t)code % CODE_PAGE_SIZE == offset)
		page.identity = page_identity(code - offset);
	last.start = page.start;
	last.region = counting_find_region(&page, "");
	last.is_known = true;
	return last.region;
}

/* The boot runs without callbacks, so the first test has QEMU discard what it has translated. */
static void on_test_start(unsigned int cpu unused, void *data unused)
{
	if (!atomic_exchange(&has_begun, true))
		translate_anew(plugin);
	counting_pause(false);
}

static void on_test_end(unsigned int cpu unused, void *data unused)
{
	counting_pause(true);
}

static void on_translate(uint64_t id unused, struct qemu_block *block)
{
	const struct qemu_insn *first = qemu_plugin_tb_get_insn(block, 0);

	if (is_marker(first, TEST_START_MARKER))
		qemu_plugin_register_vcpu_tb_exec_cb(block, on_test_start, QEMU_NO_REGISTERS, NULL);
	if (is_marker(first, TEST_END_MARKER))
		qemu_plugin_register_vcpu_tb_exec_cb(block, on_test_end, QEMU_NO_REGISTERS, NULL);
	if (!has_begun)
		return;
	pthread_mutex_lock(&lock);
	last.is_known = false;
	counting_watch(block, false, region_of);
	pthread_mutex_unlock(&lock);
}

bool guest_profile_install(uint64_t id, const struct options *options)
{
	if (!counting_open(option(options, "counts")))
		return false;
	plugin = id;
	counting_pause(true);
	watch_translations(id, on_translate);
	return true;
}
