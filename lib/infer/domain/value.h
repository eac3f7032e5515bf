/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the dataflow knows of a register or stack slot, and the arithmetic on that. */
#ifndef LIB_INFER_DOMAIN_VALUE_H
#define LIB_INFER_DOMAIN_VALUE_H

#include "lib/dwarf/import/home.h"
#include "lib/infer/rules/table.h"
#include "lib/typedb/layout.h"

#define MAX_CHOICES 4

enum value_kind {
	VALUE_UNKNOWN,
	VALUE_NONE,	/* loaded through a null pointer: no execution has it, so joins ignore it */
	VALUE_NUMBER,	/* offset + k * stride */
	VALUE_ADDRESS,	/* the same, as an address in the image */
	VALUE_FRAME,	/* the same, from the CFA */
	VALUE_THREAD,	/* the same, from the thread pointer */
	VALUE_PERCPU,	/* the same, from a CPU's offset */
	VALUE_POINTER,	/* the same, into @type */
	VALUE_CHOICE,	/* the same, from one of @choices */
	VALUE_ENTRY,	/* offset + stride * an entry of @table, which may be a jump table */
	VALUE_RESOLVER, /* the function of a TLS descriptor, which returns @offset */
};

/* The reasons why a value or an access is unknown. reason_name() names them. */
enum reason {
	REASON_NO_LOCATION,
	REASON_VOID_POINTER,
	REASON_INTEGER,
	REASON_CALL_RESULT,
	REASON_ARITHMETIC,
	REASON_DIFFERENCE,
	REASON_PATHS_DISAGREE,
	REASON_NO_PATH,
	REASON_INSTRUCTION,
	REASON_OUTSIDE_TYPE,
	REASON_NO_MEMBER,
	REASON_INDEX,
	REASON_INCOMPLETE_TYPE,
	REASON_SPILL,
	REASON_NO_VARIABLE,
	REASON_ABSOLUTE,
	REASON_THREAD_BLOCK,
	REASON_SEGMENT,
	REASON_NIL_CHECK,
	REASON_NO_DEBUG_INFO,
	REASON_WORK_LIMIT,
	REASON_TYPE_LIMIT,
	REASON_RULE_LEFT_OUT,
};

enum value_flag {
	VALUE_FREE = 1 << 0,	 /* k is of unknown value, not a count that starts at 0 */
	VALUE_SMALL = 1 << 1,	 /* one of a few numbers that are no address, such as error codes */
	VALUE_ON_CPU = 1 << 2,	 /* a per-CPU pointer plus a CPU's offset */
	VALUE_SIGNED = 1 << 3,	 /* the table's entry is sign-extended */
	VALUE_DOWN = 1 << 4,	 /* k is subtracted */
	VALUE_IN_ARRAY = 1 << 5, /* a variable shows that others of its type follow the object */
	VALUE_GUESSED = 1 << 6,	 /* the type rests on a hint, and yields to a proof */
	VALUE_RAISED = 1 << 7,	 /* a number stands for 2^32 times itself */
	/* A pointer has been used for an unaligned number. The value's kind tells the two apart. */
	VALUE_UNALIGNED = VALUE_RAISED,
	VALUE_LOOSE = 1 << 8,	  /* nothing shows that a free k can be as low as 0 */
	VALUE_FROM_ZERO = 1 << 9, /* an unknown value is a remainder or a difference */
	VALUE_ENCLOSED = 1 << 10, /* the object is part of an unknown one that starts before it */
	VALUE_ONE_LINK = 1 << 11, /* the value points at one link in a list's element or head */
	VALUE_MAY_BE_NUMBER = 1 << 12, /* it came from untyped memory, or a union with numbers */
	VALUE_FROM_UNION = 1 << 13,    /* the value came from an unknown member of a union */
	VALUE_BEYOND = 1 << 14,	       /* none of the address's known types holds the access */
};

/* These flags are cleared once the program has shown a value to be a pointer. */
#define VALUE_DOUBTS (VALUE_MAY_BE_NUMBER | VALUE_FROM_UNION)

/* An index passes these flags on to the sums that it is part of. */
#define VALUE_INDEX_FLAGS (VALUE_FREE | VALUE_LOOSE)

struct choices {
	size_t count;
	struct view at[MAX_CHOICES];
};

struct table_load {
	uint64_t key;
	uint64_t address;
	uint8_t entry_size;
};

/*
 * Values with one origin differ by their deltas, so a fact about one is a fact about all. An
 * origin names the instruction or the join that made the value; 0 is none.
 */
#define ORIGIN_JOIN (UINT32_C(1) << 31)
#define ORIGIN_SHIFT 8

#define SOURCE_VARIABLE (UINT32_C(1) << 31)

