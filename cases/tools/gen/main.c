/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* generate: prints the random C program of a seed, in the case format. */
#include <glob.h>
#include <stdio.h>

#include "cases/tools/gen/idiom.h"
#include "cases/tools/gen/record.h"

/* Each seed is built in one of these variants, which are taken in turn. */
static const char *const variants[] = {
	"clang-O2-lto",	      "gcc-O2",	    "clang-O2",		  "gcc-O0-dw4-nopie",
	"clang-O3-dw4-nopie", "gcc-O3",	    "clang-O1-dw4-split", "gcc-Os-nopie-split",
	"clang-O0",	      "gcc-O1-dw4", "clang-Os-nopie",	  "gcc-O2-nopie-lto",
};

static char *idioms = "cases/tools/gen/idioms";
static char *chosen_variants;
static char *only;

static const GOptionEntry options[] = {
	{ "idioms", 0, 0, G_OPTION_ARG_FILENAME, &idioms, "Where the templates are", "FOLDER" },
	{ "variants", 0, 0, G_OPTION_ARG_STRING, &chosen_variants,
	  "Build in these, not in the seed's own", "'VARIANT...'" },
	{ "only", 0, 0, G_OPTION_ARG_STRING, &only,
	  "Keep just this idiom's scene, as it is in the whole program", "IDIOM" },
	{ 0 },
};

/* Each scene has its own dice, so that it comes out the same when the others are left out. */
static bool add_scenes(struct program *program, const glob_t *paths, GError **error)
{
	g_autofree char *wanted = only ? g_strdup_printf("/%s.in", only) : NULL;
	struct dice seeds = program->dice;

	for (unsigned int i = 0; i < paths->gl_pathc; i++) {
		program->dice.state = roll_bits(&seeds);
		if (wanted && !g_str_has_suffix(paths->gl_pathv[i], wanted))
			continue;
		if (!idiom_expand(program, paths->gl_pathv[i], i + 1, error))
			return false;
	}
	if (!program->run->len)
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT, "%s: no idiom %s", idioms,
			    only ?: "at all");
	return program->run->len;
}

static bool generate(uint64_t seed, GError **error)
{
	g_autofree char *pattern = g_build_filename(idioms, "*.in", NULL);
	const char *variant = chosen_variants ?: variants[seed % G_N_ELEMENTS(variants)];
	struct program *program = program_new(seed);
	glob_t paths = { 0 };
	bool done;

	/* Sorted bytewise, since this program sets no locale. */
	glob(pattern, 0, NULL, &paths);
	define_common_types(program);
	done = add_scenes(program, &paths, error);
	if (done)
		fputs(program_own(program, program_print(program, seed, variant)), stdout);
	globfree(&paths);
	program_free(program);
	return done;
}

int main(int argc, char **argv)
{
	g_autoptr(GOptionContext) context = g_option_context_new("SEED");
	g_autoptr(GError) error = NULL;
	guint64 seed;

	g_option_context_add_main_entries(context, options, NULL);
	if (!g_option_context_parse(context, &argc, &argv, &error) || argc != 2 ||
	    !g_ascii_string_to_unsigned(argv[1], 10, 0, G_MAXUINT64, &seed, &error)) {
		fprintf(stderr, "generate: %s\n", error ? error->message : "give one seed");
		return 2;
	}
	if (!generate(seed, &error)) {
		fprintf(stderr, "generate: %s\n", error->message);
		return 1;
	}
	return fflush(stdout) ? 1 : 0;
}
