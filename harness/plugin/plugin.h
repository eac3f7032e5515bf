/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the jobs of the QEMU plugin share. It needs only the C library. */
#ifndef HARNESS_PLUGIN_PLUGIN_H
#define HARNESS_PLUGIN_PLUGIN_H

#include "harness/plugin/qemu_api.h"
#include "util/macros.h"

#define unused __attribute__((__unused__))

/* QEMU looks up only two names, so the others are hidden. */
#pragma GCC visibility push(hidden)

/* The words after the plugin's name, each NAME=VALUE. */
struct options {
	int count;
	char **words;
};

/* The value of @name, or NULL. */
const char *option(const struct options *options, const char *name);
bool has_prefix(const char *text, const char *prefix);
/* strtoull(). glibc 2.38 gave that name to a new symbol, which the C library of our qemu-user
 * lacks. */
__attribute__((visibility("default"))) unsigned long long
parse_number(const char *text, char **end, int base) __asm__("strtoull");
/* Whether the guest's marker of this @text starts with this instruction. */
bool is_marker(const struct qemu_insn *insn, const char *text);
/* Returns @memory, or ends QEMU if that is NULL. */
void *allocated(void *memory);

typedef void translation_fn(uint64_t id, struct qemu_block *block);
void watch_translations(uint64_t id, translation_fn *watcher);
/* After this block, QEMU drops its translations, and all callbacks but those watchers. */
void translate_anew(uint64_t id);

/* Each starts one job, or says on standard error why it cannot. */
bool oracle_install(uint64_t id, const struct options *options);
bool program_install(uint64_t id, const struct options *options, const struct qemu_info *info);
bool guest_profile_install(uint64_t id, const struct options *options);
bool slabs_install(uint64_t id, const struct options *options, const struct qemu_info *info);
bool coverage_install(uint64_t id, const struct options *options, unsigned int cpus);

#pragma GCC visibility pop

#endif
