# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# `make setup`: installs PACKAGES.goal and makes DOWNLOADS.goal for the other goals on the line.
$(call use,harness/goals.mk)

# INCLUDES.goal has the goals whose needs a goal shares, besides those of `all`.
with_included = $(foreach goal,$(1),$(goal) $(call with_included,$(INCLUDES.$(goal))))
SETUP_NEEDS = $(sort all $(call with_included,$(SETUP_GOALS)))

PACKAGES.all += gcc libc6-dev libdw-dev libelf-dev libiberty-dev libzstd-dev libdeflate-dev \
	liblzma-dev zlib1g-dev $(if $(filter 1,$(X86_DECODER)),libzydis-dev)
PACKAGES.deb += dpkg-dev

# The harness comes first, since it is what knows each guest's packages.
NEEDS_HARNESS := $(filter-out $(LIBRARY_GOALS),$(SETUP_GOALS))
OTHER_SUBJECT := $(and $(filter-out dwarfscope,$(CHOSEN_SUBJECT)),$(filter $(HARNESS_GOALS),$(SETUP_GOALS)))

.PHONY: setup provide downloads
## setup [ARCH=] [MIRROR=]: install and fetch what the other goals on the line need
setup:
ifneq ($(NEEDS_HARNESS),)
	$(Q)scripts/setup-packages $(HARNESS_PACKAGES) $(PACKAGES.all)
	$(Q)$(MAKE) harness
endif
ifneq ($(filter $(HARNESS_GOALS) test unit selftest ci-host,$(SETUP_GOALS)),)
	$(Q)export SETUP_FOR='$(SETUP_GOALS)' && $(call forward,$(if $(OTHER_SUBJECT),setup,verify) \
		BASE=none $(if $(filter-out $(GATE_GOALS),$(filter $(HARNESS_GOALS),$(SETUP_GOALS))),,ARCH=all))
endif
	$(if $(OTHER_SUBJECT),,$(Q)$(MAKE) provide)

provide:
	$(Q)scripts/setup-packages $(sort $(foreach goal,$(SETUP_NEEDS),$(PACKAGES.$(goal))))
	$(Q)$(MAKE) $(PARALLEL) downloads

.SECONDEXPANSION:
downloads: $$(foreach goal,$$(SETUP_NEEDS),$$(DOWNLOADS.$$(goal)))
	@:
