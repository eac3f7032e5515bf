# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The seeds are small libraries with a PLT. Those that end in .g have their CFI in .debug_frame.

FUZZ_SEEDS.mapped := $(addprefix $(SEEDS_O)/mapped/,x86_64 i686 aarch64 armv7 powerpc64le riscv64 \
	s390x x86_64.g armv7.g)
FUZZ_OPTIONS.mapped := -max_len=16384

ifeq ($(COLLECTION)$(FUZZING),)
$(FUZZ_SEEDS.mapped): cases/unit/fixtures/code.c cases/fuzz/mapped.mk
	$(call need,$(CLANG),$(CLANG))
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=$(basename $(@F))-linux-gnu$(if $(filter arm%,$(@F)),eabihf) -Os -fPIC \
		$(if $(suffix $(@F)),-gline-tables-only -gz -fno-asynchronous-unwind-tables \
		-fno-unwind-tables,-funwind-tables) -fuse-ld=lld -nostdlib -shared -Wl,-z,norelro -o $@ $<
endif
