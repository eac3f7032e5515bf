// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The only program of the oracle's guest: it works with files, processes and loopback TCP. */
#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <net/if.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/reboot.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/guest/marker.h"

#define ROUNDS 6
#define FILES 20
#define MESSAGES 10
#define PORT 7000

/* The end of init is a panic, and the host then misses the last line. */
#define must(call) succeeded((long)(call), #call)

static char buffer[32768];

static int succeeded(long result, const char *call)
{
	if (result == -1)
		err(EXIT_FAILURE, "%s", call);
	return (int)result;
}

static void mount_at(const char *type, const char *path)
{
	must(mkdir(path, 0755));
	must(mount(type, path, type, 0, NULL));
}

static void raise_loopback(void)
{
	struct ifreq request = { .ifr_name = "lo", .ifr_flags = IFF_UP };
	int control = must(socket(AF_INET, SOCK_DGRAM, 0));

	must(ioctl(control, SIOCSIFFLAGS, &request));
	close(control);
}

static void drain(int descriptor)
{
	while (must(read(descriptor, buffer, sizeof(buffer))))
		;
	close(descriptor);
}

static void list(const char *path)
{
	DIR *folder = opendir(path);
	struct stat status;

	must(folder ? 0 : -1);
	for (const struct dirent *entry; (entry = readdir(folder));)
		must(fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW));
	closedir(folder);
}

static void write_file(const char *path, size_t size)
{
	int file = must(open(path, O_RDWR | O_CREAT | O_EXCL, 0644));
	char *mapping;

	must(flock(file, LOCK_EX));
	must(write(file, buffer, size));
	must(mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
	mapping[size - 1] = (char)(mapping[0] + 1);
	must(mprotect(mapping, 1, PROT_READ));
	must(munmap(mapping, size));
	must(ftruncate(file, (off_t)size / 2));
	must(fchmod(file, 0600));
	must(fsync(file));
	must(lseek(file, 0, SEEK_SET));
	drain(file);
}

static void use_files(void)
{
	char path[32];

	must(mkdir("/tmp/folder", 0755));
	for (unsigned int i = 1; i <= FILES; i++) {
		snprintf(path, sizeof(path), "/tmp/folder/%u", i);
		write_file(path, sizeof(buffer) * i / FILES);
	}
	list("/tmp/folder");
	must(symlink("folder/../moved", "/tmp/link"));
	for (unsigned int i = 1; i <= FILES; i++) {
		snprintf(path, sizeof(path), "/tmp/folder/%u", i);
		must(rename(path, "/tmp/moved"));
		drain(must(open("/tmp/link", O_RDONLY)));
	}
	must(unlink("/tmp/link"));
	must(unlink("/tmp/moved"));
	must(rmdir("/tmp/folder"));
	list("/proc");
	list("/sys/class/net/lo");
	drain(must(open("/sys/class/net/lo/mtu", O_RDONLY)));
	drain(must(open("/proc/self/status", O_RDONLY)));
	drain(must(open("/proc/self/maps", O_RDONLY)));
	drain(must(open("/proc/meminfo", O_RDONLY)));
}

static void reap(pid_t child)
{
	int status;

	must(waitpid(child, &status, 0));
	if (status)
		errx(EXIT_FAILURE, "a child ended with status %#x", status);
}

static void on_signal(int number)
{
	buffer[0] = (char)number;
}

static void *nap(void *result)
{
	usleep(5000);
	return result;
}

static void use_processes(void)
{
	pthread_t thread;
	pid_t child;
	int ends[2];

	must(pipe(ends));
	child = must(fork());
	if (!child) {
		must(dup2(ends[1], STDOUT_FILENO));
		must(kill(getppid(), SIGUSR1));
		must(execl("/init", "init", "child", NULL));
	}
	close(ends[1]);
	drain(ends[0]);
	reap(child);
	if (pthread_create(&thread, NULL, nap, NULL) || pthread_join(thread, NULL))
		errx(EXIT_FAILURE, "cannot run a thread");
}

static void ask(const struct sockaddr_in *address)
{
	struct pollfd server = { must(socket(AF_INET, SOCK_STREAM, 0)), POLLIN, 0 };

	must(connect(server.fd, (const struct sockaddr *)address, sizeof(*address)));
	for (size_t i = 1; i <= MESSAGES; i++) {
		must(write(server.fd, buffer, i * i * sizeof(buffer) / MESSAGES / MESSAGES));
		must(poll(&server, 1, -1));
		must(read(server.fd, buffer, sizeof(buffer)));
	}
	must(sendfile(server.fd, must(open("/init", O_RDONLY)), NULL, sizeof(buffer)));
	must(shutdown(server.fd, SHUT_WR));
	drain(server.fd);
}

static void answer(int client)
{
	struct epoll_event event = { .events = EPOLLIN };
	int waiter = must(epoll_create1(0));

	must(epoll_ctl(waiter, EPOLL_CTL_ADD, client, &event));
	while (must(epoll_wait(waiter, &event, 1, -1)) &&
	       must(read(client, buffer, sizeof(buffer))))
		must(write(client, buffer, 100));
	close(client);
	close(waiter);
}

static void use_tcp(uint16_t port)
{
	const struct sockaddr_in address = { .sin_family = AF_INET,
					     .sin_port = htons(port),
					     .sin_addr = { htonl(INADDR_LOOPBACK) } };
	int listener = must(socket(AF_INET, SOCK_STREAM, 0));
	pid_t child;

	must(bind(listener, (const struct sockaddr *)&address, sizeof(address)));
	must(listen(listener, 1));
	child = must(fork());
	if (!child) {
		ask(&address);
		_exit(EXIT_SUCCESS);
	}
	answer(must(accept(listener, NULL, NULL)));
	close(listener);
	reap(child);
}

int main(int argc, char **argv)
{
	if (argc == 2 && getpid() != 1)
		return puts(argv[1]) < 0;
	if (getpid() != 1)
		errx(EXIT_FAILURE, "this must be a guest's init");
	mount_at("proc", "/proc");
	mount_at("sysfs", "/sys");
	mount_at("tmpfs", "/tmp");
	raise_loopback();
	signal(SIGUSR1, on_signal);
	marker_send();
	for (uint16_t round = 0; round < ROUNDS; round++) {
		use_files();
		use_processes();
		use_tcp(PORT + round);
	}
	marker_send();
	puts("the work is done");
	fflush(stdout);
	return reboot(RB_POWER_OFF);
}
