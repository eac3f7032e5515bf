// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Turns operands into ranges of addresses, and refuses those that the file contradicts. */
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cli/types.h"

/* A file is loaded at a multiple of this. */
#define SMALLEST_PAGE 4096

struct resolver {
	struct dws_object *object;
	const char *path;
	const struct operand *operand;
	span_vec *spans;
	size_t found, added; /* functions of the operand's name, and those that hold its place */
	bool elsewhere;	     /* one of them holds its offset, but not at its address */
	bool failed;	     /* memory ran out, so what was not found may still exist */
};

printf_like(2, 3) static int refuse(const struct resolver *resolver, const char *format, ...)
{
	char cause[sizeof(struct dws_error)];
	va_list args;

	va_start(args, format);
	vsnprintf(cause, sizeof(cause), format, args);
	va_end(args);
	if (resolver->operand->line)
		return failure("standard input, line %zu: %s", resolver->operand->line, cause);
	return failure("%s", cause);
}

static void add_span(struct resolver *resolver, uint64_t start, uint64_t length, const char *text)
{
	resolver->failed |=
		!vec_push(resolver->spans, (struct span){ start, start + length, text });
}

/* Most rows of a listing make no access, which is worth no warning. */
static const char *text_for_warning(const struct operand *operand)
{
	return operand->line && operand->form != FORM_TYPED && operand->form != FORM_FRAME ?
		       NULL :
		       operand->text;
}

static bool add_address(struct resolver *resolver, const char *section, uint64_t offset)
{
	uint64_t address;

	if (dws_object_code_address(resolver->object, section, offset, &address))
		return false;
	add_span(resolver, address, 1, text_for_warning(resolver->operand));
	return true;
}

/* gcc gives the unlikely part of a function a symbol of its own. */
static void add_cold_parts(struct resolver *resolver, const char *function)
{
	struct dws_symbol part = { .size = sizeof(part) };
	int result;
	char *name;

	if (asprintf(&name, "%s.cold", function) < 0) {
		resolver->failed = true;
		return;
	}
	for (size_t nth = 0; !(result = dws_object_function(resolver->object, name, nth, &part));
	     nth++)
		add_span(resolver, part.address, part.length, NULL);
	resolver->failed |= result == -ENOMEM;
	free(name);
}

/*
 * If the operand gives both a function and an address, checks that they agree. The address may come
 * from a process, so only its offset in the page is compared.
 */
static bool is_at_address(const struct resolver *resolver, const struct dws_symbol *function)
{
	const struct operand *operand = resolver->operand;

	return !operand->has_address || operand->form == FORM_TYPED ||
	       dws_object_is_relocatable(resolver->object) ||
	       (operand->address - operand->offset - function->address) % SMALLEST_PAGE == 0;
}

/*
 * Called for each function with the operand's name, which static functions may share. With an
 * offset, adds that one instruction of each function that is long enough.
 */
static int add_function(const struct dws_symbol *function, void *context)
{
	struct resolver *resolver = context;
	const struct operand *operand = resolver->operand;

	resolver->found++;
	if (operand->has_offset && operand->offset >= function->length)
		return 0;
	if (!is_at_address(resolver, function)) {
		resolver->elsewhere = true;
		return 0;
	}
	resolver->added++;
	if (operand->has_offset) {
		add_span(resolver, function->address + operand->offset, 1,
			 text_for_warning(operand));
		return 0;
	}
	add_span(resolver, function->address, function->length, operand->text);
	add_cold_parts(resolver, function->name);
	return 0;
}

static int resolve_address(struct resolver *resolver)
{
	const struct operand *operand = resolver->operand;
	bool in_section = dws_object_is_relocatable(resolver->object);

	if (!operand->has_address)
		return refuse(resolver, "%s names neither a function nor an address",
			      operand->text);
	if (add_address(resolver, in_section ? operand->section : NULL, operand->address))
		return 0;
	return refuse(resolver,
		      "%s: address %#" PRIx64
		      " is not in its code; for an address at run time, give SYMBOL+OFFSET",
		      resolver->path, operand->address);
}

/* Refuses an operand whose function exists, but not with that offset or at that address. */
static int refuse_place(const struct resolver *resolver)
{
	const struct operand *operand = resolver->operand;

	/* A frame's return address follows a call that was the function's last instruction. */
	if (operand->line && operand->function.length &&
	    operand->offset == operand->function.length)
		return 0;
	if (resolver->elsewhere)
		return refuse(resolver,
			      "%s: %s is not at the address of '%s', which is from another build",
			      resolver->path, operand->function.name, operand->text);
	return refuse(resolver, "%s: %s+%#" PRIx64 " is past the end of the function",
		      resolver->path, operand->function.name, operand->offset);
}

static int resolve_name(struct resolver *resolver)
{
	const struct operand *operand = resolver->operand;
	const char *name = operand->function.name;
	bool typed = operand->form == FORM_TYPED;
	bool is_address =
		typed && operand->has_address && add_address(resolver, NULL, operand->address);
	struct dws_error error;
	int result;

	resolver->found = resolver->added = 0;
	resolver->elsewhere = false;
	result = dws_object_find_functions(resolver->object, &operand->function, add_function,
					   resolver, &error);
	resolver->failed |= result == -ENOMEM;
	if (is_address && resolver->found)
		return refuse(resolver,
			      "%s: %s is both a function and an address; write 0x%s or %s+0",
			      resolver->path, name, name, name);
	if (resolver->added > 1 && operand->form == FORM_FRAME)
		warning("%zu functions have the name and the size of '%s'; all are shown",
			resolver->added, operand->text);
	if (is_address || resolver->added || resolver->failed)
		return 0;
	if (resolver->found)
		return refuse_place(resolver);
	if (result != -ENOENT || !typed || !operand->has_offset)
		return refuse(resolver, "%s", error.message);
	if (add_address(resolver, name, operand->offset))
		return 0;
	return refuse(resolver, "%s, and no code section holds %s", error.message, operand->text);
}

static int by_start(const void *left, const void *right)
{
	const struct span *a = left, *b = right;

	return compare(a->start, b->start) ?: compare(b->end, a->end);
}

static void drop_repeats(span_vec *spans)
{
	size_t kept = 0;

	vec_sort(spans, by_start);
	vec_for_each(span, spans) {
		if (kept && span->start < spans->at[kept - 1].end)
			spans->at[kept - 1].end = max(spans->at[kept - 1].end, span->end);
		else
			spans->at[kept++] = *span;
	}
	spans->count = kept;
}

int resolve_operands(struct dws_object *object, const char *path, const operand_vec *operands,
		     span_vec *spans)
{
	struct resolver resolver = { .object = object, .path = path, .spans = spans };
	int status = 0;

	vec_for_each(operand, operands) {
		resolver.operand = operand;
		if (operand->function.name ? resolve_name(&resolver) : resolve_address(&resolver))
			status = EXIT_FAILURE;
		if (resolver.failed || (status && !operand->line)) {
			spans->count = 0;
			break;
		}
	}
	drop_repeats(spans);
	return resolver.failed ? failure("out of memory") : status;
}
