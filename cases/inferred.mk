# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Assembly that states the rule by which each place in it is unwound.

ifdef COLLECTION

INFERRED := $(addprefix $(SHARED)/inferred/,x86_64 i386 arm64 arm s390x)
SHARED_FILES += $(INFERRED)
# Repeating each search for each of its allocations is slow under emulation.
UNIT_HOST_ONLY += unwind_inferred

# One is a program and the others are libraries, as an entry point means more in a program.
$(INFERRED): $(SHARED)/inferred/%: cases/unit/fixtures/inferred/%.S \
		cases/unit/fixtures/inferred/expect.inc cases/unit/fixtures/operations.h
	$(call need,$(CLANG),$(CLANG))
	$(call say,AS,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=$(firstword $(frames.$*)) -fuse-ld=lld -nostdlib \
		$(if $(filter s390x,$*),-static,-shared) -Wl,-Bsymbolic,-e,entry -o $@ $<

endif
