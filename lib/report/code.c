// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Keeps the files and instructions that samples lie in, and gives each instruction its target. */
#include "lib/api.h"
#include "lib/report/report.h"

struct sampled_file *report_file(struct dws_report *report, const struct dws_site *site)
{
	struct sampled_file *file = table_find(&report->file_table, (uintptr_t)site->path);

	if (file)
		return file;
	file = report_intern(
		report, &report->file_table,
		&(struct sampled_file){ (uintptr_t)site->path, site->object, .path = site->path },
		sizeof(*file));
	if (!file || !vec_push(&report->files, file)) {
		report->arena.failed = true;
		return NULL;
	}
	report_expect_file(report, file);
	return file;
}

struct sampled_code *report_code(struct dws_report *report, const struct dws_site *site, bool shift)
{
	uint64_t key = hash_pointer(hash_pointer(shift, site->object), site->path);
	struct sampled_code *code, entry;

	key = hash_pointer(hash_name(key, site->section), site->symbol);
	key = hash_number(key, site->path ? site->elf_address : site->symbol_offset);
	code = table_find(&report->codes, key);
	if (code)
		return code;
	entry = (struct sampled_code){
		.key = key,
		.object = site->object,
		.symbol = site->symbol,
		.symbol_offset = site->symbol_offset,
		.address = site->path ? site->elf_address : 0,
		.shift = shift ? SHIFT_WANTED : SHIFT_NONE,
	};
	if (site->path)
		entry.file = report_file(report, site);
	else
		entry.target = target_untyped(report, site->kernel ? "no-vmlinux" : "no-binary");
	code = report_intern(report, &report->codes, &entry, sizeof(entry));
	if (code && code->file)
		report_push(report, &code->file->unresolved,
			    (struct unresolved_code){ .code = code, .section = site->section });
	return report->arena.failed ? NULL : code;
}

struct visit {
	struct dws_report *report;
	struct sampled_code *code;
};

/* A function's cold part has a symbol of its own. */
static void move_to_access(const struct visit *visit, const struct dws_access *access)
{
	struct sampled_code *code = visit->code;

	if (access->symbol && access->pc - access->symbol_offset != code->pc - code->symbol_offset)
		code->symbol = arena_format(&visit->report->arena, "%s", access->symbol);
	code->symbol_offset = access->symbol_offset;
	code->address = access->section ? access->section_offset : access->pc;
	code->pc = access->pc;
}

/* A sample counts once, so of an instruction's accesses the first that has a type takes it. */
static int take_access(const struct dws_access *access, void *context)
{
	struct visit *visit = context;
	struct sampled_code *code = visit->code;
	struct target *target = target_of_access(visit->report, code->file, access);

	if (!target)
		return 1;
	if (access->pc != code->pc)
		move_to_access(visit, access);
	if (!code->target)
		code->target = target;
	else if (target->stores && !code->target->stores)
		code->store = target;
	else if (code->target->reason)
		code->target = target;
	else
		code->target = target_joined(visit->report, code->target, target);
	return !code->target;
}

void report_take_answer(struct dws_report *report, const struct unresolved_code *answered)
{
	static const enum shift shifts[] = { [PRECEDING_FOUND] = SHIFT_DONE,
					     [PRECEDING_NONE] = SHIFT_NONE,
					     [PRECEDING_IN_DOUBT] = SHIFT_IN_DOUBT };
	const struct point *point = &answered->point;
	struct sampled_code *code = answered->code;

	if (code->file->reason || point->status) {
		code->target = target_untyped(report, code->file->reason ?: "not-code");
		return;
	}
	if (point->shift)
		code->shift = shifts[point->preceding];
	point_visit(code->file->object, point, take_access, &(struct visit){ report, code });
	if (!code->target)
		code->target = target_untyped(report, REASON_NO_ACCESS);
}
