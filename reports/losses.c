// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Checks each loss against the trailers of the change's commits. */
#include "reports/losses.h"

#include <string.h>

#define TRAILER "Gate-accept"

void loss_add(GPtrArray *losses, const char *name, const char *what, const char *run)
{
	struct loss *same = NULL;

	array_for_each(struct loss, loss, losses)
		if (g_str_equal(loss->name, name) && g_str_equal(loss->what, what))
			same = loss;
	if (!same) {
		same = g_new(struct loss, 1);
		*same = (struct loss){ name, what, g_ptr_array_new() };
		g_ptr_array_add(losses, same);
	}
	if (run)
		g_ptr_array_add(same->runs, (char *)run);
}

/* A map from each name in a trailer to its reason, which is empty if the trailer gives none. */
static GHashTable *read_trailers(const struct base *base)
{
	GHashTable *reasons = g_hash_table_new(g_str_hash, g_str_equal);
	const char *log =
		base->commit ? git("log", "--no-show-signature",
				   text("--format=%%(trailers:key=%s,valueonly,unfold)", TRAILER),
				   text("%s..HEAD", base->commit)) :
			       NULL;
	g_auto(GStrv) lines = g_strsplit(log ?: "", "\n", 0);

	for (char **line = lines; *line; line++) {
		char *reason = *line;
		const char *name = text("%s", g_strstrip(strsep(&reason, ":")));
		const char *known = g_hash_table_lookup(reasons, name);

		if (!known || !*known)
			g_hash_table_insert(reasons, (char *)name,
					    (char *)text("%s", reason ? g_strstrip(reason) : ""));
	}
	return reasons;
}

/* A trailer may name a case for all of its variants. */
static const char *short_name(const struct loss *loss)
{
	return text("%.*s", (int)strcspn(loss->name, "@"), loss->name);
}

void losses_judge(struct check *check, const GPtrArray *losses, const struct base *base,
		  const char *none)
{
	g_autoptr(GHashTable) reasons = losses->len ? read_trailers(base) : NULL;
	const struct loss *refused = NULL;
	unsigned int accepted = 0;

	array_for_each(const struct loss, loss, losses) {
		const char *reason = g_hash_table_lookup(reasons, loss->name) ?:
					     g_hash_table_lookup(reasons, short_name(loss));
		const char *line = text("%s %s%s%s", loss->name, loss->what,
					loss->runs->len ? " on " : "", text_list(loss->runs));

		if (reason && *reason) {
			add_detail(check, "accepted: %s, because: %s", line, reason);
			accepted++;
			continue;
		}
		add_detail(check, "%s%s", line, reason ? "; its trailer gives no reason" : "");
		refused = refused ?: loss;
	}
	if (refused && base->commit)
		add_detail(check,
			   "note: to accept one, end a commit's message with `%s: %s: REASON`",
			   TRAILER, short_name(refused));
	if (refused)
		conclude(check, OUTCOME_FAIL, "%u not accepted%s", losses->len - accepted,
			 accepted ? text(", %u accepted by a trailer", accepted) : "");
	else if (accepted)
		conclude(check, OUTCOME_PASS, "%u accepted by a trailer", accepted);
	else
		conclude(check, OUTCOME_PASS, "%s", none);
}
