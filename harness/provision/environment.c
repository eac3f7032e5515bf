// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Makes a subject's make, autoconf, CMake or Meson build cross-compile with coverage. */
#include <elf.h>
#include <errno.h>
#include <sys/stat.h>

#include "harness/provision/internal.h"

#define COMPILE_FLAGS "-O0 -g"

struct toolchain {
	const struct sysroot *sysroot;
	const char *folder;
	/* The paths of our scripts. */
	const char *cc, *cxx, *pkg_config;
	/* The sysroot's folders of .pc files, separated by colons. */
	const char *pc_path;
	bool coverage;
};

static const char *quoted(const char *word)
{
	g_autofree char *result = g_shell_quote(word);

	return g_intern_string(result);
}

static const char *write_script(const struct toolchain *tools, const char *name, const char *body)
{
	const char *path =
		format("%s/bin/%s-%s", tools->folder, tools->sysroot->arch->triplet, name);

	update_file(path, format("#!/bin/sh\n%s", body));
	if (!g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) && chmod(path, 0755))
		die("%s: %s", path, g_strerror(errno));
	return path;
}

/*
 * -rpath-link goes in a specs file. Given as -Wl, it would make gcc link even when it is asked for
 * its version or for a precompiled header.
 */
static const char *write_specs(const struct toolchain *tools)
{
	const char *path = format("%s/gcc.specs", tools->folder);
	g_autoptr(GString) folders = g_string_new(library_path(tools->sysroot));

	g_string_replace(folders, "%", "%%", 0);
	g_string_replace(folders, " ", "\\ ", 0);
	update_file(path, format("*link:\n+ -rpath-link %s\n", folders->str));
	return path;
}

/*
 * gcc names a source's counters after the output and the source's base name, so those of a/x.c and
 * b/x.c in one command would collide. Returns lines of shell that detect such a command, and put
 * its counters beside the sources.
 */
static const char *separate_twins(const struct toolchain *tools)
{
	const char *path = format("%s/twins.specs", tools->folder);

	update_file(path, "*cc1_options:\n+ -dumpdir %i-%:getenv(DWS_TWINS -)\n");
	return format("dws_seen=/\n"
		      "for dws_word; do\n"
		      "\tcase $dws_word in *.c | *.cc | *.cpp | *.cxx) ;; *) continue ;; esac\n"
		      "\tdws_word=${dws_word##*/}\n"
		      "\tcase $dws_seen in *\"/${dws_word%%.*}/\"*)\n"
		      "\t\texport DWS_TWINS=\"$(echo \"$*\" | cksum | tr ' ' -)\"\n"
		      "\t\tset -- \"$@\" -specs=%s\n"
		      "\t\tbreak ;;\n"
		      "\tesac\n"
		      "\tdws_seen=$dws_seen${dws_word%%.*}/\n"
		      "done\n",
		      quoted(path));
}

static const char *compiler_script(const struct toolchain *tools, const char *name)
{
	const struct arch *arch = tools->sysroot->arch;
	const char *compiler = cross_tool(arch, name);
	g_autoptr(GPtrArray) flags = NULL;
	g_autoptr(GString) body = NULL;

	if (!compiler)
		return format("echo '%s-%s is missing: install the package %s%s' >&2\nexit 127\n",
			      arch->triplet, name, name, package_suffix(arch));
	flags = gcc_flags(tools->sysroot, g_str_equal(name, "g++"));
	/*
	 * A counter's update must not become a call, which would clobber the registers of an inline
	 * system call.
	 */
	if (g_str_has_prefix(arch->triplet, "aarch64"))
		g_ptr_array_add(flags, (char *)"-mno-outline-atomics");
	/* libgcov needs the C library. */
	body = g_string_new("dws_coverage=\n");
	if (tools->coverage)
		g_string_append_printf(
			body,
			"case \" $* \" in *' -nostdlib '* | *' -ffreestanding '*) ;;\n"
			"*) dws_coverage='--coverage -fprofile-update=prefer-atomic' ;; esac\n%s",
			separate_twins(tools));
	g_string_append_printf(body, "exec %s $dws_coverage \"$@\" -specs=%s", quoted(compiler),
			       quoted(write_specs(tools)));
	array_for_each(const char, flag, flags)
		g_string_append_printf(body, " \\\n\t%s", quoted(flag));
	return format("%s\n", body->str);
}

/* The script has the name that autoconf tries first, and works even if a build drops variables. */
static const char *pkg_config_script(const struct toolchain *tools)
{
	return format("export PKG_CONFIG_SYSROOT_DIR=%s PKG_CONFIG_LIBDIR=%s\n"
		      "exec pkg-config \"$@\"\n",
		      quoted(tools->sysroot->path), quoted(tools->pc_path));
}

/* As `uname -m` has it in the guest. */
static const char *processor(const struct arch *arch)
{
	if (g_str_has_prefix(arch->triplet, "powerpc"))
		return format("ppc%.*s", (int)strcspn(arch->triplet + strlen("powerpc"), "-"),
			      arch->triplet + strlen("powerpc"));
	return format("%.*s", (int)strcspn(arch->triplet, "-"), arch->triplet);
}

