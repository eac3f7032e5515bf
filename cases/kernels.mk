# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# What cases/harness/kernel-*.sh and kselftest.sh need: a second packaged kernel, and kunit.py.

ifndef COLLECTION

PACKAGES.selftest += python3 rsync
DOWNLOADS.selftest += second-kernel

.PHONY: second-kernel
second-kernel:
	$(Q)$(MAKE) downloads SETUP_FOR=guest ARCH=arm64 KERNEL=debian:trixie

endif
