// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads mapping symbols. Without them, a function's symbol or else its bytes give its mode. */
#include "lib/elf/code_map.h"

/* An empty run of data may start at the same address as code. The code's mark then sorts last. */
static int by_address(const void *left, const void *right)
{
	const struct code_mark *a = left, *b = right;

	return compare(a->address, b->address) ?: compare(b->mode, a->mode);
}

bool code_map_read(struct image *image)
{
	const struct code_modes *modes = image->arch->code ? image->arch->code->modes : NULL;
	int count = modes ? dwfl_module_getsymtab(image->module) : 0;

	for (int i = 1; i < count; i++) {
		const struct section *section;
		struct code_mark mark;
		GElf_Addr placed;
		GElf_Word number;
		GElf_Sym sym;
		const char *name = dwfl_module_getsym_info(image->module, i, &sym, &placed, &number,
							   NULL, NULL);

		/* Debug sections have mapping symbols too, for which libdwfl gives section -1. */
		if (!name || number == (GElf_Word)-1 || !modes->mapping_symbol(name, &mark.mode))
			continue;
		mark.address = image->relocatable ? placed : sym.st_value;
		section = image_section_at(image, mark.address);
		if (section && section->code &&
		    (!image->relocatable || section->number == number) &&
		    !vec_push(&image->marks, mark))
			return false;
	}
	vec_sort(&image->marks, by_address);
	return true;
}

/*
 * A linker may join objects that have mapping symbols with objects that have lost them. So a mark
 * does not hold for a later function whose symbol shows another mode.
 */
static bool is_contradicted(const struct code_mark *mark, const struct symbol *function)
{
	return function && function->address > mark->address && function->mode != mark->mode;
}

struct code_run code_run_at(const struct image *image, const struct section *section, uint64_t pc,
			    uint64_t limit)
{
	const struct code_modes *modes = image->arch->code->modes;
	struct code_run run = { .end = limit };
	const struct code_mark *mark;
	const struct symbol *function;
	size_t after;

	if (!modes)
		return run;
	after = vec_count_up_to(&image->marks, address, pc);
	if (after < image->marks.count)
		run.end = min(limit, image->marks.at[after].address);
	mark = after ? &image->marks.at[after - 1] : NULL;
	function = image_symbol_at(image, pc);
	function = function && function->function ? function : NULL;
	run.may_hide_data =
		!mark || mark->address < section->address || is_contradicted(mark, function);
	if (!run.may_hide_data)
		run.mode = mark->mode;
	else if (function)
		run.mode = function->mode;
	else
		run.mode = modes->guess_mode(section->bytes + (pc - section->address), run.end - pc,
					     pc);
	return run;
}

uint32_t code_mode_at(const struct image *image, uint64_t pc)
{
	const struct section *section = image_section_at(image, pc);

	if (!section || !section->code)
		return MODE_DATA;
	return code_run_at(image, section, pc, section->address + section->size).mode;
}
