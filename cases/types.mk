# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Makes tests of cases/types and cases/bare.
$(call use,cases/sample.mk)

EXPECTATION_SRCS := $(addprefix cases/tools/runners/,expectation.c line_check.c manifest.c match.c)
TYPES_RUNNER := $(or $(COLLECTION),$(O))/bin/types-runner
TYPES_RUNNER_SRCS := $(EXPECTATION_SRCS) $(SAMPLER_SRCS) \
	cases/tools/runners/types_program.c cases/tools/runners/types_runner.c

$(TYPES_RUNNER): $(call objects,$(TYPES_RUNNER_SRCS)) $(STATIC_LIB)
	$(call link,$(DWS_LIBS))

ifdef COLLECTION

$(COLLECTION)/bin/unit: $(call objects,$(EXPECTATION_SRCS))
UNIT_HOST_ONLY += expectations

endif

ifdef GUEST

TEST_LISTS += $(O)/types.tests
TEST_FILES += $(if $(call case_names,types bare),$(TYPES_RUNNER))

# The image checks itself, and hands its exit status to QEMU by semihosting.
BOOT_IMAGE = $($(GUEST).qemu) -M virt -cpu cortex-a57 -nodefaults -display none -semihosting -kernel

$(O)/types.tests: $(call case_lists,$(GUEST),types bare) FORCE
	$(Q)sed -n -e 'h; s|.*|& ./bin/types-runner cases/&.manifest|p' \
		-e 'g; s|^bare/current@\(.*\)|bare/current-boot@\1 host: $(BOOT_IMAGE) cases/&|p' \
		$(filter %.tests,$^) </dev/null >$@

endif

ifndef COLLECTION

FORMAT_TEST := $(O)/bin/casebuild-test
FORMAT_TEST_OBJS := $(call objects,cases/format/casebuild.c)

$(FORMAT_TEST_OBJS): private EXTRA_FLAGS = $(shell pkg-config --cflags glib-2.0)
$(FORMAT_TEST_OBJS): | harness-libraries
$(FORMAT_TEST): $(FORMAT_TEST_OBJS)
	$(call link,$(shell pkg-config --libs glib-2.0))

$(call add_tool_test,cases/format@host,$(FORMAT_TEST) $(O)/bin/casebuild $(TYPES_RUNNER), \
	$(FORMAT_TEST) $(O)/bin/casebuild $(TYPES_RUNNER))

INCLUDES.types += guest
$(O)/lint/cases/bare/current.c.tidy $(O)/lint/cases/bare/user.c.tidy \
$(O)/lint/cases/unit/fixtures/patched.c.tidy: \
	LINT_FLAGS += --target=aarch64-linux-gnu -ffreestanding
$(O)/lint/cases/bare/riscv_task.c.tidy: LINT_FLAGS += --target=riscv64-linux-gnu -ffreestanding
$(O)/lint/cases/bare/paca.c.tidy: LINT_FLAGS += --target=powerpc64le-linux-gnu -ffreestanding
$(O)/lint/cases/bare/arm_task.c.tidy $(O)/lint/cases/types/arm_idioms.c.tidy \
$(O)/lint/cases/types/arm_unmapped.c.tidy: \
	LINT_FLAGS += --target=armv7a-linux-gnueabihf -ffreestanding
$(O)/lint/cases/bare/s390_lowcore.c.tidy $(O)/lint/cases/types/s390_idioms.c.tidy: \
	LINT_FLAGS += --target=s390x-linux-gnu -ffreestanding

# $(call types_lists,ARCH): where CASE= is part of a case's name and of no variant's, only such cases.
TYPES_STEM := $(firstword $(subst @, ,$(CASE)))
VARIANT_WORDS := gcc- clang- O0 O1 O2 O3 Os -dw4 -nopie -split -lto
is_wanted = $(and $(findstring $(TYPES_STEM),$(patsubst $(call case_dir,$(1))/%.tests,%,$(2))), \
	$(if $(findstring $(TYPES_STEM),$(VARIANT_WORDS)),,$(2)))
types_lists = $(or $(strip $(foreach list,$(call case_lists,$(1),types bare),$(call is_wanted,$(1),$(list)))), \
	$(call case_lists,$(1),types bare))

.PHONY: types
## types ARCH= [CASE=]: the type cases on the host's build of the library, with no guest
types: $(TYPES_RUNNER) $(foreach a,$(ARCHES),$(call types_lists,$(a)))
	$(Q)DWS_VERBOSE=$(filter 1,$(V)) cases/tools/runners/check-types $< $(call quote,$(or $(CASE),*)) \
		$(foreach a,$(ARCHES),$(call types_lists,$(a)))

endif
