# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# What the other .mk files use to add tests. Each is read by four kinds of make:
#   GUEST=arch     cross-builds that architecture's kselftest collection;
#   SANITIZED=1    builds the same for the host, under ASan and UBSan;
#   UNSANITIZED=1  builds the same for the host without them, as a part of native.mk's run;
#   none of these  is the top make, which builds the host's tools and calls the others.
$(call use,cases/arches.mk)

# Any file may add to a list such as COLLECTION_FILES, so a rule names it as $$(LIST), and reads it late.
.SECONDEXPANSION:

HOST_O ?= $(O)
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

# COMMAND $(into_target): make removes a target whose recipe fails, but cannot if it is killed.
into_target = >$@.new && mv $@.new $@

# Compilers record $PWD, and the guest mounts the tree at its real path.
export PWD := $(CURDIR)

ifneq ($(GUEST)$(SANITIZED)$(UNSANITIZED),)
COLLECTION := $(O)/kselftest/dwarfscope
FIXTURES := $(COLLECTION)/fixtures
FIXTURE_CC = $(CC)
# The fixtures that are the same for every run. The first run to need one builds it.
SHARED := $(HOST_O)/fixtures
endif

TEST_LIST := $(or $(COLLECTION),$(O)/tools)/tests
RUNNER := $(or $(COLLECTION),$(O))/bin/run-tests
SUPPORT_OBJS := $(call objects,$(addprefix harness/support/,command.c edited.c files.c json.c text.c))
$(O)/obj/harness/support/%.o $(O)/obj/reports/%.o: private EXTRA_FLAGS = $(harness_cflags)

# Where each word of CASE= is plainly a case, a unit test or a group of them, only those are built.
# Any other word gets the whole build, since only the harness can tell what it selects or is near to.
CASE_GROUPS := bare regs types unwind
CASE_STEMS := $(foreach word,$(CASE),$(firstword $(subst @, ,$(word))))
is_plain = $(and $(filter $(foreach group,$(CASE_GROUPS) unit,$(group) $(group)/%),$(1)), \
	$(if $(call is_glob,$(1)),,$(wildcard cases/$(1)/. cases/$(1).c cases/$(1).cc)))
is_glob = $(strip $(foreach c,* ? [,$(findstring $(c),$(1))))
ONLY := $(if $(strip $(foreach stem,$(CASE_STEMS),$(if $(call is_plain,$(stem)),,$(stem)))),,$(CASE_STEMS))
# Those of the names GROUP/CASE that are to be built.
wanted = $(if $(ONLY),$(filter $(ONLY) $(ONLY:%=%/%),$(1)),$(1))

# Whether CASE= may select a test.
may_run = $(or $(if $(strip $(CASE)),,all),$(call is_glob,$(CASE)), \
	$(filter $(CASE) $(CASE:%=%/%) $(CASE:%=%@%),$(1)))

define record_test
TESTS += $(1)
$(1).command := $(2)
TEST_FILES += $(if $(call may_run,$(1)),$(3))
endef

# $(call add_test,GROUP/CASE@VARIANT,COMMAND,PREREQUISITES): the command runs in $(COLLECTION).
add_test = $(if $(COLLECTION),$(eval $(call record_test,$(strip $(1)),$(strip $(2)),$(3))))

# The same for a test of our own tools, whose command runs in the source root.
add_tool_test = $(if $(if $(COLLECTION),,$(call takes_tool_test,$(1))), \
	$(eval $(call record_test,$(strip $(1)),timeout=300 $(TOOL_OPTIONS)$(strip $(2)),$(3))))

# The run `native` takes those that test the library or the reports in a few seconds, without a guest.
ifdef NATIVE
NATIVE_TESTS := $(addsuffix /%,accuracy bare decoders inference objects reports types) oracle/floors@% \
	recordings/published@% recordings/spe@%
takes_tool_test = $(filter-out objects/limits@% reports/untested@%,$(filter $(NATIVE_TESTS),$(1)))
TOOL_OPTIONS := dir=$(CURDIR) env=O=$(abspath $(O)) $()
else
takes_tool_test := yes
endif

# How a sub-make builds each run. Without optimisation, every build has the same branches, so they merge.
suite_build = O=$(O)/$(1) HOST_O=$(O) CPPFLAGS= LDFLAGS='$(strip --coverage $(2))'
guest_build = $(call suite_build,$(1)) GUEST=$(1) CC='$($(1).gcc)' AR=$($(1).cross)ar \
	CFLAGS='-O0 -g' X86_DECODER=$(if $(filter libzydis-dev,$($(1).libraries)),1,0)
# Where vm.mmap_rnd_bits is 32, the kernel may load a PIE where gcc 12's ASan puts its heap.
host_build = $(call suite_build,host,-no-pie) SANITIZED=1 CC=gcc CFLAGS='-O0 -g $(SANITIZERS)'
run_build = $(if $(filter host,$(1)),$(host_build),$(call guest_build,$(1)))
