/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The part of QEMU's plugin interface that we call. It is the same in versions 1 (QEMU 7.2) to 4
 * (QEMU 10.0). Debian 12 ships no header.
 */
#ifndef HARNESS_PLUGIN_QEMU_API_H
#define HARNESS_PLUGIN_QEMU_API_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define QEMU_NO_REGISTERS 0
#define QEMU_INLINE_ADD 0
#define QEMU_LOADS_AND_STORES 3

struct qemu_block;
struct qemu_insn;

struct qemu_info {
	const char *target_name;
	int oldest_version, version;
	bool is_system;
	int cpus, max_cpus;
};

extern int qemu_plugin_version;
int qemu_plugin_install(uint64_t id, const struct qemu_info *info, int argc, char **argv);

/* Version 2 added this function. Its address is NULL in an older QEMU. */
__attribute__((weak)) void *qemu_plugin_scoreboard_new(size_t element_size);

/* Version 2 dropped this function. */
__attribute__((weak)) void qemu_plugin_register_vcpu_tb_exec_inline(struct qemu_block *block,
								    int operation, void *number,
								    uint64_t operand);

void qemu_plugin_reset(uint64_t id, void (*done)(uint64_t));
void qemu_plugin_register_flush_cb(uint64_t id, void (*)(uint64_t));
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, struct qemu_block *));
void qemu_plugin_register_vcpu_init_cb(uint64_t id, void (*)(uint64_t, unsigned int));
void qemu_plugin_register_vcpu_exit_cb(uint64_t id, void (*)(uint64_t, unsigned int));
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t, void *), void *data);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t id,
					  void (*)(uint64_t, unsigned int, int64_t, uint64_t,
						   uint64_t, uint64_t, uint64_t, uint64_t, uint64_t,
						   uint64_t, uint64_t));
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_block *block, void (*)(unsigned int, void *),
					  int registers, void *data);
void qemu_plugin_register_vcpu_insn_exec_cb(struct qemu_insn *insn, void (*)(unsigned int, void *),
					    int registers, void *data);
void qemu_plugin_register_vcpu_mem_cb(struct qemu_insn *insn,
				      void (*)(unsigned int, uint32_t, uint64_t, void *),
				      int registers, int directions, void *data);

size_t qemu_plugin_tb_n_insns(const struct qemu_block *block);
struct qemu_insn *qemu_plugin_tb_get_insn(const struct qemu_block *block, size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct qemu_insn *insn);
size_t qemu_plugin_insn_size(const struct qemu_insn *insn);
void *qemu_plugin_insn_haddr(const struct qemu_insn *insn);
char *qemu_plugin_insn_disas(const struct qemu_insn *insn);
unsigned int qemu_plugin_mem_size_shift(uint32_t access);
bool qemu_plugin_mem_is_store(uint32_t access);
const char *qemu_plugin_path_to_binary(void);
uint64_t qemu_plugin_start_code(void);
uint64_t qemu_plugin_end_code(void);

#endif
