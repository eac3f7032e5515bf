// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Points the cross compilers at a sysroot, and builds the harness's own programs for a guest. */
#include "harness/provision/cache.h"
#include "harness/provision/internal.h"

#define add_flag(flags, ...) g_ptr_array_add(flags, (char *)format(__VA_ARGS__))

/* The release of the C++ headers that sysroot.c asks for. */
#define CXX_HEADERS "c++/12"

const char *cross_tool(const struct arch *arch, const char *name)
{
	g_autofree char *path = g_find_program_in_path(format("%s-%s", arch->triplet, name));

	return g_intern_string(path);
}

static void require_tools(const struct arch *arch)
{
	require_program(format("%s-gcc", arch->triplet), format("gcc%s", package_suffix(arch)));
	require_program(format("%s-objcopy", arch->triplet),
			format("binutils%s", package_suffix(arch)));
}

void toolchain_require(const struct arch *arch)
{
	require_tools(arch);
	if (arch->compat)
		require_tools(arch->compat);
	require_program(arch->qemu, arch->qemu_package);
}

/* Where gcc keeps its own headers and libraries; empty if it is not installed. */
static const char *gcc_folder(const struct arch *arch)
{
	const char *gcc = cross_tool(arch, "gcc");
	const char *libgcc =
		gcc ? command_run(ARGV(gcc, "-print-libgcc-file-name"), NULL, NULL) : NULL;
	g_autofree char *folder = libgcc ? g_path_get_dirname(libgcc) : NULL;

	return g_intern_string(folder ?: "");
}

/* $0 is the compiler, $1 the source and $2 the archive. */
#define ARCHIVE_OF_SOURCE \
	"\"$0\" -O2 -fPIC -c \"$1\" -o \"$2.o\" && \"${0%gcc}ar\" rcs \"$2\" \"$2.o\" && rm \"$2.o\""

/*
 * Returns a folder of libraries that let Debian 13's compilers link against an older sysroot. Their
 * libgcov calls strtol by a name that glibc has only from 2.38 on, so the folder has a copy that
 * uses the old one. Its libstdc++.so is a linker script that adds harness/guest/terminate.c where
 * needed.
 */
static const char *portable_libraries(const struct arch *arch, const char *gcc)
{
	const char *original = format("%s/libgcov.a", gcc), *objcopy = cross_tool(arch, "objcopy");
	const char *entry =
		cache_path(format("gcov-2-%s-%s", arch->name, cache_key(file_stamp(original))));
	const char *script = format("%s/libstdc++.so", entry);

	if (!objcopy || !file_exists(original))
		return entry;
	cache_build(format("%s/libgcov.a", entry),
		    ARGV(objcopy, "--redefine-sym", "__isoc23_strtol=strtol", original));
	cache_build(format("%s/libterminate.a", entry),
		    ARGV("sh", "-c", ARCHIVE_OF_SOURCE, cross_tool(arch, "gcc"),
			 data_path("harness/guest/terminate.c")));
	if (!file_exists(script))
		save_file(script, "GROUP(-l:libstdc++.so.6 -lterminate)\n", -1);
	return entry;
}

const char *library_path(const struct sysroot *sysroot)
{
	return format("%1$s/usr/lib/%2$s:%1$s/lib/%2$s", sysroot->path, sysroot->arch->multiarch);
}

/* gcc and clang prefer the cross gcc's own libc to the sysroot's unless each path is given. */
static void add_paths(GPtrArray *flags, const struct sysroot *sysroot, const char *include)
{
	const char *root = sysroot->path, *multiarch = sysroot->arch->multiarch;

	add_flag(flags, "--sysroot=%s", root);
	add_flag(flags, "%s%s/usr/include/%s", include, root, multiarch);
	add_flag(flags, "%s%s/usr/include", include, root);
	add_flag(flags, "-B%s/usr/lib/%s", root, multiarch);
	add_flag(flags, "-L%s/usr/lib/%s", root, multiarch);
	add_flag(flags, "-L%s/lib/%s", root, multiarch);
}

static GPtrArray *flags_with(const struct sysroot *sysroot, const char *gcc, bool is_cxx)
{
	const char *root = sysroot->path;
	GPtrArray *flags = g_ptr_array_new();

	add_flag(flags, "-nostdinc");
	if (is_cxx) {
		add_flag(flags, "-isystem%s/usr/include/" CXX_HEADERS, root);
		add_flag(flags, "-isystem%s/usr/include/%s/" CXX_HEADERS, root,
			 sysroot->arch->multiarch);
		add_flag(flags, "-isystem%s/usr/include/" CXX_HEADERS "/backward", root);
	}
	add_flag(flags, "-isystem%s/include", gcc);
	add_flag(flags, "-L%s", portable_libraries(sysroot->arch, gcc));
	if (is_cxx)
		add_flag(flags, "-L%s/c++", sysroot->entry);
	add_paths(flags, sysroot, "-isystem");
	return flags;
}

GPtrArray *gcc_flags(const struct sysroot *sysroot, bool is_cxx)
{
	return flags_with(sysroot, gcc_folder(sysroot->arch), is_cxx);
}

static void describe_command(GString *out, const char *start, const GPtrArray *flags)
{
	g_string_append(out, start);
	array_for_each(const char, flag, flags)
		g_string_append_printf(out, " %s", flag);
	g_string_append_c(out, '\n');
}

