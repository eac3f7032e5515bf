/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Finds the members that an access touches, from the value of its address. */
#ifndef LIB_INFER_ADDRESS_RESOLVE_H
#define LIB_INFER_ADDRESS_RESOLVE_H

#include "lib/infer/analysis.h"
#include "lib/typedb/fits.h"

struct resolution {
	enum dws_status status; /* DWS_STATUS_TYPED stands for any number of fits */
	enum dws_storage storage;
	enum reason reason;
	const char *variable;
	rule_set rules;
	struct fits fits;
};

void resolve(struct analysis *an, const struct value *address, const struct probe *probe,
	     bool store, struct resolution *resolution);

/* Sets @resolution to no fits. That is final for a push or a pop, whatever variable is there. */
void resolve_nothing(struct resolution *resolution);

/* Sets *@view to what @address points into. Returns false unless that is exactly one object. */
bool variable_view(struct analysis *an, const struct value *address, struct view *view);

/* probe.c: describes what an instruction alone shows of the data that it moves. */
struct probe probe_for(const struct analysis *an, const struct op *op, const struct value *address);
/* Whether @op stores a number that is known, which is then *@constant. */
bool stores_constant(const struct analysis *an, const struct op *op, uint64_t *constant);

#endif
