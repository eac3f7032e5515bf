# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# KERNEL=: architecture A on another kernel is the run A+LABEL, which shares A's build.

ifndef COLLECTION

# The shell that built the kernel may still export this. It is not meant for the harness's own tools.
ifneq ($(and $(CROSS_COMPILE),$(filter $(ARCH_GOALS) test kselftest-%,$(MAKECMDGOALS))),)
CC := $(patsubst $(CROSS_COMPILE)%,%,$(CC))
AR := $(patsubst $(CROSS_COMPILE)%,%,$(AR))
MAKEOVERRIDES := $(filter-out CROSS_COMPILE=%,$(MAKEOVERRIDES))
unexport CROSS_COMPILE
endif

# A word of KERNEL= is [LABEL=]SOURCE. The source is default, debian:SUITE[:PACKAGE], or a path.
kernel_source = $(lastword $(subst =, ,$(1)))
debian_words = $(subst :, ,$(patsubst debian:%,%,$(filter debian:%,$(call kernel_source,$(1)))))
kernel_path = $(filter-out default debian:%,$(call kernel_source,$(1)))
absolute_kernel = $(if $(call kernel_path,$(1)),$(addsuffix =,$(call given_label,$(1)))$(call \
	absolute,$(call kernel_path,$(1))),$(1))
given_label = $(if $(word 2,$(subst =, ,$(1))),$(firstword $(subst =, ,$(1))))

# An image in a build is named after the build's folder, and an installed one after its release.
path_label = $(shell echo $(call quote,$(1)) | \
	sed -E 's,/(arch/[^/]+/boot/[^/]+|vmlinux)$$,,; s,.*/,,; s/^vmlinu[xz]-//; s/[^-._[:alnum:]]/_/g')
kernel_label = $(or $(call given_label,$(1)),$(lastword $(call debian_words,$(1))),$(call \
	path_label,$(call kernel_path,$(1))))

# $(call kernel_run,ARCH,WORD)
kernel_run = $(1)$(if $(filter-out default,$(call kernel_source,$(2))),+$(call kernel_label,$(2)))

# $(call debian_kernel,ARCH,WORD) is SUITE DEBIAN-ARCH PACKAGE, and the other its place in the cache.
debian_kernel = $(firstword $(call debian_words,$(2))) $($(1).debian) \
	$(or $(word 2,$(call debian_words,$(2))),$($(1).kernel))
debian_kernel_entry = $(CACHE)/kernel-1-$(subst $() ,-,$(strip $(call debian_kernel,$(1),$(2))))

define fetch_debian_kernel
$(call debian_kernel_entry,$(1),$(2))/packages:
	$$(call need,mmdebstrap,mmdebstrap)
	$$(call say,FETCH,the kernel $(call kernel_source,$(2)) for $(1))
	$(Q)scripts/cached $$(@D) scripts/setup-kernel $(call debian_kernel,$(1),$(2))
endef

