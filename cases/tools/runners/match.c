// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Compares the library's answer for one access with one expectation. */
#include "cases/tools/runners/match.h"

#include <stdlib.h>
#include <string.h>

static bool has_member(const struct dws_answer *answer, const char *path, size_t length)
{
	for (size_t i = 0; i < answer->member_count; i++) {
		if (strlen(answer->members[i]) == length &&
		    !strncmp(answer->members[i], path, length))
			return true;
	}
	return false;
}

enum how_many {
	ANY_MEMBER,
	ALL_MEMBERS,
};

static bool reading_fits(const struct reading *reading, const struct dws_answer *answer,
			 enum how_many needed)
{
	size_t listed = 0, found = 0;

	if (!strcmp(reading->type, "*"))
		return !answer->member_count;
	if (!same_type(reading->type, answer->type))
		return false;
	if (!reading->members)
		return !answer->member_count;
	if (!strcmp(reading->members, "*"))
		return answer->member_count;
	for (const char *path = reading->members; *path; listed++) {
		size_t length = strcspn(path, ",");

		found += has_member(answer, path, length);
		path += length + (path[length] == ',');
	}
	return needed == ALL_MEMBERS ? found == listed && found == answer->member_count : found > 0;
}

static bool some_reading_fits(const struct expectation *expectation,
			      const struct dws_answer *answer, enum how_many needed)
{
	for (size_t i = 0; i < expectation->reading_count; i++) {
		if (reading_fits(&expectation->readings[i], answer, needed))
			return true;
	}
	return false;
}

static bool is_candidate(const struct reading *reading, const struct dws_access *access)
{
	for (size_t i = 0; i < access->answer_count; i++) {
		if (reading_fits(reading, access->answers[i], ALL_MEMBERS))
			return true;
	}
	return false;
}

static bool same_candidates(const struct expectation *expectation, const struct dws_access *access)
{
	for (size_t i = 0; i < expectation->reading_count; i++) {
		if (!is_candidate(&expectation->readings[i], access))
			return false;
	}
	return access->answer_count == expectation->reading_count;
}

static bool word_fits(const char *expected, const char *actual)
{
	return !expected || (actual && !strcmp(expected, actual));
}

static bool number_fits(const char *expected, uint64_t actual)
{
	return !expected || strtoull(expected, NULL, 10) == actual;
}

static bool details_fit(const struct expectation *expectation, const struct dws_access *access)
{
	return word_fits(expectation->access, dws_access_kind_name(access->kind)) &&
	       word_fits(expectation->storage, dws_storage_name(access->storage)) &&
	       word_fits(expectation->variable, access->variable) &&
	       word_fits(expectation->from, access->from) &&
	       number_fits(expectation->size, access->size) &&
	       number_fits(expectation->offset,
			   access->answer_count ? access->answers[0]->offset : UINT64_MAX);
}

static bool is_typed_as(const struct dws_access *access, const struct expectation *expectation)
{
	return access->status == DWS_STATUS_TYPED &&
	       some_reading_fits(expectation, access->answers[0], ALL_MEMBERS);
}

bool access_fulfils(const struct dws_access *access, const struct expectation *expectation)
{
	if (!details_fit(expectation, access))
		return false;
	switch (expectation->claim) {
	case CLAIM_TYPED:
		return is_typed_as(access, expectation);
	case CLAIM_MAYBE:
		return true;
	case CLAIM_AMBIGUOUS:
		return access->status == DWS_STATUS_AMBIGUOUS &&
		       same_candidates(expectation, access);
	case CLAIM_FRAME:
		return access->status == DWS_STATUS_FRAME;
	case CLAIM_CONSTANT:
		return access->status == DWS_STATUS_CONSTANT;
	case CLAIM_UNKNOWN:
		return access->status == DWS_STATUS_UNKNOWN && !is_stack_access(access);
	case CLAIM_UNTYPED:
		return (access->status == DWS_STATUS_UNKNOWN ||
			access->status == DWS_STATUS_AMBIGUOUS) &&
		       !is_stack_access(access);
	case CLAIM_NONE:
		break;
	}
	return false;
}

bool expectation_covers(const struct expectation *expectation, const struct dws_access *access)
{
	return (expectation->claim == CLAIM_TYPED || expectation->claim == CLAIM_MAYBE) &&
	       some_reading_fits(expectation, access->answers[0], ANY_MEMBER);
}

bool is_stack_access(const struct dws_access *access)
{
	return access->stack_based || access->storage == DWS_STORAGE_STACK ||
	       access->status == DWS_STATUS_FRAME;
}
