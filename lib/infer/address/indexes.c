// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds the arrays that an indexed address can mean. Compilers fold the constant of b[i - n] into
 * the displacement, which then lands before b: in another array, in a lone member, or nowhere.
 */
#include "lib/infer/guards.h"
#include "lib/infer/address/request.h"

/* gcc leaves up to this many bytes of padding between two arrays. */
#define MAX_PADDING 32
/* How far before an array its index may start, in elements: enough for c - 'a'. */
#define MAX_BIAS 128

/* Adds fits at a new place, so that evidence about the earlier fits cannot rule them out. */
static bool fit_elsewhere(struct request *request, const struct value *address, int64_t elements,
			  const char **variable)
{
	bool had_target = request->has_target, found;

	request->place = next_place(&request->resolution->fits);
	found = fit_at(request, *address, elements, variable);
	request->has_target = had_target;
	return found;
}

/* Fits an array that is @elements away, if the stride is the size of its elements. */
static bool fit_beside(struct request *request, const struct value *address, int64_t elements,
		       const char **variable)
{
	struct fits *fits = &request->resolution->fits;
	size_t before = fits->count;

	if (address->kind == VALUE_POINTER && view_is_past_header(view_of(address)))
		return false;
	if (fit_elsewhere(request, address, elements, variable) && !fits->at[before].whole_steps)
		fits->count = before;
	return fits->count > before;
}

static int64_t elements_in(uint64_t bytes, uint32_t stride)
{
	return (int64_t)((bytes + stride - 1) / stride);
}

/*
 * Whether @rival fits less well than @fit. A rival that is at least FIT_PART does not lose if the
 * stride is not the size of @fit's elements.
 */
static bool loses_to(const struct fit *rival, const struct fit *fit)
{
	return rival->quality < fit->quality && (fit->whole_steps || rival->quality < FIT_PART);
}

/* The arrays that compete with the one at @first, which lies where the address lands or near it. */
struct contest {
	struct request *request;
	const struct value *address;
	size_t first;
	int64_t offset;	    /* of the address in its object */
	int64_t last_start; /* of the array that was looked at last */
	int64_t run_end;    /* of the arrays that follow the first one without a gap */
	int64_t reach;	    /* in elements, within which any other array competes too */
	bool looks_back;
	bool needs_like_kind; /* a rival must have the first array's kind of scalar */
};

/*
 * Adds the array that lies @elements away as a rival. Returns the number of elements from there to
 * its end, or 0 if there is no array.
 */
static int64_t add_rival(const struct contest *contest, int64_t elements)
{
	struct resolution *resolution = contest->request->resolution;
	struct fits *fits = &resolution->fits;
	const struct fit *fit = &fits->at[contest->first], *rival = &fits->at[fits->count];
	size_t before = fits->count;
	const char *variable = NULL;
	int64_t length;

	if (!fit_beside(contest->request, contest->address, elements, &variable))
		return 0;
	length = max(elements_in(rival->array_left, contest->address->stride), 1);
	if (rival->quality > fit->quality && (!fit->whole_steps || fit->quality == FIT_PART)) {
		drop_fits(fits, contest->first, before);
		resolution->variable = variable;
	} else if (loses_to(rival, fit) ||
		   (contest->needs_like_kind && rival->leaf->kind != fit->leaf->kind) ||
		   (variable == resolution->variable && same_path(fit, rival))) {
		fits->count = before;
	} else if (variable != resolution->variable) {
		resolution->variable = NULL;
	}
	return length;
}

/* b[i - n] lands before b, and a[n - i] can land after a. */
static void add_rival_member(int64_t start, uint64_t size, void *context)
{
	struct contest *contest = context;
	uint32_t stride = contest->address->stride;
	int64_t ahead = start - contest->offset, behind = -ahead - (int64_t)size;
	bool adjoins = start == contest->run_end;
	size_t before = contest->request->resolution->fits.count;

	/* One fit finds all the arrays of a union. */
	if (start == contest->last_start && !adjoins)
		return;
	contest->last_start = start;
	if (contest->looks_back && size && behind >= 0 && behind < contest->reach * stride)
		add_rival(contest, -elements_in((uint64_t)behind + 1, stride));
	else if (!(contest->address->flags & VALUE_DOWN) && ahead > 0 &&
		 (adjoins || ahead <= contest->reach * stride))
		add_rival(contest, elements_in((uint64_t)ahead, stride));
	if (adjoins && contest->request->resolution->fits.count > before)
		contest->run_end += (int64_t)size;
}