PREPARE_KERNEL := $(O)/bin/prepare-kernel
PREPARE_KERNEL_OBJS := $(call objects,$(sort $(wildcard harness/host/kernel/*.c)))
$(PREPARE_KERNEL_OBJS): private EXTRA_FLAGS = $(shell pkg-config --cflags gio-2.0)
$(PREPARE_KERNEL_OBJS): | harness-libraries
$(PREPARE_KERNEL): $(PREPARE_KERNEL_OBJS) $(call objects,harness/host/run/system.c reports/edited.c)
	$(call link,$(shell pkg-config --libs gio-2.0))

.PHONY: kernel-tool
kernel-tool: | preflight
	$(Q)$(MAKE) $(PARALLEL) $(PREPARE_KERNEL)

# They are absolute and exported, because `make bisect` works in another folder.
ifneq ($(filter check repro shell bisect setup downloads gate dashboard run-% ready-%,$(MAKECMDGOALS)),)
override KERNEL := $(foreach word,$(KERNEL),$(call absolute_kernel,$(word)))
override MODULES := $(call absolute,$(MODULES))
override KERNEL_CONFIG := $(call absolute,$(KERNEL_CONFIG))
export KERNEL MODULES KERNEL_CONFIG
KERNEL_WORDS := $(KERNEL)
else ifneq ($(and $(filter test,$(MAKECMDGOALS)),$(filter command,$(origin KERNEL))),)
$(error KERNEL= goes with `make check`, repro, shell and bisect)
endif

OWN_KERNELS := $(foreach word,$(KERNEL_WORDS),$(if $(call kernel_path,$(word)),$(word)))
GUEST_RUNS := $(foreach a,$(ARCHES),$(foreach word,$(or $(KERNEL_WORDS),default), \
	$(call kernel_run,$(a),$(word))))
KERNEL_RUNS := $(filter-out $(ARCHES),$(GUEST_RUNS))

ifneq ($(and $(OWN_KERNELS),$(word 2,$(ARCHES))),)
$(error KERNEL=$(firstword $(OWN_KERNELS)) is for one ARCH, not $(ARCHES))
else ifneq ($(words $(GUEST_RUNS)),$(words $(sort $(GUEST_RUNS))))
$(error two kernels have one name among $(strip $(GUEST_RUNS)): label them, as in KERNEL='old=PATH new=PATH')
else ifneq ($(and $(filter check repro shell bisect,$(MAKECMDGOALS)), \
	$(MODULES)$(KERNEL_CONFIG), \
	$(filter-out 1,$(words $(OWN_KERNELS)))),)
$(error MODULES= and KERNEL_CONFIG= go with one image in KERNEL=)
endif

# $(call describe_kernel_run,RUN,ARCH,WORD). Of two equal options the harness takes the later.
define describe_kernel_run
$(1).kernel_dir := $(O)/kernels/$(1)
$(1).guest = $$($(2).guest)
$(1).parts = $$($(2).parts)
$(1).gcov = $$($(2).gcov)
$(1).options = $$($(2).options) --kernel $(O)/kernels/$(1)/kernel \
	--initramfs $(O)/kernels/$(1)/initramfs.cpio --repro-run $$(call quote,$(2) $(strip KERNEL=$(3) \
	$(if $(call kernel_path,$(3)),$(MODULES:%=MODULES=%) $(KERNEL_CONFIG:%=KERNEL_CONFIG=%))))
build-$(1): build-$(2)

ifneq ($(call debian_words,$(3)),)
$(call fetch_debian_kernel,$(2),$(3))
DOWNLOADS.guest += $(call debian_kernel_entry,$(2),$(3))/packages
kernel-$(1): $(call debian_kernel_entry,$(2),$(3))/packages
endif

.PHONY: kernel-$(1)
kernel-$(1): kernel-tool $(foreach a,$(2) $($(2).compat),$($(a).ready))
	$$(call say,KERNEL,$(1))
	$(Q)PATH=$$$$PATH:/usr/sbin:/sbin $(PREPARE_KERNEL) --image '$($(2).image)' \
		$(if $(call kernel_path,$(3)),$(MODULES:%=--modules %) $(KERNEL_CONFIG:%=--config %)) \
		$(O)/kernels/$(1) \
		$(call quote,$(or $(call kernel_path,$(3)),$(call debian_kernel_entry,$(2),$(3))/kernel)) \
		$(abspath $(wildcard $(patsubst %,vmconfigs/%.config,kernel $(2) $(FOREIGN))))
	$(Q)harness/host/make-initramfs $(O)/kernels/$(1)/initramfs.cpio harness/guest/init \
		$(O)/kernels/$(1)/modules $(foreach a,$(2) $($(2).compat),$($(a).sysroot))
endef
$(foreach a,$(ARCHES),$(foreach word,$(KERNEL_WORDS), \
	$(foreach run,$(filter-out $(a),$(call kernel_run,$(a),$(word))), \
		$(eval $(call describe_kernel_run,$(run),$(a),$(word))))))

# A kernel that will not do is refused before anything is cross-built.
check repro shell: $(KERNEL_RUNS:%=kernel-%)

endif
