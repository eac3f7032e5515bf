// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Parses a name that the user typed, ranks the matches, and lists them if the name is ambiguous. */
#include "lib/object/name_search.h"

#include <stdio.h>
#include <string.h>

#include "lib/api.h"
#include "lib/elf/symbols.h"

#define HEX_DIGITS "0123456789abcdef"
#define RUST_HASH_LENGTH 16
/* Leaves room in a struct dws_error for a path and the typed name. */
#define LIST_SIZE 700

/* Where the parameters of a function's @name start, or its length if it has none. */
static size_t parameters_start(const char *name)
{
	const char *at = strrchr(name, ')');
	size_t depth = 0, length = strlen(name), word = strlen("operator");

	/* Only qualifiers and "[clone .cold]" can follow the parameters. */
	if (!at || !strchr(" &cv", at[1]) || strpbrk(at, ":>}"))
		return length;
	for (; at > name; at--) {
		depth += *at == ')';
		if (*at == '(' && !--depth)
			break;
	}
	if ((size_t)(at - name) >= word && strncmp(at - word, "operator", word) == 0)
		return length;
	return at > name ? (size_t)(at - name) : length;
}

/* How much of the first @length bytes of @name is a return type, such as "unsigned long *". */
static size_t return_type_length(const char *name, size_t length)
{
	size_t found = 0, depth = 0;

	if (strstr(name, "thunk to ") || strstr(name, " for "))
		return 0;
	for (size_t i = 0; i + 1 < length && strncmp(name + i, "operator", strlen("operator")) != 0;
	     i++) {
		depth += name[i] == '<' || name[i] == '(';
		depth -= depth && (name[i] == '>' || name[i] == ')');
		if (!depth && strchr(" *&", name[i]) && !strchr(" :<", name[i + 1]) &&
		    (!i || name[i - 1] != ':'))
			found = i + 1;
	}
	return found;
}

/* Rust's older mangling ends a name with ::h0123456789abcdef, and the newer has crate[01234567]. */
static bool has_hash(const char *name)
{
	const char *last = strrchr(name, ':'), *bracket = strchr(name, '[');
	size_t digits = bracket ? strspn(bracket + 1, HEX_DIGITS) : 0;

	return (last && last[1] == 'h' && strspn(last + 2, HEX_DIGITS) == RUST_HASH_LENGTH) ||
	       (digits && bracket[digits + 1] == ']');
}

static bool read_words(struct name_search *search, word_vec *words, const char *text, size_t length)
{
	search->arena.failed |= !words_read(words, text, length, search->tagged);
	return !search->arena.failed;
}

void name_search_start(struct name_search *search, const char *name, unsigned int flags)
{
	size_t length = strlen(name), start = 0;
	size_t end = flags & SEARCH_FUNCTIONS ? parameters_start(name) : length;
	cleanup_free char *plain = NULL;
	struct word needle;

	*search = (struct name_search){
		.name = name,
		.length = length,
		.flags = flags,
		.details = has_hash(name) ? WITH_HASH : 0,
		.tagged = strstr(name, "[abi:"),
		.cold = strstr(name, ".cold"),
	};
	search->arena.failed = !demangle(name, &plain);
	search->mangled = plain;
	if (end < length)
		start = return_type_length(name, end);
	search->rooted = strncmp(name + start, "::", 2) == 0;
	start += search->rooted ? 2 : 0;
	read_words(search, &search->typed, name + start, end - start);
	read_words(search, &search->parameters, name + end, length - end);
	needle = words_needle(&search->typed);
	search->needle = arena_format(&search->arena, "%.*s", (int)needle.length, needle.at) ?: "";
}

void name_search_free(struct name_search *search)
{
	vec_free(&search->typed);
	vec_free(&search->parameters);
	vec_free(&search->words);
	vec_free(&search->matches);
	arena_free(&search->arena);
}

/* Mangling has abbreviations for a few classes of std, such as Ss for std::string. */
bool name_search_may_fit(const struct name_search *search, const char *name)
{
	return strstr(name, search->needle) ||
	       (strncmp(name, "_ZN", 3) == 0 && name[3 + (name[3] == 'K')] == 'S' &&
		name[4 + (name[3] == 'K')] != 't');
}

static unsigned int fit_of_name(struct name_search *search, const char *name)
{
	unsigned int fit = read_words(search, &search->words, name, strlen(name)) ?
				   words_fit_name(&search->typed, search->rooted, &search->words) :
				   NO_FIT;

	return (fit & OMITS_PART) && !(search->flags & SEARCH_PARTS) ? NO_FIT : fit;
}

bool name_search_type(struct name_search *search, const char *name, struct name_match *match)
{
	*match = (struct name_match){ .fit = NO_FIT, .name = name, .shown = name };
	if (name_search_may_fit(search, name))
		match->fit = fit_of_name(search, name);
	return match->fit != NO_FIT && !(match->fit & OMITS_CLONE);
}

