// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Opens the files that samples lie in, and finds the access of each sampled instruction. */
#include <dwarf.h>
#include <string.h>

#include "lib/api.h"
#include "lib/object/routine.h"
#include "lib/profile/report.h"
#include "lib/types/preceding.h"
#include "util/sort.h"

static void note_debug_info(const char *message, void *context)
{
	struct dws_report *report = context;
	struct dws_note note = { "debug-info",
				 .message = arena_format(&report->arena, "%s", message) };

	report_push(report, &report->notes, note);
}

static void give_up_file(struct dws_report *report, struct sampled_file *file,
			 const struct dws_error *error)
{
	report->arena.failed |= error->code == -ENOMEM;
	file->reason = error->code == -ENODATA ? "no-debug-info" : "unsupported";
	file->problem = arena_format(&report->arena, "%s", error->message);
}

struct sampled_file *report_file(struct dws_report *report, const struct dws_site *site)
{
	struct sampled_file *file = table_find(&report->file_table, (uintptr_t)site->path);
	struct sampled_file entry = { (uintptr_t)site->path, site->object, .path = site->path };
	struct dws_object_options options = {
		.size = sizeof(options),
		.debug_path = dws_recording_info(report->recording)->debug_path,
		.warn = note_debug_info,
		.context = report,
	};
	struct dws_error error;

	if (file)
		return file;
	file = report_intern(report, &report->file_table, &entry, sizeof(entry));
	if (!file || !vec_push(&report->files, file)) {
		report->arena.failed = true;
		return NULL;
	}
	if (dws_object_open(file->path, &options, &file->object, &error))
		give_up_file(report, file, &error);
	return file;
}

/* Why the code at @site can have no type, or NULL. Sets @code's file and pc. */
static const char *place_code(struct dws_report *report, const struct dws_site *site,
			      struct sampled_code *code)
{
	if (!site->path)
		return site->kernel ? "no-vmlinux" : "no-binary";
	code->file = report_file(report, site);
	if (!code->file)
		return NULL;
	if (!code->file->object)
		return code->file->reason;
	if (dws_object_code_address(code->file->object, site->section, site->elf_address,
				    &code->pc))
		return "not-code";
	return NULL;
}

struct sampled_code *report_code(struct dws_report *report, const struct dws_site *site, bool shift)
{
	uint64_t key = hash_pointer(hash_pointer(shift, site->object), site->path);
	struct sampled_code *code, entry;
	const char *reason;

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
	reason = place_code(report, site, &entry);
	entry.target = reason ? target_untyped(report, reason) : NULL;
	code = report_intern(report, &report->codes, &entry, sizeof(entry));
	if (code && !reason)
		report_push(report, &report->unresolved, (struct unresolved_code){ .code = code });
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

static int walk_instruction(struct visit *visit, uint64_t pc, struct dws_error *error)
{
	visit->code->target = visit->code->store = NULL;
	return dws_types_range(visit->code->file->object, pc, pc + 1, NULL, take_access, visit,
			       error);
}

static int shift_back(struct visit *visit, struct dws_error *error)
{
	struct sampled_code *code = visit->code;
	uint64_t access;

	switch (preceding_access(code->file->object, code->pc, &access)) {
	case PRECEDING_FOUND:
		code->shift = SHIFT_DONE;
		return walk_instruction(visit, access, error);
	case PRECEDING_NONE:
		code->shift = SHIFT_NONE;
		code->target = code->store = NULL;
		return 0;
	default:
		code->shift = SHIFT_IN_DOUBT;
		return 0;
	}
}

static void resolve_code(struct dws_report *report, struct sampled_code *code)
{
	struct visit visit = { report, code };
	struct dws_error error;
	int status = walk_instruction(&visit, code->pc, &error);

	if (!status && code->shift == SHIFT_WANTED)
		status = shift_back(&visit, &error);
	if (status == -EILSEQ || status == -ERANGE) {
		code->target = target_untyped(report, "not-code");
	} else if (status < 0) {
		give_up_file(report, code->file, &error);
		code->target = target_untyped(report, code->file->reason);
	} else if (!code->target) {
		code->target = target_untyped(report, REASON_NO_ACCESS);
	}
}

/* By function first, or one with samples in its hot and its cold part would be analysed twice. */
static int by_place(const void *left, const void *right)
{
	const struct unresolved_code *a = left, *b = right;

	return compare(a->function, b->function) ?:
		       (a->code->file != b->code->file ? strcmp(a->code->file->path, b->code->file->path) : 0) ?:
		       compare(a->code->pc, b->code->pc);
}

/* Code that has no function counts as the first of its unit. */
static uint64_t function_of(const struct sampled_code *code)
{
	struct routine routine = { 0 };

	routine_at(&code->file->object->debug, code->pc, &routine);
	return (uint64_t)routine.die.unit << 32 | routine.die.distance;
}

void report_resolve_codes(struct dws_report *report)
{
	vec_for_each(next, &report->unresolved)
		next->function = function_of(next->code);
	vec_sort_by(&report->unresolved, function, by_place);
	vec_for_each(next, &report->unresolved)
		if (!report->arena.failed)
			resolve_code(report, next->code);
	report->unresolved.count = 0;
}

static const char *compilation_folder(struct dws_object *object, uint64_t pc)
{
	Dwarf_Die skeleton = { 0 }, die;
	Dwarf_Attribute attr;
	struct range around;

	debug_unit_die(&object->debug, index_unit_at(&object->index, pc, &around), &skeleton, &die);
	return dwarf_formstring(dwarf_attr(&skeleton, DW_AT_comp_dir, &attr));
}

void report_source_line(struct dws_report *report, const struct sampled_code *code,
			struct dws_row *row)
{
	struct dws_object *object = code->file ? code->file->object : NULL;
	const char *folder;

	if (!object || dws_object_line(object, code->pc, &row->file, &row->line))
		return;
	folder = *row->file == '/' ? NULL : compilation_folder(object, code->pc);
	if (folder && *folder == '/')
		row->file = arena_format(&report->arena, "%s/%s", folder, row->file);
}
