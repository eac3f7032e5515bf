# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Fixtures for the unit tests of registers, address spaces and unwinding.

PACKAGES.unit += clang-19 lld-19 xz-utils $(EXTRACT_PACKAGES)
DOWNLOADS.unit += $(KERNEL_TREE_READY)

ifdef COLLECTION

UNIT_LIBS += $(addprefix -Wl$(comma)--wrap=,malloc calloc realloc reallocarray strdup strndup \
	arena_alloc arena_copy tsearch asprintf vasprintf fdopen open_memstream)
$(COLLECTION)/bin/unit: $(call objects,cases/tools/runners/sample_check.c)
# Starting a process for each line of its table is slow under emulation.
UNIT_HOST_ONLY += regs_command

# The kernel's register numbers, preprocessed. C-SKY's header depends on the ABI.
PERF_REGS := $(addprefix $(FIXTURES)/perf_regs/, \
	arm arm64 csky cskyv1 loongarch mips powerpc riscv s390 x86)

$(PERF_REGS): $(FIXTURES)/perf_regs/%: $(KERNEL_TREE_READY)
	@mkdir -p $(@D)
	$(Q)$(FIXTURE_CC) -E -P $(if $(filter csky,$*),-D__CSKYABIV2__) -o $@ \
		$(KERNEL_TREE)/arch/$(*:v1=)/include/uapi/asm/perf_regs.h

# frames.S for each machine: the target, then SP, FP, SAVED, RA and W, then other flags.
frames.x86_64 := x86_64-linux-gnu 7 6 3 16 8
frames.x32 := x86_64-linux-gnux32 7 6 3 16 8
frames.i386 := i686-linux-gnu 4 5 3 8 4
frames.arm := armv7-linux-gnueabihf 13 11 4 14 4 -DLINK
frames.arm64 := aarch64-linux-gnu 31 29 19 30 8 -DLINK
frames.aarch64_be := aarch64_be-linux-gnu 31 29 19 30 8 -DLINK
frames.ppc32 := powerpc-linux-gnu 1 31 14 65 4 -DLINK
frames.ppc64le := powerpc64le-linux-gnu 1 31 14 65 8 -DLINK
frames.riscv64 := riscv64-linux-gnu 2 8 9 1 8 -DLINK
frames.s390x := s390x-linux-gnu 15 11 7 14 8 -DLINK
FRAMES := $(addprefix $(SHARED)/frames/, \
	x86_64 x32 i386 arm arm64 aarch64_be ppc32 ppc64le riscv64 s390x)

$(FRAMES): $(SHARED)/frames/%: cases/unit/fixtures/frames.S cases/unit/fixtures/operations.h \
		cases/regs.mk
	$(call need,$(CLANG),$(CLANG))
	$(call say,AS,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) $(join --target= -DSP= -DFP= -DSAVED= -DRA= -DW=,$(frames.$*)) -fuse-ld=lld \
		-nostdlib -shared -Wl,--build-id -o $@ $<

# Real code, for the machines that have a decoder: with CFI in .eh_frame, in a compressed
# .debug_frame, and with none.
CODE := $(foreach kind,described debug_frame bare,$(addprefix $(SHARED)/$(kind)/,\
	x86_64 i386 arm64 arm ppc64le riscv64 s390x))
NO_TABLES := -fno-asynchronous-unwind-tables -fno-unwind-tables
code.described := -g -fasynchronous-unwind-tables
code.debug_frame := -g -Wl,--compress-debug-sections=zlib $(NO_TABLES)
code.bare := $(NO_TABLES) -Wl,-e,entry

$(CODE): cases/unit/fixtures/code.c cases/regs.mk
	$(call need,$(CLANG),$(CLANG))
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=$(firstword $(frames.$(@F))) -O2 -fPIC -fomit-frame-pointer -fuse-ld=lld \
		$(if $(filter arm64,$(@F)),-mbranch-protection=pac-ret+leaf) \
		$(if $(filter x86_64,$(@F)),-fstack-clash-protection) \
		$(code.$(notdir $(@D))) -nostdlib -shared -o $@ $<

$(SHARED)/indexed/arm: cases/unit/fixtures/indexed.S
	$(call need,$(CLANG),$(CLANG))
	$(call say,AS,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=$(firstword $(frames.arm)) -fuse-ld=lld -nostdlib -shared -o $@ $<

LABELS := $(addprefix $(SHARED)/,labels/arm64 labels_stripped/arm64)
ARM64_LIBRARY = $(CLANG) --target=$(firstword $(frames.arm64)) -fuse-ld=lld -nostdlib -shared

$(LABELS): cases/unit/fixtures/labels.S
	$(call need,$(CLANG),$(CLANG))
	$(call say,AS,$@)
	@mkdir -p $(@D)
	$(Q)$(ARM64_LIBRARY) -Wl,-Bsymbolic $(if $(findstring labels_stripped,$@),-s,-g) -o $@ $<

# code.c, stripped and moved as prelink would. Its symbols and CFI are those in .gnu_debugdata.
$(SHARED)/mini/arm64: cases/unit/fixtures/code.c cases/unit/fixtures/mini.S \
		$(SHARED)/debug_frame/arm64
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)xz -0 <$(lastword $^) >$@.xz
	$(Q)$(ARM64_LIBRARY) -O2 -fPIC -fomit-frame-pointer -mbranch-protection=pac-ret+leaf \
		$(NO_TABLES) -s -Wl,-e,leaf,--image-base=0x40000 -DPACKED='"$@.xz"' -o $@ \
		$(filter cases/%,$^)

# Decoding its megabytes of code is slow under emulation.
UNIT_HOST_ONLY += unwind_oversized
COLLECTION_FILES += $(if $(GUEST),,$(FIXTURES)/oversized/arm64)

$(FIXTURES)/oversized/arm64: cases/unit/fixtures/oversized.S
	$(call need,$(CLANG),$(CLANG))
	$(call say,AS,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=$(firstword $(frames.arm64)) -fuse-ld=lld -nostdlib -shared -o $@ $<

# A library of this machine, whose local symbols are only in the file that .gnu_debuglink names.
$(FIXTURES)/frames/stripped: cases/unit/fixtures/stripped.c
	@mkdir -p $(@D)
	$(Q)$(FIXTURE_CC) -g -fPIC -shared -Wl,--build-id -o $@.whole $<
	$(Q)objcopy=$$($(FIXTURE_CC) -print-prog-name=objcopy) && \
		$$objcopy --only-keep-debug $@.whole $@.debug && \
		$$objcopy --strip-all --add-gnu-debuglink=$@.debug $@.whole $@

COLLECTION_FILES += $(PERF_REGS) $(FIXTURES)/frames/stripped
SHARED_FILES += $(FRAMES) $(CODE) $(SHARED)/indexed/arm $(LABELS) $(SHARED)/mini/arm64

endif
