# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# With SUBJECT=perf, a guest's collection holds perf and its runner in place of the library's tests.

ifneq ($(filter-out dwarfscope perf,$(SUBJECT)),)
ifneq ($(filter check repro shell bisect gate dashboard,$(MAKECMDGOALS)),)
$(error unknown SUBJECT '$(SUBJECT)': choose dwarfscope, the default, or perf)
endif
endif

# perf's own tests, each by a phrase of its description with + for a space.
PERF_OWN_TESTS := dwarf+unwind Sample+parsing Symbols

ifneq ($(and $(FOREIGN),$(GUEST)),)

TESTS :=
TEST_LISTS := $(O)/perf.tests
PERF_RUNNER := $(COLLECTION)/bin/perf-runner
COLLECTION_FILES := $(PERF_RUNNER) $(FIXTURES)/perf-registers

$(PERF_RUNNER): $(WRITER_OBJS) $(call objects,$(wildcard harness/subject/runner/*.c) util/vec.c \
		harness/peer/answer.c $(addprefix harness/guest/,expectation.c manifest.c testlist.c))
	$(call link,-lelf -lzstd)

$(FIXTURES)/perf-registers: $(addprefix harness/subject/runner/registers.,S h)
	$(call say,AS,$@)
	@mkdir -p $(@D)
	$(Q)$(CC) -I. -nostdlib -static -o $@ $<

# The cases are those that the library's tests build.
$(O)/perf.tests: $(call case_lists,$(GUEST)) FORCE
	@mkdir -p $(COLLECTION) && ln -srfn $(call case_dir,$(GUEST)) $(COLLECTION)/cases
	$(Q)harness/subject/list-tests $(call case_dir,$(GUEST)) \
		'$(sort $(PERF_OWN_TESTS) $(PERF_TESTS))' $(filter %.tests,$^) >$@

endif
