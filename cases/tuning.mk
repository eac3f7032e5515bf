# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Fixtures of suggested layouts, and of the verdict on a change.

ifdef COLLECTION

UNIT_HOST_ONLY += suggest_compiles tuning_command

# One target for all hosts, so that a test can name each offset.
REORDERED := $(SHARED)/reordered/reordered.c.so $(SHARED)/reordered/reordered.cc.so

$(REORDERED): $(SHARED)/reordered/%.so: cases/unit/fixtures/% cases/tuning.mk
	$(call need,$(CLANG),$(CLANG))
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=aarch64-linux-gnu -O2 -g -fPIC -fuse-ld=lld -nostdlib -shared -o $@ $<

$(REORDERED:.so=): $(SHARED)/reordered/%: cases/unit/fixtures/%
	$(Q)install -D -m 644 $< $@

$(call objects,cases/unit/suggest_compiles.c): private EXTRA_FLAGS += -DCLANG='"$(CLANG)"'

SHARED_FILES += $(REORDERED) $(REORDERED:.so=)

endif
