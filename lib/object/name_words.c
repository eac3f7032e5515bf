// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Splits names into words, and tells what a typed name leaves out of a full one. */
#include "lib/object/name_words.h"

#include <string.h>

#define ANONYMOUS "(anonymous namespace)"

/* isalnum() would depend on the caller's locale. */
static bool is_letter(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
	       c == '_' || c == '$' || (c & 0x80);
}

static bool starts_with(struct word word, const char *start)
{
	return word.length >= strlen(start) && memcmp(word.at, start, strlen(start)) == 0;
}

static bool same(struct word a, struct word b)
{
	return a.length == b.length && memcmp(a.at, b.at, a.length) == 0;
}

/* Past either end of a list, the word is empty. */
static struct word word_at(const word_vec *words, size_t index)
{
	return index < words->count ? words->at[index] : (struct word){ "", 0 };
}

/* Whether the word is one of @choices, which spaces separate. */
static bool is(const word_vec *words, size_t index, const char *choices)
{
	const struct word word = word_at(words, index);

	for (const char *at = choices; word.length && (at = strchr(at, *word.at)); at++)
		if ((at == choices || at[-1] == ' ') && strncmp(at, word.at, word.length) == 0 &&
		    (!at[word.length] || at[word.length] == ' '))
			return true;
	return false;
}

static bool is_identifier(const word_vec *words, size_t index)
{
	struct word word = word_at(words, index);

	return is_letter(*word.at) || starts_with(word, ANONYMOUS);
}

/* The first word from @index on that is one of @ends or closes a bracket, past inner brackets. */
static size_t find_end(const word_vec *words, size_t index, const char *ends)
{
	for (size_t depth = 0; index < words->count; index++) {
		if (!depth && is(words, index, ends))
			break;
		if (is(words, index, "< ( [ {"))
			depth++;
		else if (is(words, index, "> ) ] }") && !depth--)
			break;
	}
	return index;
}

/* The word after the one at @index, or after the brackets that it opens. */
static size_t step(const word_vec *words, size_t index)
{
	return (is(words, index, "< ( [ {") ? find_end(words, index + 1, "") : index) + 1;
}

static size_t word_length(struct word rest)
{
	size_t length = 0;

	if (starts_with(rest, ANONYMOUS))
		return strlen(ANONYMOUS);
	if (starts_with(rest, "::") || starts_with(rest, "->"))
		return 2;
	if (starts_with(rest, "[abi:"))
		while (length < rest.length && rest.at[length++] != ']')
			continue;
	else
		while (length < rest.length && is_letter(rest.at[length]))
			length++;
	return length ?: 1;
}

/* Moves the word at @from to @to, and those between by one place. */
static void move_word(word_vec *words, size_t from, size_t to)
{
	struct word moved = words->at[from];

	for (; from != to; from += from < to ? 1 : -1)
		words->at[from] = words->at[from < to ? from + 1 : from - 1];
	words->at[to] = moved;
}

/* Drops or moves the word that was just added, so that equivalent spellings give the same list. */
static void respell_last(word_vec *words, bool tags)
{
	size_t last = words->count - 1, first = last;

	if (*words->at[last].at == ' ' || is(words, last, "struct class union enum") ||
	    (!tags && starts_with(words->at[last], "[abi:")) ||
	    (is(words, last, "int") && is(words, last - 1, "short long unsigned"))) {
		words->count--;
	} else if (is(words, last, "unsigned")) {
		while (is(words, first - 1, "short long"))
			first--;
		move_word(words, last, first);
	} else if ((is(words, last, "<") && is(words, last - 1, "::")) ||
		   (is(words, last, ")") && is(words, last - 1, "void") &&
		    is(words, last - 2, "("))) {
		/* Rust writes f::<T>, and C writes f(void). */
		words->at[last - 1] = words->at[last];
		words->count--;
	}
}

static void put_qualifiers_last(word_vec *words)
{
	for (size_t first = 1; first < words->count; first++) {
		size_t type = first, end;

		if (!is(words, first - 1, "( , <"))
			continue;
		while (is(words, type, "const volatile"))
			type++;
		end = type > first ? find_end(words, type, "* & , (") : first;
		for (; type > first; type--)
			move_word(words, first, end - 1);
	}
}

bool words_read(word_vec *words, const char *text, size_t length, bool tags)
{
	words->count = 0;
	for (size_t at = 0; at < length;) {
		struct word word = { text + at,
				     word_length((struct word){ text + at, length - at }) };

		if (!vec_push(words, word))
			return false;
		respell_last(words, tags);
		at += word.length;
	}
	put_qualifiers_last(words);
	return true;
}

/* Two lists that are compared from left to right, and the next word of each. */
struct comparison {
	const word_vec *typed, *name;
	size_t in_typed, in_name;
	size_t gap, past_gap; /* words of the name that are passed over */
	size_t depth;	      /* of brackets */
	bool omits;
};

