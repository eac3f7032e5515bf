// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Prints the typed memory accesses of an ELF file. */
#include <dwarfscope.h>
#include <stdio.h>

static int print(const struct dws_access *access, void *context)
{
	if (access->status == DWS_STATUS_TYPED)
		fprintf(context, "%#llx %s\n", (unsigned long long)access->pc,
			access->answers[0]->type);
	return 0;
}

int main(int argc, char **argv)
{
	struct dws_error error = { .message = "usage: types ELF" };
	struct dws_object *object;
	int failed = argc != 2 || dws_object_open(argv[1], NULL, &object, &error);

	if (!failed) {
		failed = dws_types_all(object, NULL, print, stdout, &error) != 0;
		dws_object_close(object);
	}
	if (failed)
		fprintf(stderr, "%s\n", error.message);
	return failed;
}