struct value {
	union {
		struct {
			uint32_t term; /* a number is @factor times the value of this origin */
			int32_t factor;
		};
		const struct type *type;
		const struct choices *choices;
		const struct table_load *table;
		int64_t start; /* of an address with an index: the address before it was added */
	};
	/* A second type that the program gave this address, used where the first does not fit. */
	struct view cast;
	int64_t offset;
	uint32_t stride;
	uint32_t origin;
	int32_t delta;
	/*
	 * Where a pointer to a bare value came from: 1 + the number of the access that loaded it,
	 * or SOURCE_VARIABLE + the number of a variable, or 0 if unknown. Arithmetic keeps it.
	 */
	uint32_t source;
	uint32_t kind : 4;	/* enum value_kind */
	uint32_t flags : 15;	/* enum value_flag */
	uint32_t is_loaded : 1; /* The type, or each choice, is that of a loaded member. */
	uint32_t reason : 6;	/* enum reason, given if an access through the value has no type */
	uint32_t cast_rule : 6; /* enum rule, which made the cast */
	rule_set rules;		/* the rules that led to this value */
};

enum search {
	SEARCH_NONE,
	SEARCH_CONTAINS,
	SEARCH_COMMON_STRUCT,
	SEARCH_COMMON_OBJECT,
};

/* The outcome of a search of two types. Types never change, so it holds for every routine. */
struct recollection {
	struct view a, b;
	enum search search;
	struct view view;
	rule_set rules;
	bool found;
};

/* A direct-mapped cache of outcomes. A zeroed one is empty. */
struct memo {
	struct recollection slots[512];
};

/* What the operations on values need to know of the program. */
struct domain {
	const struct image *image;
	struct home *home;
	struct arena *arena; /* for choices */
	struct memo *memo;
	rule_set rules_off;
	unsigned int word_size;
	/* Sets *@view to what @address points into. Returns false unless that is one object. */
	bool (*variable_at)(const struct domain *domain, const struct value *address,
			    struct view *view);
};

static inline bool uses_rule(const struct domain *domain, enum rule rule)
{
	return !(domain->rules_off & RULE(rule));
}

static inline const struct type *complete(const struct domain *domain, const struct type *type)
{
	return type_complete(domain->home, type);
}

static inline struct value value_unknown(enum reason reason)
{
	return (struct value){ .kind = VALUE_UNKNOWN, .reason = reason };
}

static inline struct value value_at(enum value_kind kind, int64_t offset)
{
	return (struct value){ .kind = kind, .offset = offset, .reason = REASON_ABSOLUTE };
}

static inline struct value value_any_number(uint32_t stride)
{
	return (struct value){ .kind = VALUE_NUMBER,
			       .stride = stride,
			       .reason = REASON_INTEGER,
			       .flags = VALUE_INDEX_FLAGS };
}

/* The result of a mask, a shift or a remainder, whose range starts at 0. */
static inline struct value value_from_zero(uint32_t stride)
{
	struct value number = value_any_number(stride);

	number.flags = VALUE_FREE;
	return number;
}

static inline struct value value_of_view(struct view view, enum rule rule)
{
	return (struct value){ .kind = VALUE_POINTER,
			       .type = view.type,
			       .offset = view.offset,
			       .stride = view.stride,
			       .rules = RULE(rule) };
}

static inline bool value_is_exact(const struct value *value, enum value_kind kind)
{
	return value->kind == kind && !value->stride;
}

static inline bool value_is_constant(const struct value *value)
{
	return value_is_exact(value, VALUE_NUMBER) || value_is_exact(value, VALUE_ADDRESS);
}

/* An offset past 2 GiB becomes INT32_MIN, which is outside every type and stays there. */
static inline int32_t view_offset(int64_t offset)
{
	return offset == (int32_t)offset ? (int32_t)offset : INT32_MIN;
}

static inline struct view view_of(const struct value *pointer)
{
	return (struct view){ pointer->type, view_offset(pointer->offset), pointer->stride };
}

static inline struct view view_moved(struct view view, int64_t by, uint32_t stride)
{
	if (view.offset != INT32_MIN)
		view.offset = view_offset((int64_t)((uint64_t)view.offset + (uint64_t)by));
	view.stride = (uint32_t)gcd(view.stride, stride);
	return view;
}

#define MAX_NULL_OFFSET 4096

/* Whether @value is null, a poison value or an error code. Nothing is read through those. */
static inline bool value_is_null_like(const struct value *value)
{
	return value->kind == VALUE_NUMBER &&
	       (value->stride ?
			value->flags & VALUE_SMALL :
			value->offset > -MAX_NULL_OFFSET && value->offset < MAX_NULL_OFFSET);
}

/*
 * Whether @value is a small positive constant, which only an integer holds. A pointer may hold 0 or
 * an error code, and a large number may be the bits of a float.
 */
static inline bool value_is_small_positive(const struct value *value)
{
	return value_is_exact(value, VALUE_NUMBER) && value->offset > 0 &&
	       value_is_null_like(value);
}

