# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The types and variables that the tests of lib/code, and of the dataflow's values, refer to.

ifdef COLLECTION
SHARED_FILES += $(SHARED)/pointees
$(SHARED)/pointees: cases/unit/fixtures/pointees.c
	$(call need,$(CLANG),$(CLANG))
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=$(arm64.triplet) -O2 -g -fno-pic -fuse-ld=lld -nostdlib -static \
		-Wl,-e,routine -o $@ $<

UNIT_HOST_ONLY += code_conventions code_graph code_patches code_questions value_addresses \
	value_arithmetic value_facts value_joins
endif
