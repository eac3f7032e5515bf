// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Packs busybox, init and the modules for the boot. Everything else is a link into a sysroot, which
 * the guest mounts at the same path as on the host. Each library and program has a link of its own,
 * so that the many failed look-ups of the loader and the shell never reach 9p.
 */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/provision/cache.h"
#include "harness/vm/initramfs.h"

/* Raise this when the archive's layout changes. */
#define LAYOUT 1

static const char *const scripts[][2] = {
	{ "init", "harness/guest/init" },
	{ "bin/with_gnu_sed", "harness/guest/with_gnu_sed" },
};

struct archive {
	GString *bytes;
	GHashTable *names;
};

static void pad(GString *bytes)
{
	while (bytes->len % 4)
		g_string_append_c(bytes, '\0');
}

/* Appends a member in cpio's "newc" format. Of two with one name, the first stays. */
static void add_member(struct archive *archive, const char *name, mode_t mode, const char *data,
		       size_t size)
{
	GString *bytes = archive->bytes;

	if (!g_hash_table_add(archive->names, g_strdup(name)))
		return;
	g_string_append_printf(bytes, "070701%08x%08x%016x%08x%08x%08zx%032x%08zx%08x%s",
			       g_hash_table_size(archive->names), mode, 0, 1, 0, size, 0,
			       strlen(name) + 1, 0, name);
	g_string_append_c(bytes, '\0');
	pad(bytes);
	g_string_append_len(bytes, data, (gssize)size);
	pad(bytes);
}

static void add_folder(struct archive *archive, const char *name)
{
	add_member(archive, name, S_IFDIR | 0755, "", 0);
}

static void add_link(struct archive *archive, const char *name, const char *target)
{
	add_member(archive, name, S_IFLNK | 0777, target, strlen(target));
}

static void add_text(struct archive *archive, const char *name, const char *contents)
{
	add_member(archive, name, S_IFREG | 0644, contents, strlen(contents));
}

static void add_copy(struct archive *archive, const char *name, const char *path)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *data = NULL;
	gsize size;

	if (!g_file_get_contents(path, &data, &size, &error))
		die("%s", error->message);
	add_member(archive, name, S_IFREG | 0755, data, size);
}

/*
 * Links straight to the real file. Over 9p, each symbolic link on the way would cost every process
 * a round trip.
 */
static void link_file(struct archive *archive, const char *name, const struct sysroot *sysroot,
		      const char *path)
{
	g_autofree char *real = realpath(format("%s/%s", sysroot->path, path), NULL);
	const char *root = real_path(sysroot->path);

	if (real && g_str_has_prefix(real, root))
		add_link(archive, name, format("%s%s", sysroot->path, real + strlen(root)));
}

/* Gives the guest's folder @name a link to each file in the sysroot's @folder. */
static void link_files(struct archive *archive, const char *name, const struct sysroot *sysroot,
		       const char *folder)
{
	g_autoptr(GPtrArray) files = list_folder(format("%s/%s", sysroot->path, folder));

	add_folder(archive, name);
	array_for_each(const char, file, files)
		link_file(archive, format("%s/%s", name, file), sysroot,
			  format("%s/%s", folder, file));
}

