# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A seed's name tells write-seed its machine and form.

FUZZ_SEEDS.perfdata := $(addprefix $(SEEDS_O)/perfdata/,x86_64-file x86_64-pipe-lbr x86_64-zstd \
	i686-pipe-zstd2 s390x-group aarch64-spe aarch64-pipe-spe ppc64le-pipe-group riscv64-killed)
FUZZ_OPTIONS.perfdata := -max_len=6144
FUZZ_MUTATIONS.perfdata := 1000

# What the seeds map as /a, with the build id and the start of code that write-seed gives it.
FUZZ_PROGRAM := $(SEEDS_O)/perfdata-program
$(call objects,cases/fuzz/perfdata.c): private EXTRA_FLAGS += -DPROGRAM=\"$(abspath $(FUZZ_PROGRAM))\"
$(O)/lint/cases/fuzz/perfdata.c.tidy: LINT_FLAGS += -DPROGRAM=\"\"

ifeq ($(COLLECTION)$(FUZZING),)
$(FUZZ_PROGRAM): $(addprefix cases/,unit/fixtures/shop.c unit/fixtures/shop.h case.h)
	$(call need,$(CLANG),$(CLANG))
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=x86_64-linux-gnu -I. -Icases/portable -O2 -g -ffreestanding -fPIC \
		-fuse-ld=lld -nostdlib -shared -o $@ $< \
		-Wl,--build-id=0x1111111111111111,-Bsymbolic,--no-rosegment,-Ttext=0x800

$(FUZZ_SEEDS.perfdata): $(O)/bin/write-seed | $(FUZZ_PROGRAM)
	@mkdir -p $(@D)
	$(Q)$< $(@F) >$@
endif
