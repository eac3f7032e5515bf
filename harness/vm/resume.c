// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The state is saved while init waits at a virtio port, before any 9p mount. QEMU cannot save such
 * mounts, and without them one state serves for any shared folders. The memory is a file that each
 * guest maps privately, so a start reads only the pages that the guest touches. QEMU's migration
 * carries only the devices.
 */
#include "harness/vm/resume.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "harness/guest/attach.h"
#include "harness/vm/qemu.h"
#include "harness/vm/state.h"

/* Many times what saving or resuming takes. */
#define MIGRATION_SECONDS 10
#define POLL_MILLISECONDS 20

#define QMP_SETUP                                                                     \
	"{'execute': 'qmp_capabilities'}"                                             \
	"{'execute': 'migrate-set-capabilities', 'arguments': {'capabilities': ["     \
	"{'capability': 'x-ignore-shared', 'state': true}, {'capability': 'events', " \
	"'state': true}]}}"

/* Our ends of the connections to a QEMU. */
struct session {
	int monitor, port;
};

/* Returns our end of a new chardev, and in @theirs the one that QEMU inherits. */
static int add_channel(GPtrArray *argv, const char *id, int *theirs)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) || fcntl(ends[1], F_SETFD, 0))
		die("socketpair: %s", g_strerror(errno));
	qemu_option(argv, "-chardev", "socket,id=%s,fd=%d", id, ends[1]);
	*theirs = ends[1];
	return ends[0];
}

static struct session session_start(struct vm *vm, const GArray *exports, const struct state *state,
				    bool is_saving)
{
	g_autoptr(GPtrArray) argv = qemu_machine(vm, exports->len, true);
	struct session session;
	int theirs[2];

	qemu_add_folders(argv, vm->work, exports);
	qemu_option(argv, "-object", "memory-backend-file,id=ram,size=%uM,mem-path=%s,share=%s",
		    qemu_megabytes(vm->machine), qemu_escape(state->memory),
		    is_saving ? "on" : "off");
	qemu_option(argv, "-machine", "memory-backend=ram");
	session.monitor = add_channel(argv, "monitor", &theirs[0]);
	session.port = add_channel(argv, "port", &theirs[1]);
	qemu_option(argv, "-mon", "monitor,mode=control");
	if (!is_saving)
		qemu_option(argv, "-incoming", "defer");
	qemu_start(&vm->qemu, argv, is_saving ? state->console : vm->console_log);
	close(theirs[0]);
	close(theirs[1]);
	return session;
}

static void session_end(const struct session *session)
{
	close(session->monitor);
	close(session->port);
}

static bool send_text(int fd, const char *message)
{
	return send(fd, message, strlen(message), MSG_NOSIGNAL) == (ssize_t)strlen(message);
}

static double migration_deadline(const struct vm *vm)
{
	return seconds_now() + MIGRATION_SECONDS * vm->machine->scale;
}

/* Runs a migration @command through the shell command @pipe, until the monitor says @success. */
static bool migrate(const struct vm *vm, const struct session *session, const char *command,
		    const char *pipe, const char *success)
{
	g_autoptr(json_object) uri = json_object_new_string(format("exec:%s", pipe));
	g_autoptr(GString) replies = g_string_new(NULL);
	double deadline = migration_deadline(vm);

	if (!send_text(session->monitor,
		       format(QMP_SETUP "{'execute': '%s', 'arguments': {'uri': %s}}", command,
			      json_object_to_json_string(uri))))
		return false;
	while (!interruption() && seconds_now() < deadline) {
		struct pollfd input = { .fd = session->monitor, .events = POLLIN };
		char buffer[BUFSIZ];
		ssize_t size;

		if (poll(&input, 1, POLL_MILLISECONDS) <= 0)
			continue;
		size = read(session->monitor, buffer, sizeof(buffer));
		if (size <= 0)
			return false;
		g_string_append_len(replies, buffer, size);
		if (strstr(replies->str, "\"error\"") || strstr(replies->str, "\"failed\""))
			return false;
		if (strstr(replies->str, success))
			return true;
	}
	return false;
}

static void copy_console(const struct vm *vm, const struct state *state)
{
	g_autofree char *console = NULL;
	gsize size = 0;

	g_file_get_contents(state->console, &console, &size, NULL);
	if (vm->console_log)
		save_file(vm->console_log, console ?: "", (gssize)size);
}

static bool wait_for_pause(struct vm *vm, const struct session *session)
{
	double deadline = seconds_now() + vm->machine->boot_limit * vm->machine->scale;
	char byte;

	while (recv(session->port, &byte, 1, MSG_DONTWAIT) != 1)
		if (child_poll(&vm->qemu) || interruption() || seconds_now() > deadline)
			return false;
	return true;
}

/* QEMU reports a migration as complete before its `cat` has ended, so we wait for a rename. */
static bool save_devices(struct vm *vm, const struct session *session, const struct state *state)
{
	g_autofree char *path = g_shell_quote(state->devices);

	return migrate(vm, session, "migrate", format("cat >%1$s.new && mv %1$s.new %1$s", path),
		       "\"completed\"") &&
	       qemu_wait_for_file(&vm->qemu, state->devices, migration_deadline(vm));
}

static enum resumption save(struct vm *vm, const GArray *exports, const struct state *state)
{
	struct session session = session_start(vm, exports, state, true);
	bool is_waiting = wait_for_pause(vm, &session);
	bool is_saved = is_waiting && save_devices(vm, &session, state);

	session_end(&session);
	if (!is_waiting && vm->qemu.pid) {
		copy_console(vm, state);
		return BOOT_OVERRAN;
	}
	/* After SIGTERM, QEMU would add a message to the console's log, so it is killed. */
	qemu_kill(&vm->qemu);
	if (!is_saved)
		return CANNOT_RESUME;
	state_seal(state);
	return RESUMED;
}

static enum resumption restore(struct vm *vm, const GArray *exports, const struct state *state)
{
	g_autofree char *path = g_shell_quote(state->devices);
	struct session session;
	bool is_running;

	copy_console(vm, state);
	session = session_start(vm, exports, state, false);
	is_running = migrate(vm, &session, "migrate-incoming", format("exec cat %s", path),
			     "\"RESUME\"") &&
		     send_text(session.port, "\n") &&
		     qemu_wait_for_file(&vm->qemu, format("%s/" ATTACH_BOOTED, vm->work),
					migration_deadline(vm));
	session_end(&session);
	if (is_running)
		return RESUMED;
	child_stop(&vm->qemu);
	return CANNOT_RESUME;
}

enum resumption vm_resume(struct vm *vm, const GArray *exports)
{
	g_autoptr(GPtrArray) argv = qemu_machine(vm, exports->len, true);
	enum resumption result = RESUMED;
	struct state state;
	bool was_saved = state_open(&state, vm->machine->kernel, argv);

	if (!was_saved)
		result = save(vm, exports, &state);
	if (result == RESUMED)
		result = restore(vm, exports, &state);
	if (result != RESUMED && !was_saved)
		remove_tree(state.folder);
	else if (result != RESUMED && !interruption())
		state_discard(&state);
	state_close(&state);
	return result;
}
