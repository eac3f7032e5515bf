// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* dwarfscope types --rules: lists the rules by which an access gets its answer. */
#include "cli/json.h"
#include "cli/types.h"

int print_rules(enum format format)
{
	const struct dws_rule *rule;

	for (size_t nth = 0; (rule = dws_rule_at(nth)); nth++) {
		const char *kind = rule->is_proof ? "proof" : "hint";

		if (format != FORMAT_JSON) {
			out_format("%-16s %-5s  %s\n", rule->name, kind, rule->summary);
			continue;
		}
		json_line();
		json_word("rule", rule->name);
		json_word("kind", kind);
		json_string("summary", rule->summary);
		json_end_line();
	}
	return EXIT_SUCCESS;
}
