// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Builds the collections, and only when something that they are made from has changed. Some of
 * kselftest's makefiles write beside their sources, so each guest has its own copy of tools/.
 */
#include <string.h>

#include "harness/provision/cache.h"
#include "harness/subjects/kernel/kselftests_internal.h"

/* The uapi headers are made from these paths, in the root and in the architecture's folder. */
#define HEADER_SOURCES \
	ARGV("Makefile", "include/uapi", "scripts/syscall.tbl", "usr/include/Makefile")
#define ARCH_HEADER_SOURCES \
	ARGV("Makefile", "include/uapi", "tools", "entry/syscalls", "kernel/syscalls")
#define OWN_SOURCES ARGV("Makefile", "arch", "cases", "lib", "util", "vmconfigs")

struct builder {
	const struct build *build;
	const char *tree;
	/* The folder for all but the installed tests. */
	const char *work;
	/*
	 * @toolchain is a hash of the compilers and our scripts. @sources is a hash of the stamps
	 * of tools/ and the headers.
	 */
	const char *toolchain, *sources;
	/* The files of tools/. */
	GPtrArray *files;
};

static void add_files(GPtrArray *files, const char *root, const char *const *names)
{
	for (; *names; names++) {
		const char *path = format("%s/%s", root, *names);

		if (g_file_test(path, G_FILE_TEST_IS_DIR))
			find_files(path, "", files);
		else
			g_ptr_array_add(files, (char *)path);
	}
}

static const char *hash_stamps(const char *start, const GPtrArray *files)
{
	g_autoptr(GString) stamps = g_string_new(start);

	array_for_each(const char, path, files)
		g_string_append_printf(stamps, "\n%s %s", path, file_stamp(path));
	return cache_key(stamps->str);
}

/* Tells whether the file @path holds @hash. If not, it is removed until save_file() renews it. */
static bool is_done(const char *path, const char *hash)
{
	g_autofree char *kept = NULL;

	if (g_file_get_contents(path, &kept, NULL, NULL) && g_str_equal(kept, hash))
		return true;
	remove_tree(path);
	return false;
}

/* Runs `kselftests-ARGV[0] ARGV[1]...` with the variables that those scripts share. */
static const char *run_script(const struct builder *builder, const char *step,
			      const char *const *argv)
{
	struct build build = *builder->build;
	const struct sysroot *compat = build.compat_sysroot;
	const char *const variables[][2] = {
		{ "KSFT_TREE", builder->tree },
		{ "KSFT_WORK", builder->work },
		{ "KSFT_MACHINE", uname_machine(build.arch) },
	};
	g_autoptr(GString) command = g_string_new(NULL);
	g_auto(GStrv) environment = g_strdupv(build.environment);

	for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
		environment = g_environ_setenv(environment, variables[i][0], variables[i][1], true);
	if (compat) {
		g_auto(GStrv) tools = toolchain_environment(
			compat, format("%s/compat", builder->work), environment, false);

		environment = g_environ_setenv(environment, "KSFT_CC32",
					       g_environ_getenv(tools, "CC"), true);
	}
	for (size_t i = 0; argv[i]; i++) {
		g_autofree char *word =
			g_shell_quote(i ? argv[i] : data_path(format(SCRIPTS "-%s", *argv)));

		g_string_append_printf(command, "%s ", word);
	}
	build.environment = environment;
	return build_step(&build, step, command->str, ".");
}

static const char *hash_toolchain(const struct builder *builder)
{
	const struct build *build = builder->build;
	g_autoptr(GPtrArray) scripts = g_ptr_array_new();

	for (const char *const *name = ARGV("cc", "make", "own", "prepare", "run"); *name; name++)
		g_ptr_array_add(scripts, (char *)data_path(format(SCRIPTS "-%s", *name)));
	return hash_stamps(format("%s %s %s %s %s", builder->work, sysroot_version(build->sysroot),
				  build->sysroot->path,
				  build->compat_sysroot ? build->compat_sysroot->path : "",
				  program_version(format("%s-gcc", build->arch->triplet))),
			   scripts);
}

/*
 * Says where the uapi headers come from. For Debian's source of the guest's release, the sysroot
 * already has them.
 */
static const char *find_headers(const struct builder *builder)
{
	const struct build *build = builder->build;
	g_auto(GStrv) suite = read_lines(format("%s/debian-suite", builder->tree), NULL);

	return suite && !g_strcmp0(*suite, build->arch->suite) ? "sysroot" : "tree";
}

/* Brings the copy of tools/ and the headers up to date. */
static const char *prepare(struct builder *builder)
{
	const char *tools = format("%s/tools", builder->tree), *headers, *failure = NULL;
	const char *headers_stamp = format("%s/headers.hash", builder->work);
	const char *sources_stamp = format("%s/sources.hash", builder->work);
	g_autoptr(GPtrArray) folders = list_folder(tools), uapi = g_ptr_array_new();

	add_files(uapi, builder->tree, HEADER_SOURCES);
	add_files(uapi, format("%s/arch/%s", builder->tree, builder->build->arch->folder),
		  ARCH_HEADER_SOURCES);
	headers = hash_stamps(builder->toolchain, uapi);
	array_for_each(const char, folder, folders)
		if (!g_str_equal(folder, "perf"))
			add_files(builder->files, tools, ARGV(folder));
	builder->sources = hash_stamps(headers, builder->files);
	if (!is_done(sources_stamp, builder->sources))
		failure = run_script(builder, "preparation of the selftests",
				     ARGV("prepare", is_done(headers_stamp, headers) ?
							     "kept" :
							     find_headers(builder)));
	if (failure)
		return failure;
	update_file(headers_stamp, headers);
	update_file(sources_stamp, builder->sources);
	return NULL;
}

