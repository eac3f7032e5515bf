// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Builds a subject. One build runs at a time, with every core, since two may share files. */
#include "harness/subject/build.h"

#include <string.h>
#include <unistd.h>

#include "harness/settings.h"
#include "harness/subject/sources.h"
#include "harness/support/job.h"

#define LOG_LINES_SHOWN 25

/*
 * These commands choose build types that do not optimise, since optimised lines
 * lose their counters.
 */
#define CMAKE                                                                            \
	"[ -e \"$DWS_OBJECTS/CTestTestfile.cmake\" ] || cmake -S . -B \"$DWS_OBJECTS\" " \
	"-G 'Unix Makefiles' -DCMAKE_BUILD_TYPE=Debug -DBUILD_TESTING=ON %s\n"           \
	"cmake --build \"$DWS_OBJECTS\""
#define MESON                                                                                    \
	"[ -e \"$DWS_OBJECTS/build.ninja\" ] || meson setup \"$DWS_OBJECTS\" --buildtype=plain " \
	"--wrap-mode=nodownload --cross-file \"$MESON_CROSS_FILE\" %s\n"                         \
	"ninja -C \"$DWS_OBJECTS\" -j \"$DWS_JOBS\" all meson-test-prereq"
/* A makefile's `CC = gcc` overrides the environment, but not the command line. */
#define MAKE "make CC=\"$CC\" CXX=\"$CXX\" AR=\"$AR\""

static void define(struct build *build, const char *name, const char *value)
{
	build->environment = g_environ_setenv(build->environment, name, value ?: "", true);
}

struct build *build_new(const struct subject *of, const char *name, const char *sources,
			const char *home, const char *cases)
{
	bool is_users = g_str_equal(sources, subject->root);
	const struct recipe *on_host = subject_host_run(of, name);
	struct build *build = g_new(struct build, 1);

	*build = (struct build){
		.subject = of,
		.recipe = on_host ?: &of->guest,
		.name = name,
		.arch = on_host ? NULL : arch_find(name),
		.sources = sources,
		.folder = format("%s/%s", absolute_path(home), name),
		.environment = g_get_environ(),
	};
	if (of->driver)
		build->tree = build->folder;
	else if (!of->in_place)
		build->tree = format("%s/source", build->folder);
	else
		build->tree = is_users ? sources : format("%s/tree", absolute_path(home));
	if (build->arch)
		build->sysroot = sysroot_find(build->arch, of->packages);
	if (build->arch && build->arch->compat && of->compat)
		build->compat_sysroot = sysroot_find(build->arch->compat, of->packages);
	define(build, "PWD", build->tree);
	define(build, "DWS_RUN", name);
	define(build, "DWS_CASE", cases);
	define(build, "DWS_JOBS", format("%u", settings.jobs));
	define(build, "DWS_BUILD", build->folder);
	define(build, "DWS_OBJECTS", format("%s/objects", build->folder));
	define(build, "DWS_FOLDER", build->arch ? build->arch->folder : NULL);
	define(build, "DWS_SYSROOT", build->arch ? build->sysroot->path : NULL);
	if (!of->in_place)
		define(build, "DWS_OUT", absolute_path(settings.out));
	else
		define(build, "DWS_OUT", is_users ? settings.out : "build");
	return build;
}

struct build *build_at(const struct build *own, const char *commit, const char *cases)
{
	struct build *build = build_new(subject, own->name, subject->root, settings.out, cases);

	build->commit = commit;
	build->kernel = own->kernel;
	return build;
}

void build_provide(const struct build *build)
{
	if (build->subject->system == BUILD_CMAKE)
		require_program("cmake", "cmake");
	if (build->subject->system == BUILD_MESON)
		require_program("meson", "meson");
	if (!build->arch)
		return;
	toolchain_require(build->arch);
	sysroot_fetch(build->sysroot);
	if (build->compat_sysroot)
		sysroot_fetch(build->compat_sysroot);
}

/* A compiler's first complaint tells more than make's last, so the excerpt starts there. */
static const char *log_excerpt(const char *log)
{
	g_auto(GStrv) lines = read_lines(log, NULL);
	g_autoptr(GString) excerpt = g_string_new(NULL);
	guint count = lines ? g_strv_length(lines) : 0, first = 0;

	while (first < count &&
	       !regex_matches("\\b[Ee]rror\\b:? |undefined reference|\\*\\*\\* ", lines[first]))
		first++;
	first = MIN(first - MIN(first, 3), count - MIN(count, LOG_LINES_SHOWN));
	for (guint i = first; i < MIN(count, first + LOG_LINES_SHOWN); i++)
		g_string_append_printf(excerpt, "\n%.400s", lines[i]);
	return text("%s", excerpt->str);
}

