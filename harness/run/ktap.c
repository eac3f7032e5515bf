// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The KTAP line parser. */
#include <glib.h>
#include <stdbool.h>

#include "harness/run/ktap.h"

static bool take(char **text, const char *prefix)
{
	if (!g_str_has_prefix(*text, prefix))
		return false;
	*text += strlen(prefix);
	return true;
}

/* `NUMBER NAME [# [SKIP] REASON]` */
static struct ktap_line parse_result(char *text, enum ktap_kind kind)
{
	char *reason = text + strcspn(text, "#");

	if (*reason)
		*reason++ = '\0';
	g_strstrip(reason);
	if (kind == KTAP_PASS && take(&reason, "SKIP"))
		kind = KTAP_SKIP;
	text += strspn(text, "0123456789");
	return (struct ktap_line){ kind, g_strstrip(text), g_strchug(reason) };
}

struct ktap_line ktap_parse(char *line, unsigned int depth)
{
	for (; depth > 0; depth--)
		if (!take(&line, "# ") || g_str_has_prefix(line, "selftests: "))
			return (struct ktap_line){ .kind = KTAP_OTHER };
	if (take(&line, "ok "))
		return parse_result(line, KTAP_PASS);
	if (take(&line, "not ok "))
		return parse_result(line, KTAP_FAIL);
	if (take(&line, "#start "))
		return (struct ktap_line){ .kind = KTAP_START, .name = line };
	if (take(&line, "#reached ") || take(&line, "#reached"))
		return (struct ktap_line){ .kind = KTAP_REACHED, .text = line };
	if (take(&line, "#seconds "))
		return (struct ktap_line){ .kind = KTAP_SECONDS, .text = line };
	if (take(&line, "KTAP version ") || take(&line, "1..") || take(&line, "timeout set to "))
		return (struct ktap_line){ .kind = KTAP_OTHER };
	/* A line without the prefix is the runner's own complaint, which belongs in the log too. */
	take(&line, "# ");
	return (struct ktap_line){ .kind = KTAP_OUTPUT, .text = line };
}
