/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Reads a trace, asks each resolver about its program, and keeps the verdicts. */
#include "cases/tools/oracle/sheet.h"

#include <dwarfscope/types.h>
#include <inttypes.h>
#include <string.h>

#include "cases/tools/oracle/answers.h"
#include "cases/tools/peer/perf.h"

const char *const resolver_names[RESOLVERS] = { "dwarfscope", "perf" };

struct marker {
	struct sheet *sheet;
	const struct sheet_options *options;
	const struct truth *truth;
	char *samples; /* perf's input */
};

static void finding_clear(void *memory)
{
	struct finding *finding = memory;

	g_free(finding->function);
	g_free(finding->reason);
	g_free(finding->source);
	g_free(finding->instruction);
	g_free(finding->answer);
	g_free(finding->truth);
	g_free(finding->reproduce);
}

static char *truth_text(const struct site *site)
{
	struct description truth = site_describe(site);
	char *text = g_strdup_printf("%s%s%s +%" PRIu64 ", %" PRIu64 " bytes", truth.type,
				     truth.member ? "." : "", truth.member ?: "", truth.offset,
				     site->size);

	g_free(truth.type);
	g_free(truth.member);
	return text;
}

static char *answer_text(const struct claim *claim)
{
	GString *text = g_string_new(claim ? NULL : "no-row");

	if (claim)
		claim_print(text, claim);
	return g_string_free(text, false);
}

/* Why there is no answer, or else the rules that it rests on. */
static char *reason_text(const struct claim *claim)
{
	GString *text;

	if (!claim || claim->remark)
		return answer_text(claim);
	text = g_string_new(NULL);
	for (size_t nth = 0; nth < MAX_RULES && dws_rule_at(nth); nth++) {
		if (claim->rules >> nth & 1)
			g_string_append_printf(text, "%s%s", text->len ? "," : "",
					       dws_rule_at(nth)->name);
	}
	return g_string_free(text, false);
}

static char *reproduction(const struct marker *marker, enum resolver resolver, unsigned int index)
{
	const struct instruction *instruction = marker->truth->judged->pdata[index];
	const char *command = marker->options->commands[resolver];
	g_autofree char *pc = g_strdup_printf("%#" PRIx64, instruction->pc);

	if (resolver == PERF)
		return perf_command_for_sample(command, marker->samples, index);
	return command_line((const char *[]){ command, "types", "--explain", marker->truth->program,
					      pc, NULL });
}

static void record(const struct marker *marker, enum resolver resolver, unsigned int index,
		   const struct judgement *judgement)
{
	const struct instruction *instruction = marker->truth->judged->pdata[index];
	struct sheet *sheet = marker->sheet;
	struct finding finding = { .resolver = resolver,
				   .verdict = judgement->verdict,
				   .pc = instruction->pc,
				   .executions = MAX(instruction->executions[LOAD],
						     instruction->executions[STORE]) };

	sheet->counts[resolver][finding.verdict]++;
	sheet->executions[resolver][finding.verdict] += finding.executions;
	for (unsigned int rule = 0; judgement->claim && rule < MAX_RULES; rule++)
		sheet->by_rule[rule][finding.verdict] += judgement->claim->rules >> rule & 1;
	if (finding.verdict == UNKNOWN)
		g_ptr_array_add(sheet->reasons[resolver], answer_text(judgement->claim));
	if (finding.verdict != WRONG && (finding.verdict == EXACT || !marker->options->list_all))
		return;
	finding.function = g_strdup(binary_function(marker->truth->binary, instruction->pc));
	finding.reason = reason_text(judgement->claim);
	finding.source = binary_source_line(marker->truth->binary, instruction->pc);
	finding.instruction = g_strdup(instruction->text);
	finding.answer = answer_text(judgement->claim);
	finding.truth = truth_text(&judgement->site);
	finding.reproduce = reproduction(marker, resolver, index);
	g_array_append_val(sheet->findings, finding);
}

