// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Makes the row of an access, once the dataflow has converged. */
#include "lib/infer/frame.h"
#include "lib/infer/rules/go.h"
#include "lib/answer/resolve.h"

static bool is_frame_pointer(const struct analysis *an, uint8_t cell)
{
	return cell == an->regs.frame_pointer && read_cell(an, cell).kind == VALUE_FRAME;
}

static bool belongs_to_frame(struct analysis *an, const struct op *op, const struct value *address,
			     const struct resolution *resolution)
{
	if (op->stack_op)
		return true;
	if (!value_is_exact(address, VALUE_FRAME))
		return false;
	if (is_register_save(an, op, address->offset))
		return true;
	if (resolution->fits.count || resolution->reason != REASON_SPILL)
		return false;
	if (op->kind == OP_STORE && op->sum.base == an->regs.sp)
		push_or_fail(an, &an->stack_stores,
			     (struct stack_store){ an->rows->list.count, address->offset });
	return address->offset >= -(int64_t)an->regs.entry_cfa_offset;
}

void mark_arguments(struct analysis *an)
{
	vec_for_each(store, &an->stack_stores)
		if (is_write_only(an, store->offset))
			an->rows->list.at[store->row].status = DWS_STATUS_FRAME;
	an->stack_stores.count = 0;
}

static enum dws_access_kind kind_of(const struct op *op)
{
	if (op->kind == OP_UPDATE)
		return DWS_ACCESS_UPDATE;
	return op->kind == OP_LOAD ? DWS_ACCESS_LOAD : DWS_ACCESS_STORE;
}

static struct row row_of(const struct analysis *an, const struct step *step, const struct op *op)
{
	return (struct row){
		.pc = step->pc,
		.size = op->size,
		.kind = kind_of(op),
		.status = DWS_STATUS_UNKNOWN,
		.stack_based = op->sum.base == an->regs.sp,
	};
}

void add_unanswered_rows(struct analysis *an)
{
	vec_for_each(step, &an->steps) {
		for (const struct op *op = ops_of(an, step); op < ops_of(an, step) + step->op_count;
		     op++) {
			struct row row = row_of(an, step, op);

			row.reason = REASON_WORK_LIMIT;
			if (op_is_access(op))
				an->arena.failed |= !vec_push(&an->rows->list, row);
		}
	}
}

static void fill_typed(struct analysis *an, struct row *row, const struct value *address,
		       const struct resolution *resolution)
{
	const char *variable = resolution->variable;

	rows_answer(an->rows, row, &resolution->fits);
	row->status = row->answer_count > 1 ? DWS_STATUS_AMBIGUOUS : DWS_STATUS_TYPED;
	row->storage = resolution->storage;
	if (address->kind == VALUE_POINTER)
		variable = variable_holding(an, address);
	row->variable = rows_name(an->rows, variable);
}

void add_row(struct analysis *an, const struct op *op, const struct value *address,
	     struct resolution *resolution)
{
	struct row row = row_of(an, current_step(an), op);

	row.stack_based |= is_frame_pointer(an, op->sum.base);
	check_loop_bound(an, op, address, resolution);
	narrow(an, op, address, resolution);
	if (belongs_to_frame(an, op, address, resolution))
		resolution->status = DWS_STATUS_FRAME;
	if (resolution->status == DWS_STATUS_UNKNOWN && !an->self && address->kind <= VALUE_NUMBER)
		resolution->reason = REASON_NO_DEBUG_INFO;
	if (an->language->go && go_is_nil_check(an, op)) {
		resolution->status = DWS_STATUS_UNKNOWN;
		resolution->reason = REASON_NIL_CHECK;
	}
	row.status = resolution->status;
	if (row.status == DWS_STATUS_UNKNOWN)
		row.reason = resolution->reason;
	if (row.status == DWS_STATUS_TYPED)
		fill_typed(an, &row, address, resolution);
	if (an->rows->explain)
		row.explanation = rows_text(an->rows, explain(an, op, address, resolution));
	an->arena.failed |= !vec_push(&an->rows->list, row);
}
