# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Each cases/unit/TOPIC.c is a libcheck suite and a test, on the host and in every guest.

ifdef COLLECTION

UNIT := $(COLLECTION)/bin/unit
UNIT_TOPICS := $(filter-out $(if $(GUEST),$(UNIT_HOST_ONLY)), \
	$(sort $(basename $(notdir $(wildcard cases/unit/*.c)))))
UNIT_LIBS += -Wl,--wrap=_mark_point
UNIT_SRCS := $(UNIT_TOPICS:%=cases/unit/%.c) $(sort $(filter-out \
	$(if $(GUEST),$(UNIT_HOST_ONLY:%=cases/unit/%.c)),$(wildcard cases/unit/support/*.c)))

$(O)/obj/unit-sources: FORCE
	$(call remember,$(UNIT_SRCS) $(UNIT_LIBS))

$(UNIT): $(call objects,$(UNIT_SRCS)) $(STATIC_LIB) $(O)/obj/unit-sources
	$(call link,$(UNIT_LIBS) $(DWS_LIBS) -lcheck_pic -lsubunit -lm)

# Every forked test would write all the coverage counters, which is slow under emulation.
$(foreach topic,$(UNIT_TOPICS),$(call add_test,unit/$(topic)@$(if $(GUEST),gcc,asan), \
	./bin/unit $(if $(GUEST),--no-fork) $(topic),$(UNIT)))

endif
