# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The assembly that cases/unit/dataflow.c checks. A file is for x86_64 unless it is named after
# another machine. That for i386 is x86_32.S, since compilers for i386 define that word as a macro.

ifdef COLLECTION
UNIT_HOST_ONLY += dataflow

DATAFLOW_SRCS := $(wildcard cases/unit/fixtures/dataflow/*.S)
DATAFLOW_FIXTURES := $(DATAFLOW_SRCS:cases/unit/fixtures/%.S=$(SHARED)/%)
SHARED_FILES += $(DATAFLOW_FIXTURES)
$(DATAFLOW_FIXTURES): $(SHARED)/dataflow/%: cases/unit/fixtures/dataflow/%.S \
		cases/unit/fixtures/dataflow/program.inc cases/unit/fixtures/dies.inc
	$(call need,$(CLANG),$(CLANG))
	$(call say,AS,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=$(or $($(*:x86_32=i386).triplet),$(x86_64.triplet)) -I. -fuse-ld=lld -nostdlib -static \
		-Wl,-e,0 -o $@ $<
endif
