/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The settings of a run, which make passes on the command line. */
#ifndef HARNESS_HOST_RUN_OPTIONS_H
#define HARNESS_HOST_RUN_OPTIONS_H

#include <glib.h>

/* main.c says what each one means. */
struct options {
	char *name;
	char *results;
	char *tests;
	char *directory;
	char *runner;
	char *objects;
	char *subject;
	char *subject_sources;
	char *cases;
	unsigned int shard, shards;
	double scale;
	double boot_limit;
	double patience;
	gboolean verbose;
	char *commit;
	char *repro_run;
	char *repro_settings;
	char *versions;
	char **earlier_runs;
	char *command;

	char *qemu;
	char *cpu;
	char *accel;
	char *kernel;
	char *initramfs;
	char *console;
	char **sysroots;
	char **shares;
};

#endif
