/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * An ELF file as it looks once loaded: sections, symbols and the words that the dynamic linker
 * fills. It does not change after image_open(), so all threads share it.
 */
#ifndef LIB_ELF_IMAGE_H
#define LIB_ELF_IMAGE_H

#include <dwarfscope/object.h>
#include <elfutils/libdwfl.h>

#include "arch/arch.h"
#include "lib/elf/file.h"
#include "lib/elf/inflate.h"
#include "lib/elf/lent.h"
#include "lib/elf/symbols.h"
#include "lib/files/passing.h"

/* Each imported symbol gets a made-up address past the end of the file, this far from the next. */
#define IMPORT_SPACING 0x4000

struct range {
	uint64_t start, end;
};

struct linked_word {
	uint64_t address, value;
	enum dynamic_reloc kind;
};

/* A mapping symbol. */
struct code_mark {
	uint64_t address;
	uint32_t mode;
};

struct image {
	struct elf_file file;
	/* These are those of @file. */
	const char *path;
	Elf *elf;
	const struct arch *arch;
	bool big_endian, relocatable, kernel;

	char *debug_path, *dwfl_folders;
	watched_vec files; /* the file itself, its debug file and its dwz file */
	int dwz_fd;	   /* -1 once the image is open */
	struct lent lent_file, lent_debug_file;
	Dwfl_Callbacks callbacks;
	Dwfl *dwfl;
	Dwfl_Module *module;
	Elf *placed; /* the handle in which libdwfl has laid out a relocatable file; or NULL */
	Dwarf *dwarf;
	struct dws_error refusal;     /* why a callback from libdwfl refused a debug or dwz file */
	struct dws_error passed_over; /* why the search did not take a debug file that it met */
	struct watched skeletons;     /* the file that has the skeletons of split units; or zero */
	packed_vec packed; /* The thread that opened the image inflates the line tables later. */
	struct passing passing;
	bool deferred; /* The debug info may not be read before image_finish(). */
	bool soft_float;
	/* The file is not moved when loaded, so a plain number in its code can be an address. */
	bool fixed_address;
	struct arena arena;

	section_vec sections;	       /* by address */
	symbol_vec symbols;	       /* by address, then rank; imports last */
	symbol_vec labels;	       /* of labels_find() */
	symbol_vec tls_symbols;	       /* the address is the offset in the TLS block */
	VEC(struct linked_word) words; /* by address */
	VEC(struct code_mark) marks;   /* by address */
	uint64_t imports;	       /* the address of the first imported symbol */
	uint64_t got;		       /* _GLOBAL_OFFSET_TABLE_ */
	uint64_t global_pointer;       /* the value of the ABI's global pointer register, or 0 */
	struct range tls_image;	       /* where the file places the TLS block */
	uint64_t tls_start;	       /* the offset of the TLS block from the thread pointer */
};

/*
 * @expected may be NULL. An open image holds no descriptor. With @defer, the debug info is found,
 * but is not to be read before image_finish().
 */
int image_open(struct image *image, const char *path, const struct identity *expected,
	       const char *debug_path, bool defer, struct dws_error *error);
void image_close(struct image *image);

static inline uint64_t image_address(const struct image *image, uint64_t number)
{
	return number & low_bits(image->arch->word_size * 8);
}

/* The address that a code pointer leads to, without its mode bits. */
static inline uint64_t image_code_address(const struct image *image, uint64_t pointer)
{
	return image_address(image, pointer) & ~(uint64_t)image->arch->mode_bits;
}

/* Each gives NULL if there is none. */
const struct section *image_section_at(const struct image *image, uint64_t address);
const struct section *image_section_named(const struct image *image, const char *name);
/* The first address of code at or after @address, or UINT64_MAX. */
uint64_t image_next_code(const struct image *image, uint64_t address);
/* The number that the file holds in the @size bytes at @address. */
bool image_read(const struct image *image, uint64_t address, unsigned int size, uint64_t *value);

/* Decodes the instruction at @pc without those before it. The machine must have a decoder. */
bool image_decode(const struct image *image, uint64_t pc, struct insn *insn);

/* debug_file.c: finds and checks the debug info, and sets @dwfl, @module and @dwarf. */
int image_open_debug_info(struct image *image, struct dws_error *error);
/* Closes all descriptors, once libdwfl has found the debug info and the symbols. */
void image_close_descriptors(struct image *image);
/* Inflates and checks the debug info, if that was deferred. No other thread may use the image. */
int image_finish(struct image *image, struct dws_error *error);

static inline const struct symbol *image_symbol_before(const struct image *image, uint64_t address)
{
	return symbol_before(&image->symbols, address);
}

static inline const struct symbol *image_symbol_at(const struct image *image, uint64_t address)
{
	return symbol_at(&image->symbols, address);
}

/* The symbol that names the code at @pc, with a size even if the file gives it none; or NULL. */
static inline const struct symbol *image_function_at(const struct image *image, uint64_t pc)
{
	return symbol_at(&image->symbols, pc)	     ?:
		       symbol_at(&image->labels, pc) ?:
						       symbol_around_labels(&image->symbols, pc);
}

/* relocations.c */
must_check bool image_link(struct image *image);
const struct linked_word *image_word_at(const struct image *image, uint64_t address);

#endif
