# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The kernel's collection `dwarfscope`, which the script kselftests-own asks for, and a download.
$(call use,cases/sample.mk)

ifndef COLLECTION

# The harness's own tests run a collection on arm64.
PACKAGES.selftest += rsync
DOWNLOADS.selftest += kselftests-guest

.PHONY: kselftests-guest
kselftests-guest:
	$(Q)$(ask_harness) fetch SUBJECT=kernel O=$(O) TARGETS=size ARCH=arm64

# $(call kernel_cases,ARCH). The one about lld says nothing of the kernel, and needs clang.
kernel_cases = $(filter-out %/lld.tests,$(call case_lists,$(1),regs unwind))
kernel_runner = dir=$(abspath $(O))/$*/kselftest/dwarfscope ./bin/sample-runner

.PHONY: $(ALL_ARCHES:%=kernel-cases-%)
$(ALL_ARCHES:%=kernel-cases-%): kernel-cases-%: $$(call kernel_cases,$$*)
	+$(Q)$(MAKE) $(call guest_build,$*) LDFLAGS= MEASURED_OBJS= COUNTING= \
		$(O)/$*/kselftest/dwarfscope/bin/sample-runner
	$(Q){ echo 'dwarfscope/regs/masks $(kernel_runner) --masks' && \
		sed 's|\(.*\)@.*|dwarfscope/\1 $(kernel_runner) cases/&.manifest|' $^; } >$(O)/$*/kernel.tests

endif
