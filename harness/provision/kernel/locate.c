// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A word of KERNEL= is [LABEL=]SOURCE. The source is default, debian:SUITE[:PACKAGE], or a path. */
#include "harness/provision/kernel/locate.h"

#include "harness/provision/cache.h"
#include "harness/settings.h"

#define DEFAULT "default"
#define DEBIAN "debian:"
#define LABEL_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-._"

/* A path may have a = too, but then a slash comes before it. */
static const char *source_of(const char *word)
{
	const char *end = word + strcspn(word, "=/");

	return *end == '=' ? end + 1 : word;
}

struct debian_kernel debian_kernel(const struct kernel *kernel)
{
	const char *source = source_of(kernel->word);
	struct debian_kernel debian = { kernel->arch->suite, kernel->arch->kernel, NULL };

	if (!g_str_equal(source, DEFAULT)) {
		g_auto(GStrv) words = g_strsplit(source, ":", 0);

		debian.suite = g_intern_string(words[1]);
		debian.package = g_intern_string(words[2] ?: debian.package);
	}
	/* Raise the number when the output of scripts/setup-kernel changes. */
	debian.entry = cache_path(
		format("kernel-2-%s-%s-%s", debian.suite, kernel->arch->debian, debian.package));
	return debian;
}

/* An image in a build is named after the build's folder, and an installed one after its release. */
static const char *path_label(const char *path)
{
	g_autoptr(GRegex) noise =
		g_regex_new("/(arch/[^/]+/boot/[^/]+|vmlinux)$", G_REGEX_RAW, 0, NULL);
	g_autofree char *folder = g_regex_replace_literal(noise, path, -1, 0, "", 0, NULL);
	g_autofree char *name = g_path_get_basename(folder);
	bool is_installed =
		g_str_has_prefix(name, "vmlinuz-") || g_str_has_prefix(name, "vmlinux-");

	return g_intern_string(
		g_strcanon(name + (is_installed ? strlen("vmlinuz-") : 0), LABEL_CHARACTERS, '_'));
}

struct kernel *kernel_find(const struct arch *arch, const char *word)
{
	const char *source = source_of(word);
	const char *label = source > word ? format("%.*s", (int)(source - word - 1), word) : NULL;
	struct kernel *kernel = g_new0(struct kernel, 1);

	if (!*source || (label && (!*label || label[strspn(label, LABEL_CHARACTERS "+")])))
		die("KERNEL=%s: expected LABEL=KERNEL, with a label of letters, digits and -._+",
		    word);
	kernel->arch = arch;
	kernel->word = g_intern_string(word);
	if (g_str_equal(source, DEFAULT)) {
		kernel->word = DEFAULT;
	} else if (g_str_has_prefix(source, DEBIAN)) {
		if (!g_regex_match_simple("^debian(:[a-z0-9][-+.a-z0-9]*){1,2}$", source,
					  G_REGEX_RAW, 0))
			die("KERNEL=%s: expected debian:SUITE or debian:SUITE:PACKAGE", word);
		kernel->label = label ?: strrchr(kernel->word, ':') + 1;
	} else {
		const char *path = from_start(source);

		kernel->is_own = true;
		kernel->word = label ? format("%s=%s", label, path) : path;
		kernel->label = label ?: path_label(path);
	}
	return kernel;
}

void kernel_fetch(const struct kernel *kernel)
{
	struct debian_kernel debian;

	if (kernel->is_own)
		return;
	debian = debian_kernel(kernel);
	cache_fetch(debian.entry,
		    format("the kernel %s%sfor %s", kernel->label ? source_of(kernel->word) : "",
			   kernel->label ? " " : "", kernel->arch->name),
		    ARGV("setup-kernel", debian.suite, kernel->arch->debian, debian.package));
}

static const char *find_image(const struct arch *arch, const char *given)
{
	const char *path = arch->image && g_file_test(given, G_FILE_TEST_IS_DIR) ?
				   format("%s/%s", given, arch->image) :
				   given;

	if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
		die("KERNEL: there is no file %s; name an image, a kernel's build folder, "
		    "debian:SUITE or default",
		    path);
	return real_path(path);
}

/* A build leaves its images at its top and in arch/ARCH/boot. NULL if this one is elsewhere. */
static const char *build_folder(const char *image)
{
	g_autofree char *folder = g_path_get_dirname(image);
	bool in_boot = g_regex_match_simple("/arch/[^/]+/boot$", folder, G_REGEX_RAW, 0);
	const char *top = absolute_path(format("%s/%s", folder, in_boot ? "../../.." : "."));

	return g_file_test(format("%s/.config", top), G_FILE_TEST_IS_REGULAR) ? top : NULL;
}

/* An installed ROOT/boot/vmlinuz-RELEASE has boot/config-RELEASE and lib/modules/RELEASE. */
static const char *installed_with(const char *image, const char *prefix, GFileTest test)
{
	g_autofree char *folder = g_path_get_dirname(image), *name = g_path_get_basename(image);
	const char *dash = strchr(name, '-');
	const char *path = dash ? format("%s/%s%s", folder, prefix, dash + 1) : NULL;

	return path && g_file_test(path, test) ? real_path(path) : NULL;
}

struct kernel_files kernel_locate(const struct kernel *kernel)
{
	struct kernel_files files = { .entry =
					      kernel->is_own ? NULL : debian_kernel(kernel).entry };
	const char *build;

	files.image = find_image(kernel->arch, files.entry ? format("%s/kernel", files.entry) :
							     source_of(kernel->word));
	build = build_folder(files.image);
	files.config = installed_with(files.image, "config-", G_FILE_TEST_IS_REGULAR);
	if (!files.config && build)
		files.config = format("%s/.config", build);
	files.modules = installed_with(files.image, "../lib/modules/", G_FILE_TEST_IS_DIR) ?: build;
	return files;
}
