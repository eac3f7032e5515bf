// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Makes the row of an access, once the dataflow has converged. */
#include "lib/answer/analyst.h"

static bool is_frame_pointer(const struct analysis *an, uint8_t cell)
{
	return cell == an->regs->frame_pointer && read_cell(an, cell).kind == VALUE_FRAME;
}

static bool belongs_to_frame(struct analyst *analyst, const struct question *question, size_t row)
{
	const struct resolution *resolution = question->resolution;
	const struct value *address = question->address;
	const struct op *op = question->op;
	struct analysis *an = question->an;

	if (op->stack_op)
		return true;
	if (!value_is_exact(address, VALUE_FRAME))
		return false;
	if (is_register_save(an, op, address->offset))
		return true;
	if (resolution->fits.count || resolution->reason != REASON_SPILL)
		return false;
	if (op->kind == OP_STORE && op->sum.base == an->regs->sp)
		push_or_fail(an->budget, &analyst->stack_stores,
			     (struct stack_store){ row, address->offset });
	return address->offset >= -(int64_t)an->regs->entry_cfa_offset;
}

void mark_arguments(struct analyst *analyst)
{
	vec_for_each(store, &analyst->stack_stores)
		if (is_write_only(&analyst->analysis, store->offset))
			analyst->rows->at[store->row].status = DWS_STATUS_FRAME;
	analyst->stack_stores.count = 0;
}

static enum dws_access_kind kind_of(const struct op *op)
{
	if (op->kind == OP_UPDATE)
		return DWS_ACCESS_UPDATE;
	return op->kind == OP_LOAD ? DWS_ACCESS_LOAD : DWS_ACCESS_STORE;
}

static struct row row_of(const struct code *code, const struct step *step, const struct op *op)
{
	return (struct row){
		.pc = step->pc,
		.size = op->size,
		.kind = kind_of(op),
		.status = DWS_STATUS_UNKNOWN,
		.stack_based = op->sum.base == code->regs.sp,
	};
}

void add_unanswered_rows(const struct code *code, void *context)
{
	struct analyst *analyst = context;

	vec_for_each(step, &code->steps) {
		for_each_op(op, step) {
			struct row row = row_of(code, step, op);

			row.reason = REASON_WORK_LIMIT;
			if (op_is_access(op))
				note_success(code->budget, vec_push(analyst->rows, row));
		}
	}
}

static void fill_typed(struct answer_store *store, const struct question *question, struct row *row)
{
	const struct resolution *resolution = question->resolution;
	const char *variable = resolution->variable;

	store_answers(store, row, &resolution->fits);
	row->status = row->answer_count > 1 ? DWS_STATUS_AMBIGUOUS : DWS_STATUS_TYPED;
	row->storage = resolution->storage;
	row->stride = question->address->stride;
	if (question->address->kind == VALUE_POINTER)
		variable = variable_holding(question->an, question->address);
	row->variable = store_name(store, variable);
}

static void settle_status(struct analyst *analyst, const struct question *question, size_t row)
{
	struct resolution *resolution = question->resolution;
	const struct analysis *an = question->an;

	if (belongs_to_frame(analyst, question, row))
		resolution->status = DWS_STATUS_FRAME;
	if (resolution->status == DWS_STATUS_UNKNOWN && !an->callees->self &&
	    question->address->kind <= VALUE_NUMBER)
		resolution->reason = REASON_NO_DEBUG_INFO;
	if (an->code->language->go && uses_rule(&an->domain, RULE_NIL_CHECK) &&
	    go_is_nil_check(an, question->op)) {
		resolution->status = DWS_STATUS_UNKNOWN;
		resolution->reason = REASON_NIL_CHECK;
		resolution->rules = RULE(RULE_NIL_CHECK);
	}
}

void write_row(void *context, const struct op *op, const struct value *address,
	       struct resolution *resolution)
{
	struct analyst *analyst = context;
	struct analysis *an = &analyst->analysis;
	const struct question question = {
		an, op, address, resolution, &analyst->write_back, &analyst->notes
	};
	size_t number = analyst->first_row + access_number(current_step(an), op);
	struct row *row = &analyst->rows->at[number];

	if (row->explanation)
		free(row->explanation);
	*row = row_of(an->code, current_step(an), op);
	row->stack_based |= is_frame_pointer(an, op->sum.base);
	check_loop_bound(an, op, address, resolution);
	narrow(&question);
	narrow_to_element(&question);
	narrow_to_part(&question);
	settle_status(analyst, &question, number);
	row->status = resolution->status;
	if (row->status == DWS_STATUS_TYPED || row->status == DWS_STATUS_UNKNOWN)
		row->rules = resolution->rules;
	if (row->status == DWS_STATUS_UNKNOWN)
		row->reason = resolution->reason;
	if (row->status == DWS_STATUS_TYPED)
		fill_typed(&analyst->store, &question, row);
	note_source(analyst, &question, number);
	if (analyst->options.explain) {
		row->explanation = explain(&question, row->rules);
		note_success(an->budget, row->explanation);
	}
}
