// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The set of a recording's binaries. Two builds that were mapped from one path are two binaries. */
#include "lib/recording/binaries.h"

#include "lib/maps/file.h"
#include "lib/elf/debug_search.h"

struct known_name {
	uint64_t key;
	const char *text;
	struct build_id id; /* for mappings that record none themselves */
	bool has_several_ids;
	struct binary *last; /* the newest binary of such a mapping */
};

struct known_object {
	uint64_t key;
	struct binary *binary;
};

static const char *keep(struct binaries *binaries, const char *text)
{
	return text && *text ? arena_format(&binaries->arena, "%s", text) : NULL;
}

static const char *default_cache(struct binaries *binaries)
{
	const char *home = getenv("HOME");

	return keep(binaries, getenv("PERF_BUILDID_DIR")) ?:
		       arena_format(&binaries->arena, "%s/.debug", home ?: "");
}

static const char *default_debug_path(struct binaries *binaries)
{
	cleanup_free char *root =
		binaries->options.symfs ? realpath(binaries->options.symfs, NULL) : NULL;

	return root ? arena_format(&binaries->arena, "%s" DEBUG_ROOT ":" DEBUG_ROOT, root) :
		      DEBUG_ROOT;
}

static const char *with_caches(struct binaries *binaries)
{
	const struct dws_recording_options *options = &binaries->options;

	return arena_format(&binaries->arena, "%s:%s:%s%s", options->debug_path ?: "",
			    options->buildid_dir ?: "", options->symfs ?: "",
			    options->symfs ? "/.debug" : "");
}

void binaries_open(struct binaries *binaries, const struct dws_recording_options *options,
		   const struct header *header)
{
	struct dws_recording_options *ours = &binaries->options;

	*binaries = (struct binaries){
		.header = header,
		.arch = header->machine ? arch_by_name(header->machine) : NULL,
	};
	ours->symfs = keep(binaries, options->symfs);
	ours->vmlinux = keep(binaries, options->vmlinux);
	ours->buildid_dir = keep(binaries, options->buildid_dir) ?: default_cache(binaries);
	ours->debug_path = keep(binaries, options->debug_path) ?: default_debug_path(binaries);
	binaries->debug_folders = with_caches(binaries);
}

void binaries_close(struct binaries *binaries)
{
	table_free(&binaries->names);
	table_free(&binaries->by_identity);
	table_free(&binaries->by_object);
	table_free(&binaries->expected);
	vec_free(&binaries->kernel_files);
	vec_free(&binaries->all);
	arena_free(&binaries->arena);
}

/* A zeroed entry of @size bytes under @key, or NULL. */
static void *add_entry(struct binaries *binaries, struct table *table, uint64_t key, size_t size)
{
	uint64_t *entry = arena_alloc(&binaries->arena, 1, size);

	if (entry)
		*entry = key;
	if (entry && table_add(table, entry))
		return entry;
	binaries->arena.failed = true;
	return NULL;
}

static struct known_name *get_name(struct binaries *binaries, const char *text)
{
	uint64_t key = hash_text(HASH_START, text);
	struct known_name *name = table_find(&binaries->names, key);

	if (name)
		return name;
	text = arena_format(&binaries->arena, "%s", text);
	name = text ? add_entry(binaries, &binaries->names, key, sizeof(*name)) : NULL;
	if (name)
		name->text = text;
	return name;
}

const char *binaries_intern(struct binaries *binaries, const char *text)
{
	const struct known_name *name = get_name(binaries, text);

	return name ? name->text : NULL;
}

/* The kernel's names for memory that no file backs, in which a JIT may write code. */
static bool is_anonymous(const char *name)
{
	static const char *const starts[] = { "//anon",	 "/dev/zero", "/anon_hugepage", "/SYSV",
					      "/memfd:", "[heap]",    "[stack",		"[anon" };

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (strncmp(name, starts[i], strlen(starts[i])) == 0)
			return true;
	return !*name;
}

void binaries_add_object(struct binaries *binaries, const char *object, struct binary *binary)
{
	struct known_object *entry = add_entry(binaries, &binaries->by_object,
					       hash_text(HASH_START, object), sizeof(*entry));

	if (entry)
		entry->binary = binary;
	memset(binaries->recent, 0, sizeof(binaries->recent));
}

