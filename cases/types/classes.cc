// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * C++: namespaces, classes, base classes, templates, references, `this`, static members and
 * virtual calls; also with the types in type units.
 *
 * @variants: default gcc-O2-dw4 clang-O1
 * @flags: -fno-exceptions -fno-rtti
 * @flags [gcc O2 dw4]: -fdebug-types-section
 * @flags [clang O1]: -fdebug-types-section
 * @shape dwarf: DW_TAG_namespace
 * @shape dwarf: DW_TAG_inheritance
 * @shape [gcc O2 dw4] dwarf: DW_TAG_type_unit
 * @shape [clang O1] dwarf: DW_TAG_type_unit
 */
#include "cases/case.h"

namespace store
{
struct item {
	int key;
	int price;
};

namespace detail
{
opaque void in_namespace(const item *entry)
{
	keep(entry->price); // => struct store::item.price
}
} // namespace detail

item featured;
} // namespace store

/* The same name and size in another namespace. */
namespace menu
{
struct item {
	int label;
	int action;
};
} // namespace menu

class counter
{
      public:
	struct limits {
		int low;
		int high;
	};

	void bump();
	void bump_inline()
	{
		set(steps, 2); // => class counter.steps
	}
	static void reset(limits *bounds);

      private:
	int value;
	int steps;
	static limits defaults;
};

counter::limits counter::defaults;

opaque void counter::bump()
{
	keep(value);   // => class counter.value offset=0
	set(steps, 1); // => class counter.steps offset=4
}

opaque void counter::reset(limits *bounds)
{
	keep(defaults.high);  // => struct counter::limits.high storage=global
	set(bounds->high, 0); // => struct counter::limits.high storage=pointer
}

struct named {
	int name;
	int length;
};

struct counted {
	int references;
	int weak;
};

struct document : named, counted {
	int pages;
};

template <typename T> struct box {
	int used;
	T content;
};

struct animal {
	virtual store::item *food();
	int legs;
};

struct bird : animal {
	store::item *food() override;
	store::item *seeds = &store::featured;
};

opaque store::item *animal::food()
{
	keep(legs); // => struct animal.legs
	return &store::featured;
}

opaque store::item *bird::food()
{
	keep(legs); // => struct bird.legs
	return seeds;
}

opaque void namespaces(const menu::item *choice)
{
	keep(choice->action);	     // => struct menu::item.action
	keep(store::featured.price); // => struct store::item.price storage=global
}

opaque void references(store::item &entry, menu::item &&choice, int &number)
{
	set(entry.price, 1);   // => struct store::item.price
	set(choice.action, 2); // => struct menu::item.action
	set(number, 3);	       // => int
}

opaque void bases(const document *text)
{
	keep(text->length); // => struct document.length offset=4
	keep(text->weak);   // => struct document.weak offset=12
	keep(text->pages);  // => struct document.pages offset=16
}

opaque void to_derived(counted *base)
{
	document &text = static_cast<document &>(*base);

	keep(text.length); // => struct document.length
}

opaque void templates(const box<int> *number, const box<store::item> *entry)
{
	keep(number->content);	    // => struct box<int>.content
	keep(entry->content.price); // => struct box<store::item>.content.price
}

opaque void inlined_method(counter *tally)
{
	tally->bump_inline();
}

/* gcc calls the pointer to the table _vptr.animal, and clang _vptr$animal. */
opaque void virtual_call(animal *pet)
{
	store::item *meal = pet->food(); // => [gcc] struct animal._vptr.animal
					 // => [clang] struct animal._vptr$animal; maybe *

	keep(meal->price); // => struct store::item.price
}

static menu::item quit;
static counter clicks;
static counter::limits range;
static document book;
static box<int> small;
static box<store::item> large;
static animal dog;
static bird hen;
static int total;

int main()
{
	store::detail::in_namespace(&store::featured);
	clicks.bump();
	counter::reset(&range);
	namespaces(&quit);
	references(store::featured, static_cast<menu::item &&>(quit), total);
	bases(&book);
	to_derived(&book);
	templates(&small, &large);
	inlined_method(&clicks);
	virtual_call(&dog);
	virtual_call(&hen);
	return 0;
}
