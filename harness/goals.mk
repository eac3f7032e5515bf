# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The goals that make passes on to dwarfscope-harness, with the settings of the command line.
$(call use,harness/build.mk)

## check ARCH= [BASE=] [CASE=] [KERNEL=] [SUBJECT=] [TARGETS=]: cross-build, boot, run, collect coverage, gate
## run ARCH= [CASE=]: the same without the gate
## mutate ARCH= [BASE=] [MUTANTS=n] [SEED=]: plant small faults, and list those that no test notices
## gate [BASE=ref] [ARCH=]: judge the collected results and the changed lines
## dashboard [HISTORY=file]: write them as a static site, with JUnit, Cobertura and a badge
## floors [ARCH=]: raise the committed floors to what the results reach
## expected-failures ARCH=: expect what the last run failed
## repro ARCH= CASE= [GDB=1] [RECORD=]: one test again, verbosely or under gdb
## shell ARCH= [CMD=]: a prompt, or one command, in the guest with the tree mounted
## bisect ARCH= CASE= GOOD= [BAD=HEAD]: the first commit that fails today's case
## ci-guest ARCH= [SHARD=]: a CI job that runs one guest
## ci-report: the CI job that merges all results, gates them, and keeps the history

# The harness refuses a setting that it does not know, so these stay here: the toolchain, the settings
# of other goals on the line, and variables for the environment, where the library's build finds them.
OTHER_SETTINGS += $(KEPT_NAMES) OBJCOPY CLANG CLANG_FORMAT CLANG_TIDY SHELLCHECK ACTIONLINT \
	HARNESS_CFLAGS PREFIX DESTDIR BINDIR LIBDIR INCLUDEDIR MANDIR DOCDIR INSTALL_PATH TREE \
	BENCH FUZZ FUZZ_SECONDS PERF PERF_SECONDS PROGRAMS RECORDING SAMPLY SEED SEEDS VARIANT WRONG \
	SETUP_FOR PERF_DATA SCREENSHOTS PATH HOME SHELL TMPDIR LANG LC_% XDG_% PKG_CONFIG% %_proxy %_PROXY
given_settings = $(filter-out O $(OTHER_SETTINGS),$(sort $(foreach name,$(.VARIABLES), \
	$(if $(filter command,$(origin $(name))),$(name)))))

# The command is the guest shell's to expand, not make's.
unexport CMD

# make would end the recipe's line at a newline, so the shell takes one from the end of its IFS.
setting_word = $(subst $(newline),'"$${IFS$(hash)??}"',$(call quote,$(1)=$(value $(1))))
hash := \#

CHOSEN_SUBJECT := $(or $(SUBJECT),$(if $(filter command,$(origin TARGETS) $(origin KUNIT)),kernel))
# A kernel tree's output goes to the cache by default.
output_setting := $(if $(and $(filter kernel,$(CHOSEN_SUBJECT)),$(KSRC)),$(if $(O_IS_GIVEN),O=$(O)),O=$(O))

# $(call forward,GOALS AND SETTINGS). Of two values for a setting, the later holds.
forward = DWS_PROGRAM=make $(HARNESS) SUBJECT=$(call quote,$(or $(CHOSEN_SUBJECT),dwarfscope)) $(output_setting) \
	$(filter-out -j,$(filter -j%,$(MFLAGS))) \
	$(foreach name,$(given_settings),$(call setting_word,$(name))) $(1)

.PHONY: $(HARNESS_GOALS) forwarded unit selftest test ci-host
$(HARNESS_GOALS): forwarded
	@:

# Another architecture may be the one that runs a changed line, and these jobs' clones are shallow.
forwarded: harness $(if $(filter-out dwarfscope,$(CHOSEN_SUBJECT)),decoder) | $(filter test unit selftest,$(MAKECMDGOALS))
	$(Q)$(call forward,$(filter $(HARNESS_GOALS),$(MAKECMDGOALS)) \
		$(if $(filter mutate,$(MAKECMDGOALS)),$(if $(SEED),$(call setting_word,SEED))) \
		$(if $(filter ci-guest,$(MAKECMDGOALS)),$(if $(CHOSEN_SUBJECT),,BASE=none)))

## profile CMD= [D1=]: count a program's memory accesses and cache misses, into perf.data
.PHONY: profile profile-tools
profile: harness
	$(Q)$(if $(value CMD),$(call forward,profile),echo "name the program, as in make profile CMD='./program 10'")
DOWNLOADS.profile += profile-tools
profile-tools: harness
	$(Q)$(call forward,setup profile CMD=)

## unit [CASE=]: the unit tests on the host, under ASan and UBSan
unit: harness
	$(Q)$(call forward,run ARCH=host)

## selftest [CASE=]: the tests of the harness, the reports and the installation
selftest: harness | $(filter unit,$(MAKECMDGOALS))
	$(Q)$(call forward,run ARCH=tools)

# $(call after_lint,GOALS AND SETTINGS): the tests run whatever lint finds.
after_lint = $(call forward,verify $(filter ARCH=%,$(1))) || exit; $(MAKE) lint; linted=$$?; \
	$(call forward,$(1)) || exit; [ $$linted = 0 ] || { echo 'ERROR lint failed: see above'; exit 1; }

## test: lint, unit, selftest, check on every architecture, and the whole gate
test: harness
	$(if $(filter command,$(origin KERNEL) $(origin SUBJECT)),$(error KERNEL= and SUBJECT= go with \
		`make check`, repro, shell and bisect))
	+$(Q)$(call after_lint,check ARCH=all$(comma)host$(comma)tools KERNEL=)

# GitHub takes a line of output such as ::error:: for a command, whoever printed it.
## ci-host: the CI job that runs lint, unit and selftest
ci-host: harness
	+$(Q)[ -z "$$GITHUB_ACTIONS" ] || { read -r token </proc/sys/kernel/random/uuid; \
		echo "::stop-commands::$$token"; trap 'echo "::$$token::"' EXIT; }; \
	$(call after_lint,run ARCH=host$(comma)tools BASE=none)