void toolchain_describe(const struct sysroot *sysroot, const char *clang, GString *out)
{
	const struct arch *arch = sysroot->arch;
	const char *name = arch->name, *gcc = gcc_folder(arch);
	g_autoptr(GPtrArray) for_gcc = flags_with(sysroot, gcc, false);
	g_autoptr(GPtrArray) for_clang = g_ptr_array_new();

	arch_describe(arch, out);
	g_string_append_printf(out, "%s.cross := %s-\n", name, arch->triplet);
	g_string_append_printf(out, "%s.sysroot := %s\n", name, sysroot->path);
	g_string_append_printf(out, "%s.ready := %s/packages\n", name, sysroot->entry);
	g_string_append_printf(out, "%s.suffix := %s\n", name, package_suffix(arch));
	add_flag(for_gcc, "-Wl,-rpath-link,%s", library_path(sysroot));
	describe_command(out, format("%s.gcc := %s-gcc", name, arch->triplet), for_gcc);
	add_flag(for_clang, "--target=%s --gcc-install-dir=%s/", arch->triplet, gcc);
	add_flag(for_clang, "-fuse-ld=lld -Wno-unused-command-line-argument -nostdlibinc");
	add_paths(for_clang, sysroot, "-idirafter");
	describe_command(out, format("%s.clang := %s", name, clang), for_clang);
}

/* Returns the text of @sources and of the headers of ours that they include. */
static GString *source_text(const char *const *sources)
{
	static const char directive[] = "\n#include \"";
	g_autoptr(GPtrArray) files = g_ptr_array_new();
	GString *all = g_string_new(NULL);

	for (; *sources; sources++)
		add_flag(files, "%s", *sources);
	for (guint i = 0; i < files->len; i++) {
		g_autofree char *contents = read_file(data_path(files->pdata[i]));

		g_string_append(all, contents);
		for (const char *at = contents; (at = strstr(at, directive));) {
			const char *header;

			at += strlen(directive);
			header = format("%.*s", (int)strcspn(at, "\""), at);
			if (!g_ptr_array_find(files, header, NULL))
				g_ptr_array_add(files, (char *)header);
		}
	}
	return all;
}

static void compile(const struct sysroot *sysroot, const char *gcc, const char *const *sources,
		    const char *const *flags, const char *program)
{
	g_autoptr(GPtrArray) argv = g_ptr_array_new();

	add_flag(argv, "%s", gcc);
	add_flag(argv, "-O2");
	add_flag(argv, "-D_GNU_SOURCE");
	add_flag(argv, "-D_FILE_OFFSET_BITS=64");
	add_flag(argv, "-I%s", data_path(""));
	for (; *flags; flags++)
		add_flag(argv, "%s", *flags);
	for (; *sources; sources++)
		add_flag(argv, "%s", data_path(*sources));
	if (sysroot) {
		g_ptr_array_extend_and_steal(argv, gcc_flags(sysroot, false));
		add_flag(argv, "-Wl,-rpath-link,%s", library_path(sysroot));
	}
	add_flag(argv, "-o");
	g_ptr_array_add(argv, NULL);
	cache_build(program, (const char *const *)argv->pdata);
}

static const char *build(const struct sysroot *sysroot, const char *name,
			 const char *const *sources, const char *const *flags)
{
	const char *command = sysroot ? format("%s-gcc", sysroot->arch->triplet) : "gcc", *program;
	g_autoptr(GString) recipe = source_text(sources);
	g_autofree char *gcc = NULL;

	require_program(command, format("gcc%s", sysroot ? package_suffix(sysroot->arch) : ""));
	gcc = g_find_program_in_path(command);
	g_string_append(recipe, file_stamp(gcc));
	program = format("%s/program-1-%s/%s", sysroot ? sysroot->entry : cache_path("host"),
			 cache_key(recipe->str), name);
	if (!file_exists(program))
		compile(sysroot, gcc, sources, flags, program);
	return program;
}

const char *toolchain_program(const struct sysroot *sysroot, const char *name,
			      const char *const *sources)
{
	return build(sysroot, name, sources, ARGV(NULL));
}

const char *toolchain_plugin(void)
{
	g_autoptr(GPtrArray) names = list_folder(data_path("harness/plugin"));
	g_autoptr(GPtrArray) sources = g_ptr_array_new();

	array_for_each(const char, name, names)
		if (g_str_has_suffix(name, ".c"))
			add_flag(sources, "harness/plugin/%s", name);
	for (const char *const *name = ARGV("arena", "table", "vec"); *name; name++)
		add_flag(sources, "util/%s.c", *name);
	g_ptr_array_add(sources, NULL);
	return build(NULL, "plugin.so", (const char *const *)sources->pdata,
		     ARGV("-shared", "-fPIC"));
}

const char *toolchain_runner(const struct sysroot *sysroot)
{
	return toolchain_program(sysroot, "run-tests",
				 ARGV("harness/guest/kernel_watch.c", "harness/guest/run_tests.c",
				      "harness/guest/splat.c", "harness/guest/tap.c",
				      "harness/guest/testlist.c", "harness/guest/verdict.c",
				      "harness/guest/reach.c", "harness/guest/kernel_counters.c",
				      "harness/guest/marker.c"));
}
