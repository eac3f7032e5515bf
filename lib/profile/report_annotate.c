// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lists all accesses of a function, each with its samples. */
#include <string.h>

#include "lib/api.h"
#include "lib/profile/report.h"

#define ACCESS_KEYS \
	(DWS_KEY_SYMOFF | DWS_KEY_SRCLINE | DWS_KEY_OP | DWS_KEY_TYPEOFF | DWS_KEY_REASON)

struct function {
	struct sampled_file *file;
	const char *symbol;
	struct range range;
};

typedef VEC(struct function) function_vec;

static void add_function(struct dws_report *report, function_vec *functions,
			 const struct function *function)
{
	vec_for_each(known, functions)
		if (known->file == function->file && known->range.start == function->range.start)
			return;
	report_push(report, functions, *function);
}

/* gcc's clones and cold parts are called NAME.isra.0 and NAME.cold. */
static bool is_part_of(const char *symbol, const char *name)
{
	size_t length = strlen(name);

	return symbol && strncmp(symbol, name, length) == 0 &&
	       (!symbol[length] || symbol[length] == '.');
}

static void find_sampled(struct dws_report *report, const char *name, function_vec *functions)
{
	vec_for_each(tally, &report->tallies) {
		const struct sampled_code *code = (*tally)->code;
		const struct symbol *symbol;

		if (!code->file || code->file->reason || !is_part_of(code->symbol, name))
			continue;
		symbol = image_symbol_at(&code->file->object->image, code->pc);
		if (symbol)
			add_function(report, functions,
				     &(struct function){
					     code->file,
					     code->symbol,
					     { symbol->address, symbol->address + symbol->size } });
	}
}

static void find_named(struct dws_report *report, struct sampled_file *file, const char *name,
		       function_vec *functions)
{
	struct dws_symbol symbol = { .size = sizeof(symbol) };

	for (size_t n = 0; !file->reason && !dws_object_function(file->object, name, n, &symbol);
	     n++)
		add_function(
			report, functions,
			&(struct function){ file,
					    readable_name(&report->arena, symbol.name),
					    { symbol.address, symbol.address + symbol.length } });
}

static int explain_absence(const struct dws_report *report, const char *name,
			   struct dws_error *error)
{
	const char *closest = NULL, *last = NULL;

	vec_for_each(tally, &report->tallies) {
		const struct sampled_code *code = (*tally)->code;

		if (is_part_of(code->symbol, name))
			return fail(error, -ENODATA, "cannot annotate %s: %s", name,
				    code->file && code->file->problem ? code->file->problem :
									"its code was not found");
		if (code->symbol && code->symbol != last)
			keep_closest(name, code->symbol, &closest);
		last = code->symbol;
	}
	if (closest)
		return fail(error, -ENOENT,
			    "no function '%s' in the sampled files; did you mean '%s'?", name,
			    closest);
	return fail(error, -ENOENT, "no function '%s' in the sampled files", name);
}

struct listing {
	const struct function *function;
	struct grouping rows;
	struct table sampled; /* the instructions that have rows with samples */
};

/* The second access of a sampled instruction gets a row too, but one that was overruled does not.
 */
static int list_access(const struct dws_access *access, void *context)
{
	struct listing *listing = context;
	struct dws_report *report = listing->rows.report;
	struct sampled_code code = {
		.file = listing->function->file,
		.symbol = listing->function->symbol,
		.symbol_offset = access->pc - listing->function->range.start,
		.address = access->section ? access->section_offset : access->pc,
		.pc = access->pc,
	};
	struct tally tally = { .code = &code,
			       .target = target_of_access(report, code.file, access) };
	struct dws_row row;

	if (!tally.target)
		return 1;
	if (!table_find(&listing->sampled, access->pc))
		grouping_row(&listing->rows,
			     describe_tally(report, &tally, ACCESS_KEYS, true, &row), &row);
	return 0;
}

static void list_samples(struct listing *listing, struct dws_sums *counts,
			 struct dws_sums *elsewhere)
{
	const struct function *function = listing->function;
	struct dws_report *report = listing->rows.report;

	vec_for_each(entry, &report->tallies) {
		struct tally tally = **entry;
		struct sampled_code code = *tally.code;
		struct dws_row row;

		if (code.file != function->file || code.pc < function->range.start ||
		    code.pc >= function->range.end)
			continue;
		counts_add(report, &counts->at[tally.event], &tally);
		if (tally.target->reason && !tally.target->op) {
			counts_add(report, &elsewhere->at[tally.event], &tally);
			continue;
		}
		/* One row for an instruction, whichever alias and half of an update was sampled. */
		code.symbol = function->symbol;
		tally.code = &code;
		tally.memory.op = 0;
		grouping_add(&listing->rows,
			     describe_tally(report, &tally, ACCESS_KEYS, true, &row), &row, *entry);
		if (tally.by_address && !table_find(&listing->sampled, code.pc))
			report_intern(report, &listing->sampled, &code.pc, sizeof(code.pc));
	}
}

static int annotate(struct dws_report *report, const struct function *function,
		    const struct dws_annotation **result, struct dws_error *error)
{
	struct listing listing = { function, .rows.report = report };
	struct dws_sums *counts = sums_new(report), *elsewhere = sums_new(report);
	struct dws_annotation annotation = { function->symbol, function->file->name,
					     function->range.start, counts,
					     .elsewhere = elsewhere };
	int status = 0;

	if (!report->arena.failed) {
		list_samples(&listing, counts, elsewhere);
		status = dws_types_range(function->file->object, function->range.start,
					 function->range.end, NULL, list_access, &listing, error);
	}
	annotation.accesses = grouping_finish(&listing.rows, ORDER_PLACE, DWS_ALL_EVENTS);
	table_free(&listing.sampled);
	*result = arena_copy(&report->arena, &annotation, sizeof(annotation));
	return status;
}

int dws_report_annotate(struct dws_report *report, const char *name, size_t nth,
			const struct dws_annotation **annotation, struct dws_error *error)
{
	const char *kept = arena_format(&report->arena, "%s", name) ?: "";
	function_vec functions = { 0 };
	int status;

	find_sampled(report, kept, &functions);
	vec_for_each(file, &report->files)
		find_named(report, *file, kept, &functions);
	if (nth < functions.count)
		status = annotate(report, &functions.at[nth], annotation, error);
	else if (functions.count)
		status = fail(error, -ENOENT, "no further function '%s'", name);
	else
		status = explain_absence(report, name, error);
	vec_free(&functions);
	return report->arena.failed ? fail(error, -ENOMEM, "out of memory") : status;
}
