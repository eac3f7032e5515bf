// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The size and the module that kallsyms gives a function, as far as the file can tell them. */
#include "lib/object/oops.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "lib/api.h"
#include "lib/object/object.h"

#define SMALLEST_PAGE 4096
#define LARGEST_PAGE 65536
/* In struct module, the name follows the state and two links. */
#define WORDS_BEFORE_NAME 3
/* A kernel release can be longer than any module's name, so this size serves both. */
#define WORD_SIZE DWS_RELEASE_SIZE

static uint64_t rest_of_section(const struct image *image, const struct symbol *symbol)
{
	const struct section *section = image_section_at(image, symbol->address);

	return section->address + section->size - symbol->address;
}

/* kallsyms leaves out the EFI stub, a linker's stubs, and local labels that were given a prefix. */
static bool is_unlisted(const char *name)
{
	static const char *const patterns[] = {
		"__efistub_*", "__*_$*",       "__*_.L*",	  "__*Thunk_*",	    "*_veneer",
		"*_from_arm",  "*_from_thumb", "*.long_branch.*", "*.plt_branch.*", "L0*",
	};

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++)
		if (fnmatch(patterns[i], name, 0) == 0)
			return true;
	return false;
}

/*
 * Returns the distance from @symbol to the first listed symbol that is more than @offset after it,
 * or to the end of its section.
 */
static uint64_t distance_to_next(const struct image *image, const struct symbol *symbol,
				 uint64_t offset)
{
	size_t next = vec_count_up_to(&image->symbols, address, symbol->address + offset);
	uint64_t rest = rest_of_section(image, symbol);

	while (next < image->symbols.count && is_unlisted(image->symbols.at[next].name))
		next++;
	return next < image->symbols.count ?
		       min(image->symbols.at[next].address - symbol->address, rest) :
		       rest;
}

/* The kernel ignores the labels that some assemblers leave inside a function. */
uint64_t oops_length(const struct image *image, const struct symbol *symbol)
{
	return distance_to_next(image, symbol, symbol->size ? symbol->size - 1 : 0);
}

static bool is_init(const struct section *section)
{
	return strncmp(section->name, ".init", strlen(".init")) == 0;
}

/*
 * The kernel loads a module's code into two blocks of pages: the .init sections, which it frees
 * after the module has started, and the rest.
 */
static bool has_block_to_itself(const struct image *image, const struct section *own)
{
	vec_for_each(section, &image->sections)
		if (section != own && section->code && is_init(section) == is_init(own))
			return false;
	return true;
}

/* The last function of a section reaches to the next section's first, or to the end of a page. */
static bool may_reach_past_section(const struct image *image, const struct symbol *symbol,
				   uint64_t length)
{
	const struct section *section = image_section_at(image, symbol->address);
	uint64_t rest = rest_of_section(image, symbol);

	if (oops_length(image, symbol) != rest || length < rest || length - rest > LARGEST_PAGE)
		return false;
	if (!image->relocatable)
		return image_symbol_before(image, symbol->address + length)->address ==
		       symbol->address + length;
	return !has_block_to_itself(image, section) ||
	       (symbol->address - section->address + length) % SMALLEST_PAGE == 0;
}

bool oops_length_fits(const struct image *image, const struct symbol *symbol, uint64_t length)
{
	return length == symbol->size || length == oops_length(image, symbol) ||
	       length == distance_to_next(image, symbol, 0) ||
	       may_reach_past_section(image, symbol, length);
}

/* Copies the first word of the text at @offset in @section, which need not end there. */
static void read_word(const struct section *section, uint64_t offset, char word[WORD_SIZE])
{
	if (section && section->bytes && offset < section->size)
		snprintf(word, WORD_SIZE, "%.*s", (int)min(section->size - offset, WORD_SIZE - 1),
			 (const char *)section->bytes + offset);
	word[strcspn(word, " ")] = '\0';
}

/* Leaves @word alone unless the file is a module that has an entry which starts with @key. */
static void read_module_info(const struct image *image, const char *key, char word[WORD_SIZE])
{
	const struct section *info = image_section_named(image, ".modinfo");

	for (uint64_t at = 0; info && info->bytes && at + strlen(key) < info->size; at++)
		if ((!at || !info->bytes[at - 1]) &&
		    memcmp(info->bytes + at, key, strlen(key)) == 0)
			read_word(info, at + strlen(key), word);
}

/* The name in .modinfo takes priority, since a kernel may shuffle the members of struct module. */
static void read_module_name(const struct image *image, char name[WORD_SIZE])
{
	*name = '\0';
	read_word(image_section_named(image, ".gnu.linkonce.this_module"),
		  WORDS_BEFORE_NAME * (uint64_t)image->arch->word_size, name);
	read_module_info(image, "name=", name);
}

int dws_object_kernel_release(const struct dws_object *object, char release[DWS_RELEASE_SIZE])
{
	const struct image *image = &object->image;
	const struct symbol *banner = symbol_named(&image->symbols, "linux_banner");
	const struct section *section = banner ? image_section_at(image, banner->address) : NULL;

	*release = '\0';
	if (section)
		read_word(section, banner->address - section->address + strlen("Linux version "),
			  release);
	else
		read_module_info(image, "vermagic=", release);
	return *release ? 0 : -ENOENT;
}

/* The kernel and modprobe take a dash for an underscore. */
static bool is_same_module(const char *a, const char *b)
{
	for (; *a && *b; a++, b++)
		if (*a != *b && !(strchr("-_", *a) && strchr("-_", *b)))
			return false;
	return *a == *b;
}

/* The kernel prints 20 bytes, whatever the size of the id. */
static bool is_same_build(const struct image *image, const char *hex)
{
	for (size_t i = 0; i < image->file.id_size && hex[0] && hex[1]; i++, hex += 2) {
		char digits[3];

		snprintf(digits, sizeof(digits), "%02x", image->file.id[i]);
		if (strncasecmp(digits, hex, 2) != 0)
			return false;
	}
	return true;
}

int oops_check_module(const struct image *image, const struct dws_function_query *query,
		      struct dws_error *error)
{
	char name[WORD_SIZE];

	if (!query->module && query->build_id && !is_same_build(image, query->build_id))
		return fail(error, -ESTALE, "the oops is from another build, with the id %s",
			    query->build_id);
	if (!query->module)
		return 0;
	if (!image->relocatable)
		return fail(error, -ESTALE,
			    "not a kernel module, and %s is in the module %s: name its .ko file",
			    query->name, query->module);
	/* An object file that was yet to be linked into its module has neither a name nor an id. */
	read_module_name(image, name);
	if (*name && !is_same_module(name, query->module))
		return fail(error, -ESTALE, "this is the module %s, and %s is in the module %s",
			    name, query->name, query->module);
	if (query->build_id && !is_same_build(image, query->build_id))
		return fail(error, -ESTALE,
			    "the oops is from another build of the module %s, with the id %s",
			    query->module, query->build_id);
	return 0;
}
