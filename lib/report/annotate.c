// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lists all accesses of a function, each with its samples. */
#include <inttypes.h>
#include <string.h>

#include "lib/api.h"
#include "lib/object/find.h"
#include "lib/report/report.h"

#define ACCESS_KEYS \
	(DWS_KEY_SYMOFF | DWS_KEY_SRCLINE | DWS_KEY_OP | DWS_KEY_TYPEOFF | DWS_KEY_REASON)

static void add_function(struct dws_report *report, function_vec *functions,
			 const struct named_function *function)
{
	vec_for_each(known, functions)
		if (known->file == function->file && known->range.start == function->range.start)
			return;
	report_push(report, functions, *function);
}

/*
 * A match's key holds the file's number above FILE_SHIFT and the symbol's number below it.
 * ONLY_A_NAME is the key of a sampled function whose file cannot be analysed.
 */
#define ONLY_A_NAME UINT64_MAX
#define FILE_SHIFT 32

/*
 * Sampled code counts even where it cannot be annotated: if the user means the C library's read(),
 * the answer is not some Stream::read().
 */
static void offer_all(struct dws_report *report, struct name_search *search)
{
	const char *last = NULL;
	struct name_match match;

	vec_for_each(file, &report->files)
		if (!(*file)->reason)
			offer_functions((*file)->object, search,
					(uint64_t)(file - report->files.at) << FILE_SHIFT);
	vec_for_each(tally, &report->tallies) {
		const struct sampled_code *code = (*tally)->code;

		if (!code->symbol || code->symbol == last || (code->file && !code->file->reason))
			continue;
		last = code->symbol;
		if (name_search_symbol(search, code->symbol, &match))
			name_search_add(search, match, ONLY_A_NAME);
	}
}

static struct sampled_file *file_of(const struct dws_report *report, const struct name_match *match)
{
	return match->key == ONLY_A_NAME ? NULL : report->files.at[match->key >> FILE_SHIFT];
}

static const struct symbol *symbol_of(const struct sampled_file *file,
				      const struct name_match *match)
{
	return &file->object->image.symbols.at[match->key & low_bits(FILE_SHIFT)];
}

/* gcc's clones and cold parts are called NAME.isra.0 and NAME.cold. */
static bool is_part_of(const char *symbol, const char *name)
{
	size_t length = strlen(name);

	return symbol && strncmp(symbol, name, length) == 0 &&
	       (!symbol[length] || symbol[length] == '.');
}

static bool is_meant(const struct dws_report *report, const struct name_search *search,
		     const struct sampled_code *code, const struct symbol *symbol)
{
	vec_for_each(match, &search->matches)
		if (file_of(report, match) == code->file &&
		    is_part_of(symbol->name, symbol_of(code->file, match)->name))
			return true;
	return is_part_of(code->symbol, search->name);
}

static void find_sampled(struct dws_report *report, const struct name_search *search,
			 function_vec *functions)
{
	vec_for_each(tally, &report->tallies) {
		const struct sampled_code *code = (*tally)->code;
		const struct symbol *symbol;

		if (!code->file || code->file->reason || !code->symbol)
			continue;
		symbol = image_function_at(&code->file->object->image, code->pc);
		if (symbol && is_meant(report, search, code, symbol))
			add_function(report, functions,
				     &(struct named_function){
					     code->file,
					     code->symbol,
					     { symbol->address, symbol->address + symbol->size } });
	}
}

static void find_named(struct dws_report *report, const struct name_search *search,
		       function_vec *functions)
{
	vec_for_each(match, &search->matches) {
		struct sampled_file *file = file_of(report, match);
		struct dws_symbol symbol;

		/* The debug info tells the size of a symbol that has none. */
		if (!file || (!symbol_of(file, match)->size && !report_whole_object(report, file)))
			continue;
		report->arena.failed |=
			!describe_function(file->object, symbol_of(file, match), &symbol);
		add_function(report, functions,
			     &(struct named_function){
				     file,
				     readable_name(&report->arena, symbol.name),
				     { symbol.address, symbol.address + symbol.length } });
	}
}

static int explain_absence(const struct dws_report *report, const struct name_search *search,
			   struct dws_error *error)
{
	const char *name = search->matches.count ? search->matches.at[0].name : search->name;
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

struct listed_access {
	uint64_t pc;
	const struct verdict *verdict;
	const struct digest *digest;
};

struct listing {
	const struct named_function *function;
	VEC(struct listed_access) accesses;
	struct grouping rows;
	struct table sampled; /* the instructions that have rows with samples */
};

static int refuse(const struct named_function *function, const struct point *point,
		  struct dws_error *error)
{
	const struct sampled_file *file = function->file;
	bool outside = point && point->status == POINT_OUTSIDE_CODE;