/* std::string is std::basic_string<char>, and so for the streams. */
static bool is_char_typedef(const struct comparison *c)
{
	struct word word = word_at(c->name, c->in_name);
	size_t prefix = strlen("basic_");

	return starts_with(word, "basic_") && is(c->name, c->in_name + 2, "char") &&
	       same((struct word){ word.at + prefix, word.length - prefix },
		    word_at(c->typed, c->in_typed));
}

/*
 * A type inside brackets may omit its outer scopes. Any name may omit the scopes that source code
 * never spells, such as the anonymous namespace or __cxx11.
 */
static bool is_optional_scope(const struct comparison *c)
{
	struct word word = word_at(c->name, c->in_name);

	if (!is_identifier(c->name, c->in_name) || !is(c->name, c->in_name + 1, "::"))
		return false;
	if (is(c->typed, c->in_typed - 1, "::"))
		return starts_with(word, ANONYMOUS) || starts_with(word, "__");
	return c->depth;
}

/* Skips the next part of the full name if people often omit it. Returns false otherwise. */
static bool omit(struct comparison *c)
{
	size_t next = c->in_name;

	if (is(c->name, next, "<"))
		next = step(c->name, next);
	else if (is(c->name, next, ",") && is(c->typed, c->in_typed, ">"))
		next = find_end(c->name, next, ""); /* default arguments */
	else if (is_optional_scope(c))
		next += 2;
	if (next == c->in_name || next > c->name->count)
		return false;
	c->in_name = next;
	c->omits = true;
	return true;
}

/* Compares the typed words before @end. */
static bool compare_up_to(struct comparison *c, size_t end)
{
	while (c->in_typed < end) {
		if (c->in_name == c->gap)
			c->in_name = c->past_gap;
		if (same(c->typed->at[c->in_typed], word_at(c->name, c->in_name)) ||
		    is_char_typedef(c)) {
			c->depth += is(c->name, c->in_name, "< (");
			c->depth -= c->depth && is(c->name, c->in_name, "> )");
			c->in_typed++;
			c->in_name++;
		} else if (!omit(c)) {
			return false;
		}
	}
	return true;
}

static unsigned int fit_to_end(struct comparison c)
{
	c.omits = c.in_name;
	if (!compare_up_to(&c, c.typed->count))
		return NO_FIT;
	omit(&c);
	if (c.in_name == c.name->count)
		return c.omits ? OMITS_PART : 0;
	return is(c.name, c.in_name, ".") ? OMITS_CLONE | (c.omits ? OMITS_PART : 0) : NO_FIT;
}

/*
 * Starts the comparison at each scope of the path before @end. In "thunk to a::f" and "operator
 * a::b", the scopes after the first words are those of another name.
 */
static bool fits_suffix(struct comparison c, size_t end)
{
	for (size_t start = c.in_name; c.in_name < end; c.in_name = step(c.name, c.in_name)) {
		if ((c.in_name == start || is(c.name, c.in_name - 1, "::")) &&
		    fit_to_end(c) != NO_FIT)
			return true;
		if (is_identifier(c.name, c.in_name) && is_identifier(c.name, c.in_name + 1))
			break;
	}
	return false;
}

/* Rust's <Type as Trait>::f is typed as Type::f or Trait::f, and <Type>::f as Type::f. */
static bool fits_method(const word_vec *typed, const word_vec *name)
{
	size_t as = find_end(name, 1, "as"), past = step(name, 0);

	return is(name, 0, "<") &&
	       (fits_suffix((struct comparison){ typed, name, .in_name = 1, as, past }, as) ||
		fits_suffix((struct comparison){ typed, name, .in_name = as + 1, past - 1, past },
			    past - 1));
}

unsigned int words_fit_name(const word_vec *typed, bool rooted, const word_vec *name)
{
	struct comparison c = { .typed = typed, .name = name };
	unsigned int fit = typed->count ? fit_to_end(c) : NO_FIT;

	if (fit != NO_FIT || rooted || !typed->count)
		return fit;
	return fits_suffix(c, name->count) || fits_method(typed, name) ? OMITS_PART : NO_FIT;
}

unsigned int words_fit_parameters(const word_vec *typed, const word_vec *parameters)
{
	struct comparison c = { .typed = typed, .name = parameters };

	if (!compare_up_to(&c, typed->count))
		return OTHER_PARAMETERS;
	for (; is(parameters, c.in_name, "const volatile &"); c.in_name++)
		c.omits = true;
	return (c.omits ? OMITS_QUALIFIER : 0) | (c.in_name < parameters->count ? OMITS_CLONE : 0);
}

/* Mangling spells an identifier out, unless it is an operator's or is not ASCII. */
struct word words_needle(const word_vec *typed)
{
	struct word needle = { "", 0 };

	for (size_t at = 0; at < typed->count && !is(typed, at, "operator ."); at = step(typed, at))
		if (is_letter(*typed->at[at].at) && !is(typed, at, "std"))
			needle = typed->at[at];
	for (size_t i = 0; i < needle.length; i++)
		if (needle.at[i] & 0x80)
			needle.length = 0;
	return needle;
}
