// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * `survey-inference FILE [FOUND WRONG]` infers the rule at each call of FILE's functions, with
 * their symbols and without, and compares it with the CFI or .ARM.exidx. It fails if fewer than
 * FOUND percent are found, or more than WRONG percent of those are wrong. With V=1 it lists the
 * wrong ones.
 */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>

#include "lib/maps/maps.h"
#include "lib/unwind/cache.h"

struct tally {
	unsigned long compared, found, wrong;
};

struct survey {
	struct mapped_file *file;
	struct tally named, stripped;
};

static bool contradicts_slots(const struct rule *rule, const struct rule *truth)
{
	for (uint32_t i = 0; i < rule->slot_count; i++)
		for (uint32_t k = 0; k < truth->slot_count; k++)
			if (rule->slots[i].reg == truth->slots[k].reg &&
			    rule->slots[i].offset != truth->slots[k].offset)
				return true;
	return false;
}

static void judge(const struct mapped_file *file, const struct route *route,
		  const struct rule *truth, struct tally *tally)
{
	struct draft draft;
	const struct rule *rule = &draft.rule;

	if (!infer_rule(file, &file->rules->abi, route, &draft))
		errx(EXIT_FAILURE, "out of memory");
	/* Either may count from SP where the other counts from a frame pointer. */
	if (rule->kind != RULE_NONE && rule->cfa_reg != truth->cfa_reg)
		return;
	tally->compared++;
	if (rule->kind == RULE_NONE)
		return;
	tally->found++;
	if (rule->cfa_offset == truth->cfa_offset && rule->return_reg == truth->return_reg &&
	    rule->return_offset == truth->return_offset && !contradicts_slots(rule, truth))
		return;
	tally->wrong++;
	if (getenv("V"))
		printf("%" PRIx64 " %s: the CFA is at %+" PRId32 ", not %+" PRId32 "\n",
		       route->goal + 1, route->end ? "named" : "stripped", truth->cfa_offset,
		       rule->cfa_offset);
}

static void survey_call(struct survey *survey, uint64_t address)
{
	struct file_rules *rules = survey->file->rules;
	struct function function;
	struct route route;
	struct draft truth;

	if (!rule_from_cfi(rules, address, false, &truth.rule) ||
	    file_function(survey->file, address, &function))
		errx(EXIT_FAILURE, "out of memory");
	if (truth.rule.kind == RULE_NONE)
		compile_exidx(survey->file, &rules->abi, address, &truth);
	if ((truth.rule.kind != RULE_PLAIN && truth.rule.kind != RULE_INDEXED) ||
	    truth.rule.return_reg != REG_NONE)
		return;
	route = route_to(rules, &function, address, false);
	judge(survey->file, &route, &truth.rule, &survey->named);
	route.start = route.end = 0;
	judge(survey->file, &route, &truth.rule, &survey->stripped);
}

static void survey_function(struct survey *survey, const struct symbol *symbol)
{
	struct decoder_state state = { .mode = file_mode(survey->file, symbol->address) };
	struct insn insn;

	for (uint64_t pc = symbol->address; pc - symbol->address < symbol->size &&
					    file_decode_next(survey->file, &state, pc, &insn);
	     pc += insn.length)
		if (insn.flow == FLOW_CALL)
			survey_call(survey, pc + insn.length - 1);
}

static bool report(const char *kind, const struct tally *tally, char *const *limits)
{
	double found = 100.0 * (double)tally->found / (double)tally->compared;
	double wrong = 100.0 * (double)tally->wrong / (double)tally->found;

	printf("%s: %lu calls, %.1f%% found, %.3f%% of those wrong\n", kind, tally->compared, found,
	       wrong);
	return !*limits || (found >= strtod(limits[0], NULL) && wrong <= strtod(limits[1], NULL));
}

/* A first site makes the file's rules and reads its symbols. */
static struct mapped_file *open_file(struct dws_files *files, const char *path)
{
	const struct dws_mapping mapping = { .size = sizeof(mapping), .path = path };
	struct mapped_file *file = files_get(files, &mapping);
	struct site *site;

	if (!file || !unwind_cache_of(files) || cache_site(files, file, 0, true, &site))
		errx(EXIT_FAILURE, "%s: cannot be read", path);
	return file;
}

int main(int argc, char **argv)
{
	struct survey survey = {};
	struct dws_files *files;
	uint64_t last = 0;
	bool passed;

	if (argc != 2 && argc != 4)
		errx(2, "usage: survey-inference FILE [FOUND WRONG]");
	if (dws_files_new(NULL, &files))
		errx(EXIT_FAILURE, "out of memory");
	survey.file = open_file(files, argv[1]);
	vec_for_each(symbol, &survey.file->symbols) {
		if (symbol->address != last)
			survey_function(&survey, symbol);
		last = symbol->address;
	}
	passed = report("with symbols", &survey.named, argv + 2);
	passed &= report("stripped", &survey.stripped, argv + 2);
	dws_files_free(files);
	return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