	if (!point)
		return fail(error, -ENODATA, "cannot annotate %s: %s", function->symbol,
			    file->problem ?: "");
	return fail(error, outside ? -ERANGE : -EILSEQ, "%s: address %#" PRIx64 " is %s",
		    file->path, point->landing.pc,
		    outside ? "not in its code" : "inside an instruction");
}

/* Lists the function's accesses, and resolves the samples of each routine that has some of them. */
static int find_accesses(struct listing *listing, struct dws_error *error)
{
	const struct named_function *function = listing->function;
	struct dws_report *report = listing->rows.report;
	struct sampled_file *file = function->file;
	struct range left = function->range;

	do {
		const struct point *point = report_resolve_routine(report, file, left.start);
		struct access_list accesses;

		if (!point ||
		    (left.start == function->range.start && point->status != POINT_ANSWERED))
			return refuse(function, point, error);
		if (!point->digest)
			break;
		accesses = accesses_in(
			point->digest,
			(struct range){ point->landing.pc, min(left.end, point->part_end) });
		vec_for_each(access, &accesses)
			report_push(report, &listing->accesses,
				    (struct listed_access){ access->pc, access->verdict,
							    point->digest });
		left.start =
			image_next_code(&file->object->image, max(point->part_end, left.start + 1));
	} while (left.start < left.end && left.start > function->range.start);
	return 0;
}

/*
 * Gives @access a row even if it has no samples, as for the second access of a sampled instruction.
 * It gets none if a data address has overruled the code's answer.
 */
static void list_access(struct listing *listing, const struct listed_access *access)
{
	struct dws_report *report = listing->rows.report;
	struct sampled_code code = {
		.file = listing->function->file,
		.symbol = listing->function->symbol,
		.symbol_offset = access->pc - listing->function->range.start,
		.digest = access->digest,
	};
	struct tally tally = { .code = &code,
			       .target = target_of_verdict(report, code.file, access->verdict) };
	struct dws_row row;

	code_move(&code, access->pc);
	if (tally.target && !table_find(&listing->sampled, access->pc))
		grouping_row(&listing->rows,
			     describe_tally(report, &tally, ACCESS_KEYS, true, &row), &row);
}

static void list_samples(struct listing *listing, struct dws_sums *counts,
			 struct dws_sums *elsewhere)
{
	const struct named_function *function = listing->function;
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
		/* An instruction gets one row, whichever alias or half of an update was sampled. */
		code.symbol = function->symbol;
		tally.code = &code;
		tally.memory.op = 0;
		grouping_add(&listing->rows,
			     describe_tally(report, &tally, ACCESS_KEYS, true, &row), &row, *entry);
		if (tally.by_address && !table_find(&listing->sampled, code.pc))
			report_intern(report, &listing->sampled, &code.pc, sizeof(code.pc));
	}
}

static int annotate(struct dws_report *report, const struct named_function *function,
		    const struct dws_annotation **result, struct dws_error *error)
{
	struct listing listing = { function, .rows.report = report };
	struct dws_sums *counts = sums_new(report), *elsewhere = sums_new(report);
	struct dws_annotation annotation = { function->symbol, function->file->name,
					     function->range.start, counts,
					     .elsewhere = elsewhere };
	int status = find_accesses(&listing, error);

	if (!status && !report->arena.failed) {
		list_samples(&listing, counts, elsewhere);
		vec_for_each(access, &listing.accesses)
			list_access(&listing, access);
	}
	vec_free(&listing.accesses);
	annotation.accesses = grouping_finish(&listing.rows, ORDER_PLACE, DWS_ALL_EVENTS);
	table_free(&listing.sampled);
	*result = arena_copy(&report->arena, &annotation, sizeof(annotation));
	return status;
}

/*
 * Which parts of a function have samples is known only after the samples are shifted. So this first
 * pass finds the functions just to resolve their samples. An error in a function is reported later,
 * when it is annotated.
 */
static void resolve_functions(struct dws_report *report, const struct name_search *search)
{
	find_sampled(report, search, &report->functions);
	find_named(report, search, &report->functions);
	vec_for_each(function, &report->functions) {
		struct listing listing = { function, .rows.report = report };

		find_accesses(&listing, NULL);
		vec_free(&listing.accesses);
	}
	report->functions.count = 0;
	report_count(report);
}

static int find_functions(struct dws_report *report, const char *name, struct dws_error *error)
{
	struct name_search search cleanup(name_search_free);
	int status;

	report->annotated = NULL;
	report->functions.count = 0;
	name_search_start(&search, name, SEARCH_FUNCTIONS | SEARCH_PARTS);
	offer_all(report, &search);
	status = name_search_finish(&search, error);
	if (status == -ENOMEM || search.lists_candidates)
		return status;
	if (report->options.flags & DWS_REPORT_ON_DEMAND)
		resolve_functions(report, &search);
	find_sampled(report, &search, &report->functions);
	find_named(report, &search, &report->functions);
	if (!report->functions.count)
		return explain_absence(report, &search, error);
	report->annotated = arena_format(&report->arena, "%s", name);
	return 0;
}

int dws_report_annotate(struct dws_report *report, const char *name, size_t nth,
			const struct dws_annotation **annotation, struct dws_error *error)
{
	bool known = report->annotated && strcmp(report->annotated, name) == 0;
	int status;

	if (report->options.flags & DWS_REPORT_NO_TYPES)
		return fail(error, -EINVAL, "a report without types cannot annotate");
	if (report->options.flags & DWS_REPORT_BY_SAMPLE)
		return fail(error, -EINVAL, "a report by sample cannot annotate");
	status = known ? 0 : find_functions(report, name, error);
	if (!status && nth < report->functions.count)
		status = annotate(report, &report->functions.at[nth], annotation, error);
	else if (!status)
		status = fail(error, -ENOENT, "no further function '%s'", name);
	report_save_files(report);
	return report->arena.failed ? fail(error, -ENOMEM, "out of memory") : status;
}
