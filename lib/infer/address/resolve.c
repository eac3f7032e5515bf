// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the object that an address points into, and fits the access to its members. */
#include "lib/dwarf/globals.h"
#include "lib/infer/address/request.h"

/* An object that holds the first byte of an access. */
struct target {
	struct view view;
	const char *variable;
	uint64_t room; /* from that byte to the end of a variable */
	bool repeats;
	rule_set rules; /* that found the variable */
};

static size_t global_target(const struct global *global, uint64_t address, uint32_t stride,
			    enum rule rule, struct target *target)
{
	*target = (struct target){
		.view = { global->type, view_offset((int64_t)(address - global->address)), stride },
		.variable = global->name,
		.room = global->extent.end - address,
		.rules = RULE(rule),
	};
	return 1;
}

static size_t image_target(struct analysis *an, const struct value *value, struct target *target)
{
	uint64_t address = image_address(an->image, (uint64_t)value->offset);
	const struct section *section = image_section_at(an->image, address);
	bool percpu = value->kind == VALUE_PERCPU;
	struct global global;

	/* Address 0 is an operand that was never relocated. */
	if ((section && percpu && !section->percpu) || (!percpu && !address) ||
	    !global_at(an->domain.home, address, &global))
		return 0;
	return global_target(&global, address, value->stride, RULE_GLOBAL, target);
}

static size_t thread_target(struct analysis *an, const struct value *value, struct target *target)
{
	uint64_t offset = image_address(an->image, (uint64_t)value->offset - an->image->tls_start);
	struct global global;

	if (!thread_local_at(an->domain.home, offset, &global))
		return 0;
	return global_target(&global, offset, value->stride, RULE_THREAD_LOCAL, target);
}

static size_t frame_targets(struct analysis *an, const struct value *value, bool store,
			    struct target targets[MAX_OCCUPANTS])
{
	struct occupant occupants[MAX_OCCUPANTS];
	size_t count = occupants_of(an, value->offset, store, occupants);

	for (size_t i = 0; i < count; i++) {
		const struct variable *variable = occupants[i].variable;

		targets[i] = (struct target){
			.view = { variable->type, view_offset(value->offset - occupants[i].address),
				  value->stride },
			.variable = an->round == ROUND_ANSWER ? variable_name(variable) : NULL,
			.room = (uint64_t)(occupants[i].extent.end - value->offset),
			.rules = RULE(RULE_STACK) |
				 (occupants[i].is_nearby ? RULE(RULE_STACK_NEARBY) : 0),
		};
	}
	return count;
}

_Static_assert(MAX_CHOICES <= MAX_OCCUPANTS, "one array holds either");

static size_t find_targets(struct analysis *an, const struct value *value, bool store,
			   struct target targets[MAX_OCCUPANTS])
{
	switch (value->kind) {
	case VALUE_POINTER:
		*targets = (struct target){ view_of(value), NULL, UINT64_MAX,
					    !type_is_link(value->type), 0 };
		return 1;
	case VALUE_CHOICE:
		for (size_t i = 0; i < value->choices->count; i++)
			targets[i] = (struct target){ view_moved(value->choices->at[i],
								 value->offset, value->stride),
						      NULL, UINT64_MAX, true, 0 };
		return value->choices->count;
	case VALUE_ADDRESS:
	case VALUE_PERCPU:
		return uses_rule(&an->domain, RULE_GLOBAL) ? image_target(an, value, targets) : 0;
	case VALUE_THREAD:
		return uses_rule(&an->domain, RULE_THREAD_LOCAL) ?
			       thread_target(an, value, targets) :
			       0;
	case VALUE_FRAME:
		return uses_rule(&an->domain, RULE_STACK) ?
			       frame_targets(an, value, store, targets) :
			       0;
	default:
		return 0;
	}
}

bool variable_view(struct analysis *an, const struct value *address, struct view *view)
{
	struct target targets[MAX_OCCUPANTS];

	if (find_targets(an, address, false, targets) != 1)
		return false;
	*view = targets->view;
	return true;
}

static enum reason why_not(const struct target *target)
{
	const struct type *type = target->view.type;

	if (type->declared)
		return REASON_INCOMPLETE_TYPE;
	if (type_is_raw(type))
		return REASON_VOID_POINTER;
	if (target->view.stride)
		return REASON_INDEX;
	if (target->view.offset < 0 || (uint64_t)target->view.offset >= type->size)
		return REASON_OUTSIDE_TYPE;
	return REASON_NO_MEMBER;
}

