// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Checks each place where libdw looks, other than the folders of debug files: those are the
 * system's or the user's own.
 */
#include "lib/elf/linked.h"

#include <dwarf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/api.h"

struct search {
	const char *from;  /* the file beside which libdw looks */
	bool may_have_dwz; /* The file that is found may name a dwz file in turn. */
	struct dws_error *error;
	bool explain; /* libdw has taken no file, so say what is wrong with any that exists. */
};

/* A file that is not ELF to us fails: it may be bzip2 or a bzImage, which libdwfl would unpack. */
static int check_contents(const struct search *search, const char *path)
{
	struct elf_file file;
	int result = elf_file_open(&file, path, true, NULL, search->error);
	bool leads_on;

	if (result)
		return result;
	leads_on = !search->may_have_dwz && elf_section_named(file.handle, ".gnu_debugaltlink");
	elf_file_close(&file);
	return leads_on ? fail(search->error, -ENOEXEC, "%s needs a dwz file itself", path) : 0;
}

static int explain_path(const struct search *search, const char *path)
{
	struct elf_file file;
	int result = elf_file_open(&file, path, true, NULL, search->error);
	const size_t sections = file.section_count;

	if (result)
		return is_absent(result) ? 0 : result;
	elf_file_close(&file);
	return fail(search->error, -ENOEXEC, "%s is %s", path,
		    sections ? "of another build" : "truncated or damaged");
}

/* A path that is too long here is too long for libdw. */
static printf_like(2, 3) int check_path(const struct search *search, const char *format, ...)
{
	char path[PATH_MAX + 1];
	struct stat status;
	va_list args;

	va_start(args, format);
	vsnprintf(path, sizeof(path), format, args);
	va_end(args);
	if (search->explain)
		return explain_path(search, path);
	if (stat(path, &status) || S_ISDIR(status.st_mode) ||
	    faccessat(AT_FDCWD, path, R_OK, AT_EACCESS))
		return 0;
	return check_contents(search, path);
}

static int check_in_folder_of(const struct search *search, const char *file, const char *folder,
			      const char *name)
{
	return check_path(search, "%.*s%s%s%s", (int)(basename(file) - file), file, folder,
			  *folder ? "/" : "", name);
}

/* @folder, which may be empty, is tried relative to the file's given path and to its real path. */
static int check_beside(const struct search *search, const char *folder, const char *name)
{
	char real[PATH_MAX];
	int result = 0;

	if (*name == '/')
		result = check_path(search, "%s", name);
	else if (*folder == '/')
		return check_path(search, "%s/%s", folder, name);
	result = result ?: check_in_folder_of(search, search->from, folder, name);
	if (result || !realpath(search->from, real) || strcmp(real, search->from) == 0)
		return result;
	return check_in_folder_of(search, real, folder, name);
}

static int check_link(const struct search *search, const char *link)
{
	return check_beside(search, "", link) ?: check_beside(search, ".debug", link);
}

int check_debug_file(const char *path, const char *link, struct dws_error *error)
{
	const struct search search = { path, true, .error = error };
	char usual[PATH_MAX];

	if (link && strstr(link, "../"))
		return fail(error, -ENOEXEC, "its debuglink %s leaves the folder", link);
	snprintf(usual, sizeof(usual), "%s.debug", basename(path));
	return check_link(&search, link ?: usual) ?:
						    check_beside(&search, ".debug", basename(path));
}

int check_dwz_file(const char *path, const char *link, struct dws_error *error)
{
	const struct search search = { path, .error = error };

	return link ? check_link(&search, link) : 0;
}

const char *split_file_name(Dwarf_Die *skeleton)
{
	Dwarf_Attribute attr;

	return dwarf_formstring(dwarf_attr(skeleton, DW_AT_dwo_name, &attr) ?:
					dwarf_attr(skeleton, DW_AT_GNU_dwo_name, &attr));
}

/* The file that has the image's debug info. */
static const char *holder_of(const struct image *image)
{
	const char *debug_file = NULL;

	dwfl_module_info(image->module, NULL, NULL, NULL, NULL, NULL, NULL, &debug_file);
	return debug_file ?: image->path;
}

static int check_dwo_places(const struct search *search, Dwarf_Die *skeleton)
{
	const char *name = split_file_name(skeleton) ?: "", *build_folder;
	Dwarf_Attribute attr;

	build_folder = dwarf_formstring(dwarf_attr(skeleton, DW_AT_comp_dir, &attr));
	return check_beside(search, "", name) ?: check_beside(search, build_folder ?: "", name);
}

int check_split_file(const struct image *image, Dwarf_Die *skeleton, struct dws_error *error)
{
	const struct search search = { holder_of(image), .error = error };

	return check_path(&search, "%s.dwp", search.from) ?: check_dwo_places(&search, skeleton);
}

int explain_dwz_file(const struct image *image, const char *link, struct dws_error *why)
{
	return check_link(&(struct search){ holder_of(image), .error = why, .explain = true },
			  link);
}

void explain_split_file(const struct image *image, Dwarf_Die *skeleton, struct dws_error *why)
{
	const struct search search = { holder_of(image), .error = why, .explain = true };
	char package[PATH_MAX];

	if (check_split_file(image, skeleton, why) ||
	    (split_file_name(skeleton) && check_dwo_places(&search, skeleton)))
		return;
	snprintf(package, sizeof(package), "%s.dwp", search.from);
	if (strverscmp(dwfl_version(NULL), "0.191") < 0 && !access(package, F_OK))
		error_set(why, -ENOTSUP, "libdw reads .dwp packages only from 0.191 on");
	else if (!explain_path(&search, package))
		error_set(why, -ENOENT, "it was not found");
}
