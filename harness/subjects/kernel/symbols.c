// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds vmlinux, and has `dwarfscope oops` decode a test's splats with it. */
#include "harness/subjects/kernel/symbols.h"

#include <string.h>

#include "harness/provision/cache.h"
#include "harness/settings.h"
#include "harness/subjects/kernel/patch.h"

#define ACCESS "Faulting access: "

/* What follows vmlinuz- in the name of an installed image, or NULL. */
static const char *release_of(const struct kernel *kernel)
{
	const char *name = strrchr(kernel->origin, '/');

	return g_str_has_prefix(name, "/vmlinu") && strchr(name, '-') ? strchr(name, '-') + 1 :
									NULL;
}

static const char *debians_vmlinux(const struct kernel *kernel, bool may_fetch)
{
	const char *package = format("linux-image-%s-dbg", release_of(kernel));
	const char *entry = cache_path(format("debug-1-%s", package));

	if (may_fetch)
		cache_fetch(entry,
			    format("the debug info of the kernel for %s", kernel->arch->name),
			    ARGV("setup-kernel-debug", debian_kernel(kernel).suite,
				 kernel->arch->debian, package));
	return format("%s/boot/vmlinux-%s", entry, release_of(kernel));
}

const char *vmlinux_find(const struct kernel *kernel, bool may_fetch)
{
	const char *folder = folder_of(kernel->origin), *given = setting("VMLINUX"), *path;

	if (given && *given == '/' && !kernel->is_built)
		path = given;
	else if (!kernel->is_own)
		path = debians_vmlinux(kernel, may_fetch || given);
	else if (release_of(kernel))
		path = format("%s/../usr/lib/debug/boot/vmlinux-%s", folder, release_of(kernel));
	else
		path = format(g_str_has_suffix(folder, "/boot") ? "%s/../../../vmlinux" :
								  "%s/vmlinux",
			      folder);
	return file_exists(path) ? real_path(path) : NULL;
}

/* Debian's modules have their debug info beside vmlinux's. */
static const char *modules_for(const struct kernel *kernel, const char *vmlinux)
{
	const char *beside = format("%s/../lib/modules", folder_of(vmlinux));

	if (g_str_has_suffix(folder_of(vmlinux), "/boot") && file_exists(beside))
		return beside;
	return kernel->modules ?: folder_of(vmlinux);
}

const char *symbols_decode(const struct run *run, const char *log, const char **note)
{
	const char *path = format("%s/splat.log", run->work), *vmlinux, *decoded, *access;
	g_autoptr(GError) error = NULL;

	if (!regex_matches("\\w\\+0x[0-9a-f]+/0x[0-9a-f]+", log))
		return log;
	vmlinux = vmlinux_find(run->kernel, false);
	if (!vmlinux)
		return text("%s(%s decodes this.)\n", log,
			    run->kernel->is_own ? "VMLINUX=FILE, with the kernel's debug info," :
						  "VMLINUX=debian fetches the debug info, and");
	save_file(path, log, -1);
	decoded = command_run(ARGV(dwarfscope_command(), "oops", "--modules",
				   modules_for(run->kernel, vmlinux), vmlinux, path),
			      NULL, &error);
	if (!decoded)
		return text("%s(This is not decoded: %s)\n", log, error->message);
	access = strstr(decoded, ACCESS);
	if (access)
		*note = text("%.*s", (int)(strcspn(access, "\n") - strlen(ACCESS)),
			     access + strlen(ACCESS));
	return text("%s\n", decoded);
}
