# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Each cases/unit/TOPIC.c is a libcheck suite and a test, on the host and in every guest.

PACKAGES.unit += check

ifdef COLLECTION

UNIT_TOPICS = $(filter-out $(if $(GUEST),$(UNIT_HOST_ONLY)), \
	$(sort $(basename $(notdir $(wildcard cases/unit/*.c)))))
UNIT_LIBS += -Wl,--wrap=_mark_point
UNIT_SUITES = $(patsubst %,cases/%.c,$(call wanted,$(UNIT_TOPICS:%=unit/%)))
UNIT_SRCS = $(UNIT_SUITES) $(sort $(filter-out \
	$(if $(GUEST),$(UNIT_HOST_ONLY:%=cases/unit/%.c)),$(wildcard cases/unit/support/*.c)))
TEST_FILES += $(if $(UNIT_SUITES),$(COLLECTION)/bin/unit)

# A suite finds the fixtures and the command by these macros, or by the code that the suites share.
UNIT_OPENS_FILES = $(shell grep -lE 'FIXTURE|UNIT_DWARFSCOPE|cases/unit/support/' /dev/null $(UNIT_SUITES))
TEST_LISTS += $(O)/unit.tests

$(O)/obj/unit-sources: FORCE
	$(call remember,$(UNIT_SRCS) $(sort $(UNIT_LIBS)))

$(COLLECTION)/bin/unit: $$(call objects,$$(UNIT_SRCS)) $(STATIC_LIB) $(O)/obj/unit-sources
	$(call link,$(sort $(UNIT_LIBS)) $(DWS_LIBS) -lcheck_pic -lsubunit -lm)

$(O)/unit.tests: FORCE
	@mkdir -p $(FIXTURES) && printf 'unit/%s@$(if $(GUEST),gcc,asan) ./bin/unit %s\n' \
		$(foreach topic,$(UNIT_TOPICS),$(topic) $(topic)) >$@

endif
