# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Tests of the readers of DWARF and ELF, on DIEs in assembly and on files that the tests write.

ifdef COLLECTION
UNIT_HOST_ONLY += dwarf_types dwarf_places support/expected_dies
UNIT_HOST_ONLY += elf_symbols elf_images elf_searches file_limits support/elf_draft

DIE_FIXTURES := $(addprefix $(SHARED)/dwarf/,types type_limits places ranges borrower lender)
SHARED_FILES += $(DIE_FIXTURES)
$(DIE_FIXTURES): $(SHARED)/dwarf/%: cases/unit/fixtures/dwarf_%.S cases/unit/fixtures/dies.inc \
		cases/unit/fixtures/expected_dies.inc
	$(call need,$(CLANG),$(CLANG))
	$(call say,AS,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=$(arm64.triplet) -I. -fuse-ld=lld -nostdlib -shared -Wl,-z,norelro -o $@ $< \
		$(addprefix -Wl$(comma)--section-start=,.text=0x1000 .rodata=0x3000 .data=0x4000 .tdata=0x5000)
endif
