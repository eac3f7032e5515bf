/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* One mapped ELF file, shared by all address spaces. Addresses here are the file's own. */
#ifndef LIB_MAPS_FILE_H
#define LIB_MAPS_FILE_H

#include <dwarfscope/maps.h>
#include <elfutils/libdwfl.h>

#include "lib/elf/file.h"
#include "lib/elf/lent.h"
#include "lib/elf/symbols.h"
#include "util/table.h"

/* An entry of a procedure linkage table. */
struct stub {
	uint64_t start, end;
	uint64_t slot;	  /* the GOT word that it jumps through */
	const char *name; /* "NAME@plt", or NULL */
	bool bound;	  /* A relocation fills the slot, as for all but the PLT's header. */
};

typedef VEC(struct stub) stub_vec;

/* The function or stub that holds an address. */
struct function {
	uint64_t start, end; /* both 0 if there is none */
	const char *name;    /* demangled; or NULL */
	const struct stub *stub;
	bool is_label; /* its symbol has neither type nor size, so calls may not enter at @start */
};

enum file_state {
	FILE_UNREAD,
	FILE_USABLE,
	FILE_UNUSABLE,
	FILE_ANONYMOUS, /* Its name, such as "[heap]", is not that of a file. */
};

struct mapped_file {
	char *path;
	const char *debug_path; /* owned by struct dws_files */
	char *image;		/* bytes in memory that replace the file; or NULL */
	size_t image_size;
	enum file_state state;
	const struct identity *expected; /* or NULL */
	char *problem;			 /* why it is unusable; or NULL */
	const char *debug_problem;	 /* why its debug file or debug info is unusable; or NULL */
	uint64_t period;		 /* the period in which the file was last found unchanged */
	struct mapped_file *next_in_use;

	/* The fields from here on are set only while the file is usable. */
	struct elf_file elf;	 /* its segments all lie within it */
	const struct arch *arch; /* this and @code are those of @elf */
	const struct arch_code *code;
	Dwfl *dwfl; /* holds this one module, with no load bias */
	Dwfl_Module *module;
	watched_vec watched; /* the file and its debug files */
	struct lent lent_debug_file;
	bool lacks_memory; /* libdwfl ran out of memory, and does not try again. */
	struct arena arena;

	/* Each of these is read when first needed. */
	symbol_vec symbols;
	const char **names; /* demangled, beside @symbols; NULL until they are read */
	bool has_stubs;
	stub_vec stubs;
	bool tried_debug_elf, tried_debug_frame;
	struct elf_file debug_elf;
	Dwarf *debug_frame; /* a libdw handle that sees only .debug_frame */
	uint64_t debug_frame_bias;
	Elf_Scn *packed_mini; /* .gnu_debugdata, from when it is hidden until it is unpacked */
	struct elf_file mini; /* the file in that section */
	bool tried_object;
	struct dws_object *object;

	struct file_rules *rules; /* lib/unwind's */
	struct dwfl_step *step;	  /* lib/unwind's: what libdwfl's callbacks are working on */
};

/* The file that a path must lead to. */
struct expected_file {
	uint64_t key; /* the hash of the path */
	struct identity identity;
};

struct dws_files {
	void *tree; /* of struct mapped_file, for tsearch() */
	char *debug_path;
	Dwfl_Callbacks callbacks;
	void (*warn)(const char *message, void *context);
	void *context;
	const struct table *expected; /* of struct expected_file; or NULL */

	/* Files are checked for changes at their first use in a period, and at its end. */
	uint64_t period;
	struct mapped_file *in_use;
	struct dws_error failure; /* a change to a file that spoils earlier results */

	/* Kept by lib/unwind between its calls. */
	struct unwind_cache *unwind;
	void (*free_unwind)(struct unwind_cache *unwind);
};

/* The set's entry for what @mapping maps, still unread if it is new. NULL if memory runs out. */
struct mapped_file *files_get(struct dws_files *files, const struct dws_mapping *mapping);

