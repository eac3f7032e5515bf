# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Reads vmconfigs/, resolves ARCH=, and gives each architecture A its toolchain as $(A.gcc) and so
# on. Also fetches what the guests need from Debian.

define newline


endef

CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/dwarfscope
ifneq ($(TEST_GOALS),)
$(call refuse,the cache,$(CACHE),choose another XDG_CACHE_HOME)
else ifneq ($(call unusable,$(CACHE)),)
# No goal needs it, but rules name it.
CACHE := $(O)/no-cache
endif
HOST_MACHINE := $(shell uname -m)
CLANG ?= clang-19
export MIRROR

VMCONFIGS := $(sort $(wildcard vmconfigs/*.conf))
ALL_ARCHES := $(basename $(notdir $(VMCONFIGS)))
$(eval $(subst |,$(newline),$(shell LC_ALL=C awk -f harness/vmconfig.awk $(VMCONFIGS))))

# The architectures that a word of ARCH= stands for.
arches_named = $(strip $(foreach a,$(ALL_ARCHES),$(if $(filter $(1),all $(a) $($(a).aliases)),$(a))))
comma := ,
ARCH_WORDS := $(or $(subst $(comma), ,$(ARCH)),$(HOST_MACHINE))
ARCHES := $(sort $(foreach word,$(ARCH_WORDS),$(call arches_named,$(word))))
UNKNOWN_ARCHES := $(strip $(foreach word,$(ARCH_WORDS),$(if $(call arches_named,$(word)),,$(word))))
ARCH_CHOICES := $(foreach a,$(ALL_ARCHES),$(a)$(if $($(a).aliases), ($($(a).aliases)))$(comma)) or all

# Packagers and kernel developers export ARCH for other purposes, so only goals that use it mind.
ARCH_GOALS += check shell repro bisect score types
ifneq ($(filter $(ARCH_GOALS) $(if $(ARCH),setup),$(MAKECMDGOALS)),)
ifneq ($(filter-out $(if $(filter repro bisect,$(MAKECMDGOALS) $(SETUP_FOR)),host tools),$(UNKNOWN_ARCHES)),)
$(error unknown ARCH '$(UNKNOWN_ARCHES)': choose from $(ARCH_CHOICES))
endif
endif

# $(call need,COMMAND,PACKAGE) is a recipe line that fails if COMMAND is not installed.
need = @command -v $(1) >/dev/null || \
	{ echo "$(1) is missing: install the package $(strip $(2)), or run 'make setup' with this goal" >&2; exit 1; }

# $(call need_libraries,PKG-CONFIG NAMES,PACKAGES) does the same for libraries.
need_libraries = @pkg-config --exists $(1) 2>/dev/null || \
	{ echo "one of $(1) is missing: install the packages pkgconf $(strip $(2)), or run 'make setup' with this goal" >&2; exit 1; }

GUEST_PACKAGES := busybox-static coreutils sed gdbserver libc6-dev libstdc++6 libdw-dev libelf-dev \
	libiberty-dev libzstd-dev libdeflate-dev libjson-c-dev check
GUEST_MODULES := 9pnet_virtio 9p virtio_console

# A cache entry is named after what went into it. Raise the number when its script's output changes.
guest_recipe = $($(1).suite) $($(1).debian) $($(1).kernel) '$($(1).unpack)' \
	'$($(1).modules) $(GUEST_MODULES)' '$(GUEST_PACKAGES) $($(1).libraries)'
guest_entry = $(CACHE)/guest-1-$(1)-$(firstword $(shell echo $(call guest_recipe,$(1)) | cksum))

# Both compilers prefer the cross gcc's own libc to the sysroot's unless every path is spelled out.
gcc_dir = $(dir $(shell $($(1).cross)gcc -print-libgcc-file-name 2>/dev/null))
library_dirs = $(addprefix $($(1).sysroot)/,usr/lib/$($(1).multiarch) lib/$($(1).multiarch))
include_dirs = $(addprefix $($(1).sysroot)/usr/include,/$($(1).multiarch) /.)
gcc_flags = --sysroot=$($(1).sysroot) -nostdinc -isystem $(call gcc_dir,$(1))include \
	$(addprefix -isystem ,$(call include_dirs,$(1))) \
	-B$(firstword $(call library_dirs,$(1))) -L$(call gcov_entry,$(1)) \
	$(foreach dir,$(call library_dirs,$(1)),-L$(dir) -Wl,-rpath-link,$(dir))
clang_flags = --target=$($(1).triplet) --sysroot=$($(1).sysroot) \
	--gcc-install-dir=$(call gcc_dir,$(1)) -fuse-ld=lld -Wno-unused-command-line-argument \
	-nostdlibinc $(addprefix -idirafter ,$(call include_dirs,$(1))) \
	-B$(firstword $(call library_dirs,$(1))) $(addprefix -L,$(call library_dirs,$(1)))

# Debian 13's libgcov calls strtol by a name that glibc has only from 2.38 on, so the guests link a
# copy that uses the old one.
libgcov = $(call gcc_dir,$(1))libgcov.a
gcov_entry = $(CACHE)/gcov-1-$(1)-$(firstword $(shell cksum $(call libgcov,$(1)) 2>/dev/null))
copy_libgcov = scripts/cached $(call gcov_entry,$(1)) sh -c '$($(1).cross)objcopy \
	--redefine-sym __isoc23_strtol=strtol $(call libgcov,$(1)) "$$0/libgcov.a"'

# Debian has no cross packages for the host's own architecture: the plain ones have its triplet too.
cross_package = $(2)$(if $(filter $(1),$(call arches_named,$(HOST_MACHINE))),,-$(subst _,-,$($(1).triplet)))

define describe_arch
$(1).folder ?= $(1)
$(1).multiarch ?= $($(1).triplet)
$(1).cross := $($(1).triplet)-
$(1).guest := $(call guest_entry,$(1))
$(1).sysroot := $$($(1).guest)/sysroot
$(1).ready := $$($(1).guest)/packages
$(1).gcc = $$(eval $(1).gcc := $$($(1).cross)gcc $$$$(call gcc_flags,$(1)))$$($(1).gcc)
$(1).clang = $$(eval $(1).clang := $(CLANG) $$$$(call clang_flags,$(1)))$$($(1).clang)

$$($(1).ready):
	$$(call need,mmdebstrap,mmdebstrap)
	$$(call say,FETCH,the sysroot and kernel for $(1))
	$(Q)scripts/cached $$(@D) scripts/setup-guest $(call guest_recipe,$(1))

.PHONY: tools-$(1)
tools-$(1): $(addprefix tools-,$($(1).compat))
	$$(call need,$$($(1).cross)gcc,$(call cross_package,$(1),gcc))
	$$(call need,$$($(1).cross)objdump,$(call cross_package,$(1),binutils))
	$$(call need,$(CLANG),$(CLANG))
	$(Q)$$(call copy_libgcov,$(1))
endef
$(foreach a,$(ALL_ARCHES),$(eval $(call describe_arch,$(a))))

# The parts of Debian's kernel source that we use, at their own paths.
KERNEL_TREE := $(CACHE)/linux-2-bookworm
KERNEL_TREE_READY := $(KERNEL_TREE)/packages

# Not every shell expands the ~ in SETTING=~/path.
absolute = $(abspath $(patsubst ~/%,$(HOME)/%,$(1)))

ifneq ($(KSRC),)
override KSRC := $(call absolute,$(KSRC))
export KSRC
ifneq ($(filter $(ARCH_GOALS) kselftest-%,$(MAKECMDGOALS)),)
ifeq ($(and $(filter 1,$(words $(KSRC))),$(wildcard $(KSRC)/tools/.)),)
$(error KSRC=$(KSRC): expected a kernel tree, with its tools/, at a path without spaces)
endif
endif
endif

# A tree may hold only what perf needs.
KSRC_RUNNER := $(and $(KSRC),$(wildcard $(KSRC)/tools/testing/selftests/run_kselftest.sh))
KSELFTEST := $(if $(KSRC_RUNNER),$(KSRC),$(KERNEL_TREE))/tools/testing/selftests

$(KERNEL_TREE_READY):
	$(call need,mmdebstrap,mmdebstrap)
	$(call say,FETCH,kselftest from the kernel source)
	$(Q)scripts/cached $(@D) scripts/setup-kernel-tree bookworm
