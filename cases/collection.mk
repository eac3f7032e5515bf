# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Assembles the tests that the other files add: in a sub-make into a kselftest collection, and in the
# top make into the list of our tools' tests. The library's subject file asks for build-RUN.

# It links nothing that is instrumented: its own counters would hide that the tests left none.
$(RUNNER): $(call objects,$(addprefix harness/guest/,kernel_counters.c kernel_watch.c marker.c reach.c \
		run_tests.c splat.c tap.c testlist.c verdict.c))
	$(call link)

$(TEST_LIST): $$(TEST_LISTS) FORCE
	@mkdir -p $(@D)
	@{ printf '%s\n' $(foreach test,$(sort $(TESTS)),$(call quote,$(test) $($(test).command))) && \
		cat /dev/null $(sort $(TEST_LISTS)); } >$@

# The cases need none of the fixtures, and neither do some unit tests.
.PHONY: collection
collection: $(TEST_LIST) $$(TEST_FILES) $$(if $(if $(ONLY),$$(UNIT_OPENS_FILES),all),$$(COLLECTION_FILES))
	@:

ifneq ($(COLLECTION)$(NATIVE),)

# The library uses threads, so counters are atomic where those may really run at once: on the host, and
# in a guest that may have KVM. An atomic increment would double the time of an emulated guest, and of
# the run `native`. Without one, a count may come out too low, but never 0.
is_hurried := $(or $(NATIVE),$(and $(GUEST),$(if $(filter $(HOST_MACHINE),$($(GUEST).kvm_hosts)),,emulated)))
COUNTER_UPDATE := $(if $(is_hurried),single,prefer-atomic)
MEASURED_FLAGS := -O0 --coverage -fprofile-update=$(COUNTER_UPDATE) -fdata-sections

# The product is measured, and on the host the unit tests too, for the inline functions that only
# they call.
MEASURED_OBJS := $(call objects,$(LIB_SRCS) $(CLI_SRCS) $(if $(SANITIZED),$(wildcard cases/unit/*.c)))
$(MEASURED_OBJS): private DWS_CFLAGS += $(MEASURED_FLAGS)
$(MEASURED_OBJS): cases/collection.mk

# The instrumented programs that many tests start.
COUNTING := $(DWARFSCOPE) $(if $(COLLECTION),$(addprefix $(COLLECTION)/bin/,unit types-runner sample-runner), \
	$(addprefix $(O)/bin/,crosscheck dwarfscope-harness report-tool score survey-inference types-runner))
$(COUNTING): $(call objects,cases/tools/runners/counters.c) cases/tools/runners/counters.lds
$(COUNTING): private COUNTING_FLAGS := --coverage -T cases/tools/runners/counters.lds -Wl,--wrap=__gcov_exit
# It reads all counters as one array, with ASan's red zones between them.
$(call objects,cases/tools/runners/counters.c): private EXTRA_FLAGS += -O1 -fno-sanitize=all

endif

ifdef COLLECTION

COLLECTION_FILES += $(FIXTURES)/.shared
$(FIXTURES)/.shared: $$(SHARED_FILES)
	@mkdir -p $(@D)
	$(Q)cp -a $(SHARED)/. $(@D) && touch $@

COLLECTION_FILES += $(COLLECTION)/bin/dwarfscope
$(COLLECTION)/bin/dwarfscope: $(DWARFSCOPE)
	$(Q)install -D $< $@

else

.PHONY: $(foreach step,ready build,$(addprefix $(step)-,$(ALL_ARCHES) host tools))
$(foreach a,$(ALL_ARCHES),$(eval ready-$(a): tools-$(a) $(foreach b,$(a) $($(a).compat),$($(b).ready))))
ready-host:
	$(call need_libraries,check libdw,check libdw-dev)

$(addprefix build-,$(ALL_ARCHES) host): build-%: ready-%
	+$(Q)$(MAKE) $(call run_build,$*) collection

build-tools: ready-tools collection

endif
