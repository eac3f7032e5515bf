# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The entry point. Each folder keeps its rules in a .mk file; a line that starts with "##" there
# is a line of `make help`.

VERSION := 0.1.0
O ?= build
override O := $(patsubst %/,%,$(O))
Q := $(if $(filter 1,$(V)),,@)
say = $(if $(Q),@printf '  %-7s %s\n' '$(1)' '$(2)')

FIRST_GOALS := $(filter clean setup,$(MAKECMDGOALS))
LATER_GOALS := $(filter-out clean setup,$(MAKECMDGOALS))

quote = '$(subst ','\'',$(1))'

# make splits a name at a space, and it or the shell gives these characters a meaning.
SPECIAL := \# $$ % & ( ) * , : ; < = > ? [ ] \ ` ' " | { }
unusable = $(if $(word 2,x$(1)x),a space,$(foreach found,$(firstword \
	$(foreach c,$(SPECIAL),$(findstring $(c),$(1)))),a '$(found)'))
# $(call refuse,WHAT,PATH,ADVICE)
refuse = $(if $(call unusable,$(2)), \
	$(error $(1) '$(2)' has $(call unusable,$(2)), which make cannot take: $(strip $(3))))

# The library's rules use relative paths; those of the tests do not.
TEST_GOALS := $(filter-out all install uninstall dist deb clean help downloads setup,$(MAKECMDGOALS) \
	$(if $(filter setup,$(MAKECMDGOALS)),$(or $(SETUP_FOR),$(LATER_GOALS),check)))
$(if $(O),,$(error O= must name a folder))
$(call refuse,the output folder,$(O),choose another O=)
ifneq ($(TEST_GOALS),)
$(call refuse,the folder,$(CURDIR),the library builds and installs here; the tests need another)
$(foreach name,KSRC TREE INSTALL_PATH MODULES KERNEL_CONFIG,$(if $(filter command,$(origin $(name))), \
	$(call refuse,$(name),$(value $(name)),name a symbolic link to it)))
endif

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all
.PHONY: clean help FORCE

ifneq ($(and $(FIRST_GOALS),$(LATER_GOALS)),)

# clean and setup change what the other goals find, so they finish first, also under -j.
.PHONY: $(MAKECMDGOALS) in-order
$(MAKECMDGOALS): in-order
	@:
in-order:
	$(Q)$(MAKE) $(FIRST_GOALS) SETUP_FOR='$(LATER_GOALS)'
	$(Q)$(MAKE) $(LATER_GOALS)

else

# The first files define what the others use, and the last ones use what the others define.
FIRST_RULES := lib/build.mk scripts/install.mk harness/arches.mk harness/suite.mk
LAST_RULES := cases/unit.mk $(wildcard harness/subject/tests.mk) harness/collection.mk harness/check.mk \
	$(wildcard harness/subject/goals.mk) scripts/setup.mk
RULES := $(sort $(wildcard cases/*.mk harness/*.mk harness/*/*.mk reports/*.mk scripts/*.mk))
include $(FIRST_RULES) $(filter-out $(FIRST_RULES) $(LAST_RULES),$(RULES)) $(LAST_RULES)

## clean: remove the output folder, O= (default build); downloads stay
clean:
	$(Q)test ! -e '$(O)/Makefile' || { echo 'make clean: O=$(O) holds sources' >&2; exit 1; }
	$(Q)rm -rf '$(O)'

## help: this list
help:
	@sed -n 's/^## //p' $(filter-out %.d,$(MAKEFILE_LIST)) | \
		awk -F': ' '{ printf "  %-34s %s\n", $$1, substr($$0, length($$1) + 3) }'

endif
