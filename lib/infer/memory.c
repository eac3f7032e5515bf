// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Runs loads and stores: finds the value that a load gives, and what a store changes and shows. */
#include "lib/infer/rules/rules.h"

struct access {
	const struct op *op;
	uint32_t origin; /* of the value that it loads */
	struct value address;
	struct resolution resolution;
	bool resolved;
};

/*
 * gcc may place a variable in a register that already holds the address of a TLS descriptor. That
 * address must not take the variable's type.
 */
static bool is_tls_descriptor(const struct image *image, const struct value *address)
{
	const struct linked_word *word =
		value_is_exact(address, VALUE_ADDRESS) ?
			image_word_at(image, image_address(image, (uint64_t)address->offset)) :
			NULL;

	return word && word->kind == DYNAMIC_TLS_DESCRIPTOR;
}

static struct value address_of(struct analysis *an, const struct op *op)
{
	struct value address = value_settle(evaluate_sum(an, &op->sum));

	if (op->sum.scale == 1 && op->sum.index != CELL_NONE && !op->sum.index_bits)
		learn_sum(an, &op->sum, &address);
	if (value_is_exact(&address, VALUE_NUMBER) && !address.cast.type)
		address = value_constant(&an->domain, address.offset, false);
	if (address.cast.type && is_tls_descriptor(an->image, &address))
		address.cast = (struct view){ 0 };
	return address;
}

static bool try_cast(struct analysis *an, struct access *access, const struct probe *probe,
		     struct view cast, enum rule rule)
{
	struct value *base = &an->cells[access->op->sum.base];
	struct view old = base->cast;
	struct value address;

	if (!cast.type || !type_is_aggregate(cast.type) || cast.type == old.type ||
	    !uses_rule(&an->domain, rule))
		return false;
	base->cast = cast;
	address = address_of(an, access->op);
	base->cast = old;
	address.cast_rule = rule;
	resolve(an, &address, probe, access->op->kind == OP_STORE, &access->resolution);
	if (access->resolution.fits.count)
		access->address = address;
	return access->resolution.fits.count;
}

/* A value remembers one cast. If that does not fit, another variable or a certain use may. */
static void try_other_casts(struct analysis *an, struct access *access, const struct probe *probe)
{
	const struct value *base = &an->cells[access->op->sum.base];
	struct view view;

	for (const struct fact *fact = NULL; (fact = next_fact_on(an, base, fact, &view));)
		if (try_cast(an, access, probe, view, RULE_VARIABLE))
			return;
	if (base->origin && uses_rule(&an->domain, RULE_WIDER_USE))
		try_cast(an, access, probe,
			 view_moved(certain_use(an, base->origin), base->delta, 0), RULE_WIDER_USE);
}

static const struct resolution *resolution_of(struct analysis *an, struct access *access)
{
	const struct op *op = access->op;
	struct probe probe;

	if (access->resolved)
		return &access->resolution;
	probe = probe_for(an, op, &access->address);
	access->resolved = true;
	resolve(an, &access->address, &probe, op->kind == OP_STORE, &access->resolution);
	if (!access->resolution.fits.count && op->sum.base < an->regs->count &&
	    an->cells[op->sum.base].kind == VALUE_POINTER)
		try_other_casts(an, access, &probe);
	if (!access->resolution.fits.count &&
	    (access->address.kind == VALUE_POINTER || access->address.kind == VALUE_CHOICE)) {
		access->address.flags |= VALUE_BEYOND;
		resolve(an, &access->address, &probe, op->kind == OP_STORE, &access->resolution);
	}
	return &access->resolution;
}

/* The type of the one whole scalar that the access touches, or NULL. */
static const struct type *declared_type(struct analysis *an, struct access *access)
{
	const struct fits *fits = &resolution_of(an, access)->fits;

	return fits->count == 1 && fits->at->quality >= FIT_SIZE ? fits->at->leaf : NULL;
}

static struct value linked_value(const struct analysis *an, const struct linked_word *word)
{
	const struct image *image = an->image;

