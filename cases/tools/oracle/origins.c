/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Follows a block's callers outwards, past the allocators, to the statement that shows its type. */
#include "cases/tools/oracle/origins.h"

#include <dwarf.h>
#include <inttypes.h>
#include <string.h>

#include "cases/tools/oracle/statement.h"

struct call {
	uint64_t pc;
	GArray *guesses;
	const char *place;
	bool passes_on; /* it returns the block to its caller, and shows no type for it */
};

static void call_free(void *memory)
{
	struct call *call = memory;

	g_array_unref(call->guesses);
	g_free(call);
}

void origins_init(struct origins *origins)
{
	origins->all = g_array_new(false, false, sizeof(struct origin));
	origins->calls = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, call_free);
	origins->sources = sources_new();
}

void origins_clear(struct origins *origins)
{
	g_clear_pointer(&origins->all, g_array_unref);
	g_clear_pointer(&origins->calls, g_hash_table_unref);
	g_clear_pointer(&origins->sources, g_hash_table_unref);
}

static bool is_rust(const struct frame *frame)
{
	Dwarf_Die unit;

	return dwarf_srclang(dwarf_diecu(frame_function(frame), &unit, NULL, NULL)) == DW_LANG_Rust;
}

/* Adds what the frame shows of the block's type. Returns whether its caller may show more. */
static bool ask_frame(struct origins *origins, const struct frame *frame, GArray *guesses)
{
	const char *function = dwarf_diename(frame_function(frame)) ?: "";
	const struct layout *result = reader_type_of(origins->reader, frame_function(frame));
	const struct layout *target = result->kind == LAYOUT_POINTER ? result->element : NULL;
	g_autofree char *statement = statement_at(origins->sources, frame);
	const struct label *label =
		labels_find(origins->labels, function, frame->file ?: "", statement);

	if (label && !strcmp(label->type, LABEL_CALLER))
		return true;
	if (label && !strcmp(label->type, LABEL_NONE))
		return false;
	if (label)
		guess_by_name(guesses, origins->reader, frame, label->type, label->shape);
	if (is_rust(frame))
		return !guesses->len;
	if (label)
		return false;
	/* In both C++ libraries, std::allocator's allocate() returns an array of its type. */
	if (target && target->size && !strcmp(function, "allocate"))
		g_array_append_vals(guesses, &(struct guess){ target, { .form = FORM_ARRAY } }, 1);
	else
		guess_by_statement(guesses, origins->reader, frame, statement);
	return !guesses->len && target && target->kind == LAYOUT_VOID;
}

static const char *place_of(struct origins *origins, const struct frame *frame)
{
	g_autofree char *file = g_path_get_basename(frame->file ?: "?");
	g_autofree char *place = g_strdup_printf("%s:%d %s", file, frame->line,
						 dwarf_diename(frame_function(frame)) ?: "?");

	return layouts_intern(origins->reader->layouts, place);
}

static const struct call *call_at(struct origins *origins, uint64_t pc)
{
	struct call *call = g_hash_table_lookup(origins->calls, &pc);
	g_autoptr(GArray) frames = NULL;

	if (call)
		return call;
	call = g_new(struct call, 1);
	*call = (struct call){ pc, g_array_new(false, false, sizeof(struct guess)),
			       "outside the debug info",
			       binary_section_flags(origins->binary, pc) != 0 };
	frames = binary_frames(origins->binary, pc);
	for (unsigned int i = 0; i < frames->len && call->passes_on; i++) {
		const struct frame *frame = &g_array_index(frames, struct frame, i);

		call->passes_on = ask_frame(origins, frame, call->guesses);
		call->place = place_of(origins, frame);
	}
	g_hash_table_insert(origins->calls, &call->pc, call);
	return call;
}

/* Returns the object for a block of @size bytes, or an empty one unless exactly one type fits. */
static struct object choose(struct layouts *layouts, const GArray *guesses, uint64_t size)
{
	const struct layout *type = NULL;
	struct object chosen = { 0 };

	for (unsigned int i = 0; i < guesses->len; i++) {
		const struct guess *guess = &g_array_index(guesses, struct guess, i);
		struct object object = extent_of(layouts, guess->type, guess->shape, size);

		if (!object.size)
			continue;
		if (type && !layout_is_same(type, guess->type))
			return (struct object){ 0 };
		type = guess->type;
		chosen = object;
	}
	return chosen;
}

void origins_add_block(struct origins *origins, char *words)
{
	uint64_t size = g_ascii_strtoull(words, &words, 16), address;
	struct origin origin = { .place = "?" };

	/* The lowest bit of a return address may be set, so step two bytes back into the call. */
	while ((address = g_ascii_strtoull(words, &words, 16))) {
		const struct call *call = call_at(origins, address - origins->bias - 2);

		origin.place = call->place;
		if (!call->passes_on) {
			origin.object = choose(origins->reader->layouts, call->guesses, size);
			break;
		}
	}
	g_array_append_val(origins->all, origin);
}

/* A cache without a label holds the struct of its own name, if there is one. */
void origins_add_slab(struct origins *origins, char *words)
{
	uint64_t size = g_ascii_strtoull(words, &words, 16);
	struct origin origin = { .place = g_strstrip(words), .kind = ORIGIN_SLAB };
	const struct label *label = labels_find(origins->labels, origin.place, "", "");
	g_autofree char *tag = g_strconcat("struct ", label ? label->type : origin.place, NULL);
	g_autoptr(GArray) guesses = g_array_new(false, false, sizeof(struct guess));

	guess_by_name(guesses, origins->reader, NULL, tag,
		      label ? label->shape : (struct shape){ 0 });
	origin.object = choose(origins->reader->layouts, guesses, size);
	g_array_append_val(origins->all, origin);
}

void origins_add_image(struct origins *origins)
{
	g_array_append_vals(origins->all, &(struct origin){ .kind = ORIGIN_IMAGE }, 1);
}

static int by_text(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
	return strcmp(a, b);
}

void origins_print(const struct origins *origins, const char *prefix, GString *out)
{
	g_autoptr(GTree) sums = g_tree_new_full(by_text, NULL, g_free, g_free);

	for (unsigned int i = 0; i < origins->all->len; i++) {
		const struct origin *origin = &g_array_index(origins->all, struct origin, i);
		g_autoptr(GString) key = g_string_new(origin->place);
		uint64_t *sum;

		if (origin->kind == ORIGIN_IMAGE)
			continue;

		g_string_append(key, origin->object.size ? "\t" : "\t" LABEL_NONE);
		if (origin->object.size) {
			layout_print(key, origin->object.layout);
			g_string_append(key,
					origin->object.layout->kind == LAYOUT_ARRAY ? "[]" : "");
		}
		if (!(sum = g_tree_lookup(sums, key->str)))
			g_tree_insert(sums, g_strdup(key->str), sum = g_new0(uint64_t, 1));
		*sum += origin->accesses;
	}
	for (GTreeNode *node = g_tree_node_first(sums); node; node = g_tree_node_next(node))
		g_string_append_printf(out, "%s\t%s\t%" PRIu64 "\n", prefix,
				       (const char *)g_tree_node_key(node),
				       *(const uint64_t *)g_tree_node_value(node));
}
