# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Fixtures and tests of `dwarfscope layout`.

$(O)/lint/cases/unit/fixtures/builds.c.tidy: LINT_FLAGS += -DUNIT=1 -DNEW=1

UNIT_HOST_ONLY += layout_command

ifdef COLLECTION

# The third unit is C++, and has its types in type units. A name ends with the value of NEW.
BUILDS := $(SHARED)/builds/0 $(SHARED)/builds/1
BUILDS_CC = $(CLANG) --target=$(arm64.triplet) -g -fno-exceptions -DNEW=$* -c
SHARED_FILES += $(BUILDS)

$(BUILDS): $(SHARED)/builds/%: cases/unit/fixtures/builds.c cases/structs.mk
	$(call need,$(CLANG),$(CLANG))
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(foreach unit,1 2 3,echo '#include "$<"' >$@-$(unit).c && \
		$(BUILDS_CC) -I. -DUNIT=$(unit) $(if $(filter 3,$(unit)),-xc++ -fdebug-types-section) \
			-fdebug-prefix-map=$@-=unit -o $@-$(unit).o $@-$(unit).c &&) \
		$(CLANG:clang%=ld.lld%) -e 0 --unresolved-symbols=ignore-all -o $@ $@-[123].o && rm $@-[123].[co]

SHARED_FILES += $(SHARED)/builds/enums
$(SHARED)/builds/enums: cases/unit/fixtures/enums.S cases/unit/fixtures/dies.inc
	$(call need,$(CLANG),$(CLANG))
	$(call say,AS,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=$(arm64.triplet) -I. -fuse-ld=lld -nostdlib -static -Wl,-e,0 -o $@ $<

else

$(call add_tool_test,objects/layout@host,cases/objects/layout.sh $(DWARFSCOPE),$(DWARFSCOPE))

endif
