// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * `prepare-kernel OUT KERNEL FRAGMENT...` refuses a kernel that lacks an option of the fragments.
 * It fills OUT with `kernel`, the `modules` that the guest needs, and `version`, for the record.
 */
#include <err.h>
#include <glib/gstdio.h>
#include <stdlib.h>

#include "harness/host/kernel/config.h"
#include "harness/host/kernel/modules.h"
#include "harness/host/kernel/support.h"
#include "harness/host/run/system.h"

#define EXIT_USAGE 2

/* What init can load. Everything else must work before it runs. */
static const struct loadable {
	const char *option, *module;
} loadables[] = {
	{ "CONFIG_VIRTIO_PCI", "virtio_pci" },
	{ "CONFIG_VIRTIO_CONSOLE", "virtio_console" },
	{ "CONFIG_NET_9P", "9pnet" },
	{ "CONFIG_NET_9P_VIRTIO", "9pnet_virtio" },
	{ "CONFIG_9P_FS", "9p" },
};

struct kernel {
	char *path;
	GBytes *image;
	struct config *config; /* NULL if unknown */
	char *modules;	       /* their folder; NULL if unknown */
};

static char *given_modules, *given_config, *image_in_build;

static const GOptionEntry entries[] = {
	{ "modules", 0, 0, G_OPTION_ARG_FILENAME, &given_modules, "its modules", "FOLDER" },
	{ "config", 0, 0, G_OPTION_ARG_FILENAME, &given_config, "its configuration", "FILE" },
	{ "image", 0, 0, G_OPTION_ARG_FILENAME, &image_in_build, "the image in a build", "PATH" },
	G_OPTION_ENTRY_NULL,
};

/* Takes @path, and gives it back if it passes the test. */
static char *existing(char *path, GFileTest test)
{
	if (g_file_test(path, test))
		return path;
	g_free(path);
	return NULL;
}

static char *find_image(const char *given)
{
	g_autofree char *path = g_file_test(given, G_FILE_TEST_IS_DIR) ?
					g_build_filename(given, image_in_build, NULL) :
					g_strdup(given);

	if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
		errx(EXIT_FAILURE,
		     "KERNEL: there is no file %s; name an image, a kernel's build folder, "
		     "debian:SUITE or default",
		     path);
	return real_path(path);
}

/* A build leaves its images at its top and in arch/ARCH/boot. NULL if this one is elsewhere. */
static char *build_folder(const char *image)
{
	g_autofree char *folder = g_path_get_dirname(image);
	bool in_boot = g_regex_match_simple("/arch/[^/]+/boot$", folder, 0, 0);
	g_autofree char *top = g_canonicalize_filename(in_boot ? "../../.." : ".", folder);
	g_autofree char *config = g_build_filename(top, ".config", NULL);

	return g_file_test(config, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&top) : NULL;
}

/* Installed, ROOT/boot/vmlinuz-RELEASE has ROOT/boot/config-RELEASE and ROOT/lib/modules/RELEASE.
 */
static char *installed_with(const char *image, const char *prefix, GFileTest test)
{
	g_autofree char *folder = g_path_get_dirname(image), *name = g_path_get_basename(image);
	const char *dash = strchr(name, '-');

	return dash ? existing(g_strconcat(folder, "/", prefix, dash + 1, NULL), test) : NULL;
}

static struct config *find_config(const struct kernel *kernel)
{
	g_autofree char *build = build_folder(kernel->path);
	g_autofree char *beside = installed_with(kernel->path, "config-", G_FILE_TEST_IS_REGULAR) ?:
					  (build ? g_build_filename(build, ".config", NULL) : NULL);

	if (given_config)
		return config_read(given_config);
	return config_embedded(kernel->image, kernel->path) ?:
							      (beside ? config_read(beside) : NULL);
}

static char *find_modules(const char *image)
{
	if (!given_modules)
		return installed_with(image, "../lib/modules/", G_FILE_TEST_IS_DIR) ?:
			       build_folder(image);
	if (!g_file_test(given_modules, G_FILE_TEST_IS_DIR))
		errx(EXIT_FAILURE, "MODULES=%s: there is no such folder", given_modules);
	return g_strdup(given_modules);
}

static bool is_loadable(const char *option)
{
	for (size_t i = 0; i < G_N_ELEMENTS(loadables); i++)
		if (g_str_equal(option, loadables[i].option))
			return true;
	return false;
}

