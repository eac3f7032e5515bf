# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The harness's own tests. Each cases/harness/NAME.sh is the test harness/NAME@host.

$(foreach script,$(sort $(wildcard cases/harness/*.sh)), \
	$(call add_tool_test,harness/$(basename $(notdir $(script)))@host,$(script), \
		$(HARNESS) $(DWARFSCOPE) $(RUNNER) $(O)/bin/kernel-tool))
PACKAGES.selftest += bsdutils cmake meson ninja-build check

# A 64-bit guest also runs the dynamically linked programs of its 32-bit relative.
ifneq ($($(GUEST).compat),)
COMPAT := $($(GUEST).compat)
$(call add_test,harness/compat@$(COMPAT),./bin/compat $($(COMPAT).bits),$(COLLECTION)/bin/compat)

$(COLLECTION)/bin/compat: cases/harness/compat.c $($(COMPAT).ready)
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$($(COMPAT).gcc) $(DWS_CFLAGS) -o $@ $<
endif

# The scratch tree is built before the tests start their clocks, and beside the other builds.
ifndef COLLECTION
.PHONY: scratch-tree
ready-tools: $(if $(CASE),,scratch-tree)
scratch-tree: tools-arm64 $(arm64.ready) $(KERNEL_TREE_READY)
	$(call say,BUILD,$(O)/selftest/tree)
	+$(Q)O=$(abspath $(O)) DWS_MAKEFLAGS="$(filter -j% --jobserver%,$(MAKEFLAGS))" bash -c \
		'. cases/harness/support/scratch.sh && build_scratch_tree'

.PHONY: projects-selftest
INCLUDES.projects-selftest += guest
## projects-selftest: json-c and a part of liburing as subjects, on arm64 and s390x; PROFILE=1; and BASE's structs on i386
projects-selftest: $(HARNESS) $(DWARFSCOPE)
	$(Q)$(outside_make) O=$(abspath $(O)) cases/projects/profile.sh
	$(Q)$(outside_make) O=$(abspath $(O)) cases/projects/structs.sh
	$(Q)$(outside_make) O=$(abspath $(O)) cases/projects/real.sh
endif
