// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Keeps the instructions that samples lie in, and gives each its target. */
#include "lib/api.h"
#include "lib/report/report.h"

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
			    (struct unresolved_code){ .serial = report->codes.count,
						      .code = code,
						      .section = site->section });
	return report->arena.failed ? NULL : code;
}

void code_move(struct sampled_code *code, uint64_t pc)
{
	const struct image *image = &code->file->object->image;
	const struct section *section = image->relocatable ? image_section_at(image, pc) : NULL;

	code->address = section ? pc - section->address : pc;
	code->pc = pc;
}

/* A function's cold part has a symbol of its own. Most accesses lie just before their sample. */
static void move_to_access(struct dws_report *report, struct sampled_code *code, uint64_t pc)
{
	const struct image *image = &code->file->object->image;
	uint64_t start = code->pc - code->symbol_offset;

	/* The sections of a module are not as far apart at run time as in the library's layout. */
	if (!image->relocatable || image_section_at(image, pc) == image_section_at(image, code->pc))
		code->moved = (int64_t)(pc - code->pc);
	if (pc < start || pc > code->pc) {
		const struct symbol *symbol = image_function_at(image, pc);

		if (symbol && symbol->address != start)
			code->symbol =
				arena_format(&report->arena, "%s",
					     readable_name(&report->arena, symbol->name) ?: "");
		start = symbol ? symbol->address : pc;
	}
	code->symbol_offset = pc - start;
	code_move(code, pc);
}

/* A sample counts once, so it goes to the first access of the instruction that has a type. */
static void take_access(struct dws_report *report, struct sampled_code *code, struct target *target)
{
	if (!code->target)
		code->target = target;
	else if (target->stores && !code->target->stores)
		code->store = target;
	else if (code->target->reason)
		code->target = target;
	else
		code->target = target_joined(report, code->target, target);
}

static void take_accesses(struct dws_report *report, struct sampled_code *code,
			  const struct digest *digest, uint64_t pc)
{
	struct access_list accesses = accesses_in(digest, (struct range){ pc, pc + 1 });

	if (accesses.count && pc != code->pc)
		move_to_access(report, code, pc);
	vec_for_each(access, &accesses) {
		struct target *target = target_of_verdict(report, code->file, access->verdict);

		if (target && !report->arena.failed)
			take_access(report, code, target);
	}
}

/* On x86, a call stores the return address on the stack, and a return loads it from there. */
static struct target *target_of_implicit(struct dws_report *report, const struct sampled_code *code)
{
	const struct image *image = &code->file->object->image;
	struct verdict verdict = { .reason = "frame", .size = image->arch->word_size };
	struct insn insn;

	if (!image_decode(image, code->pc, &insn) ||
	    (insn.flow != FLOW_CALL && insn.flow != FLOW_RETURN))
		return NULL;
	verdict.kind = insn.flow == FLOW_CALL ? DWS_ACCESS_STORE : DWS_ACCESS_LOAD;
	verdict.key = hash_number(hash_name(verdict.size, "return address"), verdict.kind);
	return target_of_verdict(report, code->file, &verdict);
}

void report_take_answer(struct dws_report *report, struct sampled_code *code,
			const struct point *point)
{
	static const enum shift shifts[] = { [PRECEDING_FOUND] = SHIFT_DONE,
					     [PRECEDING_NONE] = SHIFT_NONE,
					     [PRECEDING_IN_DOUBT] = SHIFT_IN_DOUBT };
	const bool shifts_it = code->shift == SHIFT_WANTED;

	code->digest = point ? point->digest : NULL;
	if (!point || point->status != POINT_ANSWERED) {
		code->target = target_untyped(report, code->file->reason ?: "not-code");
		return;
	}
	if (shifts_it)
		code->shift = shifts[point->landing.preceding];
	if (code->shift == SHIFT_DONE)
		take_accesses(report, code, point->digest, point->landing.access);
	else if (!shifts_it || code->shift == SHIFT_IN_DOUBT)
		take_accesses(report, code, point->digest, point->landing.pc);
	if (!code->target && code->counted)
		code->target = target_of_implicit(report, code);
	if (!code->target)
		code->target = target_untyped(report, REASON_NO_ACCESS);
}

struct target *target_from_code(const struct tally *tally)
{
	const struct sampled_code *code = tally->code;

	return tally->memory.op == DWS_MEMORY_STORE && code->store ? code->store : code->target;
}
