// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A folder keeps its host path in the guest, so paths in debug info and messages work on both. */
#include <errno.h>
#include <sys/random.h>

#include "harness/vm/shares.h"

static void add_export(GArray *exports, const char *host_path, const char *guest_path,
		       enum attach_kind kind)
{
	struct export export = { host_path, guest_path, kind };

	if (host_path)
		g_array_append_val(exports, export);
}

static void add_share(GArray *exports, const struct share *share, const struct arch *arch)
{
	static const char *const reserved[] = {
		"/",	 "/bin", "/dev", "/etc",     "/lib",	 "/lib64",    "/proc", "/run",
		"/sbin", "/sys", "/usr", "/usr/bin", "/usr/lib", "/usr/sbin", NULL,
	};
	static const enum attach_kind kinds[] = {
		[SHARE_READ_ONLY] = ATTACH_READ_ONLY,
		[SHARE_WRITABLE] = ATTACH_WRITABLE,
		[SHARE_PRIVATE] = ATTACH_PRIVATE,
	};
	const char *path = absolute_path(share->path);

	if (!g_file_test(path, G_FILE_TEST_IS_DIR))
		die("cannot share %s: there is no such folder", path);
	if (g_strv_contains(reserved, path))
		die("cannot share %s: it would hide the guest's own", path);
	/*
	 * 9p passes on the host's 64-bit positions in a folder, on which readdir() fails in a
	 * 32-bit program without large-file support. overlayfs numbers the entries of a merged
	 * folder anew.
	 */
	if (share->mode == SHARE_PRIVATE && g_str_equal(arch->bits, "32"))
		add_export(exports, path, path, ATTACH_TWIN);
	add_export(exports, path, path, kinds[share->mode]);
}

/* The sort is stable, so of two shares of one folder the later is on top. */
static int outer_first(const void *a, const void *b)
{
	return strcmp(((const struct export *)a)->guest_path,
		      ((const struct export *)b)->guest_path);
}

GArray *shares_list(const struct vm *vm)
{
	const struct machine *machine = vm->machine;
	const struct sysroot *compat = machine->compat_sysroot;
	GArray *exports = g_array_new(false, false, sizeof(struct export));

	for (guint i = 0; machine->shares && i < machine->shares->len; i++)
		add_share(exports, &g_array_index(machine->shares, struct share, i),
			  machine->kernel->arch);
	add_export(exports, machine->sysroot->entry, machine->sysroot->entry, ATTACH_READ_ONLY);
	if (compat)
		add_export(exports, compat->entry, compat->entry, ATTACH_READ_ONLY);
	g_array_sort(exports, outer_first);
	add_export(exports, vm->common, GUEST_COMMON, ATTACH_UNCACHED);
	add_export(exports, machine->kernel->all_modules, ".", ATTACH_MODULES);
	add_export(exports, machine->kernel->module_files, "build", ATTACH_MODULES);
	return exports;
}

void shares_write_plan(const struct vm *vm, const GArray *exports)
{
	g_autoptr(GString) plan = g_string_new(NULL);

	g_string_set_size(plan, ATTACH_SEED_SIZE);
	if (getentropy(plan->str, ATTACH_SEED_SIZE))
		die("getentropy: %s", g_strerror(errno));
	for (guint i = 0; i < exports->len; i++) {
		const struct export *export = &g_array_index(exports, struct export, i);

		g_string_append_printf(plan, "%c%s", export->kind, export->guest_path);
		g_string_append_c(plan, '\0');
	}
	save_file(format("%s/" ATTACH_PLAN, vm->work), plan->str, (gssize)plan->len);
}
