# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Fixtures whose every instruction a test can name, for the fine points of reports and suggestions.

$(O)/lint/cases/unit/fixtures/probed.c.tidy: LINT_FLAGS += --target=aarch64-linux-gnu -ffreestanding

ifdef COLLECTION

UNIT_HOST_ONLY += cache_entries declarations digests reorder_search suggest_figures

ROUTINES := $(SHARED)/profiled/routines
PROBED := $(SHARED)/profiled/probed-new $(SHARED)/profiled/probed-old
DECLARED := $(addprefix $(SHARED)/declared/,c-arm64 c-arm c-i386 c-s390x cc-arm64)
DECLARED_SOURCES := $(addprefix $(SHARED)/declared/declared.,c cc)
SHARED_FILES += $(ROUTINES) $(PROBED) $(DECLARED) $(DECLARED_SOURCES)

PROBED_CC = $(CLANG) --target=$(arm64.triplet) -I. -fPIC $(PROBED_FLAGS)

$(ROUTINES): cases/unit/fixtures/routines.S cases/unit/fixtures/dies.inc
$(PROBED): cases/unit/fixtures/probed.c
$(PROBED): private PROBED_FLAGS = -O2 -g $(if $(filter %-old,$@),-DOLD)
$(SHARED)/declared/cc-arm64: cases/unit/fixtures/declared.cc
$(SHARED)/declared/cc-arm64: private PROBED_FLAGS = -g -fno-exceptions -fno-rtti

# Each of these has two units.
$(ROUTINES) $(PROBED) $(SHARED)/declared/cc-arm64: cases/probed.mk
	$(call need,$(CLANG),$(CLANG))
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(PROBED_CC) -DSECOND -c -o $@.o $(filter %.S %.c %.cc,$^)
	$(Q)$(PROBED_CC) -fuse-ld=lld -nostdlib -shared -Wl,-Bsymbolic -o $@ \
		$(filter %.S %.c %.cc,$^) $@.o && rm $@.o

$(filter $(SHARED)/declared/c-%,$(DECLARED)): $(SHARED)/declared/c-%: cases/unit/fixtures/declared.c
	$(call need,$(CLANG),$(CLANG))
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=$($*.triplet) -g -fPIC -fuse-ld=lld -nostdlib -shared -o $@ $<

$(DECLARED_SOURCES): $(SHARED)/declared/%: cases/unit/fixtures/%
	$(Q)install -D -m 644 $< $@

$(DECLARED): cases/unit/fixtures/declared.h

endif
