// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* dwarfscope report: which types and members a recording's samples fall in. */
#include "cli/report.h"

#include <errno.h>
#include <getopt.h>
#include <string.h>

#include "cli/report_tuning.h"

#define DEFAULT_SORT "type,typeoff"
#define DEFAULT_ROWS 40
#define DEFAULT_CODE_ROWS 5

enum {
	OPTION_BASELINE = OPTION_PROFILE_END,
	OPTION_CACHELINE,
	OPTION_FORMAT,
	OPTION_FULL_NAMES,
	OPTION_KEEP,
	OPTION_NO_SOURCE,
	OPTION_SUGGEST,
	OPTION_TOP,
};

struct request {
	struct profile_options options;
	struct sort sort;
	const char *type, *baseline, *keep;
	enum format format;
	size_t top; /* 0 for the format's default */
	bool html, no_source, full_names, sorted, suggest, help;
};

static int print_help(void)
{
	fputs("usage: dwarfscope report [PERF.DATA] [OPTION...]\n"
	      "\n"
	      "Shows which types and members the samples of a recording fall in. PERF.DATA is\n"
	      "perf.data by default, and - is standard input.\n"
	      "\n"
	      "  -s, --sort KEYS    what makes a row (default " DEFAULT_SORT "): type, typeoff,\n"
	      "                     typecln, sym, symoff, srcline, caller, dso, comm, pid, tgid,\n"
	      "                     op, mem, snoop, tlb\n"
	      "  -t, --type NAME    the layout of this type; with -s, a table of just its samples\n"
	      "  --suggest          with --type: a better order of its members, as C to paste\n"
	      "  --keep MEMBER      with --suggest: the members up to this one stay in place\n"
	      "  --baseline FILE    compare with an earlier recording, and say if it is noise\n"
	      "  --cacheline BYTES  the size of a cache line (default: the recording's, or 64)\n"
	      "  --top N            show N rows, or with 0 all (default: 40 in text, else all)\n"
	      "  --format F         text (default), json or html\n"
	      "  --full-names       in text, do not shorten long names to fit their columns\n"
	      "  --no-source        keep source text and absolute paths off the page\n" PROFILE_HELP,
	      stdout);
	return EXIT_SUCCESS;
}

static int take_top(struct request *request)
{
	unsigned long rows;

	if (!parse_count(optarg, &rows))
		return usage_error("report", "--top takes a number of rows, not '%s'", optarg);
	request->top = rows ?: SIZE_MAX;
	return 0;
}

static int take_sort(struct request *request, const char *text)
{
	char bad[CELL_SIZE];

	if (!parse_sort(text, &request->sort, bad))
		return usage_error("report", "unknown sort key '%s'", bad);
	request->options.report.threads = request->sort.keys & (DWS_KEY_PID | DWS_KEY_TGID);
	return 0;
}

static int take_option(int option, char **argv, struct request *request)
{
	switch (option) {
	case 's':
		request->sorted = true;
		return take_sort(request, optarg);
	case 't':
		request->type = optarg;
		return 0;
	case OPTION_BASELINE:
		request->baseline = optarg;
		return 0;
	case OPTION_CACHELINE:
		return take_cache_line("report", &request->options.report.cache_line);
	case OPTION_TOP:
		return take_top(request);
	case OPTION_FORMAT:
		if (strcmp(optarg, "folded") == 0 || strcmp(optarg, "pprof") == 0)
			return usage_error("report",
					   "use 'dwarfscope stacks --members --format %s'", optarg);
		request->html = strcmp(optarg, "html") == 0;
		if (!request->html && !parse_format(optarg, &request->format))
			return usage_error("report", "the format is text, json or html, not '%s'",
					   optarg);
		return 0;
	case OPTION_FULL_NAMES:
		request->full_names = true;
		return 0;
	case OPTION_NO_SOURCE:
		request->no_source = true;
		return 0;
	case OPTION_KEEP:
		request->keep = optarg;
		return 0;
	case OPTION_SUGGEST:
		request->suggest = true;
		return 0;
	case 'h':
		request->help = true;
		return 0;
	default:
		return take_profile_option(option, argv, &request->options);
	}
}

static int query(const struct profile *profile, uint32_t keys, size_t event, const char *type,
		 const struct dws_rows **rows)
{
	struct dws_report_query asked = { sizeof(asked), keys, event, type, baseline_of(profile) };
	int result = dws_report_table(profile->report, &asked, rows);

	return result ? failure("%s: %s", profile->path, strerror(-result)) : 0;
}

static int make_table(const struct profile *profile, const struct request *request, size_t index,
		      struct event_table *table)
{
	const struct dws_event_totals *event = event_of(profile, index);
	const struct dws_event_totals *old = old_event_of(profile, index);
	bool typed = request->sort.keys & DWS_KEYS_OF_TYPES;
	size_t top = request->top					     ?:
			     request->html || request->format == FORMAT_JSON ? SIZE_MAX :
									       DEFAULT_ROWS;
	const struct dws_rows *rows;

