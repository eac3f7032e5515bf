/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Turns the output of `dwarfscope types` and of `perf report` into claims. */
#include "cases/tools/oracle/answers.h"

#include <dwarfscope/types.h>
#include <json.h>
#include <string.h>

#include "cases/tools/peer/perf.h"

static GPtrArray *new_answers(const struct truth *truth)
{
	GPtrArray *answers = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

	for (unsigned int i = 0; i < truth->judged->len; i++)
		g_ptr_array_add(answers, claims_new());
	return answers;
}

static const char *string_of(json_object *row, const char *key)
{
	return json_object_get_string(json_object_object_get(row, key));
}

static size_t length_of(json_object *list)
{
	return json_object_is_type(list, json_type_array) ? json_object_array_length(list) : 0;
}

static char **members_of(json_object *row)
{
	json_object *list = json_object_object_get(row, "members");
	char **members = g_new0(char *, length_of(list) + 2);

	members[0] = g_strdup(string_of(row, "member"));
	for (size_t i = 1; i < length_of(list); i++)
		members[i] = g_strdup(json_object_get_string(json_object_array_get_idx(list, i)));
	return members;
}

static void take_answer(struct claim *claim, json_object *answer)
{
	claim->type = g_strdup(string_of(answer, "type") ?: "(no type)");
	claim->offset = json_object_get_uint64(json_object_object_get(answer, "offset"));
	claim->members = members_of(answer);
}

static GArray *candidates_of(json_object *row)
{
	json_object *list = json_object_object_get(row, "candidates");
	GArray *candidates = claims_new();

	for (size_t i = 0; i < length_of(list); i++) {
		struct claim candidate = { 0 };

		take_answer(&candidate, json_object_array_get_idx(list, i));
		g_array_append_val(candidates, candidate);
	}
	return candidates;
}

static uint64_t rules_of(json_object *row)
{
	json_object *list = json_object_object_get(row, "rules");
	uint64_t rules = 0;

	for (size_t i = 0; i < length_of(list); i++) {
		const char *name = json_object_get_string(json_object_array_get_idx(list, i));

		for (size_t nth = 0; nth < MAX_RULES && dws_rule_at(nth); nth++)
			rules |= (uint64_t)!g_strcmp0(dws_rule_at(nth)->name, name) << nth;
	}
	return rules;
}

static struct claim claim_of(json_object *row)
{
	const char *status = string_of(row, "status") ?: "", *access = string_of(row, "access");
	struct claim claim = {
		.about = { g_strcmp0(access, "store") != 0, g_strcmp0(access, "load") != 0 },
		.on_stack = !g_strcmp0(string_of(row, "storage"), "stack"),
		.rules = rules_of(row),
	};

	if (!strcmp(status, "typed"))
		take_answer(&claim, row);
	else if (!strcmp(status, "ambiguous"))
		claim.candidates = candidates_of(row);
	else
		claim.remark = g_strdup(string_of(row, "reason") ?: status);
	return claim;
}

static uint64_t pc_at(const struct truth *truth, unsigned int index)
{
	return ((const struct instruction *)truth->judged->pdata[index])->pc;
}

/* Most rows are about instructions that are not judged, so only their address is looked at. */
static bool take_rows(char *output, const struct truth *truth, GPtrArray *answers)
{
	unsigned int index = 0;

	for (char *line; (line = strsep(&output, "\n")) && *line;) {
		const char *key = strstr(line, "\"pc\""), *value = key ? strstr(key, "0x") : NULL;
		uint64_t pc = value ? g_ascii_strtoull(value, NULL, 16) : 0;
		json_object *row;
		struct claim claim;

		while (index < answers->len && pc_at(truth, index) < pc)
			index++;
		if (value && (index == answers->len || pc_at(truth, index) != pc))
			continue;
		row = value ? json_tokener_parse(line) : NULL;
		if (!row)
			return false;
		claim = claim_of(row);
		g_array_append_val(answers->pdata[index], claim);
		json_object_put(row);
	}
	return true;
}

GPtrArray *ask_dwarfscope(const char *command, const struct truth *truth, GError **error)
{
	const char *argv[] = { command,	       "types",	    "--format", "json",
			       truth->program, "--explain", NULL };
	g_autofree char *output = command_output(argv, error);
	g_autoptr(GPtrArray) answers = new_answers(truth);

	if (!output)
		return NULL;
	if (!take_rows(output, truth, answers)) {
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
			    "%s types %s: a line is not a row of JSON", command, truth->program);
		return NULL;
	}
	return g_steal_pointer(&answers);
}

static struct claim claim_of_perf(const struct perf_answer *answer)
{
	struct claim claim = { .offset = answer->offset };

	if (!answer->typed) {
		claim.remark = g_strdup(answer->type ?: "(no answer)");
		return claim;
	}
	claim.type = g_strdup(answer->type);
	claim.members = g_new0(char *, 2);
	claim.members[0] = g_strdup(answer->member);
	return claim;
}

GPtrArray *ask_perf(const char *command, const char *data, const struct truth *truth,
		    GError **error)
{
	g_autoptr(GArray) addresses = g_array_new(false, false, sizeof(uint64_t));
	g_autoptr(GArray) replies = NULL;
	GPtrArray *answers;

	for (unsigned int i = 0; i < truth->judged->len; i++)
		g_array_append_vals(addresses, &(uint64_t){ pc_at(truth, i) }, 1);
	if (!perf_write_samples(data, truth->program, addresses, error) ||
	    !(replies = perf_ask(command, data, addresses->len, error)))
		return NULL;
	answers = new_answers(truth);
	for (unsigned int i = 0; i < answers->len; i++) {
		struct claim claim = claim_of_perf(&g_array_index(replies, struct perf_answer, i));

		g_array_append_val(answers->pdata[i], claim);
	}
	return answers;
}
