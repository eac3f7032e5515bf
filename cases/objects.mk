# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Tests on unusual files: debug info past the limits, and what only the host's tools make.

ifdef COLLECTION
COLLECTION_FILES += $(FIXTURES)/limits
$(FIXTURES)/limits: cases/unit/fixtures/limits.S
	$(call need,$(CLANG),$(CLANG))
	$(call say,AS,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=aarch64-linux-gnu -fuse-ld=lld -nostdlib -shared -o $@ $<
else
PACKAGES.selftest += binutils-gold libdebuginfod1 rustc

$(foreach name,limits misleading,$(call add_tool_test,objects/$(name)@host, \
	cases/objects/$(name).sh $(DWARFSCOPE) $(CLANG),$(DWARFSCOPE)))
$(foreach name,clones debuginfod rust store, \
	$(call add_tool_test,objects/$(name)@host,cases/objects/$(name).sh $(DWARFSCOPE),$(DWARFSCOPE)))
endif
