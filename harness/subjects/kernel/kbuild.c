// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Runs kbuild, and tells it which objects to compile with gcov. */
#include "harness/subjects/kernel/kbuild.h"

#include <string.h>

#include "harness/run/record.h"
#include "harness/settings.h"
#include "harness/subjects/kernel/snapshot.h"

#define MARKS "dwarfscope-measured"

/*
 * With CONFIG_GCOV_PROFILE_ALL, kbuild gives these flags to each object that can take them, and
 * they are empty unless the object has a mark. gcc counts lines after its early optimisations,
 * which turn a line such as `return -EINVAL;` into a mere value, and gcov would not list it.
 */
#define GCOV_FLAGS                                                                   \
	"CFLAGS_GCOV='$(if $(wildcard " MARKS "/$@),-fprofile-arcs -ftest-coverage " \
	"-fno-tree-loop-im -fdisable-tree-early_optimizations -Wno-error $(DWS_ATOMIC))'"

/* With a time and a number in its version, each build would link the kernel again. */
#define STEADY_VERSION                                                                           \
	"KBUILD_BUILD_TIMESTAMP=1970-01-01 KBUILD_BUILD_VERSION=1 KBUILD_BUILD_USER=dwarfscope " \
	"KBUILD_BUILD_HOST=guest"

const char *kbuild_folder(const struct build *build)
{
	return format("%s/kernel", build->folder);
}

const char *kbuild_make(const struct build *build, const char *step, const char *words)
{
	const struct arch *arch = build->arch;
	/* Only a 64-bit machine adds to a counter without a call into a library. */
	bool atomic = settings.cpus > 1 && g_str_equal(arch->bits, "64");

	return build_step(
		build, step,
		format("make() { env -i PATH=%s HOME=\"${HOME-}\" MAKEFLAGS=\"$MAKEFLAGS\" "
		       "%s make -C %s O=%s ARCH=%s CROSS_COMPILE=%s- %s \"$@\"; }\nmake %s",
		       shell_word(g_getenv("PATH")),
		       atomic ? STEADY_VERSION " DWS_ATOMIC=-fprofile-update=prefer-atomic" :
				STEADY_VERSION,
		       snapshot_copy_path(), kbuild_folder(build), arch->folder, arch->triplet,
		       GCOV_FLAGS, words),
		".");
}

/* Marks exactly @objects for gcov, and tells whether that changed the marks. */
static bool mark(const struct build *build, const GPtrArray *objects)
{
	const char *folder = format("%s/" MARKS, kbuild_folder(build));
	g_autoptr(GPtrArray) marks = g_ptr_array_new();
	bool same;

	find_files(folder, ".o", marks);
	same = marks->len == objects->len;
	array_for_each(const char, object, objects)
		same &= strings_have(marks, format("%s/%s", folder, object));
	if (same)
		return false;
	remove_tree(folder);
	array_for_each(const char, object, objects) {
		save_file(format("%s/%s", folder, object), "", 0);
	}
	return true;
}

static bool mark_patch(const struct build *build)
{
	struct objects objects;
	bool changed;

	objects_find(&objects, build);
	changed = mark(build, objects.measured);
	objects_clear(&objects);
	return changed;
}

static const char *make_kernel(const struct build *build)
{
	g_autofree char *config = read_file(format("%s/.config", kbuild_folder(build)));
	g_autofree char *image = g_path_get_basename(build->arch->image);

	return kbuild_make(
		build, "kernel build",
		format("%s%s </dev/null", image, strstr(config, "=m\n") ? " modules" : ""));
}

/* Only a build tells which objects include a file, so a wrong guess costs a second one. */
const char *kbuild_kernel(const struct build *build, bool measured)
{
	g_autoptr(GPtrArray) none = g_ptr_array_new();
	const char *failure;

	if (measured)
		mark_patch(build);
	else
		mark(build, none);
	failure = make_kernel(build);
	if (!failure)
		objects_prune(build);
	return !failure && measured && mark_patch(build) ? make_kernel(build) : failure;
}