static void add_skeleton(struct archive *archive)
{
	static const char *const folders[] = {
		"bin", "boot",	       "dev",	   "etc", "lib", "lib/modules", "proc", "root",
		"run", "run/counters", "run/work", "sys", "usr", "usr/gnu",	"var",	"var/log",
	};
	static const char *const for_everyone[] = { "tmp", "var/tmp", "run/gcda", "run/lock" };
	static const char *const links[][2] = {
		{ "sbin", "bin" },	  { "usr/bin", "../bin" },
		{ "usr/sbin", "../bin" }, { "lib64", "lib" },
		{ "usr/lib", "../lib" },  { "usr/lib64", "../lib" },
		{ "var/run", "../run" },  { "etc/mtab", "../proc/self/mounts" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
		add_folder(archive, folders[i]);
	for (size_t i = 0; i < G_N_ELEMENTS(for_everyone); i++)
		add_member(archive, for_everyone[i], S_IFDIR | S_ISVTX | 0777, "", 0);
	for (size_t i = 0; i < G_N_ELEMENTS(links); i++)
		add_link(archive, links[i][0], links[i][1]);
	for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++)
		add_copy(archive, scripts[i][0], data_path(scripts[i][1]));
	add_text(archive, "etc/passwd",
		 "root:x:0:0::/tmp:/bin/sh\nnobody:x:65534:65534::/nonexistent:/bin/false\n");
	add_text(archive, "etc/group", "root:x:0:\ntty:x:5:\nnogroup:x:65534:\n");
	add_text(archive, "etc/hosts", "127.0.0.1 localhost guest\n::1 localhost ip6-localhost\n");
	add_text(archive, "etc/hostname", "guest\n");
	add_text(archive, "etc/resolv.conf", "");
	add_text(archive, "etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files\n");
}

static void link_libraries(struct archive *archive, const struct sysroot *sysroot)
{
	const char *multiarch = format("lib/%s", sysroot->arch->multiarch);

	link_files(archive, multiarch, sysroot, multiarch);
	link_files(archive, multiarch, sysroot, format("usr/%s", multiarch));
	link_files(archive, "lib", sysroot, "lib64");
	link_files(archive, "lib", sysroot, "usr/lib64");
	link_files(archive, "lib", sysroot, "lib");
	link_files(archive, "lib", sysroot, "usr/lib");
}

/* init moves these to /bin, once it knows which programs busybox has. */
static void link_programs(struct archive *archive, const struct sysroot *sysroot)
{
	static const char *const folders[] = { "usr/bin", "bin", "usr/sbin", "sbin" };
	g_autofree char *list = read_file(format("%s/programs", sysroot->entry));
	g_auto(GStrv) named = g_strsplit(g_strchomp(list), "\n", 0);

	if (*named)
		add_folder(archive, "boot/named");
	for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
		link_files(archive, "boot/others", sysroot, folders[i]);
		for (char **name = named; *name; name++)
			if (!g_str_equal(*name, "busybox"))
				link_file(archive, format("boot/named/%s", *name), sysroot,
					  format("%s/%s", folders[i], *name));
	}
	link_file(archive, "usr/gnu/sed", sysroot, "bin/sed");
	link_file(archive, "usr/gnu/stdbuf", sysroot, "usr/bin/stdbuf");
}

/*
 * `attach` runs before the sysroot is mounted, and not every sysroot's libc links statically. So
 * the archive has copies of libc and the loader.
 */
static void add_boot_files(struct archive *archive, const struct machine *machine,
			   const char *attach)
{
	const struct sysroot *sysroot = machine->sysroot;
	const char *libraries = format("%s/lib/%s", sysroot->path, sysroot->arch->multiarch);
	g_autoptr(GPtrArray) modules = list_folder(machine->kernel->boot_modules);
	g_autoptr(GPtrArray) files = list_folder(libraries);

	add_copy(archive, "bin/busybox", format("%s/bin/busybox", sysroot->path));
	add_copy(archive, "boot/attach", attach);
	add_copy(archive, "boot/libc.so.6", format("%s/libc.so.6", libraries));
	array_for_each(const char, file, files)
		if (g_pattern_match_simple("ld*.so.*", file))
			add_copy(archive, "boot/ld.so", format("%s/%s", libraries, file));
	add_folder(archive, "boot/modules");
	array_for_each(const char, module, modules)
		add_copy(archive, format("boot/modules/%s", module),
			 format("%s/%s", machine->kernel->boot_modules, module));
}

static void write_archive(const struct machine *machine, const char *attach, const char *path)
{
	static const char *const data[] = { "etc", "usr/libexec", "usr/share", "usr" };
	g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GString) bytes = g_string_new(NULL);
	struct archive archive = { bytes, names };

	add_skeleton(&archive);
	add_boot_files(&archive, machine, attach);
	link_programs(&archive, machine->sysroot);
	link_libraries(&archive, machine->sysroot);
	if (machine->compat_sysroot)
		link_libraries(&archive, machine->compat_sysroot);
	for (size_t i = 0; i < G_N_ELEMENTS(data); i++)
		link_files(&archive, data[i], machine->sysroot, data[i]);
	add_member(&archive, "TRAILER!!!", 0, "", 0);
	save_file(path, bytes->str, (gssize)bytes->len);
}

static void note_sysroot(GString *recipe, const struct sysroot *sysroot)
{
	if (sysroot)
		g_string_append_printf(recipe, "%s %s\n", sysroot->path, sysroot_version(sysroot));
}

const char *initramfs_for(const struct machine *machine)
{
	const char *attach =
		toolchain_program(machine->sysroot, "attach", ARGV("harness/guest/attach.c"));
	g_autoptr(GString) recipe = g_string_new(attach);
	const char *path;
	int lock;

	note_sysroot(recipe, machine->sysroot);
	note_sysroot(recipe, machine->compat_sysroot);
	for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
		g_autofree char *script = read_file(data_path(scripts[i][1]));

		g_string_append(recipe, script);
	}
	path = format("%s/initramfs-%d-%s", machine->kernel->derived, LAYOUT,
		      cache_key(recipe->str));
	lock = lock_file(format("%s.lock", machine->kernel->derived));
	if (!file_exists(path))
		write_archive(machine, attach, path);
	close(lock);
	return path;
}
