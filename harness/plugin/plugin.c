// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The QEMU plugin's entry: its options choose one of its jobs. */
#include "harness/plugin/plugin.h"

#include <err.h>
#include <string.h>

#include "harness/guest/marker.h"

int qemu_plugin_version;

/* A guest may be covered and profiled at once, but QEMU keeps one callback for each plugin. */
static translation_fn *watchers[2];
static size_t watcher_count;

/* QEMU 7.2 refuses a plugin of version 2 or later, and QEMU 9 and 10 refuse an earlier one. */
__attribute__((constructor)) static void choose_version(void)
{
	qemu_plugin_version = qemu_plugin_scoreboard_new ? 2 : 1;
}

bool has_prefix(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

const char *option(const struct options *options, const char *name)
{
	for (int i = 0; i < options->count; i++)
		if (has_prefix(options->words[i], name) && options->words[i][strlen(name)] == '=')
			return options->words[i] + strlen(name) + 1;
	return NULL;
}

bool is_marker(const struct qemu_insn *insn, const char *text)
{
	const uint8_t *code = qemu_plugin_insn_haddr(insn);

	return code && (uintptr_t)code % (2 * MARKER_SIZE) == MARKER_SIZE &&
	       memcmp(code - MARKER_SIZE, text, MARKER_SIZE) == 0;
}

void *allocated(void *memory)
{
	if (!memory)
		errx(EXIT_FAILURE, "the plugin is out of memory");
	return memory;
}

static void on_translate(uint64_t id, struct qemu_block *block)
{
	for (size_t i = 0; i < watcher_count; i++)
		watchers[i](id, block);
}

static void register_watchers(uint64_t id)
{
	qemu_plugin_register_vcpu_tb_trans_cb(id, on_translate);
}

void watch_translations(uint64_t id, translation_fn *watcher)
{
	watchers[watcher_count++] = watcher;
	register_watchers(id);
}

void translate_anew(uint64_t id)
{
	qemu_plugin_reset(id, register_watchers);
}

int qemu_plugin_install(uint64_t id, const struct qemu_info *info, int argc, char **argv)
{
	const struct options options = { argc, argv };

	if (info->is_system && option(&options, "mem_section"))
		return !slabs_install(id, &options, info);
	if (info->is_system && option(&options, "counts")) {
		if (!guest_profile_install(id, &options))
			return 1;
		if (!option(&options, "plan"))
			return 0;
	}
	if (info->is_system)
		return !coverage_install(id, &options, (unsigned int)info->max_cpus);
	if (option(&options, "counts"))
		return !program_install(id, &options, info);
	return !oracle_install(id, &options);
}
