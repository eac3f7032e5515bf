// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Runs a command under qemu-user and the plugin, as if the user had run it. */
#include "harness/profile/command.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/plugin/launch.h"
#include "harness/profile/threads.h"
#include "harness/settings.h"
#include "harness/vm/qemu.h"

#define OUTPUT "perf.data"
/* These are the exit statuses that a shell uses. */
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127
#define EXIT_BY_SIGNAL 128

static const struct arch *asked_arch(void)
{
	const struct arch *arch = settings.arch ? arch_find(settings.arch) : NULL;

	if (settings.arch && !arch)
		die("ARCH=%s: profile takes one architecture, and without ARCH= the program's own",
		    settings.arch);
	return arch;
}

static void set_up(void)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	g_ptr_array_add(names, "gcc");
	g_ptr_array_add(names, "libc6-dev");
	packages_for_fetching(names);
	packages_install(names);
	qemu_user_fetch();
	toolchain_plugin();
}

static void find_program(struct launch *launch)
{
	const char *name = *launch->argv;
	g_autofree char *found = strchr(name, '/') ? g_strdup(name) : g_find_program_in_path(name);
	int error;

	launch->path = g_intern_string(found);
	error = found ? launch_resolve(launch) : ENOENT;
	if (!error)
		return;
	fprintf(stderr, "dwarfscope-harness: %s\n",
		text("%s: %s", launch->path ?: name,
		     !found	      ? "command not found" :
		     error == ENOEXEC ? "neither an ELF program nor a script that starts with #!" :
					g_strerror(error)));
	exit(error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
}

static const struct arch *find_arch(const struct launch *launch)
{
	const struct arch *asked = asked_arch();

	array_for_each(const struct arch, arch, arches_all()) {
		if (g_strcmp0(arch->elf_machine, format("%u", launch->machine)) != 0 ||
		    !g_str_equal(arch->bits, format("%u", launch->bits)))
			continue;
		if (asked && asked != arch)
			die("ARCH=%s, but %s is a program for %s", settings.arch, launch->path,
			    arch->name);
		return arch;
	}
	die("%s is a %u-bit program for ELF machine %u, which is none of our architectures",
	    launch->path, launch->bits, launch->machine);
}

/* The dynamic loader that a program names, or NULL. */
static const char *loader_of(const char *path)
{
	g_autoptr(Elf) elf = binary_open(path);
	size_t size = 0;
	const char *bytes = elf ? elf_rawfile(elf, &size) : NULL;
	GElf_Phdr segment;

	for (int i = 0; bytes && gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_INTERP && segment.p_offset < size)
			return format("%.*s", (int)MIN(size - segment.p_offset, PATH_MAX),
				      bytes + segment.p_offset);
	return NULL;
}

/* The folder in which QEMU looks first for the program's loader and libraries. */
static const char *find_root(const struct arch *arch, const char *path)
{
	const char *loader = loader_of(path), *cross = format("/usr/%s", arch->triplet);
	const struct sysroot *sysroot;

	if (g_getenv("QEMU_LD_PREFIX"))
		return absolute_path(g_getenv("QEMU_LD_PREFIX"));
	if (!loader || *loader != '/' || file_exists(loader) || arch == arch_find(host_machine()))
		return "/";
	if (file_exists(format("%s%s", cross, loader)))
		return cross;
	sysroot = sysroot_find(arch, NULL);
	sysroot_fetch(sysroot);
	return sysroot->path;
}

/* The seed fixes the bytes that the C library makes its canaries from. */
static GPtrArray *qemu_words(const struct arch *arch, const char *program, struct counts *counts)
{
	GPtrArray *words = g_ptr_array_new();

	qemu_user_command(arch, words);
	qemu_option(words, "-seed", "1");
	qemu_option(words, "-L", "%s", find_root(arch, program));
	if (g_getenv("QEMU_CPU") || arch->user_cpu)
		qemu_option(words, "-cpu", "%s", g_getenv("QEMU_CPU") ?: arch->user_cpu);
	qemu_option(words, "-plugin", "%s,%s,qemu=%u", qemu_escape(toolchain_plugin()),
		    counts->option, counts->index->name_bytes);
	array_for_each(const char, word, words)
		counts_add_name(counts, word);
	counts_add_name(counts, "");
	g_ptr_array_add(words, NULL);
	return words;
}

/*
 * Signals from the terminal reach the program directly. Those that a process sends us
 * are passed on.
 */
static int wait_for(pid_t child, const sigset_t *signals)
{
	siginfo_t sent;
	int status;

	while (waitpid(child, &status, WNOHANG) != child)
		if (sigwaitinfo(signals, &sent) > 0 && sent.si_signo != SIGCHLD &&
		    sent.si_code == SI_USER && sent.si_pid != child)
			kill(child, sent.si_signo);
	return status;
}

/* Returns the status of waitpid(). The signals stay blocked while the profile is written. */
static int run(struct launch *launch, const GPtrArray *qemu)
{
	static const int taken[] = { SIGCHLD, SIGHUP,  SIGINT,	SIGQUIT,
				     SIGTERM, SIGUSR1, SIGUSR2, SIGALRM };
	sigset_t signals, before;
	pid_t child;

	sigemptyset(&signals);
	for (size_t i = 0; i < G_N_ELEMENTS(taken); i++)
		sigaddset(&signals, taken[i]);
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &signals, &before);
	child = fork();
	if (child < 0)
		die("cannot start a process: %s", g_strerror(errno));
	if (child)
		return wait_for(child, &signals);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	sigprocmask(SIG_SETMASK, &before, NULL);
	launch_execute(launch, (const char *const *)qemu->pdata);
	die("%s: %s", (const char *)qemu->pdata[0], g_strerror(errno));
}