	*table = (struct event_table){ index, &request->sort,
				       .rest = typed ? *event->typed : *event->total };
	if (old)
		table->old_rest = typed ? *old->typed : *old->total;
	if (query(profile, request->sort.keys, index, request->type, &rows) ||
	    query(profile, DWS_KEY_REASON, index, NULL, &table->untyped))
		return EXIT_FAILURE;
	table->rows = (struct dws_rows){ min(rows->count, top), rows->at };
	table->left_out = rows->count - table->rows.count;
	for (size_t i = 0; i < table->rows.count; i++) {
		subtract_counts(&table->rest, dws_sums_at(rows->at[i]->counts, index));
		if (old)
			subtract_counts(&table->old_rest, dws_sums_at(rows->at[i]->before, index));
	}
	return 0;
}

static int print_tables(const struct profile *profile, const struct request *request)
{
	bool json = request->format == FORMAT_JSON;
	struct event_table table;

	for (size_t event = 0; event < profile->event_count; event++) {
		if (make_table(profile, request, event, &table))
			return EXIT_FAILURE;
		(json ? json_table : text_table)(profile, &table);
	}
	if (!request->type)
		(json ? json_sharing : text_sharing)(profile);
	return 0;
}

static int add_layout(const struct profile *profile, uint64_t type_id, layout_vec *layouts)
{
	const struct dws_layout *layout;
	int result = dws_report_layout(profile->report, type_id, baseline_of(profile), &layout);
	const char *name;

	/* A type that is not found has samples only in the baseline. */
	if (result == -ENOENT)
		return 0;
	/*
	 * Only the first lookup of a typedef can fail. It is made here, so printers need no check.
	 */
	if (result || dws_report_typedef(profile->report, type_id, 0, &name) == -ENOMEM ||
	    !vec_push(layouts, layout))
		return failure("%s: out of memory", profile->path);
	return 0;
}

static int add_new_layout(const struct profile *profile, uint64_t type_id, layout_vec *layouts)
{
	return !type_id || find_layout(layouts, type_id) ? 0 :
							   add_layout(profile, type_id, layouts);
}

/* A type that is always embedded, or that only points to sampled scalars, has no row of its own. */
static int add_related_layouts(const struct profile *profile, layout_vec *layouts)
{
	for (size_t n = 0; n < layouts->count; n++) {
		const struct dws_layout *layout = layouts->at[n];

		for (size_t i = 0; i < layout->field_count; i++)
			if (add_new_layout(profile, layout->fields[i]->type_id, layouts))
				return EXIT_FAILURE;
		for (size_t i = 0; i < layout->sources->count; i++)
			if (add_new_layout(profile, layout->sources->at[i]->holder_id, layouts))
				return EXIT_FAILURE;
	}
	return 0;
}

static int find_layouts(const struct profile *profile, const char *name, layout_vec *layouts)
{
	struct dws_error error;
	uint64_t type_id;

	for (size_t n = 0; !dws_report_find_type(profile->report, name, n, &type_id, &error); n++)
		if (add_layout(profile, type_id, layouts))
			return EXIT_FAILURE;
	if (error.code == -ENOENT && layouts->count)
		return 0;
	return failure("%s: %s", profile->path, error.message);
}

static void print_layouts(const struct profile *profile, const struct request *request,
			  const layout_vec *layouts)
{
	vec_for_each(layout, layouts) {
		if (request->format == FORMAT_JSON) {
			json_layout(profile, *layout);
			continue;
		}
		fputs(layout > layouts->at ? "\n\n" : "", stdout);
		text_layout(profile, *layout, request->top ?: DEFAULT_CODE_ROWS);
	}
	for (size_t i = 0; request->format == FORMAT_JSON && i < profile->event_count; i++)
		json_event(profile, i);
}

static int print_page(const struct profile *profile, const struct request *request,
		      layout_vec *layouts)
{
	cleanup_free struct event_table *tables = calloc(profile->event_count, sizeof(*tables));
	struct page page = { profile,
			     NULL,
			     layouts,
			     tables,
			     request->sorted,
			     request->type,
			     .source = !request->no_source,
			     .type = request->type,
			     .suggest = request->suggest,
			     .keep = request->keep };
	struct dws_rows shown;

	if (!tables)
		return failure("%s: out of memory", profile->path);
	if (query(profile, DWS_KEY_TYPE, DWS_ALL_EVENTS, request->type, &page.types))
		return EXIT_FAILURE;
	shown = (struct dws_rows){ min(page.types->count, request->top ?: SIZE_MAX),
				   page.types->at };
	page.more_types = page.types->count - shown.count;
	page.types = &shown;
	for (size_t i = 0; !request->type && i < shown.count; i++)
		if (add_layout(profile, shown.at[i]->type_id, layouts))
			return EXIT_FAILURE;
	page.related = layouts->count;
	if (!request->type && !page.more_types && add_related_layouts(profile, layouts))
		return EXIT_FAILURE;
	for (size_t event = 0; event < profile->event_count; event++)
		if (make_table(profile, request, event, &tables[event]))
			return EXIT_FAILURE;
	return html_page(&page);
}

