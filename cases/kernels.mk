# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# What the tests of kernels need: a second packaged kernel, kunit.py, and a goal for the long ones.

PACKAGES.selftest += python3
DOWNLOADS.selftest += second-kernel

.PHONY: second-kernel
second-kernel:
	$(Q)$(ask_harness) fetch ARCH=arm64 KERNEL=debian:trixie

$(O)/bin/kernel-tool: $(O)/harness/cases/kernel/support/tool.o $(filter-out %/main.o,$(HARNESS_OBJS))
	$(link_harness)
-include $(O)/harness/cases/kernel/support/tool.d

KERNEL_SCRIPTS ?= $(basename $(notdir $(wildcard cases/kernel/*.sh)))
OTHER_SETTINGS += KERNEL_SCRIPTS KERNEL_CASES KERNEL_BUILDS
PACKAGES.kernel-selftest += $(HARNESS_PACKAGES) $(EXTRACT_PACKAGES) $(arm64.packages) xz-utils

.PHONY: kernel-selftest
## kernel-selftest [KERNEL_SCRIPTS=] [KERNEL_CASES=]: the tests of cases/kernel/, which build kernels
kernel-selftest: $(HARNESS) decoder $(O)/bin/kernel-tool
	$(Q)for script in $(KERNEL_SCRIPTS); do \
		$(outside_make) O=$(abspath $(O)) cases/kernel/$$script.sh || exit; done
