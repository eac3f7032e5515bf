/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Tests the judge, with resolvers whose score is known beforehand.
 *
 * usage: judge-test known SOURCE ARCH ROUTE TRACE    the verdicts that SOURCE spells out
 *        judge-test resolvers TRACE                  the truth, shifted offsets, and silence
 */
#include <stdio.h>
#include <string.h>

#include "cases/tools/oracle/judge.h"

static const char *known_source;

static void add_claim(GArray *claims, const char *type, uint64_t offset, const char *members)
{
	struct claim claim = { .about = { true, true },
			       .type = g_strdup(type),
			       .offset = offset,
			       .members = g_strsplit(members ?: "", ",", -1) };

	g_array_append_val(claims, claim);
}

static enum verdict verdict_on(const struct truth *truth, const struct instruction *instruction,
			       const GArray *claims)
{
	return judge(truth->world.layouts, instruction, (const struct claim *)claims->data,
		     claims->len)
		.verdict;
}

static const struct instruction *instruction_at(const struct truth *truth, unsigned int line)
{
	g_autofree char *wanted = g_strdup_printf("%s:%u", strrchr(known_source, '/') + 1, line);

	for (unsigned int i = 0; i < truth->judged->len; i++) {
		const struct instruction *instruction = truth->judged->pdata[i];
		g_autofree char *place = binary_source_line(truth->binary, instruction->pc);

		if (g_str_has_suffix(place, wanted))
			return instruction;
	}
	return NULL;
}

/* @text is "TYPE +OFFSET MEMBERS", which this takes apart. */
static void add_spelled_claim(GArray *claims, char *text)
{
	char *plus = strchr(text, '+'), *members;
	uint64_t offset = g_ascii_strtoull(plus + 1, &members, 10);

	plus[-1] = '\0';
	add_claim(claims, text, offset, g_strchug(members));
}

static void add_ambiguous_claim(GArray *claims, const char *text)
{
	struct claim claim = { .about = { true, true }, .candidates = claims_new() };
	g_auto(GStrv) candidates = g_strsplit(text, " | ", -1);

	for (char **candidate = candidates; *candidate; candidate++)
		add_spelled_claim(claim.candidates, *candidate);
	g_array_append_val(claims, claim);
}

static const char *verdict_on_text(const struct truth *truth, unsigned int line, const char *answer)
{
	const struct instruction *instruction = instruction_at(truth, line);
	g_auto(GStrv) rows = g_strsplit(answer, " & ", -1);
	g_autoptr(GArray) claims = claims_new();

	if (!instruction)
		return "left";
	for (char **row = rows; *row && strchr(*row, '+'); row++) {
		if (strchr(*row, '|'))
			add_ambiguous_claim(claims, *row);
		else
			add_spelled_claim(claims, *row);
	}
	return verdict_names[verdict_on(truth, instruction, claims)];
}

/* Which of known.c's pieces() the architecture has. */
static const char *kind_of_pieces(const char *arch)
{
	if (g_strv_contains((const char *[]){ "arm64", "arm", "s390x", NULL }, arch))
		return "pair";
	return g_strv_contains((const char *[]){ "x86_64", "i386", NULL }, arch) ? "x86" : "span";
}

static int test_known(const struct truth *truth, const char *arch, const char *route)
{
	const char *const traits[] = { route, arch, kind_of_pieces(arch), NULL };
	g_autofree char *source = NULL;
	g_auto(GStrv) lines = NULL;
	unsigned int code = 0, checked = 0, failed = 0;

	g_assert_true(g_file_get_contents(known_source, &source, NULL, NULL));
	lines = g_strsplit(source, "\n", -1);
	for (unsigned int i = 0; lines[i]; i++) {
		char *rest, *word;
		const char *verdict;

		if (!g_str_has_prefix(lines[i], "\t// ")) {
			code = i + 1;
			continue;
		}
		rest = lines[i] + strlen("\t// ");
		word = strsep(&rest, " ");
		if (g_str_has_suffix(word, ":")) {
			if (!g_strv_contains(traits, strsep(&word, ":")))
				continue;
			word = strsep(&rest, " ");
		} else if (truth->is_kernel) {
			continue;
		}
		verdict = verdict_on_text(truth, code, rest ?: "");
		checked++;
		if (strcmp(verdict, word) != 0) {
			printf("%s:%u: %s: %s, not %s\n", known_source, i + 1, truth->program,
			       verdict, word);
			failed++;
		}
	}
	g_assert_cmpuint(checked, >, truth->is_kernel ? 3 : 50);
	return failed ? 1 : 0;
}

