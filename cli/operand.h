/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* An operand of `dwarfscope types`, as it is typed or as another program prints it. */
#ifndef CLI_OPERAND_H
#define CLI_OPERAND_H

#include <dwarfscope/object.h>

#include "util/arena.h"
#include "util/vec.h"

enum operand_form {
	FORM_TYPED,    /* ADDRESS, SYMBOL, SYMBOL+OFFSET or SECTION+OFFSET */
	FORM_FRAME,    /* func+0x1/0x2 [mod], anywhere in a line of the kernel's log */
	FORM_REGISTER, /* an address after a time stamp or a label, as in pc : ADDRESS */
	FORM_PLACE,    /* [<ADDRESS>], 0x1139 <func+9>, and the like from gdb and perf */
	FORM_HEADING,  /* 0000000000001130 <func>:, above a function in objdump's listing */
	FORM_ROW,      /* 1139:, and perhaps the instruction */
	FORM_FILLER,   /* a line that only starts like a row, such as a relocation */
};

/*
 * An operand that names a function means all of it, or with @has_offset the instruction at @offset.
 * An operand without a function means the instruction at @address.
 */
struct operand {
	const char *text;
	size_t line; /* of standard input, or 0 */
	enum operand_form form;
	struct dws_function_query function;
	const char *section; /* the listing's section at this line, or NULL */
	uint64_t offset, address;
	bool has_offset, has_address;
	bool stamped; /* its line starts as those of a log do */
};

typedef VEC(struct operand) operand_vec;

/* operand.c. The strings of the result are in @arena, whose failure the caller checks. */
struct operand parse_operand(struct arena *arena, const char *whole);
/* How much of @text is a time stamp or a label such as "RIP:", and not yet the operand. */
size_t lead_length(const char *text);
/* Moves *@at past " [MODULE]" or " [MODULE BUILD-ID]", and puts those into @function. */
bool take_module(struct arena *arena, const char **at, struct dws_function_query *function);

/*
 * operand_list.c: reads the operands in @words, where "-" stands for those on standard input.
 * Returns the exit status.
 */
int read_operands(struct arena *arena, char **words, operand_vec *operands);

#endif
