// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Makes the row of an access, once the dataflow has converged. */
#include "lib/types/frame.h"
#include "lib/types/resolve.h"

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
	return address->offset >= -(int64_t)an->image->arch->code->entry_cfa_offset ||
	       (op->kind == OP_STORE && op->sum.base == an->regs.sp &&
		is_write_only(an, address->offset));
}

/* A compiler may load a whole word for the sake of its first member. */
static bool is_wide_load(const struct op *op, const struct fits *fits)
{
	return op->kind == OP_LOAD && op->size <= sizeof(uint64_t) && fits->count == 1 &&
	       fits->at->quality == FIT_SPAN && fits->at->leaf->kind == TYPE_STRUCT;
}

static void narrow_by_mask(struct analysis *an, const struct op *op, const struct value *address,
			   struct resolution *resolution)
{
	struct probe probe = { bits_in_use(an, op), op->size, op->reg_class, false };

	if (probe.mask)
		resolve(an, address, &probe, op->kind == OP_STORE, resolution);
}

static bool points_to(const struct fit *fit, struct view use)
{
	return fit->quality >= FIT_SIZE && fit->leaf->kind == TYPE_POINTER &&
	       view_contains((struct view){ .type = type_target(fit->leaf) }, use);
}

/* Of a union's members, keeps the pointers to what the value is known or used as. */
static void narrow_by_value(struct analysis *an, const struct op *op, struct fits *fits)
{
	struct view use = { 0 };
	size_t kept = 0;

	if (op->kind == OP_LOAD) {
		use = later_use(an, step_origin(an->step, op - ops_of(an, current_step(an))));
	} else if (op->kind == OP_STORE && op->src < an->regs.count) {
		if (an->cells[op->src].kind == VALUE_POINTER)
			use = view_of(&an->cells[op->src]);
	}
	for (size_t i = 0; use.type && i < fits->count; i++)
		if (points_to(&fits->at[i], use))
			fits->at[kept++] = fits->at[i];
	if (kept)
		fits->count = kept;
}

static enum dws_access_kind kind_of(const struct op *op)
{
	if (op->kind == OP_UPDATE)
		return DWS_ACCESS_UPDATE;
	return op->kind == OP_LOAD ? DWS_ACCESS_LOAD : DWS_ACCESS_STORE;
}

struct row row_of(const struct analysis *an, const struct step *step, const struct op *op)
{
	return (struct row){
		.pc = step->pc,
		.size = op->size,
		.kind = kind_of(op),
		.status = DWS_STATUS_UNKNOWN,
		.stack_based = op->sum.base == an->regs.sp,
	};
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
	row->variable = rows_text(an->rows, variable);
}

void add_row(struct analysis *an, const struct op *op, const struct value *address,
	     struct resolution *resolution)
{
	struct row row = row_of(an, current_step(an), op);

	row.stack_based |= is_frame_pointer(an, op->sum.base);
	if (resolution->fits.bit_fields || is_wide_load(op, &resolution->fits))
		narrow_by_mask(an, op, address, resolution);
	if (resolution->fits.count > 1)
		narrow_by_value(an, op, &resolution->fits);
	if (belongs_to_frame(an, op, address, resolution))
		resolution->status = DWS_STATUS_FRAME;
	if (resolution->status == DWS_STATUS_UNKNOWN && !an->self && address->kind <= VALUE_NUMBER)
		resolution->reason = REASON_NO_DEBUG_INFO;
	row.status = resolution->status;
	if (row.status == DWS_STATUS_UNKNOWN)
		row.reason = resolution->reason;
	if (row.status == DWS_STATUS_TYPED)
		fill_typed(an, &row, address, resolution);
	if (an->rows->explain)
		row.explanation = rows_text(an->rows, explain(an, op, address, resolution));
	an->arena.failed |= !vec_push(&an->rows->list, row);
}