static struct binary *get_binary(struct binaries *binaries, struct known_name *known, uint64_t key,
				 struct build_id id)
{
	struct binary *binary = table_find(&binaries->by_identity, key);

	if (binary)
		return binary;
	binary = add_entry(binaries, &binaries->by_identity, key, sizeof(*binary));
	if (!binary)
		return NULL;
	binary->name = known->text;
	binary->id = id.size ? id : known->id;
	binary->anonymous = is_anonymous(known->text);
	if (!id.size) {
		binary->namesake = known->last;
		known->last = binary;
	}
	binary->placeholder = arena_format(&binaries->arena, "[%zu]", binaries->all.count);
	if (binary->placeholder && vec_push(&binaries->all, binary))
		binaries_add_object(binaries, binary->placeholder, binary);
	else
		binaries->arena.failed = true;
	return binaries->arena.failed ? NULL : binary;
}

struct binary *binaries_get(struct binaries *binaries, const char *name, struct build_id id)
{
	struct known_name *known = get_name(binaries, name);

	return known ? get_binary(binaries, known, hash_text(known->key, id.hex), id) : NULL;
}

/* For a process that was running already, perf knows no generation. */
struct binary *binaries_get_inode(struct binaries *binaries, const char *name, struct origin origin)
{
	struct known_name *known = get_name(binaries, name);
	struct binary *binary;
	uint64_t key;

	if (!known || !origin.inode || is_anonymous(name))
		return known ? get_binary(binaries, known, known->key, (struct build_id){}) : NULL;
	key = hash_number(hash_number(known->key, origin.device), origin.inode);
	binary = get_binary(binaries, known, key, (struct build_id){});
	if (binary && binary->origin.generation && origin.generation &&
	    binary->origin.generation != origin.generation)
		binary = get_binary(binaries, known, hash_number(key, origin.generation),
				    (struct build_id){});
	if (binary && !binary->origin.inode)
		binary->origin = origin;
	return binary;
}

/*
 * If a header has two ids for one name, as with two containers, it does not say which mapping has
 * which. Neither id is then used.
 */
struct binary *binaries_learn_id(struct binaries *binaries, const char *name, struct build_id id)
{
	struct known_name *known = get_name(binaries, name);

	if (!known || !id.size)
		return NULL;
	known->has_several_ids |=
		*name == '/' && !known->last && known->id.size && !build_id_equal(&known->id, &id);
	if (known->has_several_ids) {
		known->id = (struct build_id){};
		return NULL;
	}
	known->id = id;
	for (struct binary *binary = known->last; binary; binary = binary->namesake) {
		if (binary->id.size)
			continue;
		binary->id = id;
		if (binary->searched && !build_id_equal(&id, &binary->facts.id)) {
			binary->searched = false;
			return binary;
		}
	}
	return NULL;
}

/*
 * Other modules identify a file by its path. So if another build lay at @path earlier in this run,
 * the present file gets a different spelling of the same path.
 */
void binaries_choose(struct binaries *binaries, struct binary *binary, const char *path,
		     const struct elf_facts *facts)
{
	const struct identity *known = NULL;
	struct expected_file *entry;

	while (path && (known = expected_at(&binaries->expected, path)) &&
	       !same_identity(known, &facts->identity))
		path = arena_format(&binaries->arena, "%s%s", *path == '/' ? "/." : "./", path);
	binary->path = path ? binaries_intern(binaries, path) : NULL;
	binary->facts = *facts;
	entry = path && !known ? add_entry(binaries, &binaries->expected,
					   hash_text(HASH_START, path), sizeof(*entry)) :
				 NULL;
	if (entry)
		entry->identity = facts->identity;
}

struct binary *binaries_by_object(struct binaries *binaries, const char *object)
{
	struct recent_object *recent =
		&binaries->recent[hash_number(0, (uintptr_t)object) % ARRAY_SIZE(binaries->recent)];
	const struct known_object *entry;

	if (object != recent->object) {
		entry = object ? table_find(&binaries->by_object, hash_text(HASH_START, object)) :
				 NULL;
		*recent = (struct recent_object){ object, entry ? entry->binary : NULL };
	}
	return recent->binary;
}
