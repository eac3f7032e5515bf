// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Matches KTAP to the plan. The plan is ours, so a runner that reports too little cannot pass. */
#include "harness/run/follow.h"

#include <string.h>

#include "harness/run/ktap.h"
#include "harness/settings.h"

#define MAX_SECONDS 1e8

static void end_test(struct follower *follower, struct planned *test, enum outcome outcome,
		     const char *reason)
{
	struct attempt attempt = { outcome, text("%s", reason), g_intern_string(follower->log->str),
				   follower->seconds };

	if (outcome == OUTCOME_SKIP && !*reason) {
		attempt.outcome = OUTCOME_FAIL;
		attempt.reason = "a skip without a reason";
	}
	run_add_attempt(follower->run, test, &attempt);
	follower->running = NULL;
	follower->seconds = 0;
	follower->last_news = seconds_now();
	g_string_truncate(follower->log, 0);
}

static struct planned *find_test(const struct follower *follower, const char *name)
{
	struct planned *test = g_hash_table_lookup(follower->run->by_name, name);

	if (!test)
		run_error(follower->run, "the runner names '%s', which is not in the plan", name);
	return test;
}

static void take_result(struct follower *follower, const struct ktap_line *line,
			enum outcome outcome)
{
	struct planned *test = find_test(follower, line->name);

	if (test)
		end_test(follower, test, outcome, line->text);
}

/* JSON has no infinity and no NaN. */
static double parse_seconds(const char *digits)
{
	double seconds = g_ascii_strtod(digits, NULL);

	return seconds > 0 && seconds < MAX_SECONDS ? seconds : 0;
}

static void take_line(struct follower *follower, char *whole)
{
	struct ktap_line line = ktap_parse(whole, follower->depth);

	switch (line.kind) {
	case KTAP_START:
		follower->running = find_test(follower, line.name);
		follower->last_news = seconds_now();
		follower->started++;
		break;
	case KTAP_PASS:
		take_result(follower, &line, OUTCOME_PASS);
		break;
	case KTAP_FAIL:
		take_result(follower, &line, OUTCOME_FAIL);
		break;
	case KTAP_SKIP:
		take_result(follower, &line, OUTCOME_SKIP);
		break;
	case KTAP_SECONDS:
		follower->seconds = parse_seconds(line.text);
		break;
	case KTAP_REACHED:
		/*
		 * automake prefixes an object's name with the target and a dash. So does gcc when
		 * it also links.
		 */
		if (follower->running)
			follower->running->reached =
				text(" %s ", g_strdelimit((char *)line.text, "-", ' '));
		break;
	case KTAP_OUTPUT:
		g_string_append_printf(follower->log, "%s\n", line.text);
		if (settings.verbose && !follower->run->quiet)
			progress_say(follower->run->progress, "      %s", line.text);
		break;
	case KTAP_OTHER:
		break;
	}
}

void follow_begin(struct follower *follower, struct run *run, const char *path, unsigned int depth)
{
	*follower = (struct follower){
		.run = run,
		.depth = depth,
		.log = g_string_new(NULL),
		.last_news = seconds_now(),
	};
	tail_open(&follower->ktap, path);
}

void follow_update(struct follower *follower)
{
	for (char *line; (line = tail_line(&follower->ktap)); g_free(line))
		take_line(follower, line);
}

bool follow_is_overdue(const struct follower *follower)
{
	double limit =
		settings.patience + (follower->running ? follower->running->line.timeout : 0);

	return seconds_now() - follower->last_news > limit * settings.scale;
}

void follow_end(struct follower *follower, const char *reason, const char *splat)
{
	if (follower->running && reason) {
		g_string_append(follower->log, splat ?: "");
		end_test(follower, follower->running, OUTCOME_FAIL,
			 splat ? format("%s: %.*s", reason, (int)strcspn(splat, "\n"), splat) :
				 reason);
	} else if (follower->log->len && !follower->running && !interruption()) {
		run_error(follower->run, "the runner said: %s", g_strchomp(follower->log->str));
	}
	g_string_free(follower->log, true);
	tail_close(&follower->ktap);
}
