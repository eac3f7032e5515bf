// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The lifetime of a struct code. */
#include "lib/code/code.h"

void code_open(struct code *code, const struct image *image,
	       const struct kernel_edges *kernel_edges, struct budget *budget)
{
	*code = (struct code){ image, kernel_edges, budget, .language = &usual_language };
	registers_init(&code->regs, image->arch, code->language);
}

void code_close(struct code *code)
{
	vec_free(&code->parts);
	vec_free(&code->replacements);
	vec_free(&code->steps);
	vec_free(&code->ops);
	vec_free(&code->guide);
	vec_free(&code->hidden_edges);
	vec_free(&code->tables);
	vec_free(&code->table_targets);
	vec_free(&code->blocks);
	vec_free(&code->edges);
	vec_free(&code->preds);
	vec_free(&code->succs);
	vec_free(&code->order);
}

void code_start(struct code *code, const struct language *language)
{
	if (!language->c_registers || !code->language->c_registers)
		registers_init(&code->regs, code->image->arch, language);
	code->language = language;
	code->parts.count = code->replacements.count = 0;
	code->steps.count = code->ops.count = code->guide.count = 0;
	code->hidden_edges.count = code->tables.count = code->table_targets.count = 0;
	code->blocks.count = code->written = code->access_count = 0;
	code->too_long = false;
}