static const char *run_step(const struct build *build, const char *step, const char *command,
			    GStrv environment)
{
	g_autofree char *name = g_strdelimit(g_strdup(step), " ", '-');
	const char *log = format("%s/%s.log", build->folder, name);
	struct child shell;
	struct tail output;

	save_file(log, "", 0);
	tail_open(&output, log);
	child_start(&shell, ARGV("sh", settings.verbose ? "-exc" : "-ec", command), build->tree,
		    environment, log);
	for (bool done = false; !done;) {
		if (interruption())
			child_stop(&shell);
		done = child_poll(&shell);
		for (char *line; settings.verbose && (line = tail_line(&output)); g_free(line))
			puts(text("%s", line));
	}
	tail_close(&output);
	if (interruption())
		return "interrupted";
	return shell.status ? format("the %s failed; see %s%s", step, log, log_excerpt(log)) : NULL;
}

const char *build_step(const struct build *build, const char *step, const char *command,
		       const char *results)
{
	g_auto(GStrv) environment = g_strdupv(build->environment);
	int lock = lock_file(out_path("build.lock"));
	const char *failure = "interrupted";

	environment = g_environ_setenv(environment, "DWS_RESULTS", absolute_path(results), true);
	environment = g_environ_setenv(environment, "V", settings.verbose ? "1" : "", true);
	if (token_take()) {
		failure = run_step(build, step, command, environment);
		token_return();
	}
	close(lock);
	return failure;
}

static const char *build_command(const struct build *build)
{
	const char *options = build->subject->configure ?: "", *own = build->recipe->build;

	if (own && build->arch && !build->subject->own_toolchain &&
	    regex_matches("^make(\\s|$)", own))
		return format(MAKE "%s", own + strlen("make"));
	if (own || !build->arch)
		return own;
	if (build->subject->system == BUILD_CMAKE)
		return format(CMAKE, options);
	return build->subject->system == BUILD_MESON ? format(MESON, options) : NULL;
}

/*
 * A project's own make cannot tell that a source has gone, or that the commands differ, and may
 * overlook a header: it would keep old programs and counters. The build then starts afresh.
 */
static void update_copy(const struct build *build)
{
	g_autoptr(GString) inputs = g_string_new(build_command(build));
	const char *stamp = format("%s/inputs", build->folder);
	g_autofree char *before = NULL;

	if (build->subject->in_place) {
		sources_copy(build->subject, build->sources, build->tree);
		return;
	}
	for (GStrv name = build->subject->settings; *name; name++)
		g_string_append_printf(inputs, "\n%s=%s", *name, g_getenv(*name) ?: "");
	if (build->arch)
		g_string_append_printf(inputs, "\n%s\n%s", sysroot_version(build->sysroot),
				       program_version(format("%s-gcc", build->arch->triplet)));
	g_file_get_contents(stamp, &before, NULL, NULL);
	if (g_strcmp0(before, inputs->str) == 0 &&
	    sources_copy(build->subject, build->sources, build->tree))
		return;
	remove_tree(stamp);
	remove_tree(build->tree);
	remove_tree(format("%s/objects", build->folder));
	sources_copy(build->subject, build->sources, build->tree);
	save_file(stamp, inputs->str, -1);
}

static const char *path_of(const struct build *build, const char *pattern)
{
	g_autofree char *path =
		g_canonicalize_filename(expand(pattern, build->environment), build->tree);

	return g_intern_string(path);
}

static void prepare(struct build *build, bool sets_toolchain, bool for_coverage)
{
	if (!g_str_equal(build->tree, build->sources)) {
		int lock = lock_file(out_path("build.lock"));

		update_copy(build);
		close(lock);
	}
	if (build->arch && sets_toolchain) {
		g_auto(GStrv) plain = build->environment;

		build->environment = toolchain_environment(
			build->sysroot, format("%s/toolchain", build->folder), plain, for_coverage);
	}
}

const char *build_by(struct build *build, const char *command)
{
	prepare(build, true, false);
	return build_step(build, "build", command, ".");
}

const char *build_make(struct build *build)
{
	const struct recipe *recipe = build->recipe;
	const char *command = build_command(build), *failure;

	if (build->subject->driver)
		return build->subject->driver->make(build);
	prepare(build, !build->subject->own_toolchain, true);
	failure = command ? build_step(build, "build", command, ".") : NULL;
	if (failure)
		return failure;
	build->directory = path_of(build, recipe->directory ?: ".");
	build->objects = recipe->objects ? path_of(build, recipe->objects) :
			 build->arch	 ? build->folder :
					   NULL;
	build->list =
		recipe->list ? path_of(build, recipe->list) : format("%s/tests", build->folder);
	if (recipe->list)
		return file_exists(build->list) ? NULL :
						  format("the build wrote no %s", build->list);
	return list_tests(build, build->list) ?: build->arch ? check_programs(build) : NULL;
}
