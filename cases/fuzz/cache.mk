# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The seed is the entry that the command writes for a seed of perfdata, without its 32-byte header.

FUZZ_SEEDS.cache := $(SEEDS_O)/cache/records
FUZZ_OPTIONS.cache := -max_len=4096
FUZZ_MUTATIONS.cache := 1000

FUZZ_RECORDING := $(SEEDS_O)/perfdata/x86_64-file
FUZZ_SYMFS := $(SEEDS_O)/cache-symfs
$(call objects,cases/fuzz/cache.c): private EXTRA_FLAGS += \
	-DRECORDING=\"$(abspath $(FUZZ_RECORDING))\" -DSYMFS=\"$(abspath $(FUZZ_SYMFS))\"
$(O)/lint/cases/fuzz/cache.c.tidy: LINT_FLAGS += -DRECORDING=\"\" -DSYMFS=\"\"

ifeq ($(COLLECTION)$(FUZZING),)
$(FUZZ_SEEDS.cache): $(DWARFSCOPE) $(FUZZ_RECORDING)
	$(Q)rm -rf $(@D) && mkdir -p $(@D) $(FUZZ_SYMFS) && ln -sf $(abspath $(FUZZ_PROGRAM)) $(FUZZ_SYMFS)/a
	$(Q)XDG_CACHE_HOME=$(abspath $(@D)) $< report --symfs $(FUZZ_SYMFS) $(FUZZ_RECORDING) >$@.log 2>&1
	$(Q)tail -c +33 $(@D)/dwarfscope/analyses/*.analysis >$@
endif
