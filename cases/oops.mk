# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A made-up kernel for the tests of `dwarfscope oops`, and its module in several forms.
$(call use,cases/typed.mk)

UNIT_HOST_ONLY += oops_command

ifdef COLLECTION

CRASHED := $(SHARED)/crashed
CRASHED_OBJCOPY := $(CLANG:clang%=llvm-objcopy%)
CRASHED_SOURCE := cases/unit/fixtures/crashed.c
# clang would shorten the paths of the #line directives in a checkout below /src, /build or /out.
CRASHED_CC = $(TYPED_CC) -fdebug-compilation-dir=/elsewhere
SHARED_FILES += $(CRASHED)/boot/vmlinux

# $(call crashed_module,FOLDER,RELEASE[,PADDING]) builds FOLDER/net-mod.ko.
crashed_module = mkdir -p $(CRASHED)/$(1) && $(CRASHED_CC) -r -Wl,--build-id=0x0123456789abcdef \
	-DMODULE -DRELEASE='"$(2)"' -DPADDING='$(3)' -o $(CRASHED)/$(1)/net-mod.ko $(CRASHED_SOURCE)

$(CRASHED)/boot/vmlinux: $(CRASHED_SOURCE) cases/unit/fixtures/crashed_entry.S cases/oops.mk
	$(call need,$(CLANG),$(CLANG))
	$(call say,CC,$@)
	@rm -rf $(CRASHED) && mkdir -p $(@D) $(O)/obj
	$(Q)$(call crashed_module,lib/modules/6.12.9-test/net,6.12.9-test)
	$(Q)gzip $(CRASHED)/lib/modules/6.12.9-test/net/net-mod.ko
	$(Q)$(call crashed_module,boot/old,6.1.0)
	$(Q)$(call crashed_module,rebuilt,6.12.9-test,?: (void *)sk)
	$(Q)mkdir $(CRASHED)/stripped $(CRASHED)/debug
	$(Q)$(CRASHED_OBJCOPY) --strip-debug $(CRASHED)/rebuilt/net-mod.ko $(CRASHED)/stripped/net-mod.ko
	$(Q)$(CRASHED_OBJCOPY) --only-keep-debug $(CRASHED)/rebuilt/net-mod.ko \
		$(CRASHED)/debug/net-mod.ko.debug
	$(Q)$(CRASHED_CC) -r -DSECOND -o $(O)/obj/crashed.o $<
	$(Q)$(CRASHED_CC) -static -Wl,-e,start_kernel,--build-id=0x0123456789abcdef -o $@ $< \
		$(O)/obj/crashed.o $(word 2,$^)

endif