	switch (word->kind) {
	case DYNAMIC_RELATIVE:
	case DYNAMIC_SYMBOL:
		return value_constant(&an->domain, (int64_t)word->value, true);
	case DYNAMIC_TLS_FROM_TP:
		return value_at(VALUE_NUMBER, image->tls_start + (int64_t)word->value);
	case DYNAMIC_TLS_DESCRIPTOR:
		return value_at(VALUE_RESOLVER, image->tls_start + (int64_t)word->value);
	default:
		return value_unknown(REASON_NO_VARIABLE);
	}
}

/* Reads a word of the GOT or of a literal pool. */
static struct value read_constant(const struct analysis *an, const struct value *address)
{
	uint64_t at = image_address(an->image, (uint64_t)address->offset), number;
	const struct linked_word *word = image_word_at(an->image, at);

	if (word)
		return linked_value(an, word);
	if (!image_read(an->image, at, word_size(an), &number))
		return value_unknown(REASON_NO_VARIABLE);
	return value_constant(&an->domain, (int64_t)number, false);
}

/* Finds the start of the table that the access indexes, whatever the index is on this path. */
static bool find_table(struct analysis *an, const struct access *access, uint64_t *table)
{
	const struct op *op = access->op;
	struct value start = access->address;
	struct sum base = op->sum;

	if (base.index != CELL_NONE && base.scale == op->size) {
		base.index = CELL_NONE;
		base.scale = 0;
		if (op->size > 1 || base.pc_relative ||
		    read_cell(an, base.base).kind == VALUE_ADDRESS)
			start = evaluate_sum(an, &base);
	} else if ((base.index == CELL_NONE || base.scale == 1) && start.start && op->size &&
		   (start.stride ? start.stride % op->size == 0 : op->size < word_size(an))) {
		start.offset = (int64_t)((uint64_t)start.start + (uint64_t)base.disp);
	} else if (start.stride != op->size) {
		return false;
	}
	*table = image_address(an->image, (uint64_t)start.offset);
	return start.kind == VALUE_ADDRESS;
}

/* A switch's table has no variable, and a computed goto's table is an array of void pointers. */
static bool load_table_entry(struct analysis *an, struct access *access, struct value *entry)
{
	const struct type *type;
	struct table_load *load;
	uint64_t table, key;

	if (access->address.kind != VALUE_ADDRESS || !find_table(an, access, &table))
		return false;
	type = declared_type(an, access);
	if (access->resolution.status != DWS_STATUS_CONSTANT &&
	    (!type || type->kind != TYPE_POINTER || type->target->kind != TYPE_VOID))
		return false;
	key = hash_number(access->op->size, table);
	load = table_find(&an->table_loads, key);
	if (!load) {
		load = arena_copy(&an->budget->arena,
				  &(struct table_load){ key, table, access->op->size },
				  sizeof(*load));
		if (!load || !table_add(&an->table_loads, &load->key))
			return false;
	}
	*entry = (struct value){ .kind = VALUE_ENTRY,
				 .table = load,
				 .stride = 1,
				 .reason = type ? REASON_VOID_POINTER : REASON_NO_VARIABLE,
				 .flags = access->op->is_signed ? VALUE_SIGNED : 0 };
	return true;
}

static struct value load_word(struct analysis *an, struct access *access)
{
	const struct resolution *resolution = resolution_of(an, access);
	const struct value *address = &access->address;
	struct value loaded;

	if (an->image->kernel && load_kernel_base(an, address, resolution, &loaded))
		return loaded;
	if (resolution->fits.count) {
		loaded = value_of_members(an, address, &resolution->fits);
		if (loaded.kind != VALUE_UNKNOWN) {
			loaded.flags |=
				address->flags & (VALUE_GUESSED | VALUE_BEYOND) ? VALUE_GUESSED : 0;
			loaded.rules |= resolution->rules;
		}
		return loaded;
	}
	if (resolution->status == DWS_STATUS_CONSTANT && !address->stride)
		return read_constant(an, address);
	if (value_is_exact(address, VALUE_THREAD) && !address->offset &&
	    an->image->arch->code->tls_below_tp)
		return value_at(VALUE_THREAD, 0);
	loaded = value_unknown(resolution->reason);
	/* The word keeps the reason, for the rows that follow it, but may itself be anything. */
	if (loaded.reason == REASON_VOID_POINTER)
		loaded.flags = VALUE_MAY_BE_NUMBER;
	return loaded;
}

