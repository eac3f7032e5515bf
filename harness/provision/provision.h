/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * What a guest is made of: its architecture, a sysroot and a kernel from the cache, and the
 * compilers for it. Whatever fails here ends the program with a message. Results last as long as
 * the process.
 */
#ifndef HARNESS_PROVISION_PROVISION_H
#define HARNESS_PROVISION_PROVISION_H

#include "harness/support/system.h"

/* arch.c */

/* One file of vmconfigs/. docs/harness.md describes the keys. A list may be empty, but not NULL. */
struct arch {
	const char *name;
	const char *bits, *triplet, *debian, *suite, *folder, *multiarch, *uname, *elf_machine;
	const char *kernel, *console, *image, *unpack;
	const char *qemu, *qemu_package, *qemu_user, *cpu, *user_cpu, *cache;
	GStrv aliases, libraries, machine, modules, kvm_hosts;
	/* Another architecture whose programs this kernel runs, or NULL. */
	const struct arch *compat;
};

/*
 * All architectures, as const struct arch *, sorted by name. A mistake in a file ends the program
 * with its file:line.
 */
const GPtrArray *arches_all(void);
/* By its name or an alias; NULL if there is none. */
const struct arch *arch_find(const char *name);
/* What `uname -m` prints here. */
const char *host_machine(void);

/* sysroot.c */

struct sysroot {
	const struct arch *arch;
	/* The entry in the cache, which has the file `packages`, and the root in it. */
	const char *entry, *path;
	/* The packages that were asked for, beside those that every guest has. */
	GStrv packages;
};

/* Returns where the sysroot with @packages is or will be. It fetches nothing. */
const struct sysroot *sysroot_find(const struct arch *arch, GStrv packages);
/* Fetches it unless it is there. */
void sysroot_fetch(const struct sysroot *sysroot);
/* Text that identifies the sysroot in a run's record. The sysroot must have been fetched. */
const char *sysroot_version(const struct sysroot *sysroot);

/* kernel/ */

struct kernel {
	const struct arch *arch;
	/* The word of KERNEL=, with any path made absolute; "default" for the arch's own. */
	const char *word;
	/* NULL for the default. A run on this kernel is called ARCH+LABEL. */
	const char *label;
	/* Whether @word names an image or a build of the user's. */
	bool is_own;
	/* Whether the subject's driver builds it. It then counts as the user's own too. */
	bool is_built;
	/*
	 * kernel_prepare() sets the rest. These are the image to boot, and its release and hash for
	 * the record.
	 */
	const char *image, *version;
	/* The image where it was found, and the folder of its modules or NULL. */
	const char *origin, *modules;
	/* The modules that init loads, numbered in order. */
	const char *boot_modules;
	/* What the guest gets as /lib/modules/RELEASE, and as `build` in that. Each may be NULL. */
	const char *all_modules, *module_files;
	/* The folder for what is made from this kernel. It is emptied when the kernel changes. */
	const char *derived;
};

/* Parses @word, and fetches nothing. */
struct kernel *kernel_find(const struct arch *arch, const char *word);
/* For a kernel that is not the user's own: its Debian release and package, and its cache entry. */
struct debian_kernel {
	const char *suite, *package, *entry;
} debian_kernel(const struct kernel *kernel);
/* Fetches a Debian kernel unless the cache has it. Does nothing for a user's own. */
void kernel_fetch(const struct kernel *kernel);

struct kernel_needs {
	/* MODULES= and KERNEL_CONFIG=, or NULL. They are for a user's own kernel. */
	const char *modules, *config;
	/* The subject's files of options, beside ours in vmconfigs/. NULL for none. */
	GStrv fragments;
};

/*
 * Fetches @kernel, refuses it if it lacks an option, and puts any copies that it needs in @folder.
 */
void kernel_prepare(struct kernel *kernel, const struct kernel_needs *needs, const char *folder);

/* toolchain.c */

/* Ends the program, naming the package, if a cross tool or QEMU is missing. Fetches nothing. */
void toolchain_require(const struct arch *arch);
/*
 * Returns a copy of @environment for building a subject against the fetched @sysroot, maybe with
 * @coverage: CC, CXX, AR, CFLAGS, CXXFLAGS, LDFLAGS, HOST and pkg-config's variables, and the like.
 * The compilers are single words, the paths of scripts in @folder/bin, which is first in PATH too.
 * CMAKE_TOOLCHAIN_FILE names a file in @folder, and MESON_CROSS_FILE another. An unchanged file
 * there keeps its time.
 */
GStrv toolchain_environment(const struct sysroot *sysroot, const char *folder, GStrv environment,
			    bool coverage);
/*
 * For makefiles that compile for several guests: `A.KEY := VALUE` for each key of the architecture,
 * and A.cross, A.sysroot, A.ready (the entry's `packages`), A.gcc and A.clang (commands with the
 * sysroot's flags) and A.suffix (of its Debian cross packages, such as -aarch64-linux-gnu; empty
 * for the host's own). It works before anything is installed or fetched.
 */
void toolchain_describe(const struct sysroot *sysroot, const char *clang, GString *out);
/* The path of run-tests for the fetched @sysroot, or for the host if that is NULL. It is cached. */
const char *toolchain_runner(const struct sysroot *sysroot);
/* The same for any program of @sources below data_path(). A guest sees its sysroot's programs. */
const char *toolchain_program(const struct sysroot *sysroot, const char *name,
			      const char *const *sources);
/* The path of the QEMU plugin of harness/plugin/, which is cached too. */
const char *toolchain_plugin(void);

/* qemu_user.c */

/* Fetches qemu-user unless it is there, and adds the words that start it for @arch to @argv. */
void qemu_user_command(const struct arch *arch, GPtrArray *argv);
void qemu_user_fetch(void);

/* packages.c */

/* Adds the Debian packages that the host needs to fetch anything into the cache. */
void packages_for_fetching(GPtrArray *names);
/* Adds the Debian packages that the host needs to build for, fetch and boot this guest. */
void packages_for_guest(const struct arch *arch, GPtrArray *names);
/* Installs those of @names that are missing. */
void packages_install(const GPtrArray *names);

#endif
