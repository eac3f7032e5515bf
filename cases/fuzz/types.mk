# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The seeds of the target `types`: single cases, for each architecture and in each form of file.

TYPES_TRIPLETS := $(foreach a,$(ALL_ARCHES),$($(a).triplet))
FUZZ_SEEDS.types := $(addprefix $(SEEDS_O)/types/,$(foreach kind,so o ko,$(TYPES_TRIPLETS:%=%.$(kind))) \
	thumb classes virtual zlib zlib.o gcc-accessors gcc-members gcc-stack split-4 split-5 debuglink \
	dwz limits)
FUZZ_MUTATIONS.types := 300

ifndef COLLECTION
PACKAGES.selftest += dwz

$(FUZZ_SEEDS.types) &: cases/fuzz/support/types-seeds $(wildcard cases/types/* cases/bare/*) \
		cases/case.h cases/unit/fixtures/limits.S
	$(call need,$(CLANG),$(CLANG))
	$(call need,dwz,dwz)
	$(call say,SEEDS,$(@D))
	$(Q)$< $(@D) $(CLANG) $(TYPES_TRIPLETS)
endif
