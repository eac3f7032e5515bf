/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Replays a trace. After its header, its lines are words separated by tabs:
 *   program KIND PATH      as PROGRAMS= names it; and the ELF file
 *   toolchain TEXT         the versions of the program and of its compilers
 *   labels PATH            allocated objects are judged, with the help of this file
 *   bias HEX               what was added to the file's addresses
 *   insn PC TEXT           before an instruction's first access
 *   load PC ADDRESS SIZE   or store; then the row if the instruction reads two places, or 0
 *   block SIZE CALLER...   the next origin, from 0: the heap blocks of this size from these calls
 *   slab SIZE NAME         the next origin: the objects of a kernel's slab cache
 *   image                  the next origin: a kernel's variables, where OFFSET is the address
 *   tally load PC OFFSET SIZE ROW ORIGIN WORDS COUNT
 *                          or store: accesses to the objects of an origin
 *   end                    the program exited
 * and the marks of marks.h. The cases and python are judged by their globals.
 */
#include "cases/tools/oracle/truth.h"

#include <string.h>

#include "harness/plugin/channel.h"
#include "cases/tools/oracle/declared.h"
#include "cases/tools/oracle/globals.h"

const char *const omission_names[OMISSIONS] = {
	[OMIT_NO_OBJECT] = "no object of known layout",
	[OMIT_PADDING] = "padding",
	[OMIT_RAW] = "raw storage",
};

static void instruction_free(void *memory)
{
	struct instruction *instruction = memory;

	for (unsigned int i = 0; i < DIRECTIONS; i++)
		g_clear_pointer(&instruction->sites[i], g_array_unref);
	g_free(instruction);
}

static bool take_instruction(struct truth *truth, char *words)
{
	struct instruction *instruction = g_new0(struct instruction, 1);

	instruction->pc = g_ascii_strtoull(words, &words, 16);
	instruction->text = g_strstrip(words);
	g_hash_table_replace(truth->instructions, &instruction->pc, instruction);
	return true;
}

struct access {
	struct instruction *instruction;
	enum direction direction;
	uint64_t address, size;
	unsigned int row;
	bool in_kernel;
};

static char *after(char *line, const char *word)
{
	size_t length = strlen(word);

	return !strncmp(line, word, length) && line[length] == '\t' ? line + length + 1 : NULL;
}

/* Returns the rest of @line, or NULL if it is not about an access. */
static char *parse_access(const struct truth *truth, char *line, struct access *access)
{
	char *words = after(line, "load") ?: after(line, "store");
	uint64_t pc;

	if (!words)
		return NULL;
	pc = g_ascii_strtoull(words, &words, 16);
	access->instruction = g_hash_table_lookup(truth->instructions, &pc);
	access->direction = *line == 'l' ? LOAD : STORE;
	access->address = g_ascii_strtoull(words, &words, 16);
	access->size = g_ascii_strtoull(words, &words, 10);
	access->row = (unsigned int)g_ascii_strtoull(words, &words, 10);
	access->in_kernel = truth->is_kernel;
	return access->instruction && access->size ? words : NULL;
}

static bool add_site(const struct access *access, struct site site)
{
	struct instruction *instruction = access->instruction;
	GArray **sites = &instruction->sites[access->direction];
	struct site_survey survey = site_survey(&site);

	if (!survey.any || survey.raw) {
		instruction->omission =
			MAX(instruction->omission, survey.any ? OMIT_RAW : OMIT_PADDING);
		return false;
	}
	if (!*sites)
		*sites = g_array_new(false, false, sizeof(site));
	g_array_append_val(*sites, site);
	return true;
}

static struct site site_in(const struct object *object, const struct access *access)
{
	return (struct site){ .object = *object,
			      .offset = (int64_t)(access->address - object->start),
			      .size = access->size,
			      .row = access->row,
			      .any_byte = access->in_kernel };
}

/* An access counts if it starts in an object. A register pair may end in the next one. */
static bool add_to_world(const struct world *world, const struct access *access)
{
	const struct object *first = world_find(world, access->address), *second;

	if (!first || !add_site(access, site_in(first, access)))
		return false;
	second = world_find(world, access->address + access->size / 2);
	if (second && second != first)
		add_site(access, site_in(second, access));
	return true;
}

static bool add_to_origin(const struct truth *truth, const struct origin *origin,
			  const struct access *access, uint8_t words)
{
	struct site site = site_in(&origin->object, access);

	if (site.offset < 0 || (uint64_t)site.offset >= origin->object.size)
		return false;
	site.word_size = (uint8_t)truth->reader->pointer_size;
	site.words = words;
	site_settle_words(&site);
	return add_site(access, site);
}

/* The slab allocator keeps its own links in the objects that are free. */
static bool is_slab_allocator(const struct truth *truth, struct instruction *instruction)
{
	if (!instruction->unit)
		instruction->unit = binary_unit(truth->binary, instruction->pc);
	return g_str_has_suffix(instruction->unit, "mm/slub.c");
}

static bool add_tally(const struct truth *truth, const struct origin *origin,
		      const struct access *access, uint8_t words)
{
	if (origin->kind == ORIGIN_IMAGE)
		return add_to_world(&truth->world, access);
	if (origin->kind == ORIGIN_SLAB && is_slab_allocator(truth, access->instruction))
		return false;
	return add_to_origin(truth, origin, access, words);
}

