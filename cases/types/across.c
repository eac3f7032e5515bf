// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Types that only a function's callers or callees show, and the source of a bare value.
 *
 * @variants: gcc-O2 clang-O2
 * @run: no
 * @shape [gcc x86_64] elf: split_up\.isra
 */
#include "cases/case.h"

struct point {
	int x, y;
	long z;
};

struct colour {
	short red, green;
	int blue;
};

struct scene {
	struct point *focus;
	struct point **points;
	char **names;
	int count;
};

static not_inlined void one_type(void *point)
{
	keep(((struct point *)point)->y);
	// => [!i386 !arm] struct point.y; maybe struct point.y
}

static not_inlined void two_types(void *thing)
{
	keep(((int *)thing)[1]); // => unknown
}

/* Another unit may pass it anything. */
not_inlined void exported(void *point)
{
	keep(((struct point *)point)->z); // => unknown
}

static not_inlined int split_up(const struct scene *scene)
{
	return *(volatile int *)&scene->focus->y;
	// => [!i386 !ppc64le] struct point.y; [!ppc64le] maybe struct point.y | struct scene.focus
}

opaque void caller(struct scene *scene, struct colour *colour)
{
	one_type(scene->focus);
	two_types(scene->focus);
	two_types(colour);
	exported(scene->focus);
	keep(split_up(scene));
}

opaque void other_caller(struct scene *scene, int wanted)
{
	one_type(wanted ? scene->focus : 0);
	keep(split_up(scene));
}

static not_inlined void also_a_callback(void *thing)
{
	keep(((short *)thing)[1]); // => [x86_64 arm64] unknown
}

opaque void calls_back(struct colour *colour)
{
	also_a_callback(colour);
	keep(also_a_callback);
}

opaque void *focus_of(struct scene *scene)
{
	return scene->count ? scene->focus : 0;
}

opaque void *either(struct point *point, struct colour *colour, int which)
{
	return which ? (void *)point : colour;
}

opaque void *alloc_point(struct scene *scene)
{
	return scene->focus;
}

opaque void results(struct scene *scene, struct colour *colour)
{
	keep(((struct point *)focus_of(scene))->z);	     // => struct point.z
	keep(((struct colour *)either(0, colour, 0))->blue); // => unknown
	keep(((struct colour *)alloc_point(scene))->blue);   // => unknown
}

opaque void paint(void *context)
{
	struct colour *colour = context;

	set(colour->green, 2); // => struct colour.green
}

opaque void free_colour(void *context)
{
	struct colour *colour = context;

	set(colour->red, 0);
}

opaque void arguments(void *before, void *after, void *freed)
{
	keep(((struct colour *)before)->blue);
	// => [!i386] struct colour.blue
	// => [i386] maybe struct colour.blue
	paint(before);
	paint(after);
	keep(((struct colour *)after)->red);
	// => [!i386] struct colour.red
	// => [i386] maybe struct colour.red
	keep(((struct point *)freed)->y); // => unknown
	free_colour(freed);
	barrier();
}

long totals[16], grand_total;
struct scene stage;

opaque void sources(const struct scene *scene, const short *widths, unsigned int i)
{
	keep(scene->points[i]);
	// => struct point * from=scene.points[]
	// => struct scene.points
	keep(scene->names[i][1]);
	// => char from=scene.names[][]; char * from=scene.names[]; struct scene.names
	keep(stage.names[i]); // => char * from=stage.names[]; struct scene.names
	keep(widths[i]);      // => short from=sources::widths[]
	keep(totals[i & 15]); // => long from=totals[]
	keep(grand_total);    // => long from=grand_total
}

opaque void along_a_string(const struct scene *scene)
{
	for (const volatile char *at = scene->names[0]; at != (void *)scene; at++)
		keep(*at); // => char from=scene.names[][]
}

int main(void)
{
	return 0;
}
