# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The run `native`: the tests of the library and the reports that need no guest, with coverage and
# without sanitizers. It repeats tests of the other runs at a fraction of their cost, for `make mutate`.
# The subject file gives this top make NATIVE=1 and an O= of its own.
$(call use,cases/collection.mk cases/tools/oracle/oracle.mk)

ifdef NATIVE

# Each mutant is linked into several programs, which GNU ld would take most of its time for.
LLD_FOLDER := $(dir $(realpath $(shell command -v $(CLANG:clang%=ld.lld%))))
$(COUNTING): private COUNTING_FLAGS += $(if $(LLD_FOLDER),-B$(LLD_FOLDER) -fuse-ld=lld)
$(STATIC_LIB): private AR += --thin

ifndef COLLECTION

$(O)/harness/reports/%.o: private EXTRA_FLAGS += $(MEASURED_FLAGS)
$(O)/obj/reports/%.o: private DWS_CFLAGS += $(MEASURED_FLAGS)

# Each case is one test, of all its variants on all architectures.
lists_of_case = $(foreach a,$(ALL_ARCHES),$(call case_dir,$(a))/$(1).tests)
$(foreach case,$(call case_names,types bare),$(call add_tool_test,$(case)@all, \
	cases/tools/runners/check-types $(TYPES_RUNNER) * $(call lists_of_case,$(case)), \
	$(TYPES_RUNNER) $(call lists_of_case,$(case))))

# $(call accuracy_test,ARCH,KIND OF PROGRAMS). The arguments have spaces, so a script holds them.
define accuracy_test
$(O)/score/$(1)/judge-$(2): $(call traces,$(1),$(2),$(FIXED_SEEDS),$(O)/score) cases/native.mk
	$(Q)echo $$(call quote,exec $$(call score_command,$(1)) --floors reports/accuracy.floors --partial \
		--out $$@.out $$(filter %.traces,$$^)) >$$@

$$(call add_tool_test,accuracy/$(2)@$(1),sh $(O)/score/$(1)/judge-$(2), \
	$(O)/score/$(1)/judge-$(2) $(SCORE) $(DWARFSCOPE))
endef
$(foreach a,$(ALL_ARCHES),$(eval $(call accuracy_test,$(a),generated)))
$(foreach a,x86_64 arm64,$(eval $(call accuracy_test,$(a),python)))

# The unit tests come from a collection that shares this make's objects.
UNIT_HOME := $(O)/kselftest/dwarfscope
$(foreach topic,$(basename $(notdir $(wildcard cases/unit/*.c))),$(eval $(call record_test,unit/$(topic)@native, \
	dir=$(abspath $(UNIT_HOME)) ./bin/unit $(topic),native-units)))

.PHONY: build-native native-units
build-native: collection

# Some tests read these files, which a private copy of the sources lacks.
IGNORED_FILES := .ci .github .gitlab-ci.yml reports/accuracy.floors
build-native: | $(IGNORED_FILES)
$(IGNORED_FILES):
	$(Q)ln -sfn "$$DWS_DATA/$@" $@

# The harness looks in bin/ for each program that has left counters.
native-units: $(DWARFSCOPE)
	+$(Q)$(MAKE) UNSANITIZED=1 CASE=unit collection
	$(Q)ln -sf $(abspath $(UNIT_HOME))/bin/unit $(O)/bin

endif
endif