/*
 * The first array is @distance elements from the address. If the access is a plain a[i] or a[i -
 * 1], another array's index is unlikely to land just there by chance. Then only an array that
 * directly follows competes, as c does in c[i - 16].
 */
static void add_rival_members(struct contest *contest, int64_t distance)
{
	const struct fit *fit = &contest->request->resolution->fits.at[contest->first];
	const struct value *address = contest->address;
	bool is_plain = fit->first_element && fit->whole_steps && (distance == 0 || distance == 1);
	struct view view;

	if (!fit->array_left || !variable_view(contest->request->an, address, &view) ||
	    !type_is_aggregate(type_element(view.type)))
		return;
	view.type = complete(&contest->request->an->domain, view.type);
	contest->offset = view.offset;
	contest->last_start = -1;
	contest->run_end = view.offset + distance * address->stride + (int64_t)fit->array_left;
	contest->reach = is_plain && !(address->flags & VALUE_DOWN) ? 0 : MAX_BIAS;
	/*
	 * The constant of a[i + 20] may lie past the array, since i may be negative. And clang adds
	 * that of a[(i + 20) % n] last, as if it were no part of the dividend.
	 */
	contest->looks_back = (address->flags & VALUE_DOWN) || !fit->first_element;
	contest->needs_like_kind = is_plain && distance == 1;
	layout_arrays(view, add_rival_member, contest);
}

/* Adds the variables from @elements past the address on as rivals, as long as they are arrays. */
static void add_rival_variables(const struct contest *contest, int64_t elements)
{
	int64_t gap = 0, last = max(elements, MAX_BIAS);

	while (gap * contest->address->stride <= MAX_PADDING && elements <= last) {
		int64_t length = add_rival(contest, elements + gap);

		elements += length ? gap + length : 0;
		gap = length ? 0 : gap + 1;
	}
}

/*
 * If the address is that of a first element, only the adjoining array competes, and only if it has
 * another type.
 */
static void add_next_variable(const struct contest *contest, int64_t elements)
{
	struct resolution *resolution = contest->request->resolution;
	const struct fit *fit = &resolution->fits.at[contest->first];
	struct value next = *contest->address;
	struct view view;

	next.offset = (int64_t)((uint64_t)next.offset + fit->array_left);
	if (variable_view(contest->request->an, &next, &view) && !view.offset &&
	    view.type->kind == TYPE_ARRAY &&
	    (type_is_aggregate(fit->type) || type_is_aggregate(type_element(view.type))) &&
	    !type_same(type_element(view.type), fit->type))
		add_rival(contest, elements);
}

/* Position-independent code may take an array's address first, and subtract only in the access. */
static void add_rival_at_start(const struct contest *contest)
{
	const struct value *address = contest->address;
	uint64_t before = (uint64_t)address->start - (uint64_t)address->offset;
	struct value start = value_at(VALUE_ADDRESS, address->start);
	struct view view;

	if (address->kind == VALUE_ADDRESS && address->start > address->offset && address->start &&
	    before <= INT32_MAX && variable_view(contest->request->an, &start, &view) &&
	    !view.offset)
		add_rival(contest, elements_in(before, address->stride));
}

/*
 * An index that lands on the first element is most likely that array's own. But c[i - 16] is the
 * very same code if 16 elements lie before c, so only a bound on the index settles it.
 */
static bool lands_beyond_doubt(const struct contest *contest, const struct fit *fit)
{
	const struct value *address = contest->address;
	uint64_t left = (uint64_t)elements_in(fit->array_left, address->stride);

	if (address->flags & VALUE_DOWN)
		return left == 1;
	return fit->first_element &&
	       (!(address->flags & VALUE_LOOSE) || index_is_checked(contest->request->an, left));
}

