// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Refuses a kernel that lacks an option, and derives from it what a boot needs. The derived folder
 * has a copy of the `image`, the `boot-modules`, the `version` for the record, an index of
 * `modules` if they had none, and last a `stamp` that says what all this was made from.
 */
#include <err.h>
#include <unistd.h>

#include "harness/provision/cache.h"
#include "harness/provision/kernel/config.h"
#include "harness/provision/kernel/locate.h"
#include "harness/provision/kernel/modules.h"
#include "harness/provision/kernel/support.h"

#define XZ_MAGIC \
	"\xfd"   \
	"7zXZ"

/* The options that may be modules, which init loads. Our other options must be built in. */
static const struct loadable {
	const char *option, *module;
	bool is_optional;
} loadables[] = {
	{ "CONFIG_VIRTIO_PCI", "virtio_pci", false },
	{ "CONFIG_VIRTIO_CONSOLE", "virtio_console", false },
	{ "CONFIG_NET_9P", "9pnet", false },
	{ "CONFIG_NET_9P_VIRTIO", "9pnet_virtio", false },
	{ "CONFIG_9P_FS", "9p", false },
	{ "CONFIG_OVERLAY_FS", "overlay", true },
};

struct preparation {
	struct kernel *kernel;
	struct kernel_files files;
	GBytes *image;	       /* NULL until it is needed */
	struct config *config; /* NULL if unknown */
	struct modules modules;
};

static GBytes *image_of(struct preparation *work)
{
	if (!work->image)
		work->image = read_unpacked(work->files.image);
	return work->image;
}

static void find_config(struct preparation *work, const char *given)
{
	if (given)
		work->config = config_read(given);
	else if (work->kernel->is_own)
		work->config = config_embedded(image_of(work), work->files.image);
	if (!work->config && work->files.config)
		work->config = config_read(work->files.config);
}

static bool is_loadable(const char *option)
{
	for (size_t i = 0; i < G_N_ELEMENTS(loadables); i++)
		if (g_str_equal(option, loadables[i].option))
			return true;
	return false;
}

/* The options of a subject's fragment are for its tests, and by then modprobe works. */
static void list_missing(GString *missing, const struct preparation *work, const char *path)
{
	bool is_for_boot = g_str_has_prefix(path, data_path("vmconfigs/"));
	g_auto(GStrv) options = config_read_required(path);

	for (char **option = options; *option; option++) {
		char value = config_value(work->config, *option);
		bool may_be_module = is_for_boot ? is_loadable(*option) : !!work->files.modules;

		if (value == 'n' || (value == 'm' && !may_be_module))
			g_string_append_printf(missing, "  %s=y%s\n", *option,
					       value == 'n' ? "" :
					       is_for_boot  ? " (a module will not do)" :
							      " (or its module in MODULES=)");
	}
}

static GStrv list_fragments(const struct arch *arch, GStrv subjects)
{
	const char *machine = data_path(format("vmconfigs/%s.config", arch->name));
	g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

	g_strv_builder_add(paths, data_path("vmconfigs/kernel.config"));
	if (file_exists(machine))
		g_strv_builder_add(paths, machine);
	if (subjects)
		g_strv_builder_addv(paths, (const char **)subjects);
	return g_strv_builder_end(paths);
}

static void check_options(const struct preparation *work, GStrv subjects)
{
	g_auto(GStrv) fragments = list_fragments(work->kernel->arch, subjects);
	g_autoptr(GString) missing = g_string_new(NULL);
	g_autofree char *all = g_strjoinv(" ", fragments);

	if (!work->config) {
		warnx("the options of %s are not checked: KERNEL_CONFIG= names its configuration. "
		      "It needs those in %s",
		      work->files.image, all);
		return;
	}
	for (char **fragment = fragments; *fragment; fragment++)
		list_missing(missing, work, *fragment);
	if (missing->len)
		die("going by %s, the kernel lacks:\n%s"
		    "To add them, run this in its source, with its ARCH= and O=, and build it again:\n"
		    "  scripts/kconfig/merge_config.sh -m -O BUILD BUILD/.config %s\n"
		    "  make olddefconfig",
		    work->config->origin, missing->str, all);
}

/* Without a configuration, whatever is there is loaded, and the rest is taken to be built in. */
static bool wants_module(const struct preparation *work, const struct loadable *loadable)
{
	return !work->config || config_value(work->config, loadable->option) == 'm';
}

static void copy_boot_modules(struct preparation *work)
{
	const char *out = work->kernel->boot_modules, *folder = work->files.modules;
	g_autoptr(GString) missing = g_string_new(NULL);

	make_folder(out);
	for (char **name = work->kernel->arch->modules; *name; name++)
		modules_copy(&work->modules, *name, out);
	for (size_t i = 0; i < G_N_ELEMENTS(loadables); i++) {
		const struct loadable *loadable = &loadables[i];

		if (wants_module(work, loadable) &&
		    !modules_copy(&work->modules, loadable->module, out) && work->config &&
		    !loadable->is_optional)
			g_string_append_printf(missing, "  %s=m (%s.ko)\n", loadable->option,
					       loadable->module);
	}
	if (missing->len)
		die("%s needs modules that are not %s%s:\n%s%s", work->files.image,
		    folder ? "in " : "beside it", folder ?: "", missing->str,
		    "MODULES= names their folder: its build, or where they are installed.");
}

/*
 * An x86 kernel takes seconds to decompress itself under emulation, so QEMU boots the ELF file
 * inside it instead.
 */