static void write_profile(const struct arch *arch, const struct counts *counts)
{
	struct perf_data data = { .arch = arch, .cache = counts->index->cache };

	if (counts_failure(counts))
		die("no profile was written, as %s", counts_failure(counts));
	if (!counts->index->sheet_count)
		die("no profile was written, as QEMU could not start the program");
	perf_data_begin(&data);
	threads_record(counts, &data);
	if (rename(OUTPUT, OUTPUT ".old") && errno != ENOENT)
		die("cannot keep " OUTPUT " as " OUTPUT ".old: %s", g_strerror(errno));
	perf_data_end(&data, OUTPUT);
	if (counts->index->escaped)
		fprintf(stderr, "%s\n",
			text("warning: the command started %s, which is set-uid or not for %s: "
			     "it ran outside the profile",
			     counts->index->names + counts->index->escaped, arch->name));
	fprintf(stderr, "[ " OUTPUT ": %s ]\n", perf_data_summary(&data));
}

static int end_as(int status)
{
	sigset_t signals;

	if (WIFEXITED(status))
		return WEXITSTATUS(status);
	if (WTERMSIG(status) == SIGILL)
		fputs("QEMU lacks some instructions, such as AVX-512's: build without -march=native\n",
		      stderr);
	setrlimit(RLIMIT_CORE, &(struct rlimit){});
	signal(WTERMSIG(status), SIG_DFL);
	sigemptyset(&signals);
	sigaddset(&signals, WTERMSIG(status));
	sigprocmask(SIG_UNBLOCK, &signals, NULL);
	raise(WTERMSIG(status));
	return EXIT_BY_SIGNAL + WTERMSIG(status);
}

static int profile(char **command, char **environment, int output)
{
	struct launch launch = { .argv = (const char *const *)command,
				 .environment = (const char *const *)environment };
	g_autoptr(GPtrArray) qemu = NULL;
	const struct arch *arch;
	struct counts *counts;
	int status;

	find_program(&launch);
	arch = find_arch(&launch);
	counts = counts_new(arch);
	if (access(".", W_OK))
		die("cannot write " OUTPUT " in this folder: %s", g_strerror(errno));
	qemu = qemu_words(arch, launch.path, counts);
	if (dup2(output, STDOUT_FILENO) < 0)
		close(STDOUT_FILENO);
	status = run(&launch, qemu);
	write_profile(arch, counts);
	counts_free(counts);
	arena_free(&launch.arena);
	return end_as(status);
}

int goal_profile(bool sets_up, char **command)
{
	g_auto(GStrv) environment = g_get_environ();
	bool has_command = command && *command;
	int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);

	settings_settle((char *[]){ NULL });
	asked_arch();
	if (!has_command && !sets_up)
		die("profile needs a command, as in `dwarfscope-harness profile -- ./program`");
	/* Messages about downloads must not mix with the command's standard output. */
	dup2(STDERR_FILENO, STDOUT_FILENO);
	if (sets_up)
		set_up();
	return has_command ? profile(command, environment, output) : EXIT_SUCCESS;
}