/*
 * Whether the address says nothing of an access that is wider than a byte. That is so for a pointer
 * to bytes, unless the access is known to move bytes. It is also so for an offset that may be any
 * number of bytes, which is how a program steps from a header to its payload.
 */
static bool is_bytewise(const struct target *target, const struct probe *probe)
{
	const struct type *type = target->view.type;

	if (probe->as_bytes && type_is_raw(type_element(type)))
		return false;
	if (!target->repeats)
		return type->kind == TYPE_ARRAY && !type->size && type_is_raw(type->target);
	return type_is_raw(type) || (target->view.stride == 1 && type_is_aggregate(type) &&
				     probe->reg_class != CLASS_VECTOR);
}

/*
 * Whether the address lies outside the object and outside any array of such objects. What follows a
 * header need not be more headers, unless the offset is within one iteration of an unrolled loop,
 * or the stride shows an array. A table of virtual functions has offsets before it, and a list's
 * link has the other members of its struct around it.
 */
static bool leaves_object(const struct target *target, unsigned int flags)
{
	struct view view = target->view;

	if (!target->repeats)
		return false;
	if ((flags & VALUE_ENCLOSED) && view.offset < 0)
		return view.stride != view.type->size || !step_shows_array(view.type);
	if ((flags & VALUE_ONE_LINK) && view.type->kind == TYPE_POINTER && !view.stride)
		return view.offset;
	if (view.type->kind == TYPE_POINTER)
		return view.offset < 0 && view.type->target->kind == TYPE_FUNCTION;
	return view_is_past_header(view) && !(flags & VALUE_IN_ARRAY) &&
	       !(view.stride == view.type->size && step_shows_array(view.type)) &&
	       ((flags & VALUE_FREE) || (uint32_t)view.offset >= view.stride);
}

static bool fit_target(struct request *request, struct target *target, unsigned int flags)
{
	struct fits *fits = &request->resolution->fits;
	const struct probe *probe = request->probe;
	size_t before = fits->count;

	target->view.type = type_accessed(request->an->domain.home, target->view.type);
	if (probe->size <= target->room && !leaves_object(target, flags) &&
	    !(target->repeats && is_rest_of_relative(request->an, target->view, flags)) &&
	    (probe->size == 1 || !is_bytewise(target, probe)))
		layout_fit(target->view, target->repeats, probe, fits);
	for (size_t i = before; i < fits->count; i++)
		fits->at[i].place = request->place;
	if (!request->has_target)
		request->resolution->reason = why_not(target);
	request->has_target = true;
	return fits->count > before;
}

bool fit_at(struct request *request, struct value address, int64_t elements, const char **variable)
{
	struct fits *fits = &request->resolution->fits;
	struct target targets[MAX_OCCUPANTS];
	size_t before = fits->count, fitting = 0, count;

	address.offset =
		(int64_t)((uint64_t)address.offset + (uint64_t)(elements * address.stride));
	count = find_targets(request->an, &address, request->store, targets);
	for (size_t i = 0; i < count; i++) {
		if (!fit_target(request, &targets[i], address.flags))
			continue;
		request->resolution->rules |= targets[i].rules;
		*variable = fitting++ ? NULL : targets[i].variable;
	}
	return fits->count > before;
}

static bool fit_address(struct request *request, const struct value *address);

/*
 * Fits the access for each path's pointer. If one does not fit, that path has a type that we do not
 * know, so all fits are dropped.
 */
static void fit_each_path(struct request *request, const struct value *address)
{
	struct fits *fits = &request->resolution->fits;
	size_t before = fits->count;

	for (size_t i = 0; i < address->choices->count; i++) {
		struct value path = value_of_view(
			view_moved(address->choices->at[i], address->offset, address->stride),
			RULE_JOIN);

		path.flags = address->flags;
		request->place = next_place(fits);
		if (!fit_address(request, &path)) {
			fits->count = before;
			return;
		}
	}
}

/*
 * If some fit is exact, drops those that are part of a pointer or that span several members. Code
 * hardly ever makes such accesses.
 */
