/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Reads a tree's Kconfig files, and finds the options that make an expression true. */
#ifndef HARNESS_SUBJECTS_KERNEL_KCONFIG_H
#define HARNESS_SUBJECTS_KERNEL_KCONFIG_H

#include "harness/provision/kernel/config.h"
#include "harness/support/support.h"

struct kconfig {
	/* Maps the name of each symbol to a GPtrArray of struct way *. */
	GHashTable *ways;
	/* Text that changes whenever one of the files does. */
	GString *stamps;
};

enum way_kind {
	WAY_PROMPT,
	WAY_DEFAULT,
	WAY_SELECT,
	WAY_KINDS,
};

/*
 * A way to turn a symbol on. It applies if its condition holds and, for a prompt, the user says y.
 */
struct way {
	enum way_kind kind;
	const char *condition;
	bool is_choice;
};

/* kconfig.c */
struct kconfig *kconfig_read(const char *tree, const char *srcarch);
void kconfig_free(struct kconfig *kconfig);

/*
 * solve.c: adds to @options the further symbols that must be turned on in @config to make
 * @expression true. If it finds no solution, it adds none and returns false.
 */
bool kconfig_solve(const struct kconfig *kconfig, const struct config *config,
		   const char *expression, GPtrArray *options);
/* Whether @config makes @expression true. */
bool kconfig_holds(const struct config *config, const char *expression);

#endif
