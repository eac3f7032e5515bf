// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the tests that a guest could not start, since the guest's own errors would be obscure. */
#include <fcntl.h>
#include <gelf.h>
#include <stddef.h>
#include <string.h>
#include <unistd.h>

#include "harness/guest/testlist.h"
#include "harness/subject/build.h"
#include "harness/support/edited.h"

/* The start of a file, with a NUL after it. The kernel reads as much of a script. */
struct head {
	char bytes[257];
};

static struct head read_head(const char *path)
{
	FILE *file = fopen(path, "re");
	struct head head = { 0 };

	if (file) {
		head.bytes[fread(head.bytes, 1, sizeof(head.bytes) - 1, file)] = '\0';
		fclose(file);
	}
	return head;
}

static bool runs_in(const struct head *program, const struct sysroot *sysroot)
{
	const size_t machine = offsetof(Elf64_Ehdr, e_machine);
	struct head native = read_head(format("%s/bin/busybox", sysroot->path));

	return !memcmp(program->bytes + machine, native.bytes + machine, sizeof(Elf64_Half));
}

bool is_compiled_for_guest(const struct build *build, const char *path)
{
	struct head head = read_head(path);
	bool has_debug_info = false;
	GElf_Shdr header;
	size_t names;
	Elf *elf;
	int fd;

	if (!g_str_has_prefix(head.bytes, ELFMAG) || !runs_in(&head, build->sysroot))
		return false;
	elf_version(EV_CURRENT);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	elf = elf_begin(fd, ELF_C_READ, NULL);
	for (Elf_Scn *section = NULL; !has_debug_info && !elf_getshdrstrndx(elf, &names) &&
				      gelf_getshdr(section = elf_nextscn(elf, section), &header);)
		has_debug_info =
			g_strcmp0(elf_strptr(elf, names, header.sh_name), ".debug_info") == 0;
	elf_end(elf);
	close(fd);
	return has_debug_info;
}

/*
 * Returns a complaint if the guest lacks the interpreter @path, or else NULL. Only the last name is
 * compared, since the harness and CTest give the path that the host has.
 */
static const char *lacking(const struct build *build, const char *path)
{
	g_autofree char *name = g_path_get_basename(path);

	if (g_strv_contains(ARGV("sh", "ash", "awk", "busybox"), name))
		return NULL;
	for (const char *const *folder = ARGV("bin", "sbin", "usr/bin", "usr/sbin"); *folder;
	     folder++) {
		const char *place = format("%s/%s/%s", build->sysroot->path, *folder, name);

		if (file_exists(place) || g_file_test(place, G_FILE_TEST_IS_SYMLINK))
			return NULL;
	}
	return text("needs %s, which the guest lacks: add its Debian package to 'packages'", name);
}

static const char *check_script(const struct build *build, char *line)
{
	g_auto(GStrv) words = NULL;
	char **word;

	line[strcspn(line, "\n")] = '\0';
	if (g_str_has_suffix(line, "\r"))
		return "has a carriage return after its #! line: end its lines with LF";
	words = edited_words(line);
	word = words;
	if (*word && g_str_has_suffix(*word, "/env"))
		for (word++; *word && (**word == '-' || strchr(*word, '='));)
			word++;
	return *word && !g_str_has_prefix(*word, build->folder) ? lacking(build, *word) : NULL;
}

static const char *check_test(const struct build *build, const struct test_line *test)
{
	const char *program = test->argv[0];
	g_autofree char *path =
		g_canonicalize_filename(program, test->directory ?: build->directory);
	struct head head = read_head(path);

	if (regex_matches("^(/usr)?(/bin/)?(bash|perl|python[0-9.]*|cmake)$", program))
		return lacking(build, program);
	if (!strchr(program, '/') || !g_str_has_prefix(path, build->folder))
		return NULL;
	if (g_str_has_prefix(head.bytes, "#!"))
		return check_script(build, head.bytes + strlen("#!"));
	if (!g_str_has_prefix(head.bytes, ELFMAG) || runs_in(&head, build->sysroot) ||
	    (build->compat_sysroot && runs_in(&head, build->compat_sysroot)))
		return NULL;
	return format("is not a program for %s: the build must make it with $CC or $CXX, "
		      "as `make CC=\"$CC\"` does where a makefile says `CC = gcc`",
		      build->name);
}

const char *check_programs(const struct build *build)
{
	g_auto(GStrv) lines = read_lines(build->list, NULL);
	struct test_line test;

	/* The run reports a line that cannot be read. */
	for (char **line = lines; line && *line; line++) {
		const char *cause = test_line_parse(*line, &test) ? NULL : check_test(build, &test);

		if (cause)
			return format("the test %s %s", test.name, cause);
	}
	return NULL;
}
