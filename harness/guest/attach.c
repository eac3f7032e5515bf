// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * `attach [PORT]` joins a booted guest to its host: it mounts the host's folders, and takes the
 * host's time and some of its randomness. With PORT it first sends a byte there and waits for one,
 * and meanwhile the host may save the guest's state. All this is one process that is already
 * running by then, because under emulation each new one costs tens of milliseconds.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/random.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "harness/guest/attach.h"

#define NINEP_OPTIONS "trans=virtio,version=9p2000.L,msize=512000,"
/* On this exit status, init names the kernel options that may be missing. */
#define EXIT_NO_9P 2
#define LAYERS_SIZE 128

static void wait_for_host(const char *port)
{
	int fd = open(port, O_RDWR | O_CLOEXEC);
	char byte;

	if (fd < 0 || write(fd, "\n", 1) != 1)
		err(EXIT_FAILURE, "%s", port);
	/* The port reads as empty while the host's end is closed. */
	while (read(fd, &byte, 1) != 1)
		usleep(1000);
	close(fd);
}

static void make_folders(char *path)
{
	if (!mkdir(path, 0755) || errno != ENOENT)
		return;
	for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(path, 0755);
		*slash = '/';
	}
	mkdir(path, 0755);
}

static void mount_folder(const char *tag, char *path, unsigned long flags, const char *options)
{
	make_folders(path);
	if (mount(tag, path, "9p", flags, options))
		err(EXIT_FAILURE, "cannot mount %s", path);
}

/* Mounts a share as a read-only layer, and adds it to @layers, which is overlayfs's lowerdir. */
static void add_layer(const char *tag, char layers[static LAYERS_SIZE])
{
	size_t used = strlen(layers);

	if (used)
		layers[used++] = ':';
	snprintf(layers + used, LAYERS_SIZE - used, "/run/%s/lower", tag);
	mount_folder(tag, layers + used, MS_RDONLY, NINEP_OPTIONS "cache=loose");
}

/* A kernel without overlayfs gets a copy of the whole folder. */
static void mount_private(const char *tag, char *path, const char *layers)
{
	char upper[64], work[64], text[512];

	snprintf(upper, sizeof(upper), "/run/%s/upper", tag);
	snprintf(work, sizeof(work), "/run/%s/work", tag);
	make_folders(upper);
	make_folders(work);
	make_folders(path);
	snprintf(text, sizeof(text), "lowerdir=%s,upperdir=%s,workdir=%s,redirect_dir=on", layers,
		 upper, work);
	if (!mount("overlay", path, "overlay", 0, text))
		return;
	snprintf(text, sizeof(text), "exec /bin/busybox cp -a /run/%s/lower/. %s", tag, upper);
	// NOLINTNEXTLINE(cert-env33-c): the command holds only our own names.
	if (system(text) || mount(upper, path, NULL, MS_BIND, NULL))
		errx(EXIT_FAILURE,
		     "cannot copy %s: the kernel needs CONFIG_OVERLAY_FS, or more MEMORY=", path);
}

static void mount_modules(const char *tag, const char *below)
{
	struct utsname kernel;
	char path[PATH_MAX];

	uname(&kernel);
	snprintf(path, sizeof(path), "/lib/modules/%s/%s", kernel.release, below);
	mount_folder(tag, path, MS_RDONLY, NINEP_OPTIONS "cache=loose");
}

static void mount_share(unsigned int number, enum attach_kind kind, char *path,
			char layers[static LAYERS_SIZE])
{
	char tag[32];

	snprintf(tag, sizeof(tag), ATTACH_TAG, number);
	switch (kind) {
	case ATTACH_READ_ONLY:
		mount_folder(tag, path, MS_RDONLY, NINEP_OPTIONS "cache=loose");
		break;
	case ATTACH_WRITABLE:
		mount_folder(tag, path, 0, NINEP_OPTIONS "cache=mmap");
		break;
	case ATTACH_UNCACHED:
		mount_folder(tag, path, 0, NINEP_OPTIONS "cache=none");
		break;
	case ATTACH_TWIN:
		add_layer(tag, layers);
		break;
	case ATTACH_PRIVATE:
		add_layer(tag, layers);
		mount_private(tag, path, layers);
		*layers = '\0';
		break;
	case ATTACH_MODULES:
		mount_modules(tag, path);
		break;
	}
}

/* Guests that start from one saved state would otherwise draw the same random numbers. */
static void reseed(FILE *plan)
{
	union {
		struct rand_pool_info pool;
		char room[sizeof(struct rand_pool_info) + ATTACH_SEED_SIZE];
	} seed = { .pool = { ATTACH_SEED_SIZE * CHAR_BIT, ATTACH_SEED_SIZE } };
	int fd = open("/dev/urandom", O_WRONLY | O_CLOEXEC);

	if (fd < 0 || fread(seed.room + sizeof(seed.pool), ATTACH_SEED_SIZE, 1, plan) != 1 ||
	    ioctl(fd, RNDADDENTROPY, &seed))
		err(EXIT_FAILURE, "cannot seed /dev/urandom");
	ioctl(fd, RNDRESEEDCRNG);
	close(fd);
}

/* The host's file system stamps the new file with the host's time. */
static void announce_and_set_clock(void)
{
	int fd = open("/run/work/" ATTACH_BOOTED, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
	struct stat status;

	if (fd < 0 || fstat(fd, &status) || clock_settime(CLOCK_REALTIME, &status.st_mtim))
		err(EXIT_FAILURE, "cannot set the clock");
	close(fd);
}

int main(int argc, char **argv)
{
	char layers[LAYERS_SIZE] = "", *entry = NULL;
	size_t size = 0;
	FILE *plan;

	if (argc > 1)
		wait_for_host(argv[1]);
	if (mount("work", "/run/work", "9p", 0, NINEP_OPTIONS "cache=none"))
		err(EXIT_NO_9P, "cannot mount /run/work");
	plan = fopen("/run/work/" ATTACH_PLAN, "re");
	if (!plan)
		err(EXIT_FAILURE, ATTACH_PLAN);
	reseed(plan);
	for (unsigned int number = 0; getdelim(&entry, &size, '\0', plan) > 1; number++)
		mount_share(number, (enum attach_kind)entry[0], entry + 1, layers);
	free(entry);
	fclose(plan);
	announce_and_set_clock();
	return EXIT_SUCCESS;
}
