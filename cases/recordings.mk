# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The tests of reading perf.data: fixtures for the made-up recordings, and real perf's own.

ifdef COLLECTION

UNIT_HOST_ONLY += stacks_command recording_binaries recording_dates recording_names \
	recording_files recording_notes recording_text_copies

RECORDED := $(addprefix $(SHARED)/recorded/,program rebuilt no-id vmlinux tick-tock.ko plt.ko \
	with-md5 without-md5)
recorded.program := -fPIC -shared -Wl,--build-id=0x1111111111111111
recorded.rebuilt := -fPIC -shared -Wl,--build-id=0x2222222222222222
recorded.no-id := -fPIC -shared -Wl,--build-id=none
recorded.with-md5 := -fPIC -shared -gdwarf-5 -fdebug-compilation-dir=. \
	-fdebug-prefix-map=cases/unit/fixtures/=
recorded.without-md5 := $(recorded.with-md5) -gdwarf-4
recorded.vmlinux := -fno-pic -mcmodel=kernel -static -Wl,-e,_text,--image-base=0xffffffff81000000 \
	-Wl,--build-id=0x33333333333333333333333333333333
recorded.tick-tock.ko := -fno-pic -mcmodel=kernel -r -Wl,--build-id=0x4444444444444444
recorded.plt.ko := $(recorded.tick-tock.ko) -DWITH_PLT

$(RECORDED): $(SHARED)/recorded/%: cases/unit/fixtures/recorded.c cases/recordings.mk
	$(call need,$(CLANG),$(CLANG))
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=x86_64-linux-gnu -O1 -g -fuse-ld=lld -nostdlib $(recorded.$*) -o $@ $<

# Stripped copies, each with its debug file as NAME.debug.
RECORDED_STRIPPED := $(addprefix $(SHARED)/recorded/,linked unlinked linked-no-id unlinked-no-id)
RECORDED_OBJCOPY := $(CLANG:clang%=llvm-objcopy%)
$(filter-out %-no-id,$(RECORDED_STRIPPED)): $(SHARED)/recorded/program
$(filter %-no-id,$(RECORDED_STRIPPED)): $(SHARED)/recorded/no-id
$(RECORDED_STRIPPED):
	$(call need,$(RECORDED_OBJCOPY),$(CLANG:clang%=llvm%))
	$(Q)$(RECORDED_OBJCOPY) --only-keep-debug $< $@.debug
	$(Q)$(RECORDED_OBJCOPY) --strip-all $(if $(filter linked%,$(@F)),--add-gnu-debuglink=$@.debug) $< $@

$(SHARED)/recorded/symbols: $(SHARED)/recorded/program
	$(Q)$(RECORDED_OBJCOPY) --strip-debug $< $@

# The two halves of a kernel file, as NAME.code and NAME.debug. A module keeps its symbols.
RECORDED_HALVES := $(foreach half,code debug,$(addprefix $(SHARED)/recorded/,vmlinux.$(half) tick-tock.ko.$(half)))
$(filter %.code,$(RECORDED_HALVES)): %.code: %
	$(Q)$(RECORDED_OBJCOPY) $(if $(filter %.ko,$<),--strip-debug,--strip-all) $< $@
$(filter %.debug,$(RECORDED_HALVES)): %.debug: %
	$(Q)$(RECORDED_OBJCOPY) --only-keep-debug $< $@

# A program with three pages of code, and the library that it is linked with.
$(SHARED)/recorded/paged: cases/unit/fixtures/paged.S $(SHARED)/recorded/program
	$(call say,CC,$@)
	$(Q)$(CLANG) --target=x86_64-linux-gnu -fuse-ld=lld -nostdlib -pie -Wl,-z,separate-code -o $@ $< \
		-L$(@D) -l:program

$(SHARED)/recorded/calls: cases/unit/fixtures/calls.S
	$(call need,$(CLANG),$(CLANG))
	$(call say,AS,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=aarch64-linux-gnu -fuse-ld=lld -nostdlib -shared -o $@ $<

$(SHARED)/recorded/recorded.c: cases/unit/fixtures/recorded.c
	@mkdir -p $(@D)
	$(Q)cp $< $@

SHARED_FILES += $(SHARED)/recorded/recorded.c $(SHARED)/recorded/calls
SHARED_FILES += $(SHARED)/recorded/paged $(RECORDED_HALVES) $(RECORDED) $(RECORDED_STRIPPED) \
	$(SHARED)/recorded/symbols

else

PACKAGES.selftest += linux-perf jq time

$(O)/bin/write-spe $(O)/bin/write-long $(O)/bin/write-seed: $(O)/bin/write-%: \
		$(call objects,cases/recordings/write_%.c $(sort $(wildcard cases/tools/perfdata/*.c)))
	$(call link,-lelf -lzstd)

$(call add_tool_test,recordings/published@host,cases/recordings/published.sh,$(DWARFSCOPE))
$(call add_tool_test,recordings/spe@host,cases/recordings/spe.sh,$(DWARFSCOPE) $(O)/bin/write-spe)
$(call add_tool_test,recordings/memory@host,cases/recordings/memory.sh, \
	$(DWARFSCOPE) $(O)/bin/write-long)

# Debian's perf records in each guest.
define record_in_guest
$(1).debian_perf := $(CACHE)/guest-perf-1-$(1)
DOWNLOADS.selftest += $$($(1).debian_perf)/packages

$$($(1).debian_perf)/packages:
	$$(call say,FETCH,perf for $(1))
	$(Q)scripts/cached $$(@D) cases/recordings/fetch-perf $($(1).suite) $($(1).debian)

$(O)/recordings/$(1)/workload: cases/recordings/workload.c $($(1).ready) | tools-$(1)
	@mkdir -p $$(@D)
	$(Q)$$($(1).gcc) -O1 -g -fno-omit-frame-pointer -pthread -o $$@ $$<

$$(call add_tool_test,recordings/guest@$(1), \
	cases/recordings/guest.sh $(O)/recordings/$(1) $$($(1).debian_perf)/root $($(1).sysroot) $(1), \
	$(DWARFSCOPE) $(HARNESS) $$($(1).debian_perf)/packages $(O)/recordings/$(1)/workload)
endef
$(foreach a,$(ALL_ARCHES),$(eval $(call record_in_guest,$(a))))

endif
