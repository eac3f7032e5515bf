// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The parser of made_bytes.h. */
#include "cases/unit/support/made_bytes.h"

#include <stdlib.h>

#include "cases/unit/support/recorded.h"

/* Appends the items up to the end of @text or a closing bracket, and returns what follows. */
// NOLINTNEXTLINE(misc-no-recursion): brackets nest only a few levels deep
static const char *put_items(struct writer_bytes *bytes, const char *text)
{
	while (*(text += strspn(text, " ")) && *text != ']') {
		const size_t length = strcspn(text, " "), start = bytes->size;
		const unsigned int size = (unsigned int)(*text - '0');
		const char *next = text + length;

		if (*text == '\'') {
			put_bytes(bytes, text + 1, length - 1);
			put_number(bytes, 1, 0);
		} else if (*text == 'z') {
			put_bytes(bytes, NULL, strtoul(text + 2, NULL, 16));
		} else if (text[1] == ':') {
			put_number(bytes, size, strtoull(text + 2, NULL, 16));
		} else if (text[1] == '[') {
			put_number(bytes, size, 0);
			next = put_items(bytes, next);
			bytes_store(bytes->at + start, size, bytes->big_endian,
				    bytes->size - start - size);
		} else {
			put_number(bytes, 1, strtoul(text, NULL, 16));
		}
		text = next;
	}
	return text + (*text == ']');
}

struct reader made_bytes_in(bool big_endian, const char *text)
{
	struct writer_bytes bytes = { .big_endian = big_endian };
	char *kept;

	put_bytes(&bytes, NULL, 0);
	put_items(&bytes, text);
	kept = (char *)text_of("%*s", (int)bytes.size, "");
	memcpy(kept, bytes.at, bytes.size);
	free(bytes.at);
	return (struct reader){ (const uint8_t *)kept, bytes.size, big_endian, false };
}
