// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The section that lists the planted faults which no test noticed, each in its line. */
#include <string.h>

#include "reports/dashboard/dashboard.h"

/*
 * Writes the line with its fault marked. Making the line valid UTF-8 may have moved its bytes, so
 * if the token is no longer at its column, the line is written without a mark.
 */
static void put_code(GString *out, const struct mutant *mutant)
{
	size_t indent = strspn(mutant->code, " \t"), at = mutant->column - 1;

	if (at < indent || at > strlen(mutant->code) ||
	    !g_str_has_prefix(mutant->code + at, mutant->from)) {
		markup(out, "%s", mutant->code + indent);
		return;
	}
	markup(out, "%s<del class=\"fail\">%s</del>",
	       text("%.*s", (int)(at - indent), mutant->code + indent), mutant->from);
	if (*mutant->to)
		markup(out, "<ins class=\"skip\">%s</ins>", mutant->to);
	markup(out, "%s", mutant->code + at + strlen(mutant->from));
}

/* The source view has only the files that the runs measured. */
static void put_place(GString *out, const struct measure *measure, const struct mutant *mutant)
{
	const char *label = text("%s:%u", mutant->path, mutant->line);

	if (measure->coverage && coverage_find(measure->coverage, mutant->path))
		put_source_link(out, measure, mutant->path, mutant->line, label);
	else
		markup(out, "%s", label);
}

void put_mutants(GString *out, const struct gate *gate)
{
	const struct mutation *mutation = &gate->mutation;

	if (!mutation->mutants)
		return;
	put_heading(
		out, "mutants", "Mutants",
		text("Small faults were planted one at a time: %s.", mutation_summary(mutation)));
	if (!mutation_survivors(mutation))
		return;
	markup(out,
	       "<div class=\"card\"><details open><summary>%s that no test noticed. Some may change "
	       "no behaviour.</summary>\n<div class=\"scroll\" " SCROLLS(
		       "Survivors") "><table class=\"stack survivors\">\n",
	       text_count(mutation_survivors(mutation), "fault"));
	array_for_each(const struct mutant, mutant, mutation->mutants) {
		if (!mutant_survived(mutant))
			continue;
		markup(out, "<tr><td class=\"tight\">");
		put_place(out, gate->merged, mutant);
		markup(out,
		       "</td><td class=\"tight note\">%s</td><td class=\"wide\"><code title=\"%s\">",
		       mutant_fate(mutant), mutant_fault(mutant));
		put_code(out, mutant);
		markup(out, "</code></td></tr>\n");
	}
	markup(out, "</table></div></details></div>\n");
}