/* If one step leaves the array, the index may be the 0 or 1 that picks between two members. */
static void add_next_member(const struct contest *contest)
{
	struct resolution *resolution = contest->request->resolution;
	struct value next = value_plus(&contest->request->an->domain, *contest->address,
				       contest->address->stride);
	size_t before = resolution->fits.count;
	const char *variable = NULL;

	next.stride = 0;
	if (fit_elsewhere(contest->request, &next, 0, &variable) &&
	    (variable != resolution->variable ||
	     loses_to(&resolution->fits.at[before], &resolution->fits.at[contest->first]) ||
	     same_path(&resolution->fits.at[before], &resolution->fits.at[contest->first])))
		resolution->fits.count = before;
}

static void add_rivals(struct contest *contest)
{
	const struct fit *fit = &contest->request->resolution->fits.at[contest->first];
	const struct value *address = contest->address;
	int64_t left = elements_in(fit->array_left, address->stride);
	bool at_start = fit->first_element, in_doubt;

	/* The dataflow knows where a loop's pointer starts, but not always where it is now. */
	if (!(address->flags & VALUE_FREE)) {
		if (fit->array_left && loop_divides_at(contest->request->an, (uint64_t)left))
			add_rival(contest, left);
		return;
	}
	in_doubt = !lands_beyond_doubt(contest, fit);
	if (in_doubt)
		add_rival_members(contest, 0);
	if (left == 1 && !(address->flags & VALUE_DOWN) && !fit->type->extends)
		add_next_member(contest);
	if (address->kind == VALUE_POINTER)
		return;
	if ((address->flags & VALUE_DOWN) && at_start)
		add_rival(contest, -1);
	else if (!(address->flags & VALUE_DOWN) && !at_start)
		add_rival_variables(contest, left);
	else if (!(address->flags & VALUE_DOWN) && in_doubt)
		add_next_variable(contest, left);
	add_rival_at_start(contest);
}

/*
 * Looks for an array near the address, and returns how many elements away it is, or 0. The search
 * is shorter around a global, since other globals and unnamed tables lie there.
 */
static int fit_nearby(struct request *request, const struct value *address)
{
	static const int elements[] = { 1, -1, 2, 3, 4 };
	int reach = (address->stride > 1 ? 2 : 1) * (address->kind == VALUE_ADDRESS ? 1 : 2);

	for (size_t i = 0; i < ARRAY_SIZE(elements) && elements[i] <= reach; i++)
		if ((elements[i] > 0 || address->stride > 1) &&
		    fit_beside(request, address, elements[i], &request->resolution->variable))
			return elements[i];
	return 0;
}

static bool is_as_long_as(struct view object, void *context)
{
	return object.type->kind != TYPE_ARRAY && object.type->size == *(const uint32_t *)context;
}

/* Fits a member at @address, which has no stride, if it is @size bytes long. */
static bool fit_lone_member(struct request *request, const struct value *address, uint32_t size)
{
	struct resolution *resolution = request->resolution;
	struct fits *fits = &resolution->fits;
	const struct fit *fit = &fits->at[fits->count];
	size_t before = fits->count;
	const char *variable = NULL;
	struct view view;

	if (!variable_view(request->an, address, &view) ||
	    !fit_elsewhere(request, address, 0, &variable))
		return false;
	view.type = fit->type;
	view.offset = (int32_t)fit->offset;
	if (variable != resolution->variable || !fit->path.depth ||
	    !fit->path.steps[fit->path.depth - 1] ||
	    (fit->quality != FIT_EXACT && request->probe->reg_class != CLASS_VECTOR) ||
	    !layout_objects(view, true, is_as_long_as, &size))
		fits->count = before;
	return fits->count > before;
}

/*
 * Whether @lone is just where a[i - 1] lands: a count, or a member of an outer struct, right before
 * the array.
 */
static bool is_before_first(const struct fit *lone, const struct fit *array)
{
	return lone->leaf->kind == TYPE_INTEGER || lone->path.depth + 1 < array->path.depth;
}