static void extend_to_leaf(const struct leaf *leaf, void *context)
{
	const struct step *scalar = &leaf->steps[leaf->count - 1];
	uint64_t *end = context;

	*end = MAX(*end, scalar->start + scalar->size);
}

static uint64_t distance_to_next_member(const struct site *site)
{
	uint64_t end = site->offset + site->size;

	site_for_each_leaf(site, extend_to_leaf, &end);
	return end - site->offset;
}

/* What all executions say, or one member on. NULL if they differ, or if that is no member. */
static GArray *agreed_claim(const GArray *sites, bool shifted)
{
	g_autoptr(GArray) claims = claims_new();
	const struct claim *first;

	for (unsigned int i = 0; i < sites->len; i++) {
		struct site site = g_array_index(sites, struct site, i);
		struct description truth;
		bool agrees;

		if (site.offset < 0)
			continue;
		if (shifted)
			site.offset += distance_to_next_member(&site);
		truth = site_describe(&site);
		if (!claims->len)
			add_claim(claims, truth.type, truth.offset, truth.member);
		first = (const struct claim *)claims->data;
		agrees = truth.member && first->offset == truth.offset &&
			 !strcmp(first->type, truth.type) &&
			 !g_strcmp0(first->members[0], truth.member);
		g_free(truth.type);
		g_free(truth.member);
		if (!agrees)
			return NULL;
	}
	return g_steal_pointer(&claims);
}

/* The next bytes may also be an array's next element, which has the same name. */
static bool is_later_member(const struct claim *next, const struct claim *right)
{
	return next->offset > right->offset && !strchr(next->members[0], '[');
}

static int test_resolvers(const struct truth *truth)
{
	g_autoptr(GArray) silence = claims_new();
	unsigned int fed = 0, shifted = 0;

	for (unsigned int i = 0; i < truth->judged->len; i++) {
		const struct instruction *instruction = truth->judged->pdata[i];
		const GArray *sites = instruction->sites[LOAD] ?: instruction->sites[STORE];
		g_autoptr(GArray) right = agreed_claim(sites, false);
		g_autoptr(GArray) next = agreed_claim(sites, true);

		g_assert_cmpint(verdict_on(truth, instruction, silence), ==, UNKNOWN);
		if (!right || (instruction->sites[LOAD] && instruction->sites[STORE]))
			continue;
		g_assert_cmpint(verdict_on(truth, instruction, right), ==, EXACT);
		fed++;
		if (!next ||
		    !is_later_member((struct claim *)next->data, (struct claim *)right->data))
			continue;
		g_assert_cmpint(verdict_on(truth, instruction, next), ==, WRONG);
		shifted++;
	}
	printf("%s: of %u, %u fed the truth are exact and %u shifted are wrong\n", truth->program,
	       truth->judged->len, fed, shifted);
	g_assert_cmpuint(fed, >, truth->judged->len / 4);
	g_assert_cmpuint(shifted, >, fed / 4);
	return 0;
}

int main(int argc, char **argv)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Truth) truth = argc > 2 ? truth_read(argv[argc - 1], &error) : NULL;

	g_assert_no_error(error);
	g_assert_nonnull(truth);
	if (argc == 6 && !strcmp(argv[1], "known")) {
		known_source = argv[2];
		return test_known(truth, argv[3], argv[4]);
	}
	g_assert_cmpstr(argv[1], ==, "resolvers");
	return test_resolvers(truth);
}
