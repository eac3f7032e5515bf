// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
// Heap accesses whose truth is plain from the source. The comments under each say which verdict the
// judge owes to which answer, as in cases/oracle/known.c.
#include <cstdlib>
#include <list>
#include <map>

// The answers below must stay on their lines.
// clang-format off

#define set(place, value) (*(volatile __typeof__(place) *)&(place) = (value))
#define STEP __attribute__((noinline))
#define keep(pointer) asm volatile("" : "+r"(pointer) : : "memory")

enum Kind { TABLE, TEXT };

union Value {
	void *object;
	long number;
	double real;
};

struct Cell {
	Value value;
	long tag;
};

struct Object {
	Object *next;
	char kind, mark;
};

struct Table {
	Object *next;
	char kind, mark;
	int size;
	long flags;
};

struct Text {
	Object *next;
	char kind, mark;
	int length;
};

struct Stranger {
	Object *link;
	char kind, mark;
};

union Any {
	Table table;
	Text text;
};

struct Span {
	int first, second;
	long rest[6];
};

struct Series {
	long count;
	long items[1];
};

struct Order {
	long id;
	int client, qty;
};

struct Guarded {
	long first, second;

	~Guarded()
	{
		set(first, 0);
	}
};

struct Wrapper {
	Table __value_;
};

static Any any;
static Wrapper wrapper;
static Stranger stranger;

STEP static void unions()
{
	Cell *cell = (Cell *)malloc(sizeof(Cell));

	keep(cell);
	set(cell->value.object, cell);
	// exact struct Cell +0 value.object
	// exact struct Cell +0 value
	// wrong struct Cell +0 value.number
	// wrong struct Cell +0 value.real
	// ambiguous struct Cell +0 value.number | struct Cell +0 value.object
	// wrong struct Cell +0 value.number | struct Cell +0 value.real
	set(*(int *)&cell->value.number, *(int *)cell + 1);
	// exact struct Cell +0 value.number
	// coarse struct Cell +0 value
	set(cell->value.number, 7);
	// exact struct Cell +0 value.number
	// wrong struct Cell +0 value.object
	set(cell->value.real, 0.1);
	// exact struct Cell +0 value.real
	// wrong struct Cell +0 value.object
	set(cell->value.number, 0);
	// exact struct Cell +0 value.number
	// exact struct Cell +0 value.object
	set(cell->tag, (long)cell);
	// exact struct Cell +8 tag
	free(cell);
}

STEP static Object *make_object(size_t size)
{
	Object *object = (Object *)malloc(size);

	keep(object);
	return object;
}

STEP static void labelled()
{
	Table *table = (Table *)make_object(sizeof(Table) + 0 * TABLE);
	Text *text = (Text *)make_object(sizeof(Text) + 0 * TEXT);
	Table *hidden = (Table *)make_object(sizeof(Table));
	Cell *rows = (Cell *)make_object(4 * (sizeof(Cell) + 4));
	char *spans = (char *)make_object(64 + sizeof(Span));
	Series *lone = (Series *)make_object(4 * sizeof(Series));
	Table *start = (Table *)make_object(sizeof(Object));

	set(table->mark, 1);
	// exact struct Table +9 mark
	// exact struct Object +9 mark
	// wrong struct Object +8 kind
	// wrong struct Text +9 mark
	// wrong struct Stranger +9 mark
	// exact union Any +9 table.mark
	// wrong union Any +9 text.mark
	set(table->size, 1);
	// exact union Any +12 table.size
	// wrong union Any +12 text.length
	// wrong union Any +16 table.flags
	// wrong struct Object +12 size
	// exact struct Wrapper +12 __value_.size
	// wrong struct Wrapper +16 __value_.flags
	set(text->mark, 1);
	// exact struct Object +9 mark
	// wrong struct Table +9 mark
	set(hidden->size, 1);
	// left
	set(rows[3].tag, 1);
	// exact struct Cell +8 tag
	set(rows[4].tag, 1);
	// left
	set(((Span *)(spans + 64))->second, 1);
	// exact struct Span +4 second
	set(*(int *)spans, 1);
	// left
	set(lone->items[0], 1);
	// exact struct Series +8 items[]
	set(((long *)lone)[2], 1);
	// left
	set(start->kind, 1);
	// exact struct Table +8 kind
}

