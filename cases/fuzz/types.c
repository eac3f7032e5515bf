// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * An ELF file with DWARF, through all that the API does with an object. After SEPARATOR, the input
 * may have a second file, "companion": the first one's .dwo, dwz or debug file.
 */
#include <dwarfscope.h>
#include <gelf.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cases/fuzz/support/fuzz.h"
#include "lib/object/own_code.h"
#include "util/bytes.h"
#include "util/macros.h"

#define SEPARATOR "\ncompanion:"
#define MAX_LOOKUPS 16
#define MAX_WINDOW 24

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed);
/* Weak, since a replay has no libFuzzer. */
__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

static char folder[] = "/tmp/dwarfscope-fuzz-XXXXXX";
static char program[64], companion[64];

static void remove_folder(void)
{
	unlink(program);
	unlink(companion);
	rmdir(folder);
}

static __attribute__((constructor)) void make_folder(void)
{
	unsetenv("DEBUGINFOD_URLS");
	elf_version(EV_CURRENT);
	if (!mkdtemp(folder))
		abort();
	snprintf(program, sizeof(program), "%s/program", folder);
	snprintf(companion, sizeof(companion), "%s/companion", folder);
	atexit(remove_folder);
}

static void save(const char *path, const uint8_t *data, size_t size)
{
	FILE *file;

	unlink(path);
	file = fopen(path, "w");
	if (!file || fwrite(data, 1, size, file) != size || fclose(file))
		abort();
}

/* Where the second file starts; @size if there is none. */
static size_t companion_start(const uint8_t *data, size_t size)
{
	const uint8_t *separator = memmem(data, size, SEPARATOR, strlen(SEPARATOR));

	return separator ? (size_t)(separator - data) + strlen(SEPARATOR) : size;
}

/* The sanitizer checks each byte. */
static void touch_text(const char *text)
{
	static volatile size_t length;

	length += text ? strlen(text) : 0;
}

static void read_type(const struct dws_type *type, unsigned int depth)
{
	struct dws_member member = { .size = sizeof(member) };
	uint64_t size;

	if (!type || !depth)
		return;
	size = dws_type_size(type);
	touch_text(dws_type_name(type));
	read_type(dws_type_target(type), depth - 1);
	for (uint64_t offset = 0; offset <= size; offset += size / 3 + 1) {
		for (size_t nth = 0; nth < 2 && !dws_type_member(type, offset, nth, &member);
		     nth++) {
			touch_text(member.path);
			touch_text(dws_type_name(member.type));
		}
	}
}

struct visit {
	struct dws_object *object;
	uint64_t last_pc;
	size_t count;
};

static void look_up(struct dws_object *object, const struct dws_access *access, size_t nth)
{
	struct dws_variable variable = { .size = sizeof(variable) };
	struct dws_symbol symbol = { .size = sizeof(symbol) };
	const char *file;
	unsigned int line;
	uint64_t address;

	if (!dws_object_line(object, access->pc, &file, &line))
		touch_text(file);
	if (!dws_object_register_variable(object, access->pc, nth % 11, &variable) ||
	    !dws_object_global(object, access->pc + nth * 0x400, &variable)) {
		touch_text(variable.name);
		read_type(variable.type, 3);
	}
	if (access->symbol && !nth)
		dws_object_function(object, access->symbol, 0, &symbol);
	dws_object_code_address(object, access->section, access->section_offset, &address);
}

/* A report reads the line tables by itself. */
static void look_up_line(struct dws_object *object, uint64_t pc)
{
	struct inline_chain *chain = object_chain(object, pc, NULL);

	if (chain && chain_find_lines(object, chain) && own_line(chain, false)->file)
		touch_text(own_line(chain, false)->file->path);
}

