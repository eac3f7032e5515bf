# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Fixtures and tests of `dwarfscope report` and `dwarfscope annotate`.

PACKAGES.selftest += linux-perf chromium fonts-dejavu-core g++ rustc

$(O)/lint/cases/unit/fixtures/hostile.c.tidy: LINT_FLAGS += -fms-extensions -Wno-microsoft
$(O)/lint/cases/profile/pages.c.tidy: LINT_FLAGS += -Wno-unknown-attributes

ifdef COLLECTION

UNIT_HOST_ONLY += report_command report_memory hostile_output report_cache report_depth report_names

# One target for all hosts, so that a test can name an instruction by its offset.
profiled.new := --target=aarch64-linux-gnu
profiled.old := --target=aarch64-linux-gnu -DOLD
profiled.bare := --target=aarch64-linux-gnu -g0
profiled.x86 := --target=x86_64-linux-gnu
profiled.s390x := --target=s390x-linux-gnu
profiled.mips := --target=mips64el-linux-gnuabi64
PROFILED := $(addprefix $(SHARED)/profiled/,new old bare x86 s390x mips)
PROFILED_CC = $(CLANG) -O2 -g -fPIC -fno-exceptions $(profiled.$*)

$(PROFILED): $(SHARED)/profiled/%: cases/unit/fixtures/profiled.cc cases/profile.mk
	$(call need,$(CLANG),$(CLANG))
	$(call say,CXX,$@)
	@mkdir -p $(@D) $(O)/obj/profiled
	$(Q)$(PROFILED_CC) -DSECOND -c -o $(O)/obj/profiled/$*.o $<
	$(Q)$(PROFILED_CC) -fuse-ld=lld -nostdlib -shared -o $@ $< $(O)/obj/profiled/$*.o

PLACES := $(addprefix $(SHARED)/profiled/places-,new old)

$(PLACES): $(SHARED)/profiled/places-%: $(addprefix cases/unit/fixtures/places.,cc ll) cases/profile.mk
	$(call need,$(CLANG),$(CLANG))
	$(call say,CXX,$@)
	@mkdir -p $(@D)
	$(Q)$(PROFILED_CC) -fuse-ld=lld -nostdlib -shared -Wl,-Bsymbolic -o $@ $(filter-out %.mk,$^)

HOSTILE := $(addprefix $(FIXTURES)/hostile/,program object.o)

$(HOSTILE): cases/unit/fixtures/hostile.c cases/profile.mk
	$(call need,$(CLANG),$(CLANG))
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=x86_64-linux-gnu -O2 -g -fdebug-compilation-dir=/THE_PLACE_OF_FOLDERS \
		-fms-extensions -Wno-microsoft \
		$(if $(suffix $@),-c,-fPIC -fuse-ld=lld -nostdlib -shared) -o $@ $<

# gcc splits functions into hot and cold parts, and both units have a static one of one name.
$(FIXTURES)/profiled/branchy: cases/unit/fixtures/branchy.c cases/profile.mk
	$(call say,CC,$@)
	@mkdir -p $(@D) $(O)/obj/profiled
	$(Q)$(FIXTURE_CC) -O2 -g -fPIC -DSECOND -c -o $(O)/obj/profiled/branchy.o $<
	$(Q)$(FIXTURE_CC) -O2 -g -fPIC -shared -o $@ $< $(O)/obj/profiled/branchy.o

COLLECTION_FILES += $(FIXTURES)/profiled/branchy $(if $(GUEST),,$(HOSTILE))
SHARED_FILES += $(PROFILED) $(PLACES)

else

$(call add_tool_test,profile/hot-member@host,cases/profile/hot-member.sh $(DWARFSCOPE),$(DWARFSCOPE))
$(call add_tool_test,profile/page@host,cases/profile/page.sh $(DWARFSCOPE),$(DWARFSCOPE))

endif
