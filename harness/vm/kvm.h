/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Whether to try KVM. Inside another virtual machine /dev/kvm may open and yet boot nothing, so a
 * failure is remembered until the host restarts.
 */
#ifndef HARNESS_VM_KVM_H
#define HARNESS_VM_KVM_H

#include <stdbool.h>

bool kvm_is_worth_trying(void);

/* Call it when a guest that did not boot under KVM has booted under emulation. */
void kvm_give_up(void);

#endif
