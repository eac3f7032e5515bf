/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Declares what the jobs of the QEMU plugin share. The plugin needs only the C library. */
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
/*
 * This is strtoull() under its old symbol. The headers of glibc 2.38 redirect that function to a
 * new symbol, which the C library of our qemu-user lacks.
 */
__attribute__((visibility("default"))) unsigned long long
parse_number(const char *text, char **end, int base) __asm__("strtoull");
/* Tells whether @insn is the first instruction of the guest's marker with this @text. */
bool is_marker(const struct qemu_insn *insn, const char *text);
/* Returns @memory, or ends QEMU if that is NULL. */
void *allocated(void *memory);

typedef void translation_fn(uint64_t id, struct qemu_block *block);
void watch_translations(uint64_t id, translation_fn *watcher);
/*
 * Has QEMU drop its translations after this block, and all callbacks but the translation watchers.
 */
void translate_anew(uint64_t id);

/* Each starts one job, or says on standard error why it cannot. */
bool oracle_install(uint64_t id, const struct options *options);
bool program_install(uint64_t id, const struct options *options, const struct qemu_info *info);
bool guest_profile_install(uint64_t id, const struct options *options);
bool slabs_install(uint64_t id, const struct options *options, const struct qemu_info *info);
bool coverage_install(uint64_t id, const struct options *options, unsigned int cpus);

#pragma GCC visibility pop

#endif
