// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The source files of a report's rows. The debug info may name any file, such as a private key, and
 * a file may have been edited since the build. So one is given out only if it fits the debug info.
 */
#include <dwarf.h>
#include <fnmatch.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/api.h"
#include "lib/object/source.h"
#include "lib/recording/recording.h"
#include "lib/report/report.h"

#define MAX_FILE_SIZE (64 << 20)
/* The headers of the C++ library have no suffix. */
#define SOURCE_NAMES                                                                          \
	"@(*/include/*|*.@([ch]?(pp|xx|++)|cc|hh|tcc|tpp|cppm|ixx|i|ii|ipp|in[cl]|def|s|asm|" \
	"[ly]|ll|yy|rs|go|zig|d|m|mm|swift|cu|cuh|f|f[0-9][0-9]|for|ad[bs]|pas|pyx|nim))"

/* libiberty has it, but not every distribution installs its md5.h. */
void *md5_buffer(const char *buffer, size_t size, void *digest);

/* A file on the disk, which is read once for all units that name it. */
struct source_file {
	uint64_t key;
	int status;
	const char *text;
	struct stamp stamp;
	uint32_t md5[MD5_SIZE / sizeof(uint32_t)];
};

/* A file as the line table of one unit names it. */
struct dws_source {
	uint64_t key;
	struct dws_report *report;
	struct dws_object *object;
	uint64_t pc; /* of any code from it */
	const char *path;
	const struct source_file *file; /* NULL until it is asked for */
	int status;
};

static const char *full_path(struct dws_report *report, struct dws_object *object, uint64_t pc,
			     const char *name)
{
	const char *folder;
	Dwarf_Attribute attr;
	Dwarf_Die skeleton;

	object_line_at(object, pc, &skeleton);
	folder = dwarf_formstring(dwarf_attr(&skeleton, DW_AT_comp_dir, &attr));
	if (*name == '/' || !folder || *folder != '/')
		return arena_format(&report->arena, "%s", name);
	return arena_format(&report->arena, "%s/%s", folder, name);
}

void report_source_line(struct dws_report *report, const struct sampled_code *code,
			struct dws_row *row)
{
	struct dws_object *object = code->file ? code->file->object : NULL;
	const char *name;

	if (!object || dws_object_line(object, code->pc, &name, &row->line))
		return;
	row->source = table_find(&report->sources, hash_pointer((uintptr_t)object, name));
	if (!row->source)
		row->source = report_intern(
			report, &report->sources,
			&(struct dws_source){ hash_pointer((uintptr_t)object, name), report, object,
					      code->pc,
					      .path = full_path(report, object, code->pc, name) },
			sizeof(struct dws_source));
	row->file = row->source ? row->source->path : NULL;
}

static int read_text_of(struct arena *arena, int fd, struct source_file *file)
{
	size_t size = (size_t)file->stamp.size;
	char *text;

	/* Files of /proc, which can block or never end, have no size. */
	if (!file->stamp.size || file->stamp.size > MAX_FILE_SIZE)
		return -EPERM;
	text = arena_alloc(arena, size + 1, 1);
	if (!text)
		return -ENOMEM;
	if (read(fd, text, size) != (ssize_t)size || stamp_of(fd).changed != file->stamp.changed)
		return -ESTALE;
	file->text = text;
	md5_buffer(text, size, file->md5);
	return 0;
}

static int read_source(struct arena *arena, const char *path, struct source_file *file)
{
	char real[PATH_MAX];
	int fd, result;

	if (!realpath(path, real))
		return -errno;
	if (fnmatch(SOURCE_NAMES, real, FNM_EXTMATCH | FNM_CASEFOLD))
		return -EPERM;
	fd = open_expected(real, false, NULL, &file->stamp, NULL);
	if (fd < 0)
		return fd == -ENOEXEC ? -EPERM : fd;
	result = read_text_of(arena, fd, file);
	close(fd);
	return result;
}

/* NULL when memory runs out. */
static const struct source_file *source_file_at(struct dws_report *report, const char *path)
{
	struct source_file entry = { .key = hash_text(HASH_START, path) };
	const struct source_file *file = table_find(&report->source_files, entry.key);

	if (file)
		return file;
	entry.status = read_source(&report->arena, path, &entry);
	return report_intern(report, &report->source_files, &entry, sizeof(entry));
}

/*
 * A copy of the binary may be younger than the build, but its debug file or the recording may not
 * be. A source that was unpacked or moved into place has an old mtime, and only its ctime tells.
 */
static bool is_newer_than_build(const struct dws_source *source)
{
	const struct stamp *file = &source->file->stamp;
	const watched_vec *parts = &source->object->image.files;
	uint64_t built = source->report->recording->binaries.recording.modified ?: UINT64_MAX;

	vec_for_each(part, parts)
		built = min(built, part->stamp.modified);
	return file->modified > built ||
	       file->changed > max(parts->at->stamp.modified, parts->at->stamp.born);
}

static int look_for_function(const struct dws_source *source)
{
	struct source_text lines = { .text = source->file->text };
	int result = 0;

	for (const char *at = lines.text; at && !result; at = strchr(at, '\n')) {
		at += lines.starts.count > 0;
		result = vec_push(&lines.starts, (uint32_t)(at - lines.text)) ? 0 : -ENOMEM;
	}
	if (!result && !source_has_function(source->object, source->pc, &lines))
		result = -EPERM;
	vec_free(&lines.starts);
	return result;
}

static int judge(const struct dws_source *source)
{
	const uint8_t *md5 = source_md5(source->object, source->pc);

	if (md5)
		return memcmp(md5, source->file->md5, MD5_SIZE) == 0 ? 0 : -ESTALE;
	return is_newer_than_build(source) ? -ESTALE : look_for_function(source);
}

int dws_source_text(struct dws_source *source, const char **text)
{
	*text = NULL;
	if (!source->file) {
		source->file = source_file_at(source->report, source->path);
		source->status = source->file ? source->file->status ?: judge(source) : -ENOMEM;
	}
	if (source->object->debug.arena.failed)
		return -ENOMEM;
	if (!source->status)
		*text = source->file->text;
	return source->status;
}