/* NULL if the set has no entry for the file at @path. */
const struct mapped_file *files_find(const struct dws_files *files, const char *path);
/* What @expected, a table of struct expected_file or NULL, has for @path; or NULL. */
const struct identity *expected_at(const struct table *expected, const char *path);
/* Fails as stamp_check() does if a file was cut short, or has changed while it was in use. */
must_check int files_end_period(struct dws_files *files, struct dws_error *error);

/* Sets the callbacks with which libdwfl finds a mapped file and its debug file. */
void file_set_callbacks(Dwfl_Callbacks *callbacks);
/* The slow path of file_read(). */
must_check int file_begin_use(struct mapped_file *file, struct dws_files *files);

/*
 * Call it before each use. It reads the file unless that was tried. Fails with -ENOEXEC if the file
 * is not usable, or no longer is, or -ENOMEM.
 */
static inline must_check int file_read(struct mapped_file *file, struct dws_files *files)
{
	return file->state == FILE_USABLE && file->period == files->period ?
		       0 :
		       file_begin_use(file, files);
}

/* Fails as stamp_check() does. */
int file_check(const struct mapped_file *file, struct dws_error *error);
/* Frees all that was read of the file. */
void file_release(struct mapped_file *file);

/* The address that a segment gives the byte at @offset. False if no segment has it. */
bool file_address(const struct mapped_file *file, uint64_t offset, uint64_t *address);
/* The @size bytes that are loaded at @address, or NULL. */
const uint8_t *file_bytes(const struct mapped_file *file, uint64_t address, size_t size);

/* debug.c: libdwfl's find_debuginfo callback. */
int file_find_debug(Dwfl_Module *module, void **userdata, const char *name, Dwarf_Addr base,
		    const char *path, const char *link, GElf_Word crc, char **found);
/* Makes libdwfl find the symbols, and takes back the descriptor. False if memory runs out. */
must_check bool file_find_symbols(struct mapped_file *file);
/* Keeps libdwfl from unpacking .gnu_debugdata, which it would do without a limit. */
void file_hide_mini_debug_info(struct mapped_file *file);
/* Sets *@mini to the ELF file in .gnu_debugdata, or to NULL. Fails with -ENOMEM. */
must_check int file_mini_debug_info(struct mapped_file *file, Elf **mini);
/* What to add to the addresses of a debug file. Prelinking moves a file but not its debug file. */
uint64_t file_bias_of(const struct mapped_file *file, Elf *debug);
/* The CFI in .debug_frame, or NULL. Fails with -ENOMEM. */
must_check int file_debug_frame(struct mapped_file *file, Dwarf_CFI **cfi);
/* The file with its debug info, or NULL. Fails with -ENOMEM. */
must_check int file_object(struct mapped_file *file, const struct dws_files *files,
			   struct dws_object **object);

/* functions.c. Fails with -ENOMEM. */
must_check int file_function(struct mapped_file *file, uint64_t address, struct function *function);
/*
 * stubs.c: sets *@stub to the stub at @address, or to NULL. The symbols must have been read. False
 * if memory runs out.
 */
must_check bool file_stub_at(struct mapped_file *file, uint64_t address, const struct stub **stub);
/* The decoder's mode for the code at @address, once the symbols are read. */
uint32_t file_mode(const struct mapped_file *file, uint64_t address);

/* False unless the file has an instruction at @address that we can decode. */
bool file_decode_next(const struct mapped_file *file, struct decoder_state *state, uint64_t address,
		      struct insn *insn);

/* As file_decode_next(), with no instruction before it. @address may carry the mode bits. */
static inline bool file_decode(const struct mapped_file *file, uint64_t address, struct insn *insn)
{
	struct decoder_state state = { .mode = address & file->arch->mode_bits };

	return file_decode_next(file, &state, address - state.mode, insn);
}

#endif
