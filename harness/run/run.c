// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Begins a run, plans it and records it. */
#include "harness/run/run.h"

#include "harness/settings.h"

const char *run_path(const struct run *run, const char *name)
{
	return format("%s/%s", run->results, name);
}

static void add_version(json_object *versions, const char *part, const char *version)
{
	json_object_object_add(versions, part, json_object_new_string(text("%s", version)));
}

void run_add_versions(const struct run *run, json_object *versions)
{
	const struct arch *arch = run->build->arch;

	if (!arch) {
		add_version(versions, "gcc", program_version("gcc"));
		return;
	}
	add_version(versions, "kernel", run->kernel->version ?: "not built");
	add_version(versions, "sysroot", sysroot_version(run->build->sysroot));
	add_version(versions, "qemu", program_version(arch->qemu));
	add_version(versions, "gcc", program_version(format("%s-gcc", arch->triplet)));
	add_version(versions, "binutils", program_version(format("%s-objdump", arch->triplet)));
	for (GStrv tool = run->build->subject->tools; *tool; tool++)
		if (g_str_has_prefix(*tool, "clang"))
			add_version(versions, "clang", program_version(*tool));
}

void run_begin(struct run *run)
{
	g_autoptr(GDateTime) now = g_date_time_new_now_utc();
	g_autofree char *started = g_date_time_format(now, "%FT%TZ");

	run->record = record_new(run->name);
	run->record->cases = run->cases;
	run->record->shard = run->shard;
	run->record->shards = run->shards;
	run->record->started = format("%s", started);
	run->record->commit = git("rev-parse", "--quiet", "--verify", "HEAD");
	run_add_versions(run, run->record->versions);
	run->tests = g_ptr_array_new();
	run->by_name = g_hash_table_new(g_str_hash, g_str_equal);
	run->start = seconds_now();
	run->work = absolute_path(run_path(run, "work"));
	remove_tree(run->work);
	make_folder(run->work);
}

static const char *repro_line(const struct run *run, const char *test)
{
	const struct kernel *kernel = run->kernel;
	g_autoptr(GString) line = g_string_new(NULL);

	g_string_printf(line, "%s repro ARCH=%s", settings.program, run->build->name);
	if (kernel && (kernel->label || (run->build->subject->driver && settings.kernel)))
		g_string_append_printf(line, " KERNEL=%s", shell_word(kernel->word));
	if (kernel && kernel->is_own && settings.modules)
		g_string_append_printf(line, " MODULES=%s", shell_word(settings.modules));
	if (kernel && kernel->is_own && settings.kernel_config)
		g_string_append_printf(line, " KERNEL_CONFIG=%s",
				       shell_word(settings.kernel_config));
	return format("%s CASE=%s%s%s", line->str, test, settings.repeated,
		      run->build->subject->repeated ?: "");
}

static const char *hints_path(const struct run *run)
{
	return format("%s/hints", run->build->folder);
}

bool run_plan(struct run *run)
{
	g_autoptr(GError) error = NULL;

	run->listed = plan_read(run->build->list, &error);
	if (!run->listed || (!run->listed->len && !run->cases)) {
		run_error(run, "%s",
			  error ? error->message : format("zero tests in %s", run->build->list));
		return false;
	}
	plan_find_unmatched(run->listed, run->cases, run->record->unmatched);
	array_for_each(const char, pattern, run->record->unmatched)
		if (!run->quiet)
			progress_say(run->progress, "%s", plan_advice(run->listed, pattern));
	g_ptr_array_extend_and_steal(run->tests,
				     plan_select(run->listed, run->cases, run->shard, run->shards));
	if (run->hashes && !plan_is_ordered(run->tests))
		hints_apply(run->tests, hints_path(run), run->hashes);
	array_for_each(struct planned, test, run->tests)
		run_expect(run, test, repro_line(run, test->line.name));
	run->progress->done = run->progress->failed = 0;
	run->progress->total = run->tests->len;
	return run->tests->len;
}

void run_end(struct run *run)
{
	unsigned int counts[OUTCOME_COUNT] = { 0 };
	unsigned int missing = 0, aside = 0;

	array_for_each(struct planned, test, run->tests) {
		run_settle(run, test);
		aside += test->line.aside && test->result.outcome != OUTCOME_SKIP;
		missing += !test->result.attempts ||
			   (test->result.attempts < run->repeat && !test->result.failures);
	}
	record_count(run->record, counts);
	if (run->stopped)
		run_error(run, "stopped at the first failure; %u of %u tests did not run", missing,
			  run->tests->len);
	else if (interruption())
		run_error(run, "interrupted");
	else if (missing)
		run_error(run, "incomplete plan: %u of %u tests did not run", missing,
			  run->tests->len);
	else if (!run->cases && !run->shards && counts[OUTCOME_SKIP] &&
		 counts[OUTCOME_SKIP] + aside == run->tests->len)
		run_error(run, "every test was skipped");
	if (run->hashes)
		hints_save(run->tests, hints_path(run),
			   missing || run->cases || run->shards ? NULL : run->hashes);
	run->record->seconds = seconds_now() - run->start;
	record_write(run->record, run_path(run, RECORD_FILE));
	remove_tree(run->work);
}
