// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Sets up a walk and its threads, and hands rows to the caller as accesses. */
#include "lib/walk/walk.h"

#include "lib/api.h"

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

static void free_worker(struct worker *worker)
{
	if (!worker)
		return;
	analyst_close(&worker->analyst);
	debug_close(&worker->debug);
	free(worker);
}

static struct worker *new_worker(struct dws_object *object, unsigned int thread)
{
	struct worker *worker = calloc(1, sizeof(*worker));
	bool opened = worker;

	if (worker && thread) {
		/* libelf may write to the shared Elf while a new libdw handle is opened. */
		pthread_mutex_lock(&object->index.catalog_lock);
		opened = debug_open(&worker->debug, &object->index, false);
		pthread_mutex_unlock(&object->index.catalog_lock);
	}
	if (!opened) {
		free_worker(worker);
		return NULL;
	}
	analyst_open(&worker->analyst, thread ? &worker->debug : &object->debug,
		     &object->types->kernel_edges);
	return worker;
}

struct worker *worker_of(struct dws_object *object, unsigned int thread)
{
	struct worker **worker = &object->types->workers[thread];

	if (!*worker)
		*worker = new_worker(object, thread);
	return *worker;
}

static void free_cache(struct types_cache *cache)
{
	for (size_t i = 0; i < ARRAY_SIZE(cache->workers); i++)
		free_worker(cache->workers[i]);
	kept_routines_free(&cache->kept);
	kernel_edges_free(&cache->kernel_edges);
	free(cache);
}

int walk_out_of_memory(const struct access_walk *walk)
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

static int take_options(struct access_walk *walk, const struct dws_types_options *callers)
{
	const char *path = walk->object->image.path, *wrong;
	struct dws_types_options options;

	if (sized_in(&options, sizeof(options), callers))
		return fail(walk->error, -EINVAL, "%s: the options have a wrong size", path);
	walk->jobs = options.jobs;
	walk->options.explain = options.explain;
	wrong = read_rule_names(options.without_rules ?: "", &walk->options.rules_off);
	return wrong ? fail(walk->error, -EINVAL, "%s: no rule is called '%.*s'", path,
			    (int)strcspn(wrong, ","), wrong) :
		       0;
}

static int make_cache(struct access_walk *walk)
{
	struct dws_object *object = walk->object;
	const struct image *image = &object->image;
	const struct section *text = image_section_named(image, ".text");
	struct types_cache *cache;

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
	cache = calloc(1, sizeof(*cache));
	if (!cache)
		return walk_out_of_memory(walk);
	if (!kernel_edges_read(&cache->kernel_edges, image)) {
		free_cache(cache);
		return walk_out_of_memory(walk);
	}
	object->types = cache;
	object->free_types = free_cache;
	return 0;
}

int walk_start(struct access_walk *walk, const struct dws_types_options *options)
{
	int result = dws_object_check(walk->object, walk->error) ?: take_options(walk, options);

	return result || walk->object->types ? result : make_cache(walk);
}

int walk_end(struct access_walk *walk, int result)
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

/* NULL when memory runs out. */
static const char *name_of(struct access_walk *walk, const struct symbol *symbol)
{
	struct kept_routines *kept = walk->kept;
	const char *name = kept ? table_find(&kept->names, (uintptr_t)symbol) : NULL;

	if (name)
		return name;
	if (kept) {
		name = readable_name(&kept->arena, symbol->name);
		return name && table_put(&kept->names, (uintptr_t)symbol, name) ? name : NULL;
	}
	free(walk->demangled);
	walk->demangled = NULL;
	return demangle(symbol->name, &walk->demangled) ? walk->demangled ?: symbol->name : NULL;
}

/* False when memory runs out. */
static bool locate(struct access_walk *walk, struct dws_access *access)
{
	const struct image *image = &walk->object->image;
	const struct symbol *symbol = still_holds(image, walk->symbol, access->pc) ?
					      walk->symbol :
					      image_function_at(image, access->pc);

	if (symbol && symbol != walk->symbol && !(walk->name = name_of(walk, symbol)))
		return false;
	walk->symbol = symbol;
	if (symbol) {
		access->symbol = walk->name;
		access->symbol_offset = access->pc - symbol->address;
	}
	if (image->relocatable) {
		const struct section *section = image_section_at(image, access->pc);

		access->section = section->name;
		access->section_offset = access->pc - section->address;
	}
	return true;
}

int walk_rows(struct access_walk *walk, const struct row *rows, size_t count, struct range range)
{
	const struct {
		const struct row *at;
		size_t count;
	} list = { rows, count };
	size_t first = range.start ? vec_count_up_to(&list, pc, range.start - 1) : 0;
	int result = 0;

	for (size_t i = first; i < count && rows[i].pc < range.end && !result; i++) {
		const struct dws_rule *reasons[RULE_COUNT];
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
			.rules = reasons,
			.from = row->from,
		};

		for (rule_set left = row->rules; left; left &= left - 1)
			reasons[access.rule_count++] = &rules[__builtin_ctzll(left)];
		result = locate(walk, &access) ? walk->visit(&access, walk->context) :
						 walk_out_of_memory(walk);
	}
	return result;
}
