// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Turns ADDRESS, SYMBOL, SYMBOL+OFFSET and SECTION+OFFSET into ranges of addresses. */
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/types.h"

struct resolver {
	struct dws_object *object;
	const char *path;
	const char *operand;
	span_vec *spans;
	bool failed; /* memory ran out, so what was not found may still exist */
};

static bool add_span(struct resolver *resolver, uint64_t start, uint64_t length)
{
	resolver->failed |= !vec_push(resolver->spans,
				      (struct span){ start, start + length, resolver->operand });
	return true;
}

/* Static functions may share a name. With @offset, one instruction of each that is long enough. */
static bool add_functions(struct resolver *resolver, const char *name, const uint64_t *offset,
			  bool *exists)
{
	struct dws_symbol symbol = { .size = sizeof(symbol) };
	bool added = false;
	int result;

	for (size_t nth = 0; !(result = dws_object_function(resolver->object, name, nth, &symbol));
	     nth++) {
		*exists = true;
		if (!offset)
			added = add_span(resolver, symbol.address, symbol.length);
		else if (*offset < symbol.length)
			added = add_span(resolver, symbol.address + *offset, 1);
	}
	resolver->failed |= result == -ENOMEM;
	return added;
}

static bool add_address(struct resolver *resolver, const char *section, uint64_t offset)
{
	uint64_t address;

	return !dws_object_code_address(resolver->object, section, offset, &address) &&
	       add_span(resolver, address, 1);
}

static int resolve_offset(struct resolver *resolver, const char *plus, uint64_t offset)
{
	cleanup_free char *name = strndup(resolver->operand, (size_t)(plus - resolver->operand));
	bool exists = false;

	if (!name)
		return failure("out of memory");
	if (add_functions(resolver, name, &offset, &exists) ||
	    add_address(resolver, name, offset) || resolver->failed)
		return 0;
	if (exists)
		return failure("%s: %s is past the end of the function", resolver->path,
			       resolver->operand);
	return failure("%s: no function or code section holds %s", resolver->path,
		       resolver->operand);
}

/* gcc gives the unlikely part of a function a symbol of its own. */
static void add_cold_parts(struct resolver *resolver)
{
	struct dws_symbol symbol = { .size = sizeof(symbol) };
	const char *operand = resolver->operand;
	bool exists;
	char *name;
	int result;

	resolver->operand = NULL;
	for (size_t nth = 0;
	     !(result = dws_object_function(resolver->object, operand, nth, &symbol)); nth++) {
		if (asprintf(&name, "%s.cold", symbol.name) < 0) {
			result = -ENOMEM;
			break;
		}
		add_functions(resolver, name, NULL, &exists);
		free(name);
	}
	resolver->failed |= result == -ENOMEM;
}

static int resolve_operand(struct resolver *resolver)
{
	const char *operand = resolver->operand, *plus = strrchr(operand, '+');
	uint64_t number;
	bool is_number, is_address, is_function = false;

	if (plus && plus > operand && parse_hex(plus + 1, &number))
		return resolve_offset(resolver, plus, number);
	is_number = parse_hex(operand, &number);
	is_address = is_number && add_address(resolver, NULL, number);
	if (!isdigit((unsigned char)*operand) &&
	    add_functions(resolver, operand, NULL, &is_function))
		add_cold_parts(resolver);
	if (is_address && is_function)
		return failure("%s: %s is both a function and an address; write 0x%s or %s+0",
			       resolver->path, operand, operand, operand);
	if (is_address || is_function || resolver->failed)
		return 0;
	if (is_number && isdigit((unsigned char)*operand))
		return failure("%s: address %s is not in its code", resolver->path, operand);
	return failure("%s: no function is called %s", resolver->path, operand);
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

int resolve_operands(struct dws_object *object, const char *path, char **operands, span_vec *spans)
{
	struct resolver resolver = { .object = object, .path = path, .spans = spans };

	for (; *operands && !resolver.failed; operands++) {
		/* A list that xargs read from a file with CRLF line ends. */
		(*operands)[strcspn(*operands, "\r")] = '\0';
		resolver.operand = *operands;
		if (resolve_operand(&resolver))
			return EXIT_FAILURE;
	}
	drop_repeats(spans);
	return resolver.failed ? failure("out of memory") : 0;
}
