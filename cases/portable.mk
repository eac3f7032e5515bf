# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Any host analyses any target. The host lists the types in two files of each architecture, and the
# guests with another word size or byte order must print the same bytes.

PORTABLE_GUESTS := arm s390x
PORTABLE := $(HOST_O)/portable

# $(call portable_files,FOLDER,ARCHES): a linked and a relocatable file for each, with their listings.
portable_files = $(foreach a,$(2),$(addprefix $(1)/$(a),.so .so.types .o .o.types))

ifndef COLLECTION

# These need no C library, so no guest needs another's sysroot or cross compiler.
PORTABLE_SRCS := $(patsubst %,cases/types/%.c,flexible globals members overlaps stack)
portable.so := -O2 -fPIC -shared
portable.o := -Os -gdwarf-4 -fno-pic -r
portable.arm.o := -mthumb

$(foreach a,$(ALL_ARCHES),$(PORTABLE)/$(a).so $(PORTABLE)/$(a).o): $(PORTABLE)/%: $(PORTABLE_SRCS) \
		cases/case.h cases/portable.mk
	$(call need,$(CLANG),$(CLANG))
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=$($(basename $*).triplet) -I. -g -ffreestanding -nostdlib -fuse-ld=lld \
		-Wl,-z,muldefs $(portable$(suffix $*)) $(portable.$*) -o $@ $(PORTABLE_SRCS)

$(PORTABLE)/%.types: $(PORTABLE)/% $(DWARFSCOPE) cases/portable/list-types
	$(Q)cases/portable/list-types $(DWARFSCOPE) $< >$@

$(PORTABLE_GUESTS:%=ready-%): $(if $(FOREIGN),,$(call portable_files,$(PORTABLE),$(ALL_ARCHES)))

else ifneq ($(if $(FOREIGN),,$(filter $(PORTABLE_GUESTS),$(GUEST))),)

$(FIXTURES)/portable/%: $(PORTABLE)/%
	$(Q)install -D -m 644 $< $@

PORTABLE_SCRIPTS := $(addprefix $(COLLECTION)/bin/,list-types same-types)
$(PORTABLE_SCRIPTS): $(COLLECTION)/bin/%: cases/portable/%
	$(Q)install -D $< $@

$(foreach a,$(ALL_ARCHES),$(call add_test,portable/types@$(a), \
	./bin/same-types $(if $(filter x86,$($(a).folder)),$(X86_DECODER),1) \
		fixtures/portable/$(a).so fixtures/portable/$(a).o, \
	$(PORTABLE_SCRIPTS) $(call portable_files,$(FIXTURES)/portable,$(a))))

endif
