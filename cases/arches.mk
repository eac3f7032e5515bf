# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Gives each architecture A its keys and its toolchain, as $(A.gcc) and so on, and resolves ARCH=.
$(call use,harness/build.mk)

export CLANG ?= clang-19
export MIRROR

# When the harness calls make, it is that program which describes the guests. Sub-makes share the file.
DESCRIBED ?= SUBJECT=dwarfscope KSRC=
ask_harness = $(or $(DWS_HARNESS),$(HARNESS)) $(DESCRIBED) GDB= KERNEL= MODULES= KERNEL_CONFIG=
ifndef TOOLCHAINS
export TOOLCHAINS := $(abspath $(O))/toolchains.mk
$(TOOLCHAINS): $(if $(DWS_HARNESS),,harness) FORCE
	@mkdir -p $(@D) && $(ask_harness) describe >$@.$$$$ || { rm $@.$$$$; exit 1; }; \
		if cmp -s $@.$$$$ $@; then rm $@.$$$$; else mv $@.$$$$ $@; fi
endif
include $(TOOLCHAINS)

# Until that file is made, and make starts again, there are no architectures.
ifdef ALL_ARCHES
$(call refuse,the cache,$(CACHE),choose another XDG_CACHE_HOME)
endif

# The architectures that a word of ARCH= stands for.
arches_named = $(strip $(foreach a,$(ALL_ARCHES),$(if $(filter $(1),all $(a) $($(a).aliases)),$(a))))
ARCH_WORDS := $(or $(subst $(comma), ,$(ARCH)),$(HOST_MACHINE))
ARCHES := $(sort $(foreach word,$(ARCH_WORDS),$(call arches_named,$(word))))
UNKNOWN_ARCHES := $(strip $(foreach word,$(ARCH_WORDS),$(if $(call arches_named,$(word)),,$(word))))

# Packagers and kernel developers export ARCH for other purposes, so only goals that use it mind.
ifneq ($(and $(ALL_ARCHES),$(filter score shrink types list-tests kselftest-%,$(MAKECMDGOALS) $(SETUP_FOR))),)
ifneq ($(filter-out $(if $(filter list-tests,$(MAKECMDGOALS)),host tools),$(UNKNOWN_ARCHES)),)
$(error unknown ARCH '$(UNKNOWN_ARCHES)': choose from $(ALL_ARCHES) or all)
endif
endif

# The shell that built a kernel may still export this. It is not meant for the tests' own tools.
ifneq ($(CROSS_COMPILE),)
CC := $(patsubst $(CROSS_COMPILE)%,%,$(CC))
AR := $(patsubst $(CROSS_COMPILE)%,%,$(AR))
MAKEOVERRIDES := $(filter-out CROSS_COMPILE=%,$(MAKEOVERRIDES))
unexport CROSS_COMPILE
endif

cross_package = $(2)$($(1).suffix)

define describe_arch
$($(1).ready):
	$(Q)$$(ask_harness) fetch ARCH=$(1)

.PHONY: tools-$(1)
tools-$(1): $(addprefix tools-,$($(1).compat))
	$$(call need,$($(1).cross)gcc,$(call cross_package,$(1),gcc))
	$$(call need,$($(1).cross)objdump,$(call cross_package,$(1),binutils))
	$$(call need,$(CLANG),$(CLANG))
endef
$(foreach a,$(ALL_ARCHES),$(eval $(call describe_arch,$(a))))

# What scripts/debian-extract needs.
EXTRACT_PACKAGES := mmdebstrap debian-archive-keyring fakeroot

# The parts of Debian's kernel source that we use, at their own paths. kselftests_fetch() shares them.
KERNEL_TREE := $(CACHE)/linux-3-bookworm
KERNEL_TREE_READY := $(KERNEL_TREE)/packages

$(KERNEL_TREE_READY):
	$(call need,mmdebstrap,mmdebstrap)
	$(call say,FETCH,kselftest from the kernel source)
	$(Q)scripts/cached $(@D) scripts/setup-kernel-tree bookworm

# Not every shell expands the ~ in SETTING=~/path.
absolute = $(abspath $(patsubst ~/%,$(HOME)/%,$(1)))
