// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Pointers whose type the code changes or tells only later: void pointers, allocators, containers,
 * downcasts, interior pointers, and arithmetic that leaves an object.
 *
 * @shape [!ppc64le !arm] code allocate: (call|bl|jal|brasl) .*<malloc@plt>
 * @shape [arm gcc] code allocate: ^blx .*<malloc@plt>
 * @shape [arm] elf: R_ARM_JUMP_SLOT .* malloc
 * @shape [ppc64le] code allocate: ^bl .*(plt_call\.|__plt_)malloc
 * @shape [x86_64 !O0] code container: -0xc\(%r\w+\)
 * @shape [arm64 !O0] code container: ^ldur w\d+, \[x\d+, #-12\]
 */
#include <stdlib.h>

#include "cases/case.h"

struct list {
	struct list *next;
	struct list *previous;
};

struct task {
	int id;
	int priority;
	int state;
	int slice;
	struct list link;
};

struct shape {
	int kind;
	int colour;
};

struct circle {
	struct shape base;
	int radius;
};

struct square {
	struct shape base;
	short side;
	short angle;
};

struct header {
	int length;
	int checksum;
};

struct payload {
	int port;
	int window;
};

struct context {
	int users;
	void *data;
	struct task *owner;
};

opaque void callback(void *argument)
{
	struct task *task = argument;

	set(task->state, 1); // => store struct task.state
}

opaque void from_member(const struct context *context)
{
	struct task *task = context->data;

	keep(task->state); // => [clang] struct task.state; [gcc !i386] struct task.state
			   // => maybe struct context.data | struct task.state
}

opaque void schedule(struct task *task)
{
	keep(task);
}

/* In the next three, no variable has the type: a later use gives it. */
opaque void passed_later(void *data)
{
	set(((struct task *)data)->state, 2); // => struct task.state
	schedule(data);
	barrier();
}

opaque void stored_later(struct context *context, void *data)
{
	set(((struct task *)data)->slice, 3); // => struct task.slice
	set(context->owner, data);	      // => struct context.owner
}

opaque struct task *returned_later(void *data)
{
	set(((struct task *)data)->priority, 4); // => struct task.priority
	return data;
}

opaque void draw(struct circle *circle)
{
	keep(circle);
}

/* The uses disagree, so they say nothing of the access before them. */
opaque void uses_disagree(void *data, int is_task)
{
	keep(*(int *)((char *)data + 4)); // => untyped
	if (is_task)
		schedule(data);
	else
		draw(data);
	barrier();
}

opaque struct task *allocate(int id)
{
	struct task *task = malloc(sizeof(*task));

	if (!task)
		abort();
	set(task->id, id);    // => store struct task.id
	set(task->slice, id); // => store struct task.slice
	return task;
}

opaque void container(struct list *link)
{
	struct task *task = container_of(link, struct task, link);

	keep(task->priority); // => struct task.priority offset=4
}

#define task_of(pointer) container_of(pointer, struct task, link)

opaque void each_task(struct list *head)
{
	struct task *task = task_of(head->next);

	for (; &task->link != head; task = task_of(task->link.next))
		keep(task->state); // => struct task.state
}

/* Nothing shows the container, and the bytes before a list are not the list's. */
opaque void container_unnamed(struct list *link)
{
	keep(task_of(link)->priority); // => maybe struct task.priority
}

opaque void downcast(struct shape *shape)
{
	int kind = shape->kind;

	if (kind == 1) {
		struct circle *circle = (struct circle *)shape;

		keep(circle->radius); // => struct circle.radius
	} else if (kind == 2) {
		struct square *square = (struct square *)shape;

		keep(square->angle); // => struct square.angle
	}
}

/* That it is a circle on one path says nothing of the others. */
opaque void downcast_on_one_path(struct shape *shape, int is_circle)
{
	keep(shape->colour); // => struct shape.colour
	if (is_circle)
		draw((struct circle *)shape);
	barrier();
}

/* The pointers meet at the struct that both begin with. */
opaque void common_base(struct circle *circle, struct square *square, int which)
{
	keep((which ? &circle->base : &square->base)->colour); // => struct shape.colour
}

opaque void interior(struct task *task)
{
	int *state = &task->state;

	hide(state);
	set(*state, 5); // => struct task.state offset=8
}

opaque void moved_and_named(struct header *header, long distance)
{
	struct payload *payload = (struct payload *)((char *)header + distance);

	keep(payload->window); // => [clang] struct payload.window
			       // => [gcc !i386] struct payload.window
}

/* Here the sum is in a register, and not only in the access. */
opaque void moved_into_register(struct header *header, long distance)
{
	struct payload *payload = (struct payload *)((char *)header + distance);

	hide(payload);
	keep(payload->window); // => struct payload.window
}

#define payload_at(base, distance) ((struct payload *)((char *)(base) + (distance)))

opaque void moved_and_unnamed(struct header *header, long distance)
{
	keep(payload_at(header, distance)->window); // => maybe struct payload.window
}

static struct list tasks;
static struct task idle = { .link = { &tasks, &tasks } };
static struct context session = { .data = &idle };
static struct circle wheel = { .base.kind = 1 };
static struct square tile = { .base.kind = 2 };
static struct {
	struct header header;
	struct payload payload;
} packet;

int main(void)
{
	tasks.next = &idle.link;
	callback(&idle);
	from_member(&session);
	passed_later(&idle);
	stored_later(&session, &idle);
	returned_later(&idle);
	uses_disagree(&idle, 1);
	uses_disagree(&wheel, 0);
	free(allocate(1));
	container(&idle.link);
	each_task(&tasks);
	container_unnamed(&idle.link);
	downcast(&wheel.base);
	downcast(&tile.base);
	downcast_on_one_path(&wheel.base, 1);
	downcast_on_one_path(&tile.base, 0);
	common_base(&wheel, &tile, 0);
	common_base(&wheel, &tile, 1);
	interior(&idle);
	moved_and_named(&packet.header, sizeof(packet.header));
	moved_into_register(&packet.header, sizeof(packet.header));
	moved_and_unnamed(&packet.header, sizeof(packet.header));
	return 0;
}
