/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What Go's compiler does differently from a C compiler. */
#ifndef LIB_INFER_RULES_GO_H
#define LIB_INFER_RULES_GO_H

#include "lib/infer/calls.h"

/* Go lists a function's results among its parameters. */
bool go_is_result(Dwarf_Die *parameter);
/* The pointer that @function returns first, or void. */
const struct dws_type *go_result(struct debug *debug, Dwarf_Die *function);
/* Recognises the functions of Go's run-time system that never return, or have their own rules. */
void go_describe_by_name(const struct analysis *an, const char *name, struct callee *callee);
/* Call after a call. Forgets the slots in which the callee may have left results. */
void go_forget_results(struct analysis *an);
/* Whether @op of the current step only makes a nil pointer fault. */
bool go_is_nil_check(const struct analysis *an, const struct op *op);

#endif