static void list_missing(GString *missing, const struct config *config, const char *path)
{
	g_auto(GStrv) options = config_read_required(path);

	for (guint i = 0; options[i]; i++) {
		const char *option = options[i];
		char value = config_value(config, option);

		if (value == 'n' || (value == 'm' && !is_loadable(option)))
			g_string_append_printf(missing, "  %s=y%s\n", option,
					       value == 'm' ? " (a module will not do)" : "");
	}
}

static void check_options(const struct kernel *kernel, char **fragments)
{
	g_autoptr(GString) missing = g_string_new(NULL);
	g_autofree char *all = g_strjoinv(" ", fragments);

	if (!kernel->config) {
		warnx("the options of %s are not checked: KERNEL_CONFIG= names its configuration. "
		      "It needs those in %s",
		      kernel->path, all);
		return;
	}
	for (char **fragment = fragments; *fragment; fragment++)
		list_missing(missing, kernel->config, *fragment);
	if (missing->len)
		errx(EXIT_FAILURE,
		     "going by %s, the kernel lacks:\n%s"
		     "To add them, run this in its source, with its ARCH= and O=, and build it again:\n"
		     "  scripts/kconfig/merge_config.sh -m -O BUILD BUILD/.config %s\n"
		     "  make olddefconfig",
		     kernel->config->origin, missing->str, all);
}

/* Without a configuration, whatever is there is loaded, and the rest is taken to be built in. */
static void copy_modules(const struct kernel *kernel, const char *out)
{
	g_autoptr(GString) missing = g_string_new(NULL);
	struct modules modules = { 0 };

	for (size_t i = 0; i < G_N_ELEMENTS(loadables); i++) {
		if (kernel->config && config_value(kernel->config, loadables[i].option) != 'm')
			continue;
		if (kernel->modules && !modules.folder)
			modules_open(&modules, kernel->modules, out);
		if (!(kernel->modules && modules_copy(&modules, loadables[i].module)) &&
		    kernel->config)
			g_string_append_printf(missing, "  %s=m (%s.ko)\n", loadables[i].option,
					       loadables[i].module);
	}
	if (missing->len)
		errx(EXIT_FAILURE, "%s needs modules that are not %s%s:\n%s%s", kernel->path,
		     kernel->modules ? "in " : "beside it", kernel->modules ?: "", missing->str,
		     "MODULES= names their folder: its build, or where they are installed.");
	if (modules.folder)
		modules_close(&modules);
}

/* A copy, so that building the next kernel does not disturb this run. */
static void write_kernel(const struct kernel *kernel, const char *out)
{
	g_autofree char *sum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, kernel->image);
	g_autofree char *image = g_build_filename(out, "kernel", NULL);
	g_autofree char *record = g_build_filename(out, "version", NULL);
	const char *release = kernel->config ? kernel->config->release : NULL;
	g_autofree char *version =
		g_strdup_printf("kernel=%s, image %.12s\n", release ?: "unknown release", sum);

	write_file(image, g_bytes_get_data(kernel->image, NULL),
		   (gssize)g_bytes_get_size(kernel->image));
	write_file(record, version, -1);
}

static void prepare(const char *out, const char *given, char **fragments)
{
	g_autofree char *modules = g_build_filename(out, "modules", NULL);
	struct kernel kernel = { .path = find_image(given) };

	kernel.image = read_unpacked(kernel.path);
	kernel.config = find_config(&kernel);
	kernel.modules = find_modules(kernel.path);
	check_options(&kernel, fragments);
	remove_tree(modules);
	if (g_mkdir_with_parents(modules, 0777))
		err(EXIT_FAILURE, "%s", modules);
	copy_modules(&kernel, modules);
	write_kernel(&kernel, out);
	config_free(kernel.config);
	g_bytes_unref(kernel.image);
	g_free(kernel.modules);
	g_free(kernel.path);
}

int main(int argc, char **argv)
{
	g_autoptr(GOptionContext) context = g_option_context_new("OUT KERNEL FRAGMENT...");
	g_autoptr(GError) error = NULL;

	g_option_context_add_main_entries(context, entries, NULL);
	if (!g_option_context_parse(context, &argc, &argv, &error))
		errx(EXIT_USAGE, "%s", error->message);
	if (argc < 4)
		errx(EXIT_USAGE, "too few arguments; see --help");
	prepare(argv[1], argv[2], argv + 3);
	return EXIT_SUCCESS;
}
