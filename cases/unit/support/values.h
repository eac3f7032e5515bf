/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * A notation for the dataflow's values, and an analysis in which they have a meaning. The types and
 * the globals are those of cases/unit/fixtures/pointees.c.
 *
 * A value starts with its base, to which "+8" adds an offset and "*4" a stride:
 *
 *   5, 0*4               a number
 *   item+8               a pointer into a type
 *   {item+8,pair}        a choice
 *   ?spill               an unknown value, with its reason
 *   &first               the address of a global
 *   frame, none, ...     any other kind
 *
 * Words may follow: a flag such as "free", a field such as "origin:1", a rule such as "by:load",
 * and a cast with its rule, such as "as:pair+4/argument". The words "without:RULE" and "32-bit"
 * change the analysis until reset_analysis() is called.
 */
#ifndef CASES_UNIT_SUPPORT_VALUES_H
#define CASES_UNIT_SUPPORT_VALUES_H

#include "cases/unit/unit.h"
#include "lib/infer/analysis.h"

/* It stands at the first step of a routine. */
extern struct analysis *analysis;

/*
 * The set-up and the teardown of a test. The frame has the variables "item" at -64, "buffer" at -96
 * and "either" at -128. The teardown fails the test if expect_text() has found a difference.
 */
void open_analysis(void);
void close_analysis(void);
void reset_analysis(void);

uint64_t address_in_fixture(const char *name);
const struct type *type_named(const char *name);
void name_type(const char *name, const struct type *type);
const char *short_type_name(const struct type *type);
/*
 * Puts a variable in the frame, which is called as its type is. The caller sets the offset of
 * @binding. Without a range, it holds for the whole routine.
 */
void add_frame_variable(const char *type, struct binding binding);

struct value value_from(const char *text);

/* The texts last until the teardown. */
#define text_of(...) arena_format(&analysis->budget->arena, __VA_ARGS__)
const char *spell_rules(rule_set set);
/* Prints a difference and lets the test go on, so that one run shows all wrong rows. */
void expect_text(const char *question, const char *got, const char *expected);
void expect_value(const char *question, struct value got, const char *expected);

struct value_row {
	const char *a, *b, *result;
};

typedef struct value value_operation(const struct domain *domain, struct value a, struct value b);
void check_value_rows(value_operation *operation, const struct value_row *rows, size_t count);
#define check_values(operation, rows) check_value_rows(operation, rows, ARRAY_SIZE(rows))

#endif
