// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Across units and files: a struct that one unit only declares, two structs of one name, globals
 * through the GOT, calls through the PLT, and thread-local variables in each model.
 *
 * @variants: default gcc-O2-lto
 * @unit other:
 * @unit twin:
 * @library shared:
 * @shape [x86_64] elf: R_X86_64_GLOB_DAT .* exported
 * @shape [i386] elf: R_386_GLOB_DAT .* exported
 * @shape [arm64] elf: R_AARCH64_GLOB_DAT .* exported
 * @shape [!ppc64le !arm] code through_plt: <find_account@plt>
 * @shape [arm] elf: R_ARM_JUMP_SLOT .* find_account
 * @shape [arm] elf: R_ARM_GLOB_DAT .* exported
 * @shape [arm] elf: R_ARM_TLS_DTPMOD32
 * @shape [ppc64le] code through_plt: ^bl .*(plt_call\.|__plt_)find_account
 * @shape [x86] code general_dynamic: tls_get_addr
 * @shape [x86] code local_dynamic: tls_get_addr
 * @shape [arm64] code general_dynamic: ^blr
 * @shape [x86] no-code initial_exec: tls_get_addr
 * @shape [x86] code local_exec: %[fg]s:
 * @shape [s390x] code general_dynamic: tls_get_offset
 * @shape [s390x] code local_exec: ^ear %r\d+,%a1
 * @shape [arm64] code local_exec: tpidr_el0
 * @shape [riscv64] code general_dynamic: tls_get_addr
 * @shape [riscv64] code local_exec: \btp\b
 * @shape [ppc64le] code general_dynamic: tls_get_addr
 * @shape [ppc64le] code local_exec: ,r13\b|\(r13\)
 */
#include "cases/case.h"

#define tls(model) __thread __attribute__((tls_model(model)))

struct account {
	int id;
	int balance;
};

struct handle;

struct session {
	int id;
	struct handle *handle;
};

struct account *find_account(void);
void use_library(void);
void use_other(struct session *session);
void use_twin(void);
struct session *open_session(void);

#ifdef UNIT_SHARED

struct account exported;
tls("global-dynamic") struct account current_account;
tls("initial-exec") struct account fast_account;
static tls("local-dynamic") struct account own;
static tls("local-dynamic") int own_count;
tls("global-dynamic") struct session *own_session;

opaque struct account *find_account(void)
{
	return &exported;
}

opaque void through_got(void)
{
	keep(exported.balance); // => load constant
				// => struct account.balance storage=global variable=exported
}

opaque void through_plt(void)
{
	keep(find_account()->balance); // => struct account.balance
}

opaque void general_dynamic(void)
{
	keep(current_account.balance); // => struct account.balance storage=tls
				       // => struct account.balance variable=current_account
}

opaque void local_dynamic(int value)
{
	set(own.balance, value); // => struct account.balance storage=tls variable=own
	set(own_count, value);	 // => int storage=tls variable=own_count
	keep(&own);
	keep(&own_count);
}

/* For arm64, gcc says that the parameter is still in the register that addresses the GOT. */
opaque void link_session(struct session *session)
{
	own_session = session; // => struct session * storage=tls variable=own_session
}

opaque void initial_exec(void)
{
	keep(fast_account.balance); // => struct account.balance storage=tls variable=fast_account
}

void use_library(void)
{
	through_got();
	through_plt();
	general_dynamic();
	local_dynamic(1);
	link_session(0);
	initial_exec();
}

#elif defined(UNIT_OTHER)

struct handle {
	int descriptor;
	int references;
};

struct state {
	int phase;
	int retries;
};

static struct handle only_handle;
static struct session only_session = { .handle = &only_handle };
static struct state other_state;

opaque struct session *open_session(void)
{
	return &only_session;
}

opaque void other_retries(const struct state *state)
{
	keep(state->retries); // => struct state.retries
}

void use_other(struct session *session)
{
	keep(session->handle->references); // => struct session.handle; struct handle.references
	other_retries(&other_state);
}

#elif defined(UNIT_TWIN)

/* The same name and size as the other unit's. */
struct state {
	int depth;
	int width;
};

static struct state twin_state;

opaque void twin_width(const struct state *state)
{
	keep(state->width); // => struct state.width
}

void use_twin(void)
{
	twin_width(&twin_state);
}

#else

tls("local-exec") int thread_count = 1;
tls("local-exec") struct account thread_accounts[4];

opaque void local_exec(long i)
{
	set(thread_count, 2);		  // => store int storage=tls variable=thread_count
	keep(thread_accounts[2].balance); // => struct account.balance storage=tls
	keep(thread_accounts[i].balance); // => struct account.balance variable=thread_accounts
}

/* This unit only declares the handle. */
opaque void declared(const struct session *session)
{
	keep(((int *)session->handle)[1]); // => struct session.handle; struct handle.references
}

/* The function is in another unit. */
opaque void result_of_other_unit(void)
{
	keep(open_session()->id); // => struct session.id
}

/* The function is in another file. Only gcc describes a declaration, and only when optimising. */
opaque void result_of_library(void)
{
	keep(find_account()->balance); // => [gcc O2 Os] struct account.balance
				       // => maybe struct account.balance
}

int main(void)
{
	use_library();
	use_other(open_session());
	use_twin();
	local_exec(1);
	declared(open_session());
	result_of_other_unit();
	result_of_library();
	return 0;
}

#endif