static const char *write_cmake_file(const struct toolchain *tools)
{
	const struct arch *arch = tools->sysroot->arch;
	const char *path = format("%s/toolchain.cmake", tools->folder);

	update_file(path, format("set(CMAKE_SYSTEM_NAME Linux)\n"
				 "set(CMAKE_SYSTEM_PROCESSOR %s)\n"
				 "set(CMAKE_LIBRARY_ARCHITECTURE %s)\n"
				 "set(CMAKE_SYSROOT [=[%s]=])\n"
				 "set(CMAKE_C_COMPILER [=[%s]=])\n"
				 "set(CMAKE_CXX_COMPILER [=[%s]=])\n"
				 "set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)\n"
				 "set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)\n"
				 "set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)\n"
				 "set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)\n",
				 processor(arch), arch->multiarch, tools->sysroot->path, tools->cc,
				 tools->cxx));
	return path;
}

static const char *byte_order(const struct sysroot *sysroot)
{
	const char *path = format("%s/bin/busybox", sysroot->path);
	g_autoptr(GError) error = NULL;
	g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, &error);

	die_on(error);
	if (g_mapped_file_get_length(file) < EI_NIDENT)
		die("%s is damaged: remove %s", path, sysroot->entry);
	return g_mapped_file_get_contents(file)[EI_DATA] == ELFDATA2MSB ? "big" : "little";
}

static const char *meson_family(const char *cpu)
{
	if (g_str_equal(cpu, "i686"))
		return "x86";
	return g_str_equal(cpu, "ppc64le") ? "ppc64" : cpu;
}

static const char *write_meson_file(const struct toolchain *tools)
{
	const struct arch *arch = tools->sysroot->arch;
	const char *path = format("%s/meson.cross", tools->folder), *cpu = processor(arch);

	/* Meson renamed pkgconfig in 1.3, and accepts both names if they agree. */
	update_file(path, format("[binaries]\nc = '%s'\ncpp = '%s'\n"
				 "ar = '%s-ar'\nstrip = '%s-strip'\n"
				 "pkgconfig = '%s'\npkg-config = '%s'\n\n"
				 "[properties]\nsys_root = '%s'\n\n"
				 "[host_machine]\nsystem = 'linux'\n"
				 "cpu_family = '%s'\ncpu = '%s'\nendian = '%s'\n",
				 tools->cc, tools->cxx, arch->triplet, arch->triplet,
				 tools->pkg_config, tools->pkg_config, tools->sysroot->path,
				 meson_family(cpu), cpu, byte_order(tools->sysroot)));
	return path;
}

/* Builds use $CC without quotes, so a script in a folder with a space goes by its name alone. */
static const char *one_word(const char *script)
{
	return g_regex_match_simple("^[-\\w@+.,/]+$", script, G_REGEX_RAW, 0) ?
		       script :
		       strrchr(script, '/') + 1;
}

static GStrv set_variables(const struct toolchain *tools, GStrv env)
{
	const char *triplet = tools->sysroot->arch->triplet;
	const struct {
		const char *name, *value;
	} variables[] = {
		{ "PATH", format("%s/bin:%s", tools->folder,
				 g_environ_getenv(env, "PATH") ?: "/usr/bin:/bin") },
		{ "CC", one_word(tools->cc) },
		{ "CXX", one_word(tools->cxx) },
		{ "CFLAGS", COMPILE_FLAGS },
		{ "CXXFLAGS", COMPILE_FLAGS },
		{ "CPPFLAGS", "" },
		{ "LDFLAGS", "" },
		{ "AR", format("%s-ar", triplet) },
		{ "LD", format("%s-ld", triplet) },
		{ "NM", format("%s-nm", triplet) },
		{ "OBJCOPY", format("%s-objcopy", triplet) },
		{ "OBJDUMP", format("%s-objdump", triplet) },
		{ "RANLIB", format("%s-ranlib", triplet) },
		{ "STRIP", format("%s-strip", triplet) },
		{ "HOST", triplet },
		/* A configure script of autoconf's takes this for --host. */
		{ "host_alias", triplet },
		{ "CC_FOR_BUILD", "gcc" },
		{ "CXX_FOR_BUILD", "g++" },
		{ "PKG_CONFIG", one_word(tools->pkg_config) },
		{ "PKG_CONFIG_SYSROOT_DIR", tools->sysroot->path },
		{ "PKG_CONFIG_LIBDIR", tools->pc_path },
		{ "CMAKE_TOOLCHAIN_FILE", write_cmake_file(tools) },
		{ "MESON_CROSS_FILE", write_meson_file(tools) },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
		env = g_environ_setenv(env, variables[i].name, variables[i].value, true);
	return env;
}

GStrv toolchain_environment(const struct sysroot *sysroot, const char *folder, GStrv environment,
			    bool coverage)
{
	/* These would lead the build to the host's headers and libraries. */
	static const char *const host_paths[] = {
		"PKG_CONFIG_PATH",    "CPATH",	      "C_INCLUDE_PATH",
		"CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "CMAKE_PREFIX_PATH",
	};
	struct toolchain tools = {
		.sysroot = sysroot,
		.coverage = coverage,
		.folder = absolute_path(folder),
		.pc_path = format("%1$s/lib/%2$s/pkgconfig:%1$s/lib/pkgconfig:%1$s/share/pkgconfig",
				  format("%s/usr", sysroot->path), sysroot->arch->multiarch),
	};
	GStrv env = g_strdupv(environment);

	tools.cc = write_script(&tools, "gcc", compiler_script(&tools, "gcc"));
	tools.cxx = write_script(&tools, "g++", compiler_script(&tools, "g++"));
	tools.pkg_config = write_script(&tools, "pkg-config", pkg_config_script(&tools));
	for (size_t i = 0; i < G_N_ELEMENTS(host_paths); i++)
		env = g_environ_unsetenv(env, host_paths[i]);
	return set_variables(&tools, env);
}
