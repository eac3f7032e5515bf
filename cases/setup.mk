# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# What the goals that need the guests' toolchains need of `make setup`.

# ARCH= may also name the runs on this machine.
HOST_RUN_NEEDS := $(if $(filter host,$(ARCH_WORDS)),unit) \
	$(if $(filter tools native,$(ARCH_WORDS)),selftest)
INCLUDES.check += guest $(HOST_RUN_NEEDS)
INCLUDES.run += guest $(HOST_RUN_NEEDS)
INCLUDES.test += check unit lint selftest
INCLUDES.selftest += score unit
INCLUDES.repro += $(or $(strip $(HOST_RUN_NEEDS)),guest)
INCLUDES.shell += guest
INCLUDES.bisect += repro
INCLUDES.score += guest
INCLUDES.ci-guest += check
INCLUDES.mutate += check
INCLUDES.ci-host += lint unit selftest

SETUP_ARCHES = $(if $(filter test selftest,$(SETUP_NEEDS)),$(ALL_ARCHES),$(ARCHES))
SETUP_TOOLCHAINS = $(sort $(foreach a,$(SETUP_ARCHES),$(a) $($(a).compat)))

PACKAGES.guest += $(CLANG) $(CLANG:clang%=lld%) $(foreach a,$(SETUP_TOOLCHAINS),$($(a).packages)) \
	$(if $(filter 1,$(GDB)),gdb-multiarch)
PACKAGES.selftest += gdb-multiarch procps
DOWNLOADS.guest += $(KERNEL_TREE_READY) $(SETUP_ARCHES:%=guest-%)

.PHONY: $(ALL_ARCHES:%=guest-%)
$(ALL_ARCHES:%=guest-%): guest-%:
	$(Q)$(ask_harness) fetch ARCH=$* $(if $(filter $*,$(ARCHES)),KERNEL=$(call quote,$(KERNEL)))
