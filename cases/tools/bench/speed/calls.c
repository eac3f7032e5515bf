// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Prints the CPU microseconds of one warm call of the API, which cycles over 50 functions. It uses
 * only what the last release has, so that it links with that library too.
 */
#include <dwarfscope.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define SPOTS 50
#define DWARF_REGISTERS 16
#define MICROSECONDS 200000

/* An access in the second half of a function, at which a register holds a variable. */
struct spot {
	struct dws_object *object;
	const char *name;
	uint64_t middle, pc;
	unsigned int reg;
};

/* False if the call fails or finds nothing. */
typedef bool call_fn(const struct spot *spot);

static int count_access(const struct dws_access *access, void *context)
{
	size_t *count = context;

	(void)access;
	++*count;
	return 0;
}

static bool call_range(const struct spot *spot)
{
	size_t count = 0;

	return !dws_types_range(spot->object, spot->pc, spot->pc + 1, NULL, count_access, &count,
				NULL) &&
	       count;
}

static bool call_register(const struct spot *spot)
{
	struct dws_variable variable = { .size = sizeof(variable) };

	return !dws_object_register_variable(spot->object, spot->pc, spot->reg, &variable);
}

static bool call_name(const struct spot *spot)
{
	struct dws_symbol symbol = { .size = sizeof(symbol) };

	return !dws_object_function(spot->object, spot->name, 0, &symbol);
}

static int try_access(const struct dws_access *access, void *context)
{
	struct spot *spot = context;

	spot->pc = access->pc;
	for (spot->reg = 0; spot->pc >= spot->middle && spot->reg < DWARF_REGISTERS; spot->reg++)
		if (call_register(spot))
			return 1;
	return 0;
}

static bool find_spot(struct dws_object *object, const char *name, struct spot *spot)
{
	struct dws_symbol symbol = { .size = sizeof(symbol) };

	if (dws_object_function(object, name, 0, &symbol))
		return false;
	*spot = (struct spot){ object, name, .middle = symbol.address + symbol.length / 2 };
	return dws_types_range(object, symbol.address, symbol.address + symbol.length, NULL,
			       try_access, spot, NULL) == 1;
}

static double cpu_microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
	return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static bool call_each(call_fn *call, const struct spot *spots)
{
	for (const struct spot *spot = spots; spot < spots + SPOTS; spot++) {
		if (!call(spot)) {
			fprintf(stderr, "bench-calls: the call failed in %s\n", spot->name);
			return false;
		}
	}
	return true;
}

static bool print_cost(call_fn *call, const struct spot *spots)
{
	double start, spent;
	size_t calls = 0;

	if (!call_each(call, spots))
		return false;
	start = cpu_microseconds();
	do {
		if (!call_each(call, spots))
			return false;
		calls += SPOTS;
		spent = cpu_microseconds() - start;
	} while (spent < MICROSECONDS);
	printf("%.4f microseconds\n", spent / (double)calls);
	return true;
}

static bool bench(struct dws_object *object, call_fn *call, char *const *names)
{
	struct spot spots[SPOTS];
	size_t count = 0;

	for (; *names && count < SPOTS; names++)
		count += find_spot(object, *names, &spots[count]);
	if (count == SPOTS)
		return print_cost(call, spots);
	fprintf(stderr, "bench-calls: only %zu of the functions are of use, not %d\n", count,
		SPOTS);
	return false;
}

static call_fn *call_named(const char *name)
{
	if (strcmp(name, "range") == 0)
		return call_range;
	if (strcmp(name, "register") == 0)
		return call_register;
	return strcmp(name, "name") == 0 ? call_name : NULL;
}

int main(int argc, char **argv)
{
	call_fn *call = argc > 3 ? call_named(argv[1]) : NULL;
	struct dws_object *object;
	struct dws_error error;
	bool ok;

	if (!call) {
		fputs("usage: bench-calls range|register|name ELF FUNCTION...\n", stderr);
		return 2;
	}
	if (dws_object_open(argv[2], NULL, &object, &error)) {
		fprintf(stderr, "bench-calls: %s\n", error.message);
		return EXIT_FAILURE;
	}
	ok = bench(object, call, argv + 3);
	dws_object_close(object);
	return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
