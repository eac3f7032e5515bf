// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Searches for options to turn on, depth first, and prefers an alternative that already holds. It
 * never turns one off. Its answer is only a proposal: Kconfig itself then decides what holds.
 */
#include <string.h>

#include "harness/run/record.h"
#include "harness/subjects/kernel/kconfig.h"

#define MAX_DEPTH 24
#define SYMBOL_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-"

/* Each of these makes another kind of machine, or builds drivers for hardware that none has. */
static const char *const never[] = {
	"64BIT", "ARCH_RV32I", "BROKEN", "COMPILE_TEST", "CPU_BIG_ENDIAN", "XIP_KERNEL", NULL,
};

struct solver {
	/* If this is NULL, expressions are only evaluated, and no option is turned on. */
	const struct kconfig *kconfig;
	const struct config *config;
	GPtrArray *options;
	/* The symbols that are being solved, or that were given up. */
	GHashTable *tried;
	unsigned int depth;
	/* The value to assume for a macro or a comparison of numbers. */
	bool unknown;
};

/* A part of an expression. */
struct range {
	const char *start, *end;
};

static bool satisfy(struct solver *solver, struct range range);

static struct range whole(const char *expression)
{
	return (struct range){ expression, strchr(expression, '\0') };
}

static struct range trimmed(struct range range)
{
	while (range.start < range.end && g_ascii_isspace(*range.start))
		range.start++;
	while (range.start < range.end && g_ascii_isspace(range.end[-1]))
		range.end--;
	return range;
}

/* The first @token outside all parentheses, or NULL. */
static const char *find_outside(struct range range, const char *token)
{
	int depth = 0;

	for (const char *at = range.start; at < range.end; at++) {
		if (!depth && g_str_has_prefix(at, token))
			return at;
		depth += (*at == '(') - (*at == ')');
	}
	return NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): each call takes a shorter range, or goes one symbol deeper.
static bool holds(const struct solver *solver, struct range range)
{
	struct solver reader = *solver;

	reader.kconfig = NULL;
	return satisfy(&reader, range);
}

// NOLINTNEXTLINE(misc-no-recursion)
static bool try_way(const struct solver *solver, const char *symbol, const struct way *way)
{
	struct solver inner = *solver;
	guint count = solver->options->len;

	inner.depth++;
	inner.unknown = way->kind == WAY_PROMPT;
	/* A dependency never switches a choice, since the guest may need its current member. */
	if ((way->is_choice && solver->depth) || !satisfy(&inner, whole(way->condition)))
		return false;
	if (way->kind == WAY_PROMPT)
		g_ptr_array_add(solver->options, (char *)symbol);
	/*
	 * If no option has been added, this way already held and left the symbol off, so it
	 * is no help.
	 */
	return solver->options->len > count || count;
}

// NOLINTNEXTLINE(misc-no-recursion)
static bool turn_on(struct solver *solver, const char *symbol)
{
	const GPtrArray *ways;

	if (g_str_equal(symbol, "y") || g_str_equal(symbol, "m") ||
	    config_value(solver->config, format("CONFIG_%s", symbol)) != 'n' ||
	    strings_have(solver->options, symbol))
		return true;
	ways = solver->kconfig ? g_hash_table_lookup(solver->kconfig->ways, symbol) : NULL;
	if (!ways || solver->depth > MAX_DEPTH || g_strv_contains(never, symbol) ||
	    !g_hash_table_add(solver->tried, (char *)symbol))
		return false;
	for (enum way_kind kind = 0; kind < WAY_KINDS; kind++)
		array_for_each(const struct way, way, ways)
			if (way->kind == kind && try_way(solver, symbol, way))
				return g_hash_table_remove(solver->tried, symbol);
	return false;
}

/* An option is either off or built in, as far as the search goes. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool compare(struct solver *solver, struct range range)
{
	const char *at = range.start + strspn(range.start, SYMBOL_CHARACTERS);
	struct range symbol = { range.start, at }, rest = trimmed((struct range){ at, range.end });
	bool differs = *rest.start == '!';
	const char *value;

	if (at == range.start)
		return solver->unknown;
	if (rest.start >= rest.end)
		return turn_on(solver, format("%.*s", (int)(at - range.start), range.start));
	if (rest.start[differs] != '=')
		return solver->unknown;
	rest = trimmed((struct range){ rest.start + differs + 1, rest.end });
	value = format("%.*s", (int)(rest.end - rest.start), rest.start);
	if (g_str_equal(value, "m"))
		return differs;
	if (!g_str_equal(value, "y") && !g_str_equal(value, "n"))
		return solver->unknown;
	return (*value == 'y') != differs ? satisfy(solver, symbol) : !holds(solver, symbol);
}

// NOLINTNEXTLINE(misc-no-recursion)
static bool satisfy(struct solver *solver, struct range range)
{
	guint count = solver->options->len;
	const char *at;

	range = trimmed(range);
	if ((at = find_outside(range, "||")))
		return (solver->kconfig && holds(solver, range)) ||
		       satisfy(solver, (struct range){ range.start, at }) ||
		       satisfy(solver, (struct range){ at + strlen("||"), range.end });
	if ((at = find_outside(range, "&&"))) {
		if (satisfy(solver, (struct range){ range.start, at }) &&
		    satisfy(solver, (struct range){ at + strlen("&&"), range.end }))
			return true;
		g_ptr_array_set_size(solver->options, (int)count);
		return false;
	}
	if (range.start == range.end)
		return solver->unknown;
	if (*range.start == '!') {
		struct solver negated = *solver;

		negated.unknown = !solver->unknown;
		return !holds(&negated, (struct range){ range.start + 1, range.end });
	}
	if (*range.start == '(' && range.end[-1] == ')')
		return satisfy(solver, (struct range){ range.start + 1, range.end - 1 });
	return compare(solver, range);
}

bool kconfig_solve(const struct kconfig *kconfig, const struct config *config,
		   const char *expression, GPtrArray *options)
{
	g_autoptr(GHashTable) tried = g_hash_table_new(g_str_hash, g_str_equal);

	return satisfy(&(struct solver){ kconfig, config, options, tried, .unknown = true },
		       whole(expression));
}

bool kconfig_holds(const struct config *config, const char *expression)
{
	g_autoptr(GPtrArray) none = g_ptr_array_new();

	return kconfig_solve(NULL, config, expression, none);
}
