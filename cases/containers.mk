# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A library for the host with the containers of its libstdc++, which each guest analyses.

ifdef COLLECTION
SHARED_FILES += $(SHARED)/containers
$(SHARED)/containers: cases/unit/fixtures/containers.cc
	$(call need,$(CLANG),$(CLANG))
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) -O2 -g -fPIC -fno-exceptions -fuse-ld=lld -nostdlib -shared -o $@ $<

# The host's code is most often x86, so a guest without that decoder gets code of its own.
ifeq ($(X86_DECODER),0)
COLLECTION_FILES += $(FIXTURES)/own-containers
$(FIXTURES)/own-containers: cases/unit/fixtures/containers.cc
	$(call say,CXX,$@)
	@mkdir -p $(@D)
	$(Q)$($(GUEST).cross)g++ -O2 -g -fPIC -fno-exceptions -nostdlib -shared -o $@ $<
endif
endif
