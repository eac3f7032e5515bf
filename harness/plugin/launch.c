// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
#include "harness/plugin/launch.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/bytes.h"
#include "util/macros.h"

/* The kernel reads this much of a script, and follows this many interpreters. */
#define HEAD_SIZE 256
#define MAX_INTERPRETERS 4
#define BLANKS " \t"
#define PRELOAD "LD_PRELOAD="
#define PADDING "DWARFSCOPE_PADDING="
#define STACK_ALIGNMENT 16
#define PADDED_TO 4096

static size_t count_words(const char *const *words)
{
	size_t count = 0;

	while (words[count])
		count++;
	return count;
}

static const char **append(const char **end, const char *const *words)
{
	return mempcpy(end, words, count_words(words) * sizeof(*words));
}

static int read_head(const char *path, char head[HEAD_SIZE + 1])
{
	struct stat status;
	int file, error;

	if (stat(path, &status) || access(path, X_OK))
		return errno;
	if (!S_ISREG(status.st_mode))
		return EACCES;
	file = open(path, O_RDONLY | O_CLOEXEC);
	if (file < 0)
		return errno;
	error = read(file, head, HEAD_SIZE) < 0 ? errno : 0;
	close(file);
	return error;
}

/* All that follows the interpreter on a script's first line is one argument. */
static int enter_interpreter(struct launch *launch, const char *line)
{
	const char **argv = arena_new(&launch->arena, const char *, count_words(launch->argv) + 4);
	const char *name = line + strspn(line, BLANKS), **next = argv;
	int length = (int)strcspn(name, BLANKS "\n");
	const char *rest = name + length + strspn(name + length, BLANKS);

	if (!argv)
		return ENOMEM;
	*next++ = arena_format(&launch->arena, "%.*s", length, name);
	length = (int)strcspn(rest, "\n");
	while (length && strchr(BLANKS, rest[length - 1]))
		length--;
	if (length)
		*next++ = arena_format(&launch->arena, "%.*s", length, rest);
	*next++ = launch->path;
	append(next, launch->argv + !!*launch->argv);
	launch->path = *argv;
	launch->argv = argv;
	return launch->arena.failed ? ENOMEM : 0;
}

static int take_elf(struct launch *launch, const uint8_t *head)
{
	cleanup_free char *real = realpath(launch->path, NULL);

	if (!real)
		return errno;
	launch->path = arena_format(&launch->arena, "%s", real);
	launch->bits = head[EI_CLASS] == ELFCLASS64 ? 64 : 32;
	launch->machine = (unsigned int)bytes_load(head + offsetof(Elf32_Ehdr, e_machine), 2,
						   head[EI_DATA] == ELFDATA2MSB);
	return launch->path ? 0 : ENOMEM;
}

int launch_resolve(struct launch *launch)
{
	for (unsigned int depth = 0; depth <= MAX_INTERPRETERS; depth++) {
		char head[HEAD_SIZE + 1] = "";
		int error = read_head(launch->path, head);

		if (error)
			return error;
		if (memcmp(head, ELFMAG, SELFMAG) == 0)
			return take_elf(launch, (const uint8_t *)head);
		error = memcmp(head, "#!", 2) == 0 ? enter_interpreter(launch, head + 2) : ENOEXEC;
		if (error)
			return error;
	}
	return ELOOP;
}

static bool is_variable(const char *variable, const char *start)
{
	return strncmp(variable, start, strlen(start)) == 0;
}

/*
 * The stack starts below the arguments and the environment. Moving it by a few bytes can change a
 * program's misses by a fifth, so a variable pads them to a whole page.
 */
static const char *padding(struct launch *launch)
{
	size_t bytes = strlen(launch->path) + 1 + sizeof(PADDING);
	/*
	 * The four words are argc, the pointer to the padding, and the NULLs that end
	 * the two lists.
	 */
	size_t words = 4;

	for (const char *const *word = launch->argv; *word; word++, words++)
		bytes += strlen(*word) + 1;
	for (const char *const *word = launch->environment; *word; word++) {
		if (!is_variable(*word, PADDING)) {
			bytes += strlen(*word) + 1;
			words++;
		}
	}
	bytes += (words * launch->bits / 8 + STACK_ALIGNMENT - 1) & -STACK_ALIGNMENT;
	return arena_format(&launch->arena, PADDING "%*s", (int)(-bytes % PADDED_TO), "");
}

void launch_execute(struct launch *launch, const char *const *qemu)
{
	size_t variables = count_words(launch->environment);
	size_t words = count_words(qemu) + 2 * variables + count_words(launch->argv) + 5;
	const char **argv = arena_new(&launch->arena, const char *, words), **next_word;
	const char **environment = arena_new(&launch->arena, const char *, variables + 2);
	const char **next_variable = environment;

	if (!argv || !environment)
		return;
	next_word = append(argv, qemu);
	/* QEMU's own loader must not preload what is meant for the program. */
	for (const char *const *variable = launch->environment; *variable; variable++)
		if (is_variable(*variable, PRELOAD))
			next_word = append(next_word, (const char *[]){ "-E", *variable, NULL });
		else if (!is_variable(*variable, PADDING))
			*next_variable++ = *variable;
	*next_variable = padding(launch);
	next_word = append(next_word,
			   (const char *[]){ "-0", *launch->argv ?: "", "--", launch->path, NULL });
	append(next_word, launch->argv + !!*launch->argv);
	execve(*argv, (char **)argv, (char **)environment);
}
