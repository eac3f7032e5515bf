/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Prints a scorecard as score.json, which the gate and the dashboard read. */
#include <dwarfscope/types.h>
#include <inttypes.h>
#include <json.h>

#include "cases/tools/oracle/card.h"
#include "harness/support/versions.h"

static void set_text(json_object *object, const char *key, const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);

	json_object_object_add(object, key, json_object_new_string(valid));
}

static void set_count(json_object *object, const char *key, uint64_t count)
{
	json_object_object_add(object, key, json_object_new_int64((int64_t)count));
}

static json_object *add_list(json_object *object, const char *key)
{
	json_object *list = json_object_new_array();

	json_object_object_add(object, key, list);
	return list;
}

static json_object *add_item(json_object *list)
{
	json_object *item = json_object_new_object();

	json_object_array_add(list, item);
	return item;
}

static void add_executions(json_object *item, const struct row *row, enum resolver resolver)
{
	json_object *executions = json_object_new_object();

	json_object_object_add(item, "executions", executions);
	set_count(executions, "judged", row->executed);
	for (enum verdict verdict = 0; verdict < VERDICTS; verdict++)
		set_count(executions, verdict_names[verdict], row->executions[resolver][verdict]);
}

static void add_rows(json_object *list, const struct card *card, enum resolver resolver)
{
	for (unsigned int i = 0; i < card->rows->len; i++) {
		const struct row *row = &g_array_index(card->rows, struct row, i);
		json_object *item = add_item(list);

		set_text(item, "resolver", resolver_names[resolver]);
		set_text(item, "programs", row->programs);
		set_text(item, "variant", row->variant);
		set_text(item, "toolchain", row->toolchain);
		set_count(item, "left_out", row->left_out);
		if (row->executed)
			add_executions(item, row, resolver);
		set_count(item, "judged", row->judged);
		for (enum verdict verdict = 0; verdict < VERDICTS; verdict++)
			set_count(item, verdict_names[verdict], row->counts[resolver][verdict]);
	}
}

static void add_rules(json_object *list, const struct card *card)
{
	for (size_t nth = 0; nth < MAX_RULES && dws_rule_at(nth); nth++) {
		json_object *item = add_item(list);

		set_text(item, "rule", dws_rule_at(nth)->name);
		set_text(item, "kind", dws_rule_at(nth)->is_proof ? "proof" : "hint");
		for (enum verdict verdict = 0; verdict < VERDICTS; verdict++)
			set_count(item, verdict_names[verdict], card->by_rule[nth][verdict]);
	}
}

static json_object *add_reason(json_object *list, const char *text, unsigned int count)
{
	json_object *item = add_item(list);

	set_text(item, "reason", text);
	set_count(item, "count", count);
	return item;
}

static void add_reasons(json_object *list, const struct card *card, enum resolver resolver)
{
	for (unsigned int i = 0; i < card->reasons[resolver]->len; i++) {
		const struct reason *reason =
			&g_array_index(card->reasons[resolver], struct reason, i);

		set_text(add_reason(list, reason->text, reason->count), "resolver",
			 resolver_names[resolver]);
	}
}

static void add_wrong(json_object *list, const struct sheet *sheet)
{
	for (unsigned int i = 0; i < sheet->findings->len; i++) {
		const struct finding *finding = &g_array_index(sheet->findings, struct finding, i);
		g_autofree char *pc = g_strdup_printf("%#" PRIx64, finding->pc);
		json_object *item;

		if (finding->verdict != WRONG)
			continue;
		item = add_item(list);
		set_text(item, "resolver", resolver_names[finding->resolver]);
		set_text(item, "program", sheet->program);
		set_text(item, "variant", sheet->variant);
		set_text(item, "pc", pc);
		set_text(item, "function", finding->function);
		set_text(item, "source", finding->source);
		set_text(item, "instruction", finding->instruction);
		set_text(item, "answer", finding->answer);
		set_text(item, "truth", finding->truth);
		set_text(item, "reproduce", finding->reproduce);
	}
}

static void add_texts(json_object *list, const GPtrArray *texts)
{
	for (unsigned int i = 0; i < texts->len; i++) {
		g_autofree char *valid = g_utf8_make_valid(texts->pdata[i], -1);

		json_object_array_add(list, json_object_new_string(valid));
	}
}

void card_print_json(const struct card *card, GString *out)
{
	json_object *root = json_object_new_object(), *rows, *reasons, *left_out, *wrong;

	set_count(root, "version", SCORE_VERSION);
	set_text(root, "arch", card->arch);
	set_text(root, "toolchain", card->compilers);
	rows = add_list(root, "rows");
	reasons = add_list(root, "unknown_reasons");
	for (enum resolver resolver = 0; resolver < card->resolvers; resolver++) {
		add_rows(rows, card, resolver);
		add_reasons(reasons, card, resolver);
	}
	add_rules(add_list(root, "rules"), card);
	left_out = add_list(root, "left_out");
	for (enum omission omission = 0; omission < OMISSIONS; omission++)
		add_reason(left_out, omission_names[omission], card->left_out[omission]);
	wrong = add_list(root, "wrong");
	for (unsigned int i = 0; i < card->sheets->len; i++)
		add_wrong(wrong, &g_array_index(card->sheets, struct sheet, i));
	add_texts(add_list(root, "problems"), card->problems);
	add_texts(add_list(root, "notes"), card->notes);
	g_string_append(out,
			json_object_to_json_string_ext(
				root, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_NOSLASHESCAPE));
	g_string_append_c(out, '\n');
	json_object_put(root);
}