static bool take_tally(struct truth *truth, char *words)
{
	uint64_t number, values, count;
	struct origin *origin;
	struct access access;

	if (!(words = parse_access(truth, words, &access)))
		return false;
	number = g_ascii_strtoull(words, &words, 10);
	values = g_ascii_strtoull(words, &words, 10);
	count = g_ascii_strtoull(words, &words, 10);
	if (number >= truth->origins.all->len)
		return false;
	origin = &g_array_index(truth->origins.all, struct origin, number);
	origin->accesses += count;
	if (add_tally(truth, origin, &access, (uint8_t)values))
		access.instruction->executions[access.direction] += count;
	return true;
}

static bool take_program(struct truth *truth, char *words, GError **error)
{
	truth->programs = strsep(&words, "\t");
	truth->program = words;
	return words && !truth->binary && (truth->binary = binary_open(words, error));
}

/* PROGRAM.types, if there is one, defines the types of the program's libraries. */
static void read_types(struct truth *truth)
{
	g_autofree char *path = g_strconcat(truth->program, ".types", NULL);

	truth->library = binary_open(path, NULL);
	truth->reader = reader_new(truth->world.layouts, truth->binary->dwarf,
				   truth->library ? truth->library->dwarf : NULL);
}

static bool take_bias(struct truth *truth, const char *words)
{
	uint64_t bias = g_ascii_strtoull(words, NULL, 16);

	if (!truth->binary || truth->reader)
		return false;
	if (!strcmp(truth->programs, "generated"))
		return true;
	read_types(truth);
	if (truth->labels) {
		truth->origins = (struct origins){ .binary = truth->binary,
						   .reader = truth->reader,
						   .labels = truth->labels,
						   .bias = bias };
		origins_init(&truth->origins);
	} else {
		globals_add(&truth->world, truth->binary, truth->reader, bias);
	}
	return true;
}

static bool take_origin(struct truth *truth, char *line)
{
	char *words;

	if ((words = after(line, "block"))) {
		origins_add_block(&truth->origins, words);
	} else if ((words = after(line, "slab"))) {
		origins_add_slab(&truth->origins, words);
	} else if (!strcmp(line, "image")) {
		truth->is_kernel = true;
		origins_add_image(&truth->origins);
		globals_add(&truth->world, truth->binary, truth->reader, truth->origins.bias);
	} else {
		return false;
	}
	return true;
}

static bool take_line(struct truth *truth, struct declared *declared, char *line, GError **error)
{
	struct access access;
	char *words;

	if (parse_access(truth, line, &access)) {
		add_to_world(&truth->world, &access);
		return true;
	}
	if (truth->origins.all && (words = after(line, "tally")))
		return take_tally(truth, words);
	if (truth->origins.all && take_origin(truth, line))
		return true;
	if ((words = after(line, "insn")))
		return take_instruction(truth, words);
	if ((words = after(line, "program")))
		return take_program(truth, words, error);
	if ((words = after(line, "toolchain")))
		return (truth->toolchain = words);
	if ((words = after(line, "labels")))
		return !truth->labels && (truth->labels = labels_read(words, error));
	if ((words = after(line, "bias")))
		return take_bias(truth, words);
	return declared_take(declared, line);
}

static bool replay(struct truth *truth, const char *path, GError **error)
{
	char *rest = truth->text, *line = strsep(&rest, "\n");
	const char *problem = strcmp(line, TRACE_HEADER) ? "not a trace of this version" : NULL;
	g_autoptr(GError) cause = NULL;
	struct declared declared;
	unsigned int number = 1;

	declared_init(&declared, &truth->world);
	while (!problem) {
		line = strsep(&rest, "\n");
		number++;
		if (!rest)
			problem = "the trace is cut short";
		else if (!strcmp(line, "end") && truth->binary)
			break;
		else if (!take_line(truth, &declared, line, &cause))
			problem = cause ? cause->message : "a bad line, or a type never described";
	}
	declared_clear(&declared);
	if (problem)
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s:%u: %s", path, number,
			    problem);
	return !problem;
}

static int by_address(const void *left, const void *right)
{
	const struct instruction *const *a = left, *const *b = right;

	return ((*a)->pc > (*b)->pc) - ((*a)->pc < (*b)->pc);
}

static void select_judged(struct truth *truth)
{
	GHashTableIter iterator;
	void *value;

	g_hash_table_iter_init(&iterator, truth->instructions);
	while (g_hash_table_iter_next(&iterator, NULL, &value)) {
		struct instruction *instruction = value;

		if (instruction->sites[LOAD] || instruction->sites[STORE])
			g_ptr_array_add(truth->judged, instruction);
		else
			truth->left_out[instruction->omission]++;
	}
	g_ptr_array_sort(truth->judged, by_address);
}

struct truth *truth_read(const char *trace, GError **error)
{
	struct truth *truth = g_new0(struct truth, 1);

	world_init(&truth->world);
	truth->judged = g_ptr_array_new();
	truth->instructions =
		g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, instruction_free);
	if (!g_file_get_contents(trace, &truth->text, NULL, error) ||
	    !replay(truth, trace, error)) {
		truth_free(truth);
		return NULL;
	}
	select_judged(truth);
	return truth;
}

void truth_free(struct truth *truth)
{
	origins_clear(&truth->origins);
	g_clear_pointer(&truth->labels, g_array_unref);
	g_clear_pointer(&truth->reader, reader_free);
	g_clear_pointer(&truth->library, binary_close);
	g_clear_pointer(&truth->binary, binary_close);
	world_clear(&truth->world);
	g_ptr_array_unref(truth->judged);
	g_hash_table_unref(truth->instructions);
	g_free(truth->text);
	g_free(truth);
}