static GBytes *unpack_image(GBytes *image, const char *path)
{
	size_t size;
	const char *data = g_bytes_get_data(image, &size);
	const char *start = memmem(data, size, XZ_MAGIC, sizeof(XZ_MAGIC));
	g_autoptr(GBytes) packed = NULL;
	GBytes *unpacked = NULL;

	if (start) {
		packed = g_bytes_new_static(start, size - (size_t)(start - data));
		/* xz stops reading at the stream's end, and cat takes the rest. */
		unpacked = output_of(ARGV("sh", "-c", "xz -dc --single-stream && cat >/dev/null"),
				     packed);
	}
	if (!unpacked)
		die("%s: cannot unpack it with xz", path);
	return unpacked;
}

static bool is_default(const struct kernel *kernel)
{
	return !kernel->label && !kernel->is_own;
}

static const char *describe_version(struct preparation *work)
{
	const char *release = work->config ? work->config->release : NULL;
	g_autofree char *sum = NULL;

	if (is_default(work->kernel)) {
		g_autofree char *packages = read_file(format("%s/packages", work->files.entry));

		for (char *rest = packages, *line; (line = strsep(&rest, "\n"));)
			if (g_regex_match_simple("^linux-image-[0-9]", line, G_REGEX_RAW, 0))
				return g_intern_string(line);
	}
	sum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, image_of(work));
	return format("%s, image %.12s", release ?: "unknown release", sum);
}

/* The image is a copy, so that building the next kernel does not disturb this run. */
static void derive(struct preparation *work)
{
	const struct kernel *kernel = work->kernel;
	g_autoptr(GBytes) image = is_default(kernel) && kernel->arch->unpack ?
					  unpack_image(image_of(work), work->files.image) :
					  g_bytes_ref(image_of(work));

	copy_boot_modules(work);
	if (g_hash_table_size(work->modules.paths) && !work->modules.index)
		modules_index(&work->modules, format("%s/modules", kernel->derived));
	save_file(kernel->image, g_bytes_get_data(image, NULL) ?: "",
		  (gssize)g_bytes_get_size(image));
	save_file(format("%s/version", kernel->derived), describe_version(work), -1);
}

static const char *stamp_of(const struct preparation *work)
{
	g_autoptr(GString) stamp = g_string_new(work->files.image);

	for (char **name = work->kernel->arch->modules; *name; name++)
		g_string_append_printf(stamp, " %s", *name);
	for (size_t i = 0; i < G_N_ELEMENTS(loadables); i++)
		if (wants_module(work, &loadables[i]))
			g_string_append_printf(stamp, " %s", loadables[i].module);
	if (work->kernel->is_own)
		g_string_append_printf(stamp, " %s %s %s\n%s", file_stamp(work->files.image),
				       work->config ? file_stamp(work->config->origin) : "",
				       work->modules.index ?: "", work->modules.stamps->str);
	return cache_key(stamp->str);
}

/* Debian's modules never change, so only the first use of such a kernel walks through them. */
static void refresh(struct preparation *work)
{
	const struct kernel *kernel = work->kernel;
	const char *path = format("%s/stamp", kernel->derived), *stamp;
	int lock = lock_file(format("%s.lock", kernel->derived));
	g_autofree char *old = NULL;

	modules_open(&work->modules, kernel->is_own ? work->files.modules : NULL);
	stamp = stamp_of(work);
	if (!g_file_get_contents(path, &old, NULL, NULL) || !g_str_equal(old, stamp)) {
		if (!kernel->is_own) {
			modules_close(&work->modules);
			modules_open(&work->modules, work->files.modules);
		}
		remove_tree(path);
		remove_tree(kernel->derived);
		derive(work);
		save_file(path, stamp, -1);
	}
	modules_close(&work->modules);
	close(lock);
}

static void find_all_modules(struct kernel *kernel, const char *folder)
{
	const char *index = format("%s/modules", kernel->derived);

	if (file_exists(index)) {
		kernel->all_modules = index;
		kernel->module_files = folder;
	} else if (folder && file_exists(format("%s/modules.dep.bin", folder))) {
		kernel->all_modules = folder;
	}
}

void kernel_prepare(struct kernel *kernel, const struct kernel_needs *needs, const char *folder)
{
	struct preparation work = { .kernel = kernel };
	g_autofree char *version = NULL;

	kernel_fetch(kernel);
	work.files = kernel_locate(kernel);
	if (kernel->is_own && needs->modules) {
		if (!g_file_test(needs->modules, G_FILE_TEST_IS_DIR))
			die("MODULES=%s: there is no such folder", needs->modules);
		work.files.modules = real_path(needs->modules);
	}
	find_config(&work, kernel->is_own ? needs->config : NULL);
	check_options(&work, needs->fragments);
	kernel->derived = format("%s/%s", work.files.entry ?: absolute_path(folder),
				 is_default(kernel) ? "derived-1-default" : "derived-1");
	kernel->image = format("%s/image", kernel->derived);
	kernel->boot_modules = format("%s/boot-modules", kernel->derived);
	refresh(&work);
	version = read_file(format("%s/version", kernel->derived));
	kernel->version = g_intern_string(version);
	kernel->origin = work.files.image;
	kernel->modules = work.files.modules;
	kernel->all_modules = kernel->module_files = NULL;
	find_all_modules(kernel, work.files.modules);
	config_free(work.config);
	g_clear_pointer(&work.image, g_bytes_unref);
}