STEP static void statements(size_t count)
{
	Series *series = (Series *)malloc(sizeof(Series) + count * sizeof(long));
	Order *orders = (Order *)calloc(count, sizeof(Order));
	Order *first = (Order *)malloc(sizeof(Order) + count * 16);
	Table *small = (Table *)malloc(count);
	Guarded *guarded = new Guarded[count];
	Span *span = new Span;

	asm volatile("" : "+r"(series), "+r"(orders), "+r"(first), "+r"(small), "+r"(guarded));
	keep(span);
	set(series->items[count], 1);
	// exact struct Series +8 items[]
	// wrong struct Series +0 count
	set(orders[2].qty, 1);
	// exact struct Order +12 qty
	// wrong struct Order +8 client
	set(first[1].qty, 1);
	// left
	set(small->kind, 1);
	// left
	set(guarded[1].second, 1);
	// exact struct Guarded +8 second
	// wrong struct Guarded +0 first
	set(*(long *)span, 1);
	// exact struct Span +0 first,second
	// wrong struct Span +4 second
	// kernel: exact struct Span +0 first,second
	// kernel: exact struct Span +4 second
	// kernel: wrong struct Span +8 rest[]
	// kernel: wrong struct Order +0 id
}

STEP static void containers()
{
	std::map<long, Order> map;
	std::list<long> list(1);
	Order *order = &map[1];
	long *number = &list.front();

	keep(order);
	keep(number);
	set(order->qty, 1);
	// exact struct Order +12 qty
	// wrong struct Order +8 client
	// coarse int +0
	// exact pair<const long, Order> +20 second.qty
	// wrong pair<const long, Order> +0 first
	// gnu: exact _Rb_tree_node<std::pair<const long, Order> > +52 _M_storage.second.qty
	// gnu: exact _Rb_tree_node<std::pair<const long, Order> > +52 second.qty
	// gnu: exact _Rb_tree_node<std::pair<const long, Order> > +52 _M_storage._M_storage.second.qty
	// gnu: coarse _Rb_tree_node<std::pair<const long, Order> > +52 _M_storage._M_storage[]
	// gnu: coarse _Rb_tree_node<std::pair<const long, Order> > +52 _M_storage
	// gnu: wrong _Rb_tree_node<std::pair<const long, Order> > +48 _M_storage.second.client
	// gnu: wrong _Rb_tree_node<std::pair<const long, Order> > +52 _M_storage.qty
	// gnu: wrong _Rb_tree_node<std::pair<const long, Order> > +12 second.qty
	// gnu: wrong _List_node<long> +52 second.qty
	// llvm: exact __tree_node<std::__1::__value_type<long, Order>, void *> +52 __value_.__cc_.second.qty
	// llvm: exact __tree_node<std::__1::__value_type<long, Order>, void *> +52 second.qty
	// llvm: wrong __tree_node<std::__1::__value_type<long, Order>, void *> +48 second.client
	// llvm: exact __value_type<long, Order> +20 second.qty
	set(*number, 1);
	// exact long +0
	// wrong double +0
	// gnu: exact _List_node<long> +16 _M_storage
	// gnu: coarse _List_node<long> +16 _M_storage._M_storage[]
	// gnu: wrong _List_node<long> +8 _M_prev
}

int main(int argc, char **)
{
	asm volatile("" : : "r"(&any), "r"(&wrapper), "r"(&stranger));
	unions();
	labelled();
	statements(argc + 7);
	containers();
}
