# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A seed's name tells write-seed its machine and form.

FUZZ_SEEDS.perfdata := $(addprefix $(SEEDS_O)/perfdata/,x86_64-file x86_64-pipe-lbr x86_64-zstd \
	i686-pipe-zstd2 s390x-group aarch64-spe aarch64-pipe-spe ppc64le-pipe-group riscv64-killed)
FUZZ_OPTIONS.perfdata := -max_len=4096
FUZZ_MUTATIONS.perfdata := 1000

ifeq ($(COLLECTION)$(FUZZING),)
$(FUZZ_SEEDS.perfdata): $(O)/bin/write-seed
	@mkdir -p $(@D)
	$(Q)$< $(@F) >$@
endif