/* The program's name up to the first of @stops, with @suffix, in a folder of the scorecard. */
static char *output_path(const struct marker *marker, const char *subfolder, const char *stops,
			 const char *suffix)
{
	g_autofree char *folder = g_build_filename(marker->options->folder, subfolder, NULL);
	g_autofree char *name = g_path_get_basename(marker->sheet->program);

	name[strcspn(name, stops)] = '\0';
	g_mkdir_with_parents(folder, 0777);
	return g_strconcat(folder, "/", name, suffix, NULL);
}

static void keep_failing_seed(const struct marker *marker, const struct judgement *judgements)
{
	struct sheet *sheet = marker->sheet;
	g_autoptr(GError) error = NULL;

	if (!marker->options->folder || !sheet->counts[OURS][WRONG] ||
	    strcmp(sheet->programs, "generated") != 0)
		return;
	sheet->failing = output_path(marker, "failing", "@", ".c");
	if (!write_failing_case(sheet->failing, marker->truth, judgements, &error))
		sheet->error = g_strdup(error->message);
}

static void mark_resolver(struct marker *marker, enum resolver resolver)
{
	const struct truth *truth = marker->truth;
	const char *command = marker->options->commands[resolver];
	g_autofree struct judgement *judgements = g_new(struct judgement, truth->judged->len);
	g_autoptr(GPtrArray) answers = NULL;
	g_autoptr(GError) error = NULL;

	if (resolver == PERF) {
		marker->samples = output_path(marker, "perf", "", ".data");
		answers = ask_perf(command, marker->samples, truth, &error);
	} else {
		answers = ask_dwarfscope(command, truth, &error);
	}
	if (!answers)
		marker->sheet->failures[resolver] = g_strdup(error->message);
	for (unsigned int i = 0; i < truth->judged->len; i++) {
		const GArray *claims = answers ? answers->pdata[i] : &(GArray){ 0 };

		judgements[i] = judge(truth->world.layouts, truth->judged->pdata[i],
				      (const struct claim *)claims->data, claims->len);
		record(marker, resolver, i, &judgements[i]);
	}
	if (resolver == OURS)
		keep_failing_seed(marker, judgements);
}

void sheet_mark(struct sheet *sheet, const struct sheet_options *options)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Truth) truth = truth_read(sheet->trace, &error);
	struct marker marker = { sheet, options, truth, NULL };
	const char *variant;

	sheet->findings = g_array_new(false, false, sizeof(struct finding));
	g_array_set_clear_func(sheet->findings, finding_clear);
	sheet->origins = g_string_new(NULL);
	for (enum resolver resolver = 0; resolver < RESOLVERS; resolver++)
		sheet->reasons[resolver] = g_ptr_array_new_with_free_func(g_free);
	if (!truth) {
		sheet->error = g_strdup(error->message);
		return;
	}
	variant = strrchr(truth->program, '@');
	sheet->programs = g_strdup(truth->programs);
	sheet->program = g_strdup(truth->program);
	sheet->variant = g_strdup(variant && !strchr(variant, '/') ? variant + 1 : "debian");
	sheet->toolchain = g_strdup(truth->toolchain);
	if (truth->origins.all)
		origins_print(&truth->origins, truth->program, sheet->origins);
	memcpy(sheet->left_out, truth->left_out, sizeof(sheet->left_out));
	for (enum resolver resolver = 0; resolver < RESOLVERS; resolver++) {
		if (options->commands[resolver] && truth->judged->len)
			mark_resolver(&marker, resolver);
	}
	g_free(marker.samples);
}

void sheet_clear(void *memory)
{
	struct sheet *sheet = memory;

	g_free(sheet->programs);
	g_free(sheet->program);
	g_free(sheet->variant);
	g_free(sheet->toolchain);
	g_string_free(sheet->origins, true);
	g_free(sheet->failing);
	g_free(sheet->error);
	g_array_unref(sheet->findings);
	for (enum resolver resolver = 0; resolver < RESOLVERS; resolver++) {
		g_ptr_array_unref(sheet->reasons[resolver]);
		g_free(sheet->failures[resolver]);
	}
}
