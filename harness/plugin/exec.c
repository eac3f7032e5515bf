// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Whatever fails here is left to QEMU's own execve(), which then gives the program its error. */
#include "harness/plugin/exec.h"

#include <elf.h>
#include <errno.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "harness/plugin/launch.h"
#include "util/bytes.h"
#include "util/vec.h"

static const struct target {
	const char *name;
	unsigned int machine, bits;
	bool is_big_endian;
	int64_t execve;
} targets[] = {
	{ "aarch64", EM_AARCH64, 64, false, 221 }, { "arm", EM_ARM, 32, false, 11 },
	{ "i386", EM_386, 32, false, 11 },	   { "ppc64le", EM_PPC64, 64, false, 11 },
	{ "riscv64", EM_RISCV, 64, false, 221 },   { "s390x", EM_S390, 64, true, 11 },
	{ "x86_64", EM_X86_64, 64, false, 59 },
}, *target;

static struct counts_index *shared;
static VEC(const char *) qemu;

void exec_init(const char *name, struct counts_index *index, uint32_t words)
{
	for (size_t i = 0; i < ARRAY_SIZE(targets); i++)
		if (strcmp(targets[i].name, name) == 0)
			target = &targets[i];
	shared = index;
	for (const char *word = index->names + words;; word += strlen(word) + 1) {
		allocated(vec_push(&qemu, *word ? word : NULL) ? qemu.at : NULL);
		if (!*word)
			break;
	}
}

/* The kernel tests the address, as a program may pass any. */
static bool is_readable(const void *address)
{
	struct iovec from = { (void *)address, 1 }, to = { &(char){ 0 }, 1 };

	return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1 || errno != EFAULT;
}

static const void *host_address(uintptr_t guest_base, uint64_t address)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const void *host = (const void *)(guest_base + address);

	return is_readable(host) ? host : NULL;
}

/*
 * Reads the program's NULL-terminated array of strings at @list. Returns NULL if it is unreadable.
 */
static const char **read_words(struct arena *arena, uintptr_t guest_base, uint64_t list)
{
	const unsigned int size = target->bits / 8;
	VEC(const char *) words = {};
	const char **copy = NULL;

	for (;; list += size) {
		const uint8_t *slot = list ? host_address(guest_base, list) : NULL;
		uint64_t word = slot ? bytes_load(slot, size, target->is_big_endian) : 0;
		const char *text = word ? host_address(guest_base, word) : NULL;

		if ((list && !slot) || (word && !text) || !vec_push(&words, text))
			break;
		if (!word) {
			copy = arena_copy(arena, words.at, words.count * sizeof(*words.at));
			break;
		}
	}
	vec_free(&words);
	return copy;
}

static bool can_emulate(const struct launch *launch)
{
	struct stat status;

	return launch->machine == target->machine && launch->bits == target->bits &&
	       stat(launch->path, &status) == 0 && !(status.st_mode & (S_ISUID | S_ISGID));
}

void exec_follow(int64_t number, uintptr_t guest_base, const uint64_t arguments[3])
{
	struct launch launch = {};

	if (!target || number != target->execve || !counting_is_open())
		return;
	launch.path = host_address(guest_base, arguments[0]);
	launch.argv = read_words(&launch.arena, guest_base, arguments[1]);
	launch.environment = read_words(&launch.arena, guest_base, arguments[2]);
	if (launch.path && strcmp(launch.path, "/proc/self/exe") == 0)
		launch.path = qemu_plugin_path_to_binary();
	if (launch.path && launch.argv && launch.environment && !launch_resolve(&launch)) {
		if (can_emulate(&launch))
			launch_execute(&launch, qemu.at);
		shared->escaped = counting_add_name(launch.path);
	}
	arena_free(&launch.arena);
}