static void drop_odd_fits(struct fits *fits, size_t first)
{
	bool any_exact = false;
	size_t kept = first;

	for (size_t i = first; i < fits->count; i++)
		any_exact |= fits->at[i].quality == FIT_EXACT;
	for (const struct fit *fit = &fits->at[first]; fit < &fits->at[fits->count]; fit++)
		if (!any_exact || fit->mask ||
		    (fit->quality == FIT_PART ? fit->leaf->kind != TYPE_POINTER :
						fit->quality != FIT_SPAN))
			copy_fit(&fits->at[kept++], fit);
	fits->count = kept;
}

/*
 * Returns whether @address has any fit. If it was loaded from a union of pointers, a pointer that
 * does not fit is simply not the one in use.
 */
static bool fit_address(struct request *request, const struct value *address)
{
	size_t before = request->resolution->fits.count;

	if (address->kind == VALUE_CHOICE && !address->is_loaded)
		fit_each_path(request, address);
	else if (address->stride)
		fit_indexed(request, address);
	else
		fit_at(request, *address, 0, &request->resolution->variable);
	if (address->kind == VALUE_CHOICE && address->is_loaded && !request->probe->also)
		drop_odd_fits(&request->resolution->fits, before);
	return request->resolution->fits.count > before;
}

/*
 * Whether the fit is in storage for any type: an array of bytes, or an array of integers that makes
 * up a whole opaque struct.
 */
static bool is_storage(const struct fits *fits)
{
	const struct fit *fit = fits->at;
	const struct path *path = &fit->path;

	return fits->count == 1 && fit->leaf->kind == TYPE_INTEGER && path->depth > 1 &&
	       !path->steps[path->depth - 1] && path->steps[path->depth - 2] &&
	       (type_is_raw(fit->leaf) || path->steps[path->depth - 2]->size == fit->type->size);
}

/* A queue's head has links to its entries, and code casts the head itself to an entry. */
static bool is_link_to_cast(const struct fits *fits, const struct value *address)
{
	return fits->at->leaf->kind == TYPE_POINTER && address->cast.offset < address->offset &&
	       type_same(fits->at->leaf->target, address->cast.type);
}

/*
 * The access fits the address's own type. Returns whether the cast adds to that, and sets
 * *@replaces if the cast's fits are to be the only ones.
 */
static bool cast_matters(const struct request *request, const struct value *address, bool *replaces)
{
	const struct domain *domain = &request->an->domain;
	struct view view;

	*replaces = address->kind == VALUE_POINTER && !(address->flags & VALUE_IN_ARRAY) &&
		    view_is_past_header(view_of(address));
	if (*replaces)
		return true;
	if (!type_is_aggregate(address->cast.type) || !variable_view(request->an, address, &view) ||
	    view_contains(domain, view, address->cast) ||
	    is_link_to_cast(&request->resolution->fits, address))
		return false;
	*replaces = view_is_raw(view) || (is_storage(&request->resolution->fits) &&
					  !view_contains(domain, address->cast, view));
	return *replaces ||
	       (address->kind == VALUE_POINTER && !view_contains(domain, address->cast, view));
}

/* A pointer to one member of a larger object says nothing of the members around that one. */
static bool is_stray_scalar(struct view cast, const struct fit *fit)
{
	return !type_is_aggregate(type_element(cast.type)) && !cast.stride &&
	       (cast.offset < 0 ||
		((uint64_t)cast.offset >= cast.type->size && fit->quality == FIT_PART));
}

static void fit_cast(struct request *request, const struct value *address, bool fitted)
{
	struct value cast = value_of_view(address->cast, RULE_VARIABLE);
	struct resolution *resolution = request->resolution;
	struct fits *fits = &resolution->fits;
	size_t before = fits->count;
	rule_set own = resolution->rules;
	bool replaces = !fitted;

	request->place = 0;
	cast.flags = address->flags & (VALUE_INDEX_FLAGS | VALUE_DOWN);
	if (address->cast.offset == address->offset)
		cast.flags |= address->flags & VALUE_ENCLOSED;
	/* A cast that starts past the known object is a part of some larger object. */
	if (address->kind == VALUE_POINTER && address->cast.offset < address->offset)
		cast.flags |= VALUE_ENCLOSED;
	if ((fitted && !cast_matters(request, address, &replaces)) || !fit_address(request, &cast))
		return;
	if (address->kind == VALUE_POINTER && is_stray_scalar(address->cast, &fits->at[before])) {
		fits->count = before;
		resolution->rules = own;
		return;
	}
	resolution->rules |= RULE(RULE_CAST) | RULE(address->cast_rule);
	if (!replaces)
		return;
	drop_fits(fits, 0, before);
	resolution->rules = (resolution->rules & ~own) | RULE(RULE_CAST) | RULE(address->cast_rule);
}

