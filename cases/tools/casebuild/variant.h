/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The ways to build a case, and the conditions that pick among them. */
#ifndef CASES_TOOLS_CASEBUILD_VARIANT_H
#define CASES_TOOLS_CASEBUILD_VARIANT_H

#include <glib.h>
#include <stdbool.h>

#define DEFAULT_VARIANTS "gcc-O2 clang-O2 gcc-O0-dw4-nopie gcc-Os-nopie-split clang-O3-dw4-nopie"

#define CASE_ERROR g_quark_from_static_string("case-error")

enum trait {
	TRAIT_ARCH,
	TRAIT_BITS,
	TRAIT_COMPILER,
	TRAIT_LEVEL,
	TRAIT_DWARF,
	TRAIT_PIE,
	TRAIT_SPLIT,
	TRAIT_LTO,
	TRAIT_COUNT,
};

/* The word of each trait, as a condition spells it; NULL for one that is off or not yet chosen. */
struct variant {
	const char *traits[TRAIT_COUNT];
};

/* Sets all traits but the architecture and its bits from a name such as clang-O2-dw4. */
bool variant_parse(const char *name, struct variant *variant, GError **error);
/* Returns the variant @name without the parts that the architecture's toolchain cannot build. */
char *variant_for_arch(const char *name, const char *arch);
bool variant_is(const struct variant *variant, const char *word);
/*
 * Adds the flags for both compiling and linking. Those for position independence are left out,
 * since they depend on the kind of output.
 */
void variant_add_flags(const struct variant *variant, GStrvBuilder *command);

bool condition_check(const char *const *words, const char *const *arches, GError **error);
/* Whether a word is about the architecture or its bits, and not about a variant. */
bool condition_names_machine(const char *word);
/*
 * A condition holds if, for each trait that @words mention, the variant has one of the words given
 * for it. The variant must also have none of the words that start with '!'.
 */
bool condition_holds(const char *const *words, const struct variant *variant);

#endif
