// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Hands rows to the caller as accesses, and walks a range of addresses. */
#include "lib/walk/walk.h"

#include <inttypes.h>

#include "lib/api.h"
#include "lib/elf/code_map.h"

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

bool helper_open(struct helper_thread *helper, struct dws_object *object)
{
	bool opened;

	/* libelf may note what a new handle reads, in the Elf that all share. */
	pthread_mutex_lock(&object->index.catalog_lock);
	opened = debug_open(&helper->debug, &object->index, false);
	pthread_mutex_unlock(&object->index.catalog_lock);
	analysis_open(&helper->analyst.analysis, &helper->debug, &object->types->kernel_edges);
	return opened;
}

static void close_analyst(struct analyst *analyst)
{
	analysis_close(&analyst->analysis);
	rows_free(&analyst->rows);
}

void helper_close(struct helper_thread *helper)
{
	close_analyst(&helper->analyst);
	debug_close(&helper->debug);
}

static void free_cache(struct types_cache *cache)
{
	close_analyst(&cache->own);
	for (size_t i = 0; i < ARRAY_SIZE(cache->helpers); i++) {
		if (cache->helpers[i])
			helper_close(cache->helpers[i]);
		free(cache->helpers[i]);
	}
	kernel_edges_free(&cache->kernel_edges);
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

static int prepare(struct walk *walk, const struct dws_types_options *options)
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
	analysis_open(&cache->own.analysis, &object->debug, &cache->kernel_edges);
	if (!kernel_edges_read(&cache->kernel_edges, image)) {
		free_cache(cache);
		return walk_out_of_memory(walk);
	}
	object->types = cache;
	object->free_types = free_cache;
	return 0;
}

int walk_start(struct walk *walk, const struct dws_types_options *options)
{
	return dws_object_check(walk->object, walk->error) ?: prepare(walk, options);
}

int walk_end(struct walk *walk, int result)
{
	free(walk->demangled);
	object_warn_of_missing(walk->object);
	return result;
}

/* Most rows are in the symbol of the one before. */
static bool still_holds(const struct image *image, const struct symbol *symbol, uint64_t pc)
{
	return symbol && !symbol_is_label(symbol) && pc - symbol->address < symbol->size &&
	       symbol + 1 < image->symbols.at + image->symbols.count && symbol[1].address > pc;
}

/* False when memory runs out. */
static bool locate(struct walk *walk, struct dws_access *access)
{
	const struct image *image = &walk->object->image;
	const struct symbol *symbol = still_holds(image, walk->symbol, access->pc) ?
					      walk->symbol :
					      image_function_at(image, access->pc);

	if (symbol != walk->symbol) {
		free(walk->demangled);
		walk->demangled = NULL;
		walk->symbol = symbol;
		if (symbol && !demangle(symbol->name, &walk->demangled))
			return false;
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
	return true;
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

		result = locate(walk, &access) ? walk->visit(&access, walk->context) :
						 walk_out_of_memory(walk);
	}
	return result;
}

static bool analyse_once(struct analyst *analyst, const struct routine *routine, bool explain)
{
	const struct routine *last = &analyst->analysis.routine;

	if (analyst->valid && analyst->rows.explain == explain &&
	    last->die.unit == routine->die.unit && last->die.distance == routine->die.distance &&
	    (routine->die.distance || last->part.start == routine->part.start))
		return true;
	rows_clear(&analyst->rows);
	analyst->rows.explain = explain;
	analyst->valid = analyse(&analyst->analysis, routine, &analyst->rows);
	return analyst->valid;
}

int analyse_at(struct analyst *analyst, uint64_t pc, bool explain, struct routine *routine)
{
	const struct analysis *an = &analyst->analysis;

	if (!routine_or_replacement_at(an->debug, an->kernel_edges, pc, routine))
		return -ERANGE;
	if (!analyse_once(analyst, routine, explain))
		return -ENOMEM;
	return !an->too_long && step_at(an, pc) == NO_INDEX &&
			       code_mode_at(an->image, pc) != MODE_DATA ?
		       -EILSEQ :
		       0;
}

static int walk_range(struct walk *walk, struct range range)
{
	struct dws_object *object = walk->object;
	struct analyst *own = &object->types->own;
	struct routine routine;
	int result;

	range.start &= ~(uint64_t)object->image.arch->mode_bits;
	result = analyse_at(own, range.start, walk->options.explain, &routine);
	if (result == -ENOMEM)
		return walk_out_of_memory(walk);
	if (result)
		return fail(walk->error, result, "%s: address %#" PRIx64 " is %s",
			    object->image.path, range.start,
			    result == -ERANGE ? "not in its code" : "inside an instruction");
	while (!result && range.start < range.end) {
		struct range part = { range.start, min(range.end, routine.part.end) };

		if (!analyse_once(own, &routine, walk->options.explain))
			return walk_out_of_memory(walk);
		result = walk_rows(walk, own->rows.list.at, own->rows.list.count, part);
		range.start = image_next_code(&object->image, part.end);
		if (range.start < range.end &&
		    !routine_or_replacement_at(&object->debug, &object->types->kernel_edges,
					       range.start, &routine))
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
