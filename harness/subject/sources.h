/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A subject's source files: listing, hashing and copying them, as they are now or at a commit. */
#ifndef HARNESS_SUBJECT_SOURCES_H
#define HARNESS_SUBJECT_SOURCES_H

#include "harness/subject/subject.h"

/* Tells by its suffix whether @path is a C or C++ source or header. */
bool is_c_source(const char *path);

/* The sorted paths, from @root, of the files that the subject's results depend on. */
GPtrArray *sources_list(const struct subject *of, const char *root);

/* Those of the subject's C and C++ sources that lie in the folders or files of @scope. */
GPtrArray *sources_in_scope(const char *const *scope);
/*
 * Tells whether the gated folders have any C or C++ sources, so that a run must measure coverage.
 */
bool subject_is_measured(void);

/*
 * Returns lines as sha256sum prints them, for the subject's files and for our data that it `uses`.
 */
const char *sources_hash(const struct subject *of, const char *root);
/* Returns a text that changes with anything in those files, even Markdown files and file modes. */
const char *sources_identity(const struct subject *of, const char *root);

/* As sources_identity(), but only for the data that the subject `uses`. */
const char *sources_hash_used(const struct subject *of);

/* Parses the lines of sources_hash() into a map from each path to its hash. */
GHashTable *sources_parse(const char *hashes);
/* The sorted paths whose hashes differ between two such maps, or that only one has. */
GPtrArray *sources_differing(GHashTable *then, GHashTable *now);

/*
 * Makes @copy hold the sources in @root. Only a file whose content differs is replaced, so that a
 * build there is incremental. Returns false if that build could miss a change, such as a file that
 * is gone.
 */
bool sources_copy(const struct subject *of, const char *root, const char *copy);

void sources_copy_file(const char *from, const char *to);

/* A folder in @copies with the subject's sources at @commit. Older ones there are removed. */
const char *sources_export(const char *commit, const char *copies, GError **error);

#endif
