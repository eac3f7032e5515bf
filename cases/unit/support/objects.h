/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Opens fixtures, makes altered copies of them, and writes down what a walk gives. */
#ifndef CASES_UNIT_SUPPORT_OBJECTS_H
#define CASES_UNIT_SUPPORT_OBJECTS_H

#include <dwarfscope.h>

#include "cases/unit/support/loader.h"
#include "cases/unit/unit.h"
#include "util/macros.h"

#define SHOP(form) FIXTURE("shop/" form)

/* A file that uses these includes lib/elf/file.h or lib/elf/image.h. */
#define cleanup_file cleanup(elf_file_close)
#define cleanup_image cleanup(image_close)

#define cleanup_object cleanup(close_object)
void close_object(struct dws_object **object);

/* These fail the test where the library returns an error. @options may be NULL. */
struct dws_object *open_fixture(const char *path, const struct dws_object_options *options);
struct dws_symbol function_named(struct dws_object *object, const char *name);
/* Opening @path fails with @code, and one line that names it and has @cause. */
void assert_refused(const char *path, int code, const char *cause);

/* A file's bytes, to alter and then save under a temporary name. */
struct copy {
	uint8_t *bytes;
	size_t size;
	char path[64];
};

#define cleanup_copy cleanup(remove_copy)
struct copy copy_of(const char *path);
/* Writes the first @size bytes. The path that it returns has a space in it. */
const char *save_copy(struct copy *copy, size_t size);
void set_machine(struct copy *copy, uint16_t machine);
void remove_copy(struct copy *copy);

/*
 * A dws_access_fn that writes a line to the FILE @context for each access to the program's data,
 * such as "load 4 typed pointer struct shop+16 in.count". Rows for the frame and the GOT, which
 * differ between machines, are left out.
 */
int write_access(const struct dws_access *access, void *context);
/* Those lines for one function. The caller frees them. */
char *function_rows(struct dws_object *object, const char *name);

#endif
