// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The source files of a report's rows. The debug info may name any file, such as a private key, and
 * a file may have been edited since the build. So one is given out only if it fits the debug info.
 */
#include <fnmatch.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/api.h"
#include "lib/object/own_code.h"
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
	struct sampled_file *binary;
	uint64_t pc; /* the address of any code from this file */
	const struct line_file *named;
	const struct source_file *file; /* NULL until it is asked for */
	int status;
};

/* An instruction's chain as the rows have it. */
struct public_chain {
	uint64_t key;
	struct dws_chain chain;
};

/* NULL if the code has no debug info, or memory runs out. */
static const struct inline_chain *chain_of(struct dws_report *report,
					   const struct sampled_code *code)
{
	const struct packed_calls *known =
		code->digest && code->digest->calls.at ? &code->digest->calls : NULL;
	struct dws_object *object = code->file ? code->file->object : NULL;
	struct inline_chain *chain;

	if (!object)
		return NULL;
	if (object->lines.listed && !lines_unit_at(&object->lines, &object->image, code->pc)) {
		report->arena.failed |= object->lines.arena.failed;
		return NULL;
	}
	if (!(known && object->lines.listed) && !report_whole_object(report, code->file))
		return NULL;
	chain = object_chain(object, code->pc, known);
	if (chain && chain_find_lines(object, chain))
		return chain;
	report->arena.failed = true;
	return NULL;
}

/* NULL when memory runs out. */
static const struct dws_chain *publish(struct dws_report *report, const struct inline_chain *chain,
				       const struct source_line *own, const char *symbol)
{
	struct public_chain entry = { hash_pointer(hash_pointer(0, chain), symbol),
				      { chain->count + 1, .own = (size_t)(own - chain->lines) } };
	const struct public_chain *kept = table_find(&report->chains, entry.key);
	const struct dws_position **list;
	struct dws_position *positions;

	if (kept)
		return &kept->chain;
	list = arena_new(&report->arena, const struct dws_position *, entry.chain.count);
	positions = arena_new(&report->arena, struct dws_position, entry.chain.count);
	if (!list || !positions)
		return NULL;
	for (size_t i = 0; i < entry.chain.count; i++) {
		const struct source_line *line = &chain->lines[i];

		positions[i] =
			(struct dws_position){ sizeof(*positions),
					       i < chain->count ? chain->names[i] : symbol,
					       line->file ? line->file->path : NULL, line->line };
		list[i] = &positions[i];
	}
	entry.chain.at = list;
	kept = report_intern(report, &report->chains, &entry, sizeof(entry));
	return kept ? &kept->chain : NULL;
}

void report_source_line(struct dws_report *report, const struct sampled_code *code,
			struct dws_row *row)
{
	const struct inline_chain *chain = chain_of(report, code);
	const struct source_line *own = chain ? own_line(chain, code->file->in_kernel) : NULL;
	struct dws_source source = { .report = report, .binary = code->file, .pc = code->pc };

	if (!own || !own->file)
		return;
	source.key = (uintptr_t)own->file;
	source.named = own->file;
	row->source = table_find(&report->sources, source.key) ?:
			      report_intern(report, &report->sources, &source, sizeof(source));
	row->chain = publish(report, chain, own, code->symbol);
	row->file = row->source ? own->file->path : NULL;
	row->line = own->line;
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
 * The binary may be a copy that is newer than the build, so the oldest of it, its debug file and
 * the recording dates the build. A source file that was unpacked or moved into place keeps an old
 * mtime, so its ctime is checked too.
 */
static bool is_newer_than_build(const struct dws_source *source)
{
	const struct stamp *file = &source->file->stamp;
	const watched_vec *parts = &source->binary->object->image.files;
	uint64_t built = source->report->recording->binaries.recording.modified ?: UINT64_MAX;

	vec_for_each(part, parts)
		built = min(built, part->stamp.modified);
	return file->modified > built ||
	       file->changed > max(parts->at->stamp.modified, parts->at->stamp.born);
}

static int look_for_function(const struct dws_source *source)
{
	struct source_text lines = { .text = source->file->text };
	struct dws_object *object = report_whole_object(source->report, source->binary);
	int result = object ? 0 : -EPERM;

	for (const char *at = lines.text; at && !result; at = strchr(at, '\n')) {
		at += lines.starts.count > 0;
		result = vec_push(&lines.starts, (uint32_t)(at - lines.text)) ? 0 : -ENOMEM;
	}
	if (!result && !source_has_function(object, source->pc, source->named->path, &lines))
		result = -EPERM;
	vec_free(&lines.starts);
	return result;
}

static int judge(const struct dws_source *source)
{
	const uint8_t *md5 = source->named->md5;

	if (md5)
		return memcmp(md5, source->file->md5, MD5_SIZE) == 0 ? 0 : -ESTALE;
	return is_newer_than_build(source) ? -ESTALE : look_for_function(source);
}

int dws_source_text(struct dws_source *source, const char **text)
{
	*text = NULL;
	if (!source->file) {
		source->file = source_file_at(source->report, source->named->path);
		source->status = source->file ? source->file->status ?: judge(source) : -ENOMEM;
	}
	if (source->binary->object->debug.arena.failed || source->binary->error.code == -ENOMEM)
		return -ENOMEM;
	if (!source->status)
		*text = source->file->text;
	return source->status;
}
