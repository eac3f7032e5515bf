# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Takes the collection out of the harness: to real hardware, or into a kernel's tree.

ifndef COLLECTION

INCLUDES.kselftest-install := guest
INCLUDES.kselftest-add := guest

ifneq ($(filter kselftest-install kselftest-add,$(MAKECMDGOALS)),)
ifneq ($(or $(UNKNOWN_ARCHES),$(word 2,$(ARCHES))),)
$(error this goal takes one ARCH of $(ALL_ARCHES), not $(ARCH_WORDS))
endif
endif

KSELFTEST_INSTALL = $(or $(call absolute,$(INSTALL_PATH)),$(O)/kselftest-install/$(ARCHES))
TREE_SELFTESTS = $(call absolute,$(TREE))/tools/testing/selftests

ifneq ($(filter kselftest-add,$(MAKECMDGOALS)),)
ifeq ($(and $(TREE),$(wildcard $(TREE_SELFTESTS)/lib.mk)),)
$(error TREE=$(TREE): name the kernel tree to write to, which has tools/testing/selftests/lib.mk)
endif
endif

# $(call export_collection,FOLDER)
define export_collection
	$(Q)$(MAKE) $(PARALLEL) build-$(ARCHES)
	$(call say,INSTALL,$(1))
	$(Q)harness/kselftest/export $(O)/$(ARCHES)/kselftest/dwarfscope $($(ARCHES).cross)objdump \
		$(1) $(call library_dirs,$(ARCHES))
endef

.PHONY: kselftest-install kselftest-add
## kselftest-install ARCH= [INSTALL_PATH=]: a folder with run_kselftest.sh, for real hardware
kselftest-install:
	+$(call export_collection,$(KSELFTEST_INSTALL)/dwarfscope)
	$(Q)harness/kselftest/add-runner $(O)/$(ARCHES)/kselftest $(KSELFTEST_INSTALL)
	@echo 'Copy $(KSELFTEST_INSTALL) to the $(ARCHES) machine, and run its run_kselftest.sh.'

## kselftest-add ARCH= TREE=: the collection, in that kernel's tools/testing/selftests
kselftest-add:
	+$(call export_collection,$(TREE_SELFTESTS)/dwarfscope)
	$(Q)cp harness/kselftest/Makefile.in $(TREE_SELFTESTS)/dwarfscope/Makefile
	$(Q)echo '*' >$(TREE_SELFTESTS)/dwarfscope/.gitignore
	@echo 'Run it with: make -C $(TREE_SELFTESTS) TARGETS=dwarfscope run_tests'

endif