/* The node of a standard container that @value is known to point at, or NULL. */
static inline const struct type *value_node(const struct value *value)
{
	if (value->kind == VALUE_POINTER && value->type->role == CONTAINER_NODE && !value->offset)
		return value->type;
	return value->cast.type && value->cast.type->role == CONTAINER_NODE && !value->cast.offset ?
		       value->cast.type :
		       NULL;
}

static inline bool value_is_link(const struct value *value)
{
	return value_is_exact(value, VALUE_POINTER) && !value->offset && type_is_link(value->type);
}

/* Whether @value is declared as an integer, or computed from one. A null pointer is neither. */
static inline bool value_is_integer(const struct value *value)
{
	if (value->kind == VALUE_NUMBER)
		return !value_is_null_like(value);
	return value->kind == VALUE_UNKNOWN && value->reason == REASON_INTEGER &&
	       !(value->flags & VALUE_FROM_UNION);
}

/* Whether @value points to a scalar, or may turn out to. */
static inline bool value_is_bare(const struct value *value)
{
	if (value->kind == VALUE_UNKNOWN)
		return value->reason == REASON_VOID_POINTER;
	return value->kind == VALUE_POINTER && !type_is_aggregate(type_element(value->type)) &&
	       value->type->kind != TYPE_FUNCTION;
}

static inline bool view_equal(struct view a, struct view b)
{
	return a.type == b.type && a.offset == b.offset && a.stride == b.stride;
}

/*
 * Returns the memo's slot for a search of two views. If *@known is false, the caller must fill in
 * the outcome.
 */
static inline struct recollection *recollect(const struct domain *domain, enum search search,
					     struct view a, struct view b, bool *known)
{
	uint64_t key = hash_number(a.type->id + search,
				   b.type->id + (uint64_t)a.offset * 31 + (uint64_t)b.offset);
	struct recollection *slot = &domain->memo->slots[key % ARRAY_SIZE(domain->memo->slots)];

	*known = slot->search == search && view_equal(slot->a, a) && view_equal(slot->b, b);
	if (!*known)
		*slot = (struct recollection){ .a = a, .b = b, .search = search };
	return slot;
}

bool choices_equal(const struct choices *a, const struct choices *b);

/* The reason and the rules only explain a value, so they are not compared. */
static inline bool value_equal(const struct value *a, const struct value *b)
{
	if (a->origin != b->origin || a->kind != b->kind || a->offset != b->offset ||
	    a->stride != b->stride || a->delta != b->delta || a->flags != b->flags ||
	    a->source != b->source || a->cast.type != b->cast.type ||
	    (a->cast.type && !view_equal(a->cast, b->cast)))
		return false;
	switch (a->kind) {
	case VALUE_NUMBER:
		return a->term == b->term && a->factor == b->factor;
	case VALUE_POINTER:
		return a->type == b->type;
	case VALUE_CHOICE:
		return a->is_loaded == b->is_loaded && choices_equal(a->choices, b->choices);
	case VALUE_ENTRY:
		return a->table == b->table;
	default:
		return true;
	}
}

const char *reason_name(enum reason reason);

/* Returns the value that a variable or member of @type holds. */
struct value value_of_type(const struct domain *domain, const struct type *type, enum rule rule);

/* arithmetic.c. A result keeps the origin only where a constant was added. */
struct value value_constant(const struct domain *domain, int64_t number, bool is_address);
struct value value_plus(const struct domain *domain, struct value value, int64_t constant);
struct value value_add(const struct domain *domain, struct value a, struct value b);
struct value value_subtract(const struct domain *domain, struct value a, struct value b);
struct value value_scale(struct value value, int64_t factor);
struct value value_extend(struct value value, unsigned int bits, bool is_signed);
struct value value_multiply(struct value a, struct value b);
struct value value_bitwise(const struct domain *domain, const struct op *op, struct value a,
			   struct value b);
/* Turns an entry of a table into a plain number or address, for a use other than a jump. */
struct value settle_entry(const struct value *entry);

static inline struct value value_settle(struct value value)
{
	return value.kind == VALUE_ENTRY ? settle_entry(&value) : value;
}

/* join.c. @inductive says that the edge is a loop's back edge, and that @b is @a moved on. */
struct value value_join(const struct domain *domain, const struct value *a, const struct value *b,
			bool inductive);

/* learn.c: the program treats @value as pointing to @fact. */
void value_learn(const struct domain *domain, struct value *value, struct view fact,
		 enum rule rule);
/* Whether an object of @inner.type lies at the same place as @inner says, inside @outer. */
bool view_contains(const struct domain *domain, struct view outer, struct view inner);
/* Whether @type is small and points to its own kind, as a list's or a tree's link does. */
bool is_link(const struct type *type);
bool links_to_own_kind(const struct type *type);
bool view_is_raw(struct view view);
/* Whether an index starts past the end of a struct, where its own kind or any other may follow. */
bool view_is_past_header(struct view view);
/* Whether a step of just the size of this struct shows that others of its kind follow. */
bool step_shows_array(const struct type *type);

#endif
