/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Reads what `--format json` prints. */
#ifndef CASES_UNIT_SUPPORT_JSON_LINES_H
#define CASES_UNIT_SUPPORT_JSON_LINES_H

#include <json-c/json.h>

#include "util/macros.h"

#define cleanup_json cleanup(put_json_object)
static inline void put_json_object(json_object **object)
{
	json_object_put(*object);
}

/* An array of the lines of @output, each of which must be one strict JSON value. Frees @output. */
json_object *parse_lines(char *output);

#endif