/* The elements of a Rust hash table lie before its pointer, and its control bytes after it. */
static bool is_in_control_bytes(const struct value *address)
{
	return address->cast_rule == RULE_CONTAINER && address->cast.type->role != CONTAINER_NODE &&
	       address->cast.offset >= 0;
}

/*
 * Newer releases of Rust wrap each control byte in a struct. A wider access before a pointer to
 * such a byte is to an element of the table, which neither that type nor the vectors that read it
 * describe.
 */
static bool is_before_wrapped_byte(const struct value *address, const struct probe *probe)
{
	return address->kind == VALUE_POINTER && address->offset < 0 && probe->size > 1 &&
	       address->type->kind == TYPE_STRUCT && address->type->size == 1 &&
	       address->type->member_count == 1 && address->cast_rule != RULE_CONTAINER;
}

static enum dws_storage storage_of(const struct value *address)
{
	switch (address->kind) {
	case VALUE_ADDRESS:
		return DWS_STORAGE_GLOBAL;
	case VALUE_FRAME:
		return DWS_STORAGE_STACK;
	case VALUE_THREAD:
		return DWS_STORAGE_TLS;
	case VALUE_PERCPU:
		return DWS_STORAGE_PERCPU;
	default:
		return address->flags & VALUE_ON_CPU ? DWS_STORAGE_PERCPU : DWS_STORAGE_POINTER;
	}
}

static void describe_failure(const struct request *request, const struct value *address)
{
	const struct image *image = request->an->image;
	struct resolution *resolution = request->resolution;
	const struct section *section;

	resolution->status = DWS_STATUS_UNKNOWN;
	resolution->variable = NULL;
	if (request->has_target)
		return;
	switch (address->kind) {
	case VALUE_ADDRESS:
		section = image_section_at(image, image_address(image, (uint64_t)address->offset));
		if (section && section->constant && !request->store)
			resolution->status = DWS_STATUS_CONSTANT;
		/* fall through */
	case VALUE_PERCPU:
		resolution->reason = REASON_NO_VARIABLE;
		break;
	case VALUE_FRAME:
		resolution->reason = REASON_SPILL;
		break;
	case VALUE_THREAD:
		resolution->reason = REASON_THREAD_BLOCK;
		break;
	default:
		resolution->reason = address->reason;
	}
}

void resolve_nothing(struct resolution *resolution)
{
	resolution->status = DWS_STATUS_FRAME;
	resolution->storage = DWS_STORAGE_NONE;
	resolution->reason = REASON_SPILL;
	resolution->variable = NULL;
	resolution->rules = 0;
	fits_clear(&resolution->fits);
}

void resolve(struct analysis *an, const struct value *address, const struct probe *probe,
	     bool store, struct resolution *resolution)
{
	struct request request = {
		.an = an, .probe = probe, .resolution = resolution, .store = store
	};
	bool fitted;

	resolve_nothing(resolution);
	resolution->status = DWS_STATUS_TYPED;
	resolution->storage = storage_of(address);
	resolution->rules = address->rules;
	if (is_before_wrapped_byte(address, probe)) {
		resolution->status = DWS_STATUS_UNKNOWN;
		resolution->reason = REASON_OUTSIDE_TYPE;
		return;
	}
	fitted = fit_address(&request, address);
	if (address->cast.type && !is_in_control_bytes(address) &&
	    uses_rule(&an->domain, RULE_CAST))
		fit_cast(&request, address, fitted);
	if (!an->code->language->zero_based && uses_rule(&an->domain, RULE_LOWER_BOUNDS))
		fit_lower_bounds(&request, address);
	if (!resolution->fits.count && (address->flags & VALUE_BEYOND))
		fit_beyond(&request, address);
	if (resolution->fits.past_limit) {
		resolution->fits.count = 0;
		resolution->reason = REASON_TYPE_LIMIT;
	}
	if (!resolution->fits.count)
		describe_failure(&request, address);
	else if (probe->as_bytes && probe->size > 1)
		resolution->rules |= RULE(RULE_BYTES);
	if (resolution->fits.by_shape)
		resolution->rules |= RULE(RULE_UNION_SHAPE);
}
