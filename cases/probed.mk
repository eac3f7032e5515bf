# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Fixtures whose every instruction a test can name, for the fine points of reports and suggestions.

$(O)/lint/cases/unit/fixtures/probed.c.tidy: LINT_FLAGS += --target=aarch64-linux-gnu -ffreestanding

ifdef COLLECTION

UNIT_HOST_ONLY += cache_entries declarations digests reorder_search suggest_figures
UNIT_HOST_ONLY += report_annotate report_fields report_rows

ROUTINES := $(SHARED)/profiled/routines
FOLDED := $(SHARED)/profiled/folded
PROBED := $(SHARED)/profiled/probed-new $(SHARED)/profiled/probed-old
SPELLED := $(addprefix $(SHARED)/spelled/,c-arm64 c-arm c-i386 c-s390x cc-arm64)
SPELLED_SOURCES := $(addprefix $(SHARED)/spelled/spelled.,c cc)
SHARED_FILES += $(ROUTINES) $(FOLDED) $(PROBED) $(SPELLED) $(SPELLED_SOURCES)

PROBED_CC = $(CLANG) --target=$(arm64.triplet) -I. -fPIC $(PROBED_FLAGS)

$(ROUTINES): cases/unit/fixtures/routines.S cases/unit/fixtures/dies.inc
$(PROBED): cases/unit/fixtures/probed.c
$(PROBED): private PROBED_FLAGS = -O2 -g $(if $(filter %-old,$@),-DOLD)
$(SHARED)/spelled/cc-arm64: cases/unit/fixtures/spelled.cc
$(SHARED)/spelled/cc-arm64: private PROBED_FLAGS = -g -fno-exceptions -fno-rtti

# Each of these has two units.
$(ROUTINES) $(PROBED) $(SHARED)/spelled/cc-arm64: cases/probed.mk
	$(call need,$(CLANG),$(CLANG))
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(PROBED_CC) -DSECOND -c -o $@.o $(filter %.S %.c %.cc,$^)
	$(Q)$(PROBED_CC) -fuse-ld=lld -nostdlib -shared -Wl,-Bsymbolic -o $@ \
		$(filter %.S %.c %.cc,$^) $@.o && rm $@.o

$(filter $(SHARED)/spelled/c-%,$(SPELLED)): $(SHARED)/spelled/c-%: cases/unit/fixtures/spelled.c
	$(call need,$(CLANG),$(CLANG))
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=$($*.triplet) -g -fPIC -fuse-ld=lld -nostdlib -shared -o $@ $<

$(FOLDED): cases/unit/fixtures/folded.cc cases/probed.mk
	$(call need,$(CLANG),$(CLANG))
	$(call say,CXX,$@)
	@mkdir -p $(@D)
	$(Q)$(PROBED_CC) -O2 -g -fuse-ld=lld -nostdlib -shared -o $@ $<

$(SPELLED_SOURCES): $(SHARED)/spelled/%: cases/unit/fixtures/%
	$(Q)install -D -m 644 $< $@

$(SPELLED): cases/unit/fixtures/spelled.h

endif
