// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Parses perf's answers, such as "struct a +0x8 (link.next)", "struct a +0x4 (bits:3)", "int +0 (no
 * field)" and "(unknown)".
 */
#include "cases/tools/peer/answer.h"

#include <stdlib.h>
#include <string.h>

struct perf_answer perf_parse_answer(char *text)
{
	struct perf_answer answer = { .type = text + strspn(text, " ") };
	char *end = strchr(text, '\0'), *member;

	for (char *offset = answer.type; (offset = strstr(offset, " +0")); offset++) {
		end = offset;
		answer.typed = true;
	}
	if (answer.typed) {
		answer.offset = strtoull(end + 2, &member, 16);
		if (!strncmp(member, " (", 2) && strncmp(member, " (no field)", 11) != 0) {
			answer.member = member + 2;
			member[strcspn(member, ":)")] = '\0';
		}
	}
	/* "(unknown type) +0x4" has an offset too. */
	answer.typed &= strncmp(answer.type, "(unknown", 8) != 0;
	while (end > answer.type && end[-1] == ' ')
		end--;
	*end = '\0';
	return answer;
}
