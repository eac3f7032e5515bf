# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A library for the host with the containers of its libstdc++, which each guest analyses.

ifdef COLLECTION
SHARED_FILES += $(SHARED)/containers
$(SHARED)/containers: cases/unit/fixtures/containers.cc
	$(call need,$(CLANG),$(CLANG))
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) -O2 -g -fPIC -fno-exceptions -fuse-ld=lld -nostdlib -shared -o $@ $<
endif
