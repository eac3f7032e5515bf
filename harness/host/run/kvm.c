// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Remembers, in the cache, that this host's KVM boots no guest. */
#include <err.h>
#include <unistd.h>

#include "harness/host/run/kvm.h"
#include "harness/host/run/system.h"

static char *note_path(void)
{
	g_autofree char *boot = read_file("/proc/sys/kernel/random/boot_id");

	return g_strconcat(g_get_user_cache_dir(), "/dwarfscope/no-kvm/", g_strchomp(boot), NULL);
}

bool kvm_is_worth_trying(void)
{
	g_autofree char *note = note_path();

	return access("/dev/kvm", R_OK | W_OK) == 0 && !g_file_test(note, G_FILE_TEST_EXISTS);
}

void kvm_give_up(void)
{
	g_autofree char *note = note_path();

	warnx("KVM did not boot the guest, so guests are emulated until this host restarts; ACCEL=kvm insists");
	write_file(note, "", 0);
}
