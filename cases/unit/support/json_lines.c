// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Parses each line twice: for its UTF-8, and strictly. */
#include "cases/unit/support/json_lines.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "cases/unit/unit.h"

/* json-c 0.18's strict mode takes every byte above 127 for a control character. */
static bool is_strict_json(const char *line)
{
	char *ascii cleanup_free = strdup(line);
	json_tokener *tokener = json_tokener_new();
	json_object *value cleanup_json = NULL;

	for (char *at = ascii; *at; at++)
		if (*at & 0x80)
			*at = '?';
	json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
	value = json_tokener_parse_ex(tokener, ascii, -1);
	json_tokener_free(tokener);
	return value;
}

json_object *parse_lines(char *output)
{
	json_object *rows = json_object_new_array();
	json_tokener *tokener = json_tokener_new();

	json_tokener_set_flags(tokener, JSON_TOKENER_VALIDATE_UTF8);
	for (char *rest = output; *rest;) {
		char *line = strsep(&rest, "\n");
		json_object *row = json_tokener_parse_ex(tokener, line, -1);

		ck_assert_msg(row && rest && is_strict_json(line), "not a line of JSON: %.2000s",
			      line);
		json_object_array_add(rows, row);
	}
	json_tokener_free(tokener);
	free(output);
	return rows;
}