/* The slot remembers the value that it gives, so that all loads of it share one origin. */
static struct value load_slot(struct analysis *an, struct access *access)
{
	struct value *slot = slot_at(an, access->address.offset, true);
	const struct type *type;

	if (!slot)
		return load_word(an, access);
	an->frame.slots[slot - an->cells].loaded = true;
	type = slot->kind == VALUE_POINTER && !type_is_raw(slot->type) &&
			       !(slot->flags & VALUE_ENCLOSED) ?
		       NULL :
		       declared_type(an, access);
	if (!slot->origin) {
		if (slot->kind == VALUE_UNKNOWN)
			*slot = load_word(an, access);
		slot->origin = access->origin;
	}
	if (type)
		learn_declared(an, slot, type, RULE_VARIABLE);
	learn_located(an, access->op, &access->address, slot);
	return *slot;
}

/*
 * Whether @op moves a word that may be a pointer. A copy of unknown class counts if it goes through
 * a cell.
 */
static bool is_word(const struct analysis *an, const struct op *op)
{
	return op->size == word_size(an) &&
	       (op->reg_class == CLASS_INTEGER ||
		(op->reg_class == CLASS_VECTOR && min(op->dst, op->src) < CELL_OTHER));
}

/*
 * A pointer that starts as null is still null in the dataflow's first pass over a loop. What is
 * loaded through it with an index must not hide the type that later passes bring.
 */
static bool is_indexed_null(const struct value *address)
{
	return address->kind == VALUE_NUMBER && address->stride > 1 && !address->cast.type &&
	       address->offset >= 0 && address->offset < MAX_NULL_OFFSET;
}

static struct value load(struct analysis *an, struct access *access)
{
	const struct value *address = &access->address;
	const struct op *op = access->op;
	struct value loaded;

	if (address->kind == VALUE_NONE || value_is_null_like(address) || is_indexed_null(address))
		return value_at(VALUE_NONE, 0);
	if (load_table_entry(an, access, &loaded))
		return loaded;
	if (!is_word(an, op) && op->reg_class != CLASS_INTEGER)
		return value_unknown(REASON_INSTRUCTION);
	/*
	 * Code that keeps an int on the stack is unoptimised. It subtracts an index's bias before
	 * it extends the index, so the index starts at 0.
	 */
	if (!is_word(an, op))
		return value_is_exact(address, VALUE_FRAME) ? value_from_zero(1) :
							      value_any_number(1);
	if (!value_is_exact(address, VALUE_FRAME)) {
		loaded = load_word(an, access);
		note_virtual_load(an, access->origin, address, &access->resolution.fits, &loaded);
		learn_located(an, op, address, &loaded);
		return loaded;
	}
	if (is_register_save(an, op, address->offset))
		return value_unknown(REASON_NO_LOCATION);
	return load_slot(an, access);
}

static struct value stored_value(const struct analysis *an, const struct op *op)
{
	if (op->kind == OP_UPDATE || op->conditional)
		return value_unknown(REASON_ARITHMETIC);
	return stored_operand(an, op);
}

static void store_in_frame(struct analysis *an, const struct access *access, struct value value)
{
	const struct op *op = access->op;
	int64_t offset = access->address.offset;
	struct value *slot;

	if (access->address.stride || !op->size) {
		note_escape(an, &access->address);
		forget_escaped_slots(an);
		return;
	}
	/* Code that is not optimised steps a loop's counter in its slot. */
	slot = op->kind == OP_UPDATE ? slot_at(an, offset, false) : NULL;
	if (slot && slot->kind == VALUE_NUMBER && !(slot->flags & VALUE_LOOSE))
		value = value_from_zero(1);
	forget_slots(an, offset, op->size);
	if (!is_word(an, op) || is_register_save(an, op, offset))
		return;
	slot = slot_at(an, offset, true);
	if (slot)
		*slot = value;
}