/* Holds a row to what the header promises. */
static int check_access(const struct dws_access *access, void *context)
{
	struct visit *visit = context;

	assert(access->pc >= visit->last_pc && dws_status_name(access->status));
	assert((access->status == DWS_STATUS_TYPED) == (access->answer_count == 1));
	assert((access->status == DWS_STATUS_AMBIGUOUS) == (access->answer_count > 1));
	assert((access->status == DWS_STATUS_UNKNOWN) == !!access->reason);
	touch_text(access->symbol);
	touch_text(access->section);
	touch_text(access->variable);
	touch_text(access->explanation);
	for (size_t i = 0; i < access->answer_count; i++) {
		touch_text(access->answers[i]->type);
		for (size_t n = 0; n < access->answers[i]->member_count; n++)
			touch_text(access->answers[i]->members[n]);
	}
	if (visit->count % 4 == 0 && visit->count / 4 < MAX_LOOKUPS) {
		look_up(visit->object, access, visit->count / 4);
		look_up_line(visit->object, access->pc);
	}
	visit->last_pc = access->pc;
	visit->count++;
	return 0;
}

static void read_warning(const char *message, void *context)
{
	(void)context;
	touch_text(message);
}

static int walk(struct dws_object *object, struct dws_error *error)
{
	struct dws_types_options options = { .size = sizeof(options), .jobs = 1 };
	struct visit all = { .object = object }, some = all;
	int result = dws_types_all(object, &options, check_access, &all, error);

	options.explain = true;
	if (result || !all.count)
		return result;
	return dws_types_range(object, all.last_pc, UINT64_MAX, &options, check_access, &some,
			       error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct dws_object_options options = { .size = sizeof(options), .warn = read_warning };
	size_t first_size = companion_start(data, size);
	struct dws_object *object;
	struct dws_error error;

	save(program, data, first_size);
	save(companion, data + first_size, size - first_size);
	if (dws_object_open(program, &options, &object, &error) ?: walk(object, &error))
		assert(strstr(error.message, program));
	dws_object_close(object);
	return 0;
}

/* The part of @size bytes at @data that one of its sections takes; all of it now and then. */
static struct reader pick_section(uint8_t *data, size_t size, unsigned int *seed)
{
	struct reader picked = { .at = data, .left = size };
	Elf *elf = elf_memory((char *)data, size);
	uint64_t total = 16;
	GElf_Shdr header;

	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(elf, scn)) && gelf_getshdr(scn, &header);) {
		uint64_t weight = min(header.sh_size, 1024);

		if (header.sh_type == SHT_NOBITS || header.sh_offset >= size ||
		    header.sh_size > size - header.sh_offset)
			continue;
		if (header.sh_type == SHT_STRTAB || (header.sh_flags & SHF_STRINGS))
			weight /= 16;
		total += weight;
		if (rand_r(seed) % total < weight)
			picked = (struct reader){ .at = data + header.sh_offset,
						  .left = header.sh_size };
	}
	elf_end(elf);
	return rand_r(seed) % 8 ? picked : (struct reader){ .at = data, .left = size };
}

/* A change of length would move all that follows, and the file would be refused at once. */
static void mutate_in_place(uint8_t *data, size_t size, unsigned int *seed)
{
	struct reader section = pick_section(data, size, seed);
	size_t at = rand_r(seed) % section.left, wanted = 1 + rand_r(seed) % MAX_WINDOW;
	size_t length = min(wanted, section.left - at);
	uint8_t window[MAX_WINDOW];

	/* Repeats make references cyclic, and put valid instructions in new orders. */
	if (rand_r(seed) % 3 == 0) {
		memcpy(window, section.at + rand_r(seed) % (section.left - length + 1), length);
	} else {
		memcpy(window, section.at + at, length);
		LLVMFuzzerMutate(window, length, length);
	}
	memcpy(data + (section.at - data) + at, window, length);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed)
{
	size_t first_size = companion_start(data, size);

	if (!size)
		return LLVMFuzzerMutate(data, size, max_size);
	for (int left = 1 + rand_r(&seed) % 4; left; left--) {
		if (first_size < size && rand_r(&seed) % 2)
			mutate_in_place(data + first_size, size - first_size, &seed);
		else
			mutate_in_place(data, first_size, &seed);
	}
	return size;
}
