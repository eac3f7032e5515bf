// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Matches events, processes and objects against a user's comma-separated lists. */
#include <dwarfscope/recording.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* The @length bytes at @word may hold commas themselves, as an event's name does. */
static bool list_has(const char *list, const char *word, size_t length)
{
	for (const char *at = list; at; at = strchr(at, ',') ? strchr(at, ',') + 1 : NULL)
		if (strncmp(at, word, length) == 0 && (!at[length] || at[length] == ','))
			return true;
	return false;
}

static bool list_has_text(const char *list, const char *text)
{
	return text && list_has(list, text, strlen(text));
}

bool dws_event_matches(const struct dws_event *event, const char *list)
{
	const char *name = event->name, *term = strchr(name, '/');

	return !list || list_has_text(list, name) || list_has(list, name, strcspn(name, ":/")) ||
	       (term && list_has(list, term + 1, strcspn(term + 1, ",/")));
}

bool dws_process_matches(const struct dws_recorded_sample *sample, const char *list)
{
	char pid[16];

	if (!list)
		return true;
	snprintf(pid, sizeof(pid), "%" PRId32, sample->pid);
	return list_has_text(list, pid) || list_has_text(list, sample->comm);
}

bool dws_site_matches(const struct dws_site *site, const char *list)
{
	const char *object = site->object;

	return !list || list_has_text(list, object) ||
	       (object && list_has_text(list, basename(object)));
}
