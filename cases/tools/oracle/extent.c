/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Checks a block's type against its size. */
#include "cases/tools/oracle/extent.h"

/* An allocator may round a size up to a multiple of this. */
#define ROUNDING 8

static uint64_t fill(uint64_t room, const struct layout *element, struct shape shape)
{
	return element->size ? room / (element->size + shape.spare) * element->size : 0;
}

struct object extent_of(struct layouts *layouts, const struct layout *type, struct shape shape,
			uint64_t size)
{
	struct object object = { .layout = type, .trust = TRUST_BUT_BYTES, .is_allocated = true };
	uint64_t start = 0;
	const struct layout *open = layout_open_array(type, &start);

	if (!type->size)
		return object;
	if (shape.form == FORM_EXACT) {
		object.size = size == type->size ? size : 0;
	} else if (shape.form == FORM_CUT) {
		object.size = MIN(size, type->size);
	} else if (shape.form == FORM_LAST) {
		object.size = size >= type->size ? type->size : 0;
		object.start = (size - object.size) / ROUNDING * ROUNDING;
	} else if (shape.form == FORM_COUNTED) {
		object.layout = layout_new(layouts, LAYOUT_ARRAY, NULL, 0, type);
		object.start = size % type->size;
		object.size =
			object.start == 0 || object.start == ROUNDING ? size - object.start : 0;
	} else if (type->size == 1 || (shape.form == FORM_ARRAY && !open)) {
		object.layout = layout_new(layouts, LAYOUT_ARRAY, NULL, 0, type);
		if (shape.spare || size % type->size < ROUNDING)
			object.size = fill(size, type, shape);
	} else if (open && shape.form != FORM_ALONE && size >= start) {
		object.size = start + fill(size - start, open->element, shape);
	} else if (size >= type->size) {
		object.size = type->size;
	}
	return object;
}