/*
 * Hashes the makefiles and the names of the collection's headers. The compiler's records do not
 * show a new flag, or a new header that hides another.
 */
static const char *hash_rules(const struct builder *builder, const char *name)
{
	const char *selftests = format("%s/" SELFTESTS "/", builder->tree);
	const char *own = format("%s%.*s/", selftests, (int)strcspn(name, "/"), name);
	g_autoptr(GString) start = g_string_new(builder->toolchain);
	g_autoptr(GPtrArray) makefiles = g_ptr_array_new();

	array_for_each(const char, path, builder->files) {
		bool is_own = g_str_has_prefix(path, own);

		if (is_own && g_str_has_suffix(path, ".h"))
			g_string_append(start, path);
		if (g_str_has_suffix(path, ".mk") || strstr(path, "/scripts/Makefile") ||
		    (is_own && strstr(path, "/Makefile")))
			g_ptr_array_add(makefiles, (char *)path);
	}
	g_ptr_array_add(makefiles, (char *)format("%sMakefile", selftests));
	return hash_stamps(start->str, makefiles);
}

static const char *joined(const GPtrArray *words)
{
	g_autoptr(GString) out = g_string_new(NULL);

	for (guint i = 0; words && i < words->len; i++)
		g_string_append_printf(out, " %s", (const char *)words->pdata[i]);
	return g_intern_string(out->str);
}

static const char *hash_inputs(const struct builder *builder, const struct collection *collection)
{
	g_autoptr(GString) inputs = g_string_new(builder->sources);

	g_string_append_printf(inputs, " %u%s\n", builder->build->subject->timeout,
			       joined(collection->unneeded));
	records_stamp(collection, inputs);
	return cache_key(inputs->str);
}

static const char *flat_name(const char *name)
{
	g_autofree char *flat = g_strdelimit(g_strdup(name), "/", '+');

	return g_intern_string(flat);
}

static struct collection describe(const struct builder *builder, const char *name)
{
	const char *flat = flat_name(name);

	return (struct collection){
		.name = name,
		.objects = format("%s/objects/%s", builder->work, flat),
		.records = format("%s/records/%s", builder->work, flat),
		.installed = format("%s/%s", builder->build->directory, flat),
		.log = format("%s/build-of-%s.log", builder->build->folder, flat),
	};
}

static const char *make_collection(const struct builder *builder,
				   const struct collection *collection)
{
	const char *rules = hash_rules(builder, collection->name), *failure;
	const char *rules_stamp = format("%s/rules.hash", collection->records);
	g_autoptr(GString) list = g_string_new(NULL);

	if (!is_done(rules_stamp, rules)) {
		remove_tree(collection->objects);
		remove_tree(collection->records);
		save_file(rules_stamp, rules, -1);
	}
	records_prune(collection);
	remove_tree(collection->installed);
	failure =
		run_script(builder, format("build of %s", flat_name(collection->name)),
			   ARGV("make", collection->name, collection->objects, collection->records,
				collection->installed, joined(collection->unneeded)));
	if (failure)
		return failure;
	collection_list(collection, builder->build->subject->timeout, list);
	save_file(format("%s/tests", collection->installed), list->str, -1);
	save_file(format("%s/inputs.hash", collection->installed), hash_inputs(builder, collection),
		  -1);
	return NULL;
}

static const char *update_collection(struct builder *builder, const struct collection *collection)
{
	const char *failure = builder->sources ? NULL : prepare(builder);

	if (failure || is_done(format("%s/inputs.hash", collection->installed),
			       hash_inputs(builder, collection)))
		return failure;
	return make_collection(builder, collection);
}

/* Our cases are not part of the tree, so a failure to build them fails the build and not a test. */
static const char *update_own(const struct builder *builder, const struct collection *collection)
{
	const char *stamp = format("%s/inputs.hash", collection->installed), *hash, *failure;
	g_autoptr(GPtrArray) files = g_ptr_array_new();

	add_files(files, real_path(data_path("")), OWN_SOURCES);
	hash = hash_stamps(builder->toolchain, files);
	if (is_done(stamp, hash))
		return NULL;
	failure = run_script(builder, "build of " OWN_COLLECTION,
			     ARGV("own", collection->objects, collection->installed));
	if (!failure)
		save_file(stamp, hash, -1);
	return failure;
}

const char *kselftests_build(const struct build *build, const char *tree,
			     const GPtrArray *collections, GString *list)
{
	const char *cases = g_environ_getenv(build->environment, "DWS_CASE") ?: "";
	g_autoptr(GPtrArray) files = g_ptr_array_new();
	struct builder builder = { .build = build, .tree = real_path(tree), .files = files };

	make_folder(build->directory);
	builder.work = format("%s/kselftests", real_path(build->folder));
	builder.toolchain = hash_toolchain(&builder);
	array_for_each(const char, name, collections) {
		const char *sources = format("%s/" SELFTESTS "/%s", tree, name), *failure;
		struct collection collection = describe(&builder, name);
		bool is_own = g_str_equal(name, OWN_COLLECTION);
		g_autofree char *tests = NULL;

		/* The base may lack a collection that the patch adds. */
		if (!collection_is_for(name, build->arch) || (!is_own && !file_exists(sources)) ||
		    !collection_narrow(&collection, sources, cases, collections))
			continue;
		failure = is_own ? update_own(&builder, &collection) :
				   update_collection(&builder, &collection);
		g_clear_pointer(&collection.unneeded, g_ptr_array_unref);
		if (failure)
			return failure;
		tests = read_file(format("%s/tests", collection.installed));
		g_string_append(list, tests);
	}
	return NULL;
}
