/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* An ELF file with its debug info, and look-ups of variables and members in it. */
#ifndef DWARFSCOPE_OBJECT_H
#define DWARFSCOPE_OBJECT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <dwarfscope/error.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * One thread at a time may use an object and its types. Objects share nothing with each other.
 * Types and strings that an object gives out live until it is closed, unless said otherwise.
 */
struct dws_object;
struct dws_type;

struct dws_object_options {
	size_t size;
	const char *debug_path; /* folders of debug files, colon-separated; or NULL. Copied. */
	/* Told of debug info that is missing or unreadable in part. May be NULL. */
	void (*warn)(const char *message, void *context);
	void *context;
	uint64_t flags;
};

/*
 * A flag of those options: never search all units, or the libraries that the file needs, for a type
 * or a variable that the unit at hand only declares. The first answer from a large file comes much
 * sooner, and more are unknown.
 */
#define DWS_OBJECT_OWN_UNIT 1U

/*
 * @options may be NULL. Fails with the error of open(2), -ENOEXEC (not ELF, or damaged), -ENOTSUP
 * (unknown machine, or a form of debug info that libdw cannot read), -ENODATA (no debug info),
 * -EFBIG (it would decompress to too much), -ENOTDIR (the debug path has an archive) or -ENOMEM.
 */
int dws_object_open(const char *path, const struct dws_object_options *options,
		    struct dws_object **result, struct dws_error *error);
void dws_object_close(struct dws_object *object);

/*
 * An object maps its files, and keeps no descriptor. Deleting or replacing them does no harm.
 * This fails if one was cut short (-EIO) or overwritten (-ESTALE) since it was opened: then
 * discard the object's answers, and close it, as any other use may raise SIGBUS. Each walk starts
 * with this check.
 */
int dws_object_check(const struct dws_object *object, struct dws_error *error);

struct dws_symbol {
	size_t size;
	const char *name; /* as in the symbol table; it lives as long as the object */
	uint64_t address;
	uint64_t length;
};

/*
 * The @nth function, from 0 and in address order, whose plain or demangled name is @name: static
 * functions and overloads may share one. Parameters, ABI tags and Rust's hash may be given or left
 * out. If none has the name, its clones count, such as NAME.isra.0. A cold part counts only by its
 * own name, such as NAME.isra.0.cold. -ENOENT when there are no more.
 */
int dws_object_function(struct dws_object *object, const char *name, size_t nth,
			struct dws_symbol *result);

/* A function as a person names it. Only @name is needed: the rest is what an oops adds. */
struct dws_function_query {
	size_t size;
	const char *name;
	const char *module;   /* the kernel module that it is in */
	const char *build_id; /* of that module or else of the kernel, in hexadecimal */
	uint64_t length;      /* its own, or up to the next symbol, as the kernel counts */
};

/* A result other than 0 ends the search, which then returns it. */
typedef int dws_function_fn(const struct dws_symbol *function, void *context);

/*
 * Visits the functions that dws_object_function() gives. If there are none, a C++ or Rust name may
 * lack its outer scopes and template arguments, as long as it fits only one full name. Fails with
 * -ENOENT, -ENOTUNIQ (the message lists the names that it fits), -ESTALE (the file contradicts the
 * module, the build id or the length), -EINVAL or -ENOMEM.
 */
int dws_object_find_functions(struct dws_object *object, const struct dws_function_query *query,
			      dws_function_fn *visit, void *context, struct dws_error *error);

/* Whether it is an object file or a kernel module. */
bool dws_object_is_relocatable(const struct dws_object *object);

#define DWS_RELEASE_SIZE 65

/* The release, as `uname -r` prints it, of a vmlinux or of a module's kernel; or -ENOENT. */
int dws_object_kernel_release(const struct dws_object *object, char release[DWS_RELEASE_SIZE]);

/*
 * A relocatable file's sections all start at 0, so in all calls its addresses are those of the
 * library's own layout. This gives the address of the code at @offset in @section, or -ENOENT.
 * With no @section, @offset is an ELF address: in a relocatable file, one in .text, or in the only
 * section of code.
 */
int dws_object_code_address(struct dws_object *object, const char *section, uint64_t offset,
			    uint64_t *address);

/* The source position of an instruction, or -ENOENT. */
int dws_object_line(struct dws_object *object, uint64_t pc, const char **file, unsigned int *line);

struct dws_position {
	size_t size;
	const char *function; /* demangled; NULL if the debug info has none there */
	const char *file;     /* NULL if unknown */
	uint64_t line;	      /* 0 if unknown */
};

/*
 * The @nth source position of an instruction, from 0: its own, and then that of each inlined call
 * around it, from the inside out. Fails with -ENOENT when there are no more, or with -ENOMEM.
 */
int dws_object_position(struct dws_object *object, uint64_t pc, size_t nth,
			struct dws_position *result);

struct dws_variable {
	size_t size;
	const char *name;
	const struct dws_type *type;
	uint64_t offset; /* of the address asked for, in a global; else 0 */
};

/*
 * The variable or parameter whose location at @pc is just the DWARF register @reg; of several,
 * the one in the innermost scope. -ENOENT if there is none.
 */
int dws_object_register_variable(struct dws_object *object, uint64_t pc, unsigned int reg,
				 struct dws_variable *result);

/* The global or static variable that holds @address, or -ENOENT. */
int dws_object_global(struct dws_object *object, uint64_t address, struct dws_variable *result);

/* As C spells it, without typedefs and qualifiers; NULL when memory runs out. */
const char *dws_type_name(const struct dws_type *type);
/* In bytes; 0 for void and for a type whose definition is not found. */
uint64_t dws_type_size(const struct dws_type *type);
/* What a pointer points to, or an array's element. NULL for other types. */
const struct dws_type *dws_type_target(const struct dws_type *type);

struct dws_member {
	size_t size;
	const char *path; /* such as "in.items[].key" */
	const struct dws_type *type;
	uint64_t offset;     /* of the member's first byte in the outer type */
	uint32_t bit_offset; /* of a bit-field, from that byte on, in DWARF's bit order */
	uint32_t bit_size;   /* 0 unless it is a bit-field */
};

/*
 * The @nth innermost member, from 0, that holds the byte at @offset: in a union or among
 * bit-fields there are several. -ENOENT when there are no more, and so for padding.
 */
int dws_type_member(const struct dws_type *type, uint64_t offset, size_t nth,
		    struct dws_member *member);

#ifdef __cplusplus
}
#endif

#endif