/*
 * If an index is multiplied by the size of a struct, the dataflow may have seen only the last
 * shift. The stride is then a divisor of that size.
 */
static bool may_step_over_structs(const struct contest *contest)
{
	struct view view;

	return variable_view(contest->request->an, contest->address, &view) &&
	       view.type->kind == TYPE_ARRAY && type_element(view.type)->size > view.stride &&
	       type_element(view.type)->size % view.stride == 0;
}

/*
 * Programs also index the address of a member that is no array, as in (&p->x)[i]. They do so to
 * reach the members after it, or to treat it as an array of one.
 */
static void add_lone_members(const struct contest *contest, int distance)
{
	struct fits *fits = &contest->request->resolution->fits;
	struct value lone = *contest->address;
	uint32_t size = lone.stride;
	size_t first = fits->count;

	lone.stride = 0;
	if (may_step_over_structs(contest)) {
		fit_elsewhere(contest->request, &lone, 0, &(const char *){ NULL });
		return;
	}
	if (lone.flags & VALUE_DOWN)
		return;
	for (int n = 0; n < distance && fit_lone_member(contest->request, &lone, size); n++)
		lone.offset += size;
	if (distance == 1 && fits->count == first + 1 &&
	    is_before_first(&fits->at[first], &fits->at[contest->first]))
		fits->count = first;
}

static bool is_one_link(const struct fits *fits, size_t at)
{
	return fits->count == at + 1 && fits->at[at].quality == FIT_EXACT &&
	       fit_is_link(&fits->at[at]);
}

/* clang picks the left or right child of a tree's node with an index. */
static void fit_children(struct request *request, struct value address)
{
	struct resolution *resolution = request->resolution;
	struct fits *fits = &resolution->fits;
	size_t first = fits->count, end = first;

	if (address.kind != VALUE_POINTER || address.stride != request->probe->size ||
	    (address.flags & VALUE_DOWN) || !uses_rule(&request->an->domain, RULE_CHILDREN))
		return;
	for (address.stride = 0;
	     fit_elsewhere(request, &address, 0, &resolution->variable) && is_one_link(fits, end);
	     end++)
		address.offset += request->probe->size;
	fits->count = end > first + 1 ? end : first;
	if (fits->count > first)
		resolution->rules |= RULE(RULE_CHILDREN);
}

/*
 * Whether a constant of the index may have moved the address. If the address lies before an object
 * that is inside an unknown one, the index belongs to the outer object instead.
 */
static bool may_be_biased(const struct request *request, const struct value *address)
{
	return (address->flags & VALUE_FREE) &&
	       !((address->flags & VALUE_ENCLOSED) && address->offset < 0) &&
	       !starts_jump_table(request->an, address, request->probe->size);
}

/* The first array is @distance elements from the address. Returns whether the fits change. */
static bool find_rivals(struct contest *contest, int distance)
{
	const struct fits *fits = &contest->request->resolution->fits;
	enum fit_quality quality = fits->at[contest->first].quality;
	size_t count = fits->count;

	if (distance) {
		add_rival_members(contest, distance);
		add_rival_at_start(contest);
		add_lone_members(contest, distance);
	} else {
		add_rivals(contest);
	}
	return fits->count != count || fits->at[contest->first].quality != quality;
}

void fit_indexed(struct request *request, const struct value *address)
{
	const struct domain *domain = &request->an->domain;
	struct resolution *resolution = request->resolution;
	struct fits *fits = &resolution->fits;
	struct contest contest = { .request = request, .address = address, .first = fits->count };
	int distance = 0;

	if (!fit_at(request, *address, 0, &resolution->variable)) {
		if (uses_rule(domain, RULE_BIASED_INDEX) && may_be_biased(request, address))
			distance = fit_nearby(request, address);
		if (!distance) {
			fit_children(request, *address);
			return;
		}
		resolution->rules |= RULE(RULE_BIASED_INDEX);
	}
	if (uses_rule(domain, RULE_RIVAL_ARRAYS) && find_rivals(&contest, distance))
		resolution->rules |= RULE(RULE_RIVAL_ARRAYS);
}
