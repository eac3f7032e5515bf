// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Prints the typed memory accesses of an ELF file. For those of samples, see accesses.c. */
#include <dwarfscope.h>
#include <err.h>
#include <inttypes.h>
#include <stdio.h>

static int print_access(const struct dws_access *access, void *context)
{
	const struct dws_answer *answer;

	if (access->status != DWS_STATUS_TYPED)
		return 0;
	answer = access->answers[0];
	fprintf(context, "%#" PRIx64 " %s %s\n", access->pc, answer->type,
		answer->member_count ? answer->members[0] : "");
	return 0;
}

int main(int argc, char **argv)
{
	struct dws_object *object;
	struct dws_error error;

	if (argc != 2)
		errx(2, "usage: types ELF");
	if (dws_object_open(argv[1], NULL, &object, &error) ||
	    dws_types_all(object, NULL, print_access, stdout, &error))
		errx(1, "%s", error.message);
	dws_object_close(object);
	return 0;
}
