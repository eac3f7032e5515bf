# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The entry point. Each folder keeps its rules in a .mk file; a line that starts with "##" there
# is a line of `make help`.

VERSION := 0.1.0
O_IS_GIVEN := $(filter-out undefined,$(origin O))
O ?= build
override O := $(patsubst %/,%,$(O))
Q := $(if $(filter 1,$(V)),,@)
say = $(if $(Q),@printf '  %-7s %s\n' '$(1)' '$(2)')

FIRST_GOALS := $(filter clean setup,$(MAKECMDGOALS))
LATER_GOALS := $(filter-out clean setup,$(MAKECMDGOALS))

comma := ,
define newline


endef
quote = '$(subst ','\'',$(1))'

# make splits a name at a space, and it or the shell gives these characters a meaning.
SPECIAL := \# $$ % & ( ) * , : ; < = > ? [ ] \ ` ' " | { }
unusable = $(if $(word 2,x$(1)x),a space,$(foreach found,$(firstword \
	$(foreach c,$(SPECIAL),$(findstring $(c),$(1)))),a '$(found)'))
# $(call refuse,WHAT,PATH,ADVICE)
refuse = $(if $(call unusable,$(2)), \
	$(error $(1) '$(2)' has $(call unusable,$(2)), which make cannot take: $(strip $(3))))

# For a sub-make that should use every core unless the user chose a number.
PARALLEL = $(if $(filter -j%,$(MFLAGS)),,-j$(shell nproc))

# $(call need,COMMAND,PACKAGE) is a recipe line that fails if COMMAND is not installed.
need = @command -v $(1) >/dev/null || \
	{ echo "$(1) is missing: install the package $(strip $(2)), or run 'make setup' with this goal" >&2; exit 1; }

# $(call need_libraries,PKG-CONFIG NAMES,PACKAGES) does the same for libraries.
need_libraries = @pkg-config --exists $(1) 2>/dev/null || \
	{ echo "one of $(1) is missing: install the packages pkgconf $(strip $(2)), or run 'make setup' with this goal" >&2; exit 1; }

# A script that runs make must not inherit this one's settings.
outside_make = env $(addprefix -u ,MAKEFLAGS MFLAGS MAKELEVEL TOOLCHAINS ARCH KSRC)

# The goals of dwarfscope-harness, of which the first few need no guest.
GATE_GOALS := gate dashboard floors expected-failures ci-matrix ci-report
HARNESS_GOALS := $(GATE_GOALS) check run mutate repro shell bisect ci-guest
LIBRARY_GOALS := all install uninstall dist clean help abi-baseline $(O)/lib/% $(O)/bin/dwarfscope
PACKAGING_GOALS := deb install-harness harness profile $(O)/bin/dwarfscope-harness%

# Bare `make setup` prepares for `make check`.
SETUP_GOALS := $(or $(SETUP_FOR),$(if $(FIRST_GOALS),$(LATER_GOALS)),check)
GOALS := $(filter-out setup provide downloads,$(MAKECMDGOALS)) \
	$(if $(filter setup provide downloads,$(MAKECMDGOALS)),$(SETUP_GOALS))

# The library's rules use relative paths; those of the tests do not.
TEST_GOALS := $(filter-out $(LIBRARY_GOALS) $(PACKAGING_GOALS),$(GOALS))
$(if $(O),,$(error O= must name a folder))
$(call refuse,the output folder,$(O),choose another O=)
ifneq ($(TEST_GOALS),)
$(call refuse,the folder,$(CURDIR),the library builds and installs here; the tests need another)
$(call refuse,the cache,$(or $(XDG_CACHE_HOME),$(HOME)/.cache)/dwarfscope,choose another XDG_CACHE_HOME)
$(foreach name,KSRC TREE INSTALL_PATH MODULES KERNEL_CONFIG,$(if $(filter command,$(origin $(name))), \
	$(call refuse,$(name),$(value $(name)),name a symbolic link to it)))
endif

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all
.PHONY: clean help FORCE

ifneq ($(and $(FIRST_GOALS),$(LATER_GOALS)),)

# clean and setup change what the other goals find, so they finish first, also under -j. The standard
# output is left to the later goals, of which some print a result there.
.PHONY: $(MAKECMDGOALS) in-order
$(MAKECMDGOALS): in-order
	@:
in-order:
	$(Q)$(MAKE) $(FIRST_GOALS) SETUP_FOR='$(LATER_GOALS)' >&2
	$(Q)$(MAKE) $(LATER_GOALS)

else

# A file says with $(call use,FILES) whose definitions it needs, so the order here does not matter.
# Those of lib/build.mk and cases/suite.mk are there for all.
use = $(foreach file,$(1),$(if $(filter $(file),$(MAKEFILE_LIST)),,$(eval include $(file))))
RULES := lib/build.mk $(wildcard harness/*.mk scripts/*.mk)
TEST_RULES := $(wildcard cases/*.mk cases/tools/*/*.mk harness/subjects/*/*.mk reports/*.mk)

# The tests' rules need the harness to describe the guests, so they are read only for goals that use them.
NOT_BUILT_HERE := $(if $(filter provide downloads,$(MAKECMDGOALS)),$(GATE_GOALS), \
	$(HARNESS_GOALS) unit selftest test ci-host $(if $(filter setup,$(MAKECMDGOALS)),%))
READ_RULES ?= $(sort $(RULES) $(if $(filter-out $(NOT_BUILT_HERE),$(TEST_GOALS)),$(TEST_RULES)))
$(call use,lib/build.mk $(filter cases/suite.mk,$(READ_RULES)) $(READ_RULES))

## clean: remove the output folder, O= (default build); downloads stay
clean:
	$(Q)test ! -e '$(O)/Makefile' || { echo 'make clean: O=$(O) holds sources' >&2; exit 1; }
	$(Q)rm -rf '$(O)'

## help: this list
help:
	@sed -n 's/^## //p' Makefile $(sort $(RULES)) $(sort $(TEST_RULES)) | \
		awk -F': ' '{ printf "  %-34s %s\n", $$1, substr($$0, length($$1) + 3) }'

endif
