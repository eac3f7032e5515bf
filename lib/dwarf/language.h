/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What may be assumed of the code and the debug info of each source language. */
#ifndef LIB_DWARF_LANGUAGE_H
#define LIB_DWARF_LANGUAGE_H

#include <elfutils/libdw.h>
#include <stdbool.h>

struct debug;

/* For a language that we do not know, all of these flags are false. */
struct language {
	/* Calls preserve the registers that C's do, and return a scalar where C's do. */
	bool c_registers;
	/* A prototype lists the arguments as they are passed, and C's rules place them. */
	bool c_arguments;
	/* C's rules say which results go through a hidden pointer. */
	bool c_results;
	/* A result larger than two of the widest scalars goes through a hidden pointer. */
	bool large_results;
	/* A parameter of any type may be passed by reference, and is then located at a register. */
	bool by_reference;
	/* A variable's register holds nothing else while the debug info says that it is there. */
	bool tracks_registers;
	/* Every array starts at index 0. */
	bool zero_based;
	/* A struct's last array may be longer than the one element that it declares. */
	bool open_arrays;
	/* The names of templates may lack their arguments. */
	bool templates;
	/* The compiler is Go's, whose convention lib/infer/rules/go.c describes. */
	bool go;
	/* The language has no namespaces, no functions in its structs, and no destructors. */
	bool is_plain_c;
	/* The debug info names functions, but says nothing of their arguments and results. */
	bool is_assembly;
	/* The index of an array's first element, where the debug info gives none. */
	int8_t first_index;
};

#define UNKNOWN_FIRST_INDEX (-1)

/* C++, which is assumed where nothing tells the language. */
extern const struct language usual_language;

const struct language *language_of_unit(struct debug *debug, Dwarf_Die *unit);

#endif