/* If @name is a shortened name that was copied from a table, replaces it by the whole name. */
static int expand_type_name(const struct profile *profile, const char **name)
{
	const struct dws_rows *types;
	const char *found = NULL;

	if (query(profile, DWS_KEY_TYPE, DWS_ALL_EVENTS, NULL, &types))
		return EXIT_FAILURE;
	for (size_t i = 0; i < types->count; i++) {
		const char *type = types->at[i]->type;

		if (!is_short_for(*name, type))
			continue;
		if (found && strcmp(found, type) != 0)
			return failure(
				"%s: '%s' is short for several types: --full-names shows them",
				profile->path, *name);
		found = type;
	}
	*name = found ?: *name;
	return 0;
}

static int print_report(const struct profile *profile, struct request *request)
{
	layout_vec layouts = { 0 };
	int status = 0;

	if (request->type)
		status = expand_type_name(profile, &request->type) ?:
				 find_layouts(profile, request->type, &layouts);
	if (!status && request->html)
		status = print_page(profile, request, &layouts);
	else if (!status && request->suggest)
		status = print_suggestions(profile, &layouts, request->keep, request->format);
	else if (!status && request->type && !request->sorted)
		print_layouts(profile, request, &layouts);
	else if (!status)
		status = print_tables(profile, request);
	if (!status && !request->html)
		status = print_verdict(profile, request->type, request->format, request->top);
	if (!status && !request->html && request->format == FORMAT_JSON)
		status = visit_notes(profile->recording, profile->report, json_note, NULL);
	vec_free(&layouts);
	return status;
}

static int check_baseline(const struct profile *profile)
{
	for (size_t event = 0; event < profile->event_count; event++)
		if (old_event_of(profile, event))
			return 0;
	return failure("%s has %s and %s has %s: record both with the same event",
		       profile->baseline->path, event_of(profile->baseline, 0)->name, profile->path,
		       event_of(profile, 0)->name);
}

/* JSON and the page have the typed share of each event, whatever the keys are. */
static bool shows_types(const struct request *request)
{
	return request->type || request->html || request->format == FORMAT_JSON ||
	       (request->sort.keys & DWS_KEYS_OF_TYPES);
}

static int run(struct request *request)
{
	struct profile profile = { 0 }, baseline = { 0 };
	int status = profile_open(&profile, request->options.recording.path, &request->options);

	profile.full_names = request->full_names;
	if (!status && request->baseline) {
		profile.baseline = &baseline;
		status = profile_open(&baseline, request->baseline, &request->options) ?:
				 check_baseline(&profile);
	}
	status = status ?: print_report(&profile, request);
	status = profile_close(&profile, status);
	return profile_close(&baseline, status);
}

int cmd_report(int argc, char **argv)
{
	static const struct option options[] = {
		{ "sort", required_argument, NULL, 's' },
		{ "type", required_argument, NULL, 't' },
		{ "baseline", required_argument, NULL, OPTION_BASELINE },
		{ "cacheline", required_argument, NULL, OPTION_CACHELINE },
		{ "top", required_argument, NULL, OPTION_TOP },
		{ "format", required_argument, NULL, OPTION_FORMAT },
		{ "full-names", no_argument, NULL, OPTION_FULL_NAMES },
		{ "no-source", no_argument, NULL, OPTION_NO_SOURCE },
		{ "suggest", no_argument, NULL, OPTION_SUGGEST },
		{ "keep", required_argument, NULL, OPTION_KEEP },
		{ "help", no_argument, NULL, 'h' },
		PROFILE_OPTIONS,
		{ 0 },
	};
	struct request request = { 0 };
	int option;

	while ((option = getopt_long(argc, argv, ":hs:t:" PROFILE_LETTERS, options, NULL)) != -1) {
		int status = take_option(option, argv, &request);

		if (status)
			return status;
	}
	if (request.help)
		return print_help();
	if (take_recording_path("report", argv + optind, argc - optind, &request.options.recording))
		return EXIT_USAGE;
	if (request.suggest && (!request.type || request.sorted))
		return usage_error("report", "--suggest needs --type NAME, and takes no --sort");
	if (request.keep && !request.suggest)
		return usage_error("report", "--keep needs --suggest");
	if (!request.sorted)
		take_sort(&request, DEFAULT_SORT);
	if (!shows_types(&request))
		request.options.report.flags |= DWS_REPORT_NO_TYPES;
	if (request.sort.keys & DWS_KEY_CALLER)
		request.options.report.flags |= DWS_REPORT_CALLERS;
	return run(&request);
}
