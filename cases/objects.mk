# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Tests on unusual files: debug info past the limits, and what only the host's tools make.

ifdef COLLECTION
UNIT_HOST_ONLY += object_lookups

SHARED_FILES += $(SHARED)/limits $(SHARED)/looked_up
$(SHARED)/looked_up: cases/unit/fixtures/dies.inc
$(SHARED)/limits $(SHARED)/looked_up: $(SHARED)/%: cases/unit/fixtures/%.S
	$(call need,$(CLANG),$(CLANG))
	$(call say,AS,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=aarch64-linux-gnu -I. -fuse-ld=lld -nostdlib -shared -o $@ $<

GO_FIXTURES := $(ALL_ARCHES:%=$(SHARED)/languages/go-%)
SHARED_FILES += $(GO_FIXTURES) $(SHARED)/languages/others
$(GO_FIXTURES): cases/unit/fixtures/go.S
$(SHARED)/languages/others: cases/unit/fixtures/languages.S
$(GO_FIXTURES) $(SHARED)/languages/others: $(SHARED)/languages/%: cases/unit/fixtures/dies.inc
	$(call need,$(CLANG),$(CLANG))
	$(call say,AS,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=$(or $($(*:go-%=%).triplet),$(arm64.triplet)) -I. -fuse-ld=lld -nostdlib \
		-static -Wl,-e,0 -o $@ $(filter %.S,$^)

SHARED_FILES += $(SHARED)/languages/templates
$(SHARED)/languages/templates: cases/unit/fixtures/templates.cc
	$(call need,$(CLANG),$(CLANG))
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(foreach unit,1 2 3,$(CLANG) --target=$(arm64.triplet) -O2 -g -gsimple-template-names \
		-fno-exceptions -DUNIT=$(unit) -c -o $@$(unit).o $< &&) \
		$(CLANG:clang%=ld.lld%) -e 0 -o $@ $@[123].o && rm $@[123].o

# A name is an architecture and a version of Linux.
KERNEL_TABLES := $(addprefix $(SHARED)/kernel_tables/,x86_64-510 x86_64-513 x86_64-603 i386-510 \
	i386-603 arm-510 arm64-510 arm64-516 arm64-0 ppc64le-510 ppc64le-513 riscv64-513 riscv64-603 \
	s390x-510 s390x-519 s390x-611)
SHARED_FILES += $(KERNEL_TABLES:=.ko) $(KERNEL_TABLES:=.vmlinux)
$(KERNEL_TABLES:=.ko): $(SHARED)/kernel_tables/%.ko: cases/unit/fixtures/kernel_tables.S
	$(call need,$(CLANG),$(CLANG))
	$(call say,AS,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=$($(firstword $(subst -, ,$*)).triplet) -DLINUX=$(lastword $(subst -, ,$*)) \
		-g -c -o $@ $<
$(KERNEL_TABLES:=.vmlinux): %.vmlinux: %.ko
	$(Q)$(CLANG:clang%=ld.lld%) -pie -e 0 -o $@ $<
else
PACKAGES.selftest += binutils-gold dwz gfortran libdebuginfod1 rustc

$(foreach name,limits misleading,$(call add_tool_test,objects/$(name)@host, \
	cases/objects/$(name).sh $(DWARFSCOPE) $(CLANG),$(DWARFSCOPE)))
$(foreach name,clones debuginfod fortran rust store unreadable, \
	$(call add_tool_test,objects/$(name)@host,cases/objects/$(name).sh $(DWARFSCOPE),$(DWARFSCOPE)))
endif
