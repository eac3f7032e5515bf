# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The fixtures of cases/unit/snippets.c: short runs of instructions with their expected answers.

SNIPPET_DIR := cases/unit/fixtures/snippets

ifdef COLLECTION

UNIT_HOST_ONLY += snippets

# A name is a source file and an architecture.
SNIPPETS := $(addprefix $(SHARED)/snippets/,bits-arm64 bits-x86_64 bits-s390x bits-ppc64le \
	values-arm64 values-x86_64 values-arm tags-arm64 names-arm64 rows-arm64 variants-arm64)
SHARED_FILES += $(SNIPPETS)
$(SNIPPETS): $(SHARED)/snippets/%: $$(wildcard $(SNIPPET_DIR)/$$(firstword $$(subst -, ,$$*)).[cS]) \
		$(SNIPPET_DIR)/snippet.h cases/case.h cases/unit/fixtures/dies.inc
	$(call need,$(CLANG),$(CLANG))
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=$($(lastword $(subst -, ,$*)).triplet) -I. $(if $(filter %.c,$<),-O2 -g) \
		-ffreestanding -fno-pic -fuse-ld=lld -nostdlib -static -Wl,-e,0 -o $@ $<

else

$(patsubst %,$(O)/lint/%.tidy,$(wildcard $(SNIPPET_DIR)/*.c)): \
	LINT_FLAGS += --target=aarch64-linux-gnu -ffreestanding

endif
