# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Makes tests of cases/types and cases/bare. SAMPLER_SRCS comes from sample.mk, which is read first.

EXPECTATION_SRCS := $(addprefix harness/guest/,expectation.c line_check.c manifest.c match.c)
TYPES_RUNNER := $(or $(COLLECTION),$(O))/bin/types-runner
TYPES_RUNNER_SRCS := $(EXPECTATION_SRCS) $(SAMPLER_SRCS) \
	harness/guest/types_program.c harness/guest/types_runner.c

$(TYPES_RUNNER): $(call objects,$(TYPES_RUNNER_SRCS)) $(STATIC_LIB)
	$(call link,$(DWS_LIBS))

ifndef COLLECTION

INCLUDES.types += guest
$(O)/lint/cases/bare/current.c.tidy $(O)/lint/cases/bare/user.c.tidy: \
	LINT_FLAGS += --target=aarch64-linux-gnu -ffreestanding

.PHONY: types
## types ARCH= [CASE=]: the type cases on the host's build of the library, with no guest
types: $(TYPES_RUNNER) $(foreach a,$(ARCHES),$(call case_lists,$(a),types bare))
	$(Q)DWS_VERBOSE=$(filter 1,$(V)) harness/host/check-types $< $(call quote,$(or $(CASE),*)) \
		$(foreach a,$(ARCHES),$(a) $(call case_dir,$(a)) \
			"$$(cat $(call case_lists,$(a),types bare))")

endif
