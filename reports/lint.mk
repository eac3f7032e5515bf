# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# make lint and make format. Each checked file has a stamp, so a rerun checks what changed.

# One version on every Debian release: clang-format's output differs between versions.
CLANG_FORMAT ?= clang-format-19
CLANG_TIDY ?= clang-tidy-19
SHELLCHECK ?= shellcheck
# Debian has no package of it, so the workflow is checked only where it is installed.
ACTIONLINT ?= $(shell command -v actionlint)
PACKAGES.lint += clang-format-19 clang-tidy-19 shellcheck pkgconf libglib2.0-dev libjson-c-dev
PACKAGES.format += clang-format-19

LINT := $(O)/lint
LINT_FOLDERS := $(wildcard .ci arch cases cli harness lib reports scripts util)
LINT_C = $(sort $(shell find $(LINT_FOLDERS) -name '*.[ch]' -o -name '*.cc'))
LINT_SHELL = $(sort $(shell grep -rlIE '^.(!.*[/ ](ba)?sh\b| shellcheck shell=)' $(LINT_FOLDERS) \
	--exclude='*.[ch]' --exclude='*.mk'))

# A folder's .mk may add to these three: LINT_FLAGS for a pattern of stamps, such as
# $(O)/lint/cases/bare/%; LINT_TESTS, the patterns that the analyser leaves out; and LINT_NEEDS,
# generated or downloaded headers.
LINT_TESTS += cases/%
LINT_LIBRARIES = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags gio-unix-2.0 json-c))
LINT_ANALYSER := --checks='clang-analyzer-*,-clang-analyzer-optin.*,-*.insecureAPI.Deprecated*' \
	$(addprefix --extra-arg=,-Xclang -analyzer-config -Xclang max-nodes=20000)

.PHONY: lint format lint-files
## lint: clang-format, clang-tidy, the static analyser and shellcheck, on what changed
lint:
	$(call need,$(CLANG_FORMAT),clang-format-19)
	$(call need,$(CLANG_TIDY),clang-tidy-19)
	$(call need,$(SHELLCHECK),shellcheck)
	$(Q)$(MAKE) $(PARALLEL) -k -Otarget lint-files

## format: lay out all C with clang-format
format:
	$(Q)$(CLANG_FORMAT) -i $(LINT_C)

ifneq ($(filter lint-files,$(MAKECMDGOALS)),)
lint-files: $(LINT)/format $(LINT_SHELL:%=$(LINT)/%.shellcheck) \
	$(patsubst %,$(LINT)/%.tidy,$(filter %.c,$(LINT_C))) \
	$(if $(ACTIONLINT),$(patsubst %,$(LINT)/%.actionlint,$(wildcard .github/workflows/*.yml)))
	@:

# Starting clang-format takes longer than checking a file, so one process checks all that changed.
$(LINT)/format: $(LINT_C) .clang-format
	$(Q)$(CLANG_FORMAT) --dry-run --Werror --ferror-limit=2 \
		$(if $(filter .clang-format,$?),$(LINT_C),$?) || { echo 'run `make format`' >&2; exit 1; }
	@mkdir -p $(@D) && touch $@

-include $(shell find $(LINT) -name '*.d' 2>/dev/null)
endif

$(LINT)/%.shellcheck: %
	$(call say,SHELL,$<)
	$(Q)$(SHELLCHECK) --external-sources $<
	@mkdir -p $(@D) && touch $@

$(LINT)/%.actionlint: %
	$(call say,ACTION,$<)
	$(Q)$(ACTIONLINT) $<
	@mkdir -p $(@D) && touch $@

# clang-tidy drops -MMD, but not the preprocessor's spelling of it.
$(LINT)/%.tidy: % .clang-tidy reports/lint.mk | $(LINT_NEEDS)
	$(call say,TIDY,$<)
	@mkdir -p $(@D)
	$(Q)$(CLANG_TIDY) --quiet $(if $(filter $(LINT_TESTS),$<),,$(LINT_ANALYSER)) $< -- \
		-std=gnu11 -fno-caret-diagnostics $(DWS_CPPFLAGS) $(LINT_LIBRARIES) $(LINT_FLAGS) \
		-Wp,-MMD,$(@:.tidy=.d) -Wp,-MT,$@ -Wp,-MP
	@sed -i "s,$(CURDIR)/,," $(@:.tidy=.d) && touch $@