/*
 * Gives a stored value the type of its destination. That type is only as certain as the
 * destination's, and rests on the same rules.
 */
static void learn_stored(struct analysis *an, struct value *holder, const struct type *type,
			 const struct access *access)
{
	const struct value before = *holder;

	learn_declared(an, holder, type, RULE_STORE);
	if (before.kind == holder->kind && before.type == holder->type)
		return;
	for (struct value *copy = an->cells; copy < an->cells + an->cell_count; copy++) {
		if (copy != holder && (!holder->origin || copy->origin != holder->origin ||
				       copy->kind != holder->kind))
			continue;
		copy->rules |= access->resolution.rules;
		copy->flags |= access->address.flags & VALUE_GUESSED;
	}
}

/* What a program stores in a typed place has that type. */
static void store(struct analysis *an, struct access *access)
{
	const struct op *op = access->op;
	struct value value;

	if (op->kind == OP_STORE && op->src < an->regs->count && is_word(an, op) && !op->stack_op) {
		struct value *holder = &an->cells[op->src];
		bool spills = holder->kind == VALUE_POINTER && !type_is_raw(holder->type) &&
			      access->address.kind == VALUE_FRAME;
		const struct type *type =
			spills || value_is_null_like(holder) ? NULL : declared_type(an, access);
		const struct fits *fits = &access->resolution.fits;

		/* A word that fits an integer best may still be half of a wider member. */
		if (type && !fits->by_class && (!fits->in_union || type->kind == TYPE_POINTER))
			learn_stored(an, holder, type, access);
		else if (fits->in_union)
			note_treatment(an, holder, TREATED_AS_WHOLE);
	}
	note_change(an, &access->address, false);
	value = stored_value(an, op);
	if (access->address.kind == VALUE_FRAME)
		store_in_frame(an, access, value);
	else if (access->address.kind != VALUE_ADDRESS)
		forget_escaped_slots(an);
	if (op->src == an->regs->sp)
		note_escape(an, &value);
}

/*
 * Loads the word again, once the code around the load has chosen a member of the union. In a loop,
 * the result counts only for the load's own block.
 */
static struct value load_chosen(struct analysis *an, struct access *access)
{
	struct value loaded;

	access->resolution.fits.by_class = access->resolution.fits.of_relatives = false;
	loaded = load_word(an, access);
	if (loaded.kind != VALUE_UNKNOWN)
		loaded.flags |= VALUE_GUESSED;
	return loaded;
}

struct value run_access(struct analysis *an, const struct op *op, unsigned int nth)
{
	struct value loaded = value_unknown(REASON_INSTRUCTION);
	struct access access;

	recall_use(an, op->sum.base, !op->stack_op);
	if (op->sum.scale == 1)
		recall_use(an, op->sum.index, false);
	access.op = op;
	access.origin = step_origin(an->step, nth);
	access.address = address_of(an, op);
	access.resolved = false;
	resolve_nothing(&access.resolution);
	if (op->kind != OP_STORE && op->dst != CELL_NONE && op->dst != CELL_OTHER)
		loaded = load(an, &access);
	if (an->round == ROUND_ANSWER) {
		if (!op->stack_op)
			resolution_of(an, &access);
		an->answer(an->context, op, &access.address, &access.resolution);
		if ((loaded.flags & VALUE_FROM_UNION) && is_word(an, op) &&
		    access.resolution.fits.count == 1 &&
		    (access.resolution.rules & (RULE(RULE_TAG) | RULE(RULE_UNION_COMPANY))))
			loaded = load_chosen(an, &access);
	}
	if (!loaded.source && access.resolution.fits.count && value_is_bare(&loaded))
		loaded.source = access_number(current_step(an), op) + 1;
	if (op->kind != OP_LOAD)
		store(an, &access);
	if (op->sum.base < an->regs->count && (an->cells[op->sum.base].flags & VALUE_DOUBTS))
		learn_from_access(an, op, &resolution_of(an, &access)->fits);
	return loaded;
}