/* The symbols of C and Rust have no parameters, so any that were typed will do. */
static void fit_parameters(struct name_search *search, const char *symbol, struct name_match *match)
{
	cleanup_free char *full = NULL;
	const char *parameters;

	search->arena.failed |= !demangle_with(symbol, search->details | WITH_PARAMETERS, &full);
	parameters = full ? full + parameters_start(full) : "";
	if (!*parameters || !read_words(search, &search->words, parameters, strlen(parameters))) {
		match->fit |= OMITS_QUALIFIER;
		return;
	}
	match->fit |= words_fit_parameters(&search->parameters, &search->words);
	match->shown = arena_format(&search->arena, "%s", full);
}

/* A compiler calls its clones NAME.isra.0, NAME.constprop.0 or NAME.llvm.123. */
static unsigned int fit_of_text(const struct name_search *search, const char *symbol)
{
	if (!search->length || strncmp(symbol, search->name, search->length) != 0)
		return NO_FIT;
	return !symbol[search->length] ? 0 : symbol[search->length] == '.' ? OMITS_CLONE : NO_FIT;
}

bool name_search_symbol(struct name_search *search, const char *symbol, struct name_match *match)
{
	cleanup_free char *plain = NULL;
	bool whole;

	*match = (struct name_match){ .fit = fit_of_text(search, symbol),
				      .name = symbol,
				      .shown = symbol };
	if ((match->fit == NO_FIT && (search->mangled || !name_search_may_fit(search, symbol))) ||
	    (!search->cold && strstr(symbol, ".cold")))
		return false;
	if (match->fit != NO_FIT)
		return true;
	search->arena.failed |= !demangle_with(symbol, search->details, &plain);
	if (!plain && !strpbrk(symbol, ":<") && !search->parameters.count && !search->rooted)
		return false;
	/* A thunk's demangled name has parameters even when none were asked for. */
	whole = plain && strcmp(plain, search->name) == 0;
	match->fit = whole ? 0 : fit_of_name(search, plain ?: symbol);
	if (match->fit == NO_FIT)
		return false;
	if (plain)
		match->name = match->shown = arena_format(&search->arena, "%s", plain);
	if (search->parameters.count && !whole)
		fit_parameters(search, symbol, match);
	return !search->arena.failed;
}

void name_search_add(struct name_search *search, struct name_match match, uint64_t key)
{
	match.key = key;
	search->arena.failed |= !vec_push(&search->matches, match);
}

static const char *past_tags(const char *text)
{
	while (strncmp(text, "[abi:", strlen("[abi:")) == 0 && strchr(text, ']'))
		text = strchr(text, ']') + 1;
	return text;
}

/* Overloads count as one name, even if only some of them have an ABI tag. */
static bool is_one_name(const char *a, const char *b)
{
	for (;; a++, b++) {
		a = past_tags(a);
		b = past_tags(b);
		if (*a != *b || !*a)
			return *a == *b;
	}
}

/* A typedef and its type have the same key, so matching both is not ambiguous. */
static bool is_ambiguous(const struct name_search *search)
{
	const struct name_match *first = search->matches.at;

	vec_for_each(match, &search->matches)
		if (!is_one_name(match->name, first->name) &&
		    ((search->flags & SEARCH_FUNCTIONS) || match->key != first->key))
			return true;
	return false;
}

static void keep_up_to(struct name_search *search, unsigned int worst)
{
	size_t kept = 0;

	vec_for_each(match, &search->matches)
		if (match->fit <= worst)
			search->matches.at[kept++] = *match;
	search->matches.count = kept;
}

static int by_shown(const void *left, const void *right)
{
	return strcmp(((const struct name_match *)left)->shown,
		      ((const struct name_match *)right)->shown);
}

static int fail_with_candidates(struct name_search *search, int code, const char *cause,
				struct dws_error *error)
{
	char list[LIST_SIZE] = "", rest[32] = "";
	size_t length = 0, left_out = 0;

	vec_sort(&search->matches, by_shown);
	vec_for_each(match, &search->matches) {
		if (match > search->matches.at && !by_shown(match - 1, match))
			continue;
		if (length && length + strlen(match->shown) + sizeof(", ''") > sizeof(list))
			snprintf(rest, sizeof(rest), " and %zu more", ++left_out);
		else
			length += (size_t)snprintf(list + length, sizeof(list) - length, "%s'%s'",
						   length ? ", " : "", match->shown);
	}
	search->matches.count = 0;
	search->lists_candidates = true;
	return fail(error, code, "'%s' %s %s%s", search->name, cause, list, rest);
}

int name_search_finish(struct name_search *search, struct dws_error *error)
{
	unsigned int best = NO_FIT;

	if (search->arena.failed) {
		search->matches.count = 0;
		return fail(error, -ENOMEM, "out of memory");
	}
	vec_for_each(match, &search->matches)
		best = min(best, match->fit);
	if (best == NO_FIT)
		return fail(error, -ENOENT, "no %s is called %s",
			    search->flags & SEARCH_FUNCTIONS ? "function" : "type", search->name);
	keep_up_to(search, best | OMITS_CLONE | OMITS_QUALIFIER);
	if (best & OTHER_PARAMETERS)
		return fail_with_candidates(search, -ENOENT,
					    "fits no function's parameters; there is", error);
	if ((best & OMITS_PART) && is_ambiguous(search))
		return fail_with_candidates(search, -ENOTUNIQ, "is ambiguous; it fits", error);
	keep_up_to(search, best);
	return 0;
}
