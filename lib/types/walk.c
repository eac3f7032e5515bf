// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Hands rows to the caller as accesses, and walks a range of addresses. */
#include "lib/types/walk.h"

#include <inttypes.h>

#include "lib/api.h"
#include "lib/object/code_map.h"

#define NAME_OF(value, ...)                                                  \
	({                                                                   \
		static const char *const names_[] = { __VA_ARGS__ };         \
		(size_t)(value) < ARRAY_SIZE(names_) ? names_[value] : NULL; \
	})

const char *dws_access_kind_name(enum dws_access_kind kind)
{
	return NAME_OF(kind, "load", "store", "update");
}

const char *dws_status_name(enum dws_status status)
{
	return NAME_OF(status, "typed", "ambiguous", "frame", "constant", "unknown");
}

const char *dws_storage_name(enum dws_storage storage)
{
	return NAME_OF(storage, NULL, "pointer", "stack", "global", "tls", "percpu");
}

static void free_cache(struct types_cache *cache)
{
	analysis_close(&cache->analysis);
	rows_free(&cache->rows);
	vec_free(&cache->kernel_edges.list);
	free(cache);
}

int walk_out_of_memory(const struct walk *walk)
{
	return fail(walk->error, -ENOMEM, "%s: out of memory", walk->object->image.path);
}

static bool has_code(const struct image *image)
{
	vec_for_each(section, &image->sections)
		if (section->code)
			return true;
	return false;
}

int walk_start(struct walk *walk, const struct dws_types_options *options)
{
	struct dws_object *object = walk->object;
	const struct image *image = &object->image;
	const struct section *text = image_section_named(image, ".text");
	struct types_cache *cache;

	if (sized_in(&walk->options, sizeof(walk->options), options))
		return fail(walk->error, -EINVAL, "%s: the options have a wrong size", image->path);
	if (!image->arch->code)
		return fail(walk->error, -ENOTSUP,
			    "%s: unsupported machine: no decoder for %s code", image->path,
			    image->arch->name);
	if (image->big_endian && image->arch->code->little_endian)
		return fail(walk->error, -ENOTSUP,
			    "%s: unsupported machine: no decoder for big-endian %s code",
			    image->path, image->arch->name);
	if (text && !has_code(image))
		return fail(walk->error, -ENOEXEC,
			    "%s: holds debug info but no code; give the program itself",
			    image->path);
	if (object->types)
		return 0;
	cache = calloc(1, sizeof(*cache));
	if (!cache)
		return walk_out_of_memory(walk);
	analysis_open(&cache->analysis, &object->debug, &cache->kernel_edges);
	if (!kernel_edges_read(&cache->kernel_edges, image)) {
		free_cache(cache);
		return walk_out_of_memory(walk);
	}
	object->types = cache;
	object->free_types = free_cache;
	return 0;
}

int walk_end(struct walk *walk, int result)
{
	free(walk->demangled);
	object_warn_of_missing(walk->object);
	return result;
}

/* Assembly often has labels without a size. */
static const struct symbol *function_at(const struct image *image, uint64_t pc)
{
	const struct symbol *symbol = image_symbol_at(image, pc);

	if (symbol)
		return symbol;
	symbol = image_symbol_before(image, pc);
	return symbol && !symbol->size && symbol->address >= image_section_at(image, pc)->address ?
		       symbol :
		       NULL;
}

static void locate(struct walk *walk, struct dws_access *access)
{
	const struct image *image = &walk->object->image;
	const struct symbol *symbol = function_at(image, access->pc);

	if (symbol != walk->symbol) {
		free(walk->demangled);
		walk->demangled = symbol ? demangle(symbol->name) : NULL;
		walk->symbol = symbol;
	}
	if (symbol) {
		access->symbol = walk->demangled ?: symbol->name;
		access->symbol_offset = access->pc - symbol->address;
	}
	if (image->relocatable) {
		const struct section *section = image_section_at(image, access->pc);

		access->section = section->name;
		access->section_offset = access->pc - section->address;
	}
}

int walk_rows(struct walk *walk, const struct row *rows, size_t count, struct range range)
{
	const struct {
		const struct row *at;
		size_t count;
	} list = { rows, count };
	size_t first = range.start ? vec_count_up_to(&list, pc, range.start - 1) : 0;
	int result = 0;

	for (size_t i = first; i < count && rows[i].pc < range.end && !result; i++) {
		const struct row *row = &rows[i];
		struct dws_access access = {
			.pc = row->pc,
			.kind = row->kind,
			.size = row->size,
			.stack_based = row->stack_based,
			.status = row->status,
			.storage = row->storage,
			.variable = row->variable,
			.answer_count = row->answer_count,
			.answers = row->answers,
			.reason =
				row->status == DWS_STATUS_UNKNOWN ? reason_name(row->reason) : NULL,
			.explanation = row->explanation,
		};

		locate(walk, &access);
		result = walk->visit(&access, walk->context);
	}
	return result;
}

static bool analyse_once(struct walk *walk, const struct routine *routine)
{
	struct types_cache *cache = walk->object->types;
	const struct routine *last = &cache->analysis.routine;

	if (cache->valid && cache->rows.explain == walk->options.explain &&
	    last->die.unit == routine->die.unit && last->die.distance == routine->die.distance &&
	    (routine->die.distance || last->part.start == routine->part.start))
		return true;
	rows_clear(&cache->rows);
	cache->rows.explain = walk->options.explain;
	cache->valid = analyse(&cache->analysis, routine, &cache->rows);
	return cache->valid;
}

static int walk_range(struct walk *walk, struct range range)
{
	struct dws_object *object = walk->object;
	const struct types_cache *cache = object->types;
	struct routine routine;
	int result = 0;

	range.start &= ~(uint64_t)object->image.arch->mode_bits;
	if (!routine_at(&object->debug, range.start, &routine))
		return fail(walk->error, -ERANGE, "%s: address %#" PRIx64 " is not in its code",
			    object->image.path, range.start);
	if (!analyse_once(walk, &routine))
		return walk_out_of_memory(walk);
	if (step_at(&cache->analysis, range.start) == NO_INDEX &&
	    code_mode_at(&object->image, range.start) != MODE_DATA)
		return fail(walk->error, -EILSEQ,
			    "%s: address %#" PRIx64 " is inside an instruction", object->image.path,
			    range.start);
	while (!result && range.start < range.end) {
		struct range part = { range.start, min(range.end, routine.part.end) };

		if (!analyse_once(walk, &routine))
			return walk_out_of_memory(walk);
		result = walk_rows(walk, cache->rows.list.at, cache->rows.list.count, part);
		range.start = image_next_code(&object->image, part.end);
		if (range.start < range.end && !routine_at(&object->debug, range.start, &routine))
			break;
	}
	return result;
}

int dws_types_range(struct dws_object *object, uint64_t start, uint64_t end,
		    const struct dws_types_options *options, dws_access_fn *visit, void *context,
		    struct dws_error *error)
{
	struct walk walk = { .object = object, .visit = visit, .context = context, .error = error };

	return walk_end(&walk, walk_start(&walk, options) ?:
				       walk_range(&walk, (struct range){ start, end }));
}
