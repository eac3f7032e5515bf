# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The binaries that the tests of the look-ups, the walks and the command line read: one small program
# with its debug info in each form that compilers and distributions give it.

PACKAGES.guest += dwz $(CLANG:clang%=llvm%)
PACKAGES.unit += dwz $(CLANG:clang%=llvm%)
UNIT_HOST_ONLY += object_faults types_command support/json_lines

ifdef COLLECTION

ifndef GUEST
UNIT_LIBS += -ljson-c
COLLECTION_FILES += $(FIXTURES)/many_units

$(FIXTURES)/many_units: $(wildcard arch/arm64/*.[ch])
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(FIXTURE_CC) $(DWS_CPPFLAGS) -O1 -g -shared -fPIC -o $@ $(filter %.c,$^)
endif

COLLECTION_FILES += $(FIXTURES)/chain
$(FIXTURES)/chain: cases/unit/fixtures/chain.c
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(FIXTURE_CC) -O1 -g -shared -fPIC -o $@ $<

SHOP := $(FIXTURES)/shop
SHOP_SRCS := cases/unit/fixtures/shop.c cases/unit/fixtures/shop_audit.c
SHOP_OBJCOPY := $(if $(GUEST),$($(GUEST).cross))objcopy

shop.plain :=
shop.dwarf4 := -gdwarf-4
shop.split := -gsplit-dwarf
shop.split-dwarf4 := -gsplit-dwarf -gdwarf-4
shop.split-clang := -gsplit-dwarf
shop.split-moved = -gsplit-dwarf -fdebug-prefix-map=$(abspath $(SHOP))=/nonexistent
shop.type-units := -fdebug-types-section
shop.type-units-dwarf4 := -fdebug-types-section -gdwarf-4
shop.lto := -flto
shop.relocatable := -r
SHOP_COMPILED := $(addprefix $(SHOP)/,plain dwarf4 split split-dwarf4 type-units type-units-dwarf4 \
	lto relocatable split-clang split-moved)
SHOP_COMPRESSED := $(addprefix $(SHOP)/,zlib zlib-gnu zstd)
SHOP_BUILD_ID := 0123456789abcdef
COLLECTION_FILES += $(SHOP_COMPILED) $(SHOP_COMPRESSED) $(FIXTURES)/registers \
	$(addprefix $(SHOP)/,stripped debuglink dwz dwz-shared relocatable-zstd \
		$(if $(filter s390x,$(GUEST)),,dwp-clang dwp-dwarf4 dwp-zstd))

# For riscv64, GNU as writes .dwo files whose ranges are empty.
SHOP_CC = $(if $(and $(filter riscv64,$(GUEST)),$(findstring split,$*)), \
	$(riscv64.clang) -mno-relax -mrelax-all, \
	$(if $(findstring clang,$*),$(or $($(GUEST).clang),$(CLANG)),$(FIXTURE_CC)))

# In its own folder, so that a skeleton unit names its .dwo file without one.
$(SHOP_COMPILED): $(SHOP)/%: $(SHOP_SRCS) cases/unit/fixtures/shop.h cases/case.h cases/shop.mk
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)cd $(@D) && $(SHOP_CC) -O2 -g -I$(CURDIR) -Wl,--build-id=0x$(SHOP_BUILD_ID) $(shop.$*) \
		-o $* $(abspath $(SHOP_SRCS))

$(SHOP_COMPRESSED): $(SHOP)/%: $(SHOP)/plain
	$(Q)$(SHOP_OBJCOPY) --compress-debug-sections=$* $< $@

$(SHOP)/relocatable-zstd: $(SHOP)/relocatable
	$(Q)$(SHOP_OBJCOPY) --compress-debug-sections=zstd $< $@

# A copy of a split program, with its .dwo files in a package. The names that it has for them are
# spoilt, so that only the package can serve. GNU dwp knows no DWARF 5, and llvm-dwp loops on
# gcc's.
SHOP_DWP := $(CLANG:clang%=llvm-dwp%)
$(SHOP)/dwp-clang $(SHOP)/dwp-dwarf4: $(SHOP)/dwp%: $(SHOP)/split%
	$(call need,$(SHOP_DWP),$(CLANG:clang%=llvm%))
	$(Q)$(SHOP_DWP) -o $@.dwp $<-shop.dwo $<-shop_audit.dwo
	$(Q)LC_ALL=C sed 's/\.dwo\x00/.old\x00/g' $< >$@

$(SHOP)/dwp-zstd: $(SHOP)/dwp-clang
	$(Q)$(SHOP_OBJCOPY) --compress-debug-sections=zstd $<.dwp $@.dwp && cp $< $@

# Its debug info is in a folder that only a debug path leads to.
$(SHOP)/stripped: $(SHOP)/plain
	@mkdir -p $(@D)/debug/.build-id/01
	$(Q)$(SHOP_OBJCOPY) --only-keep-debug $< $(@D)/debug/.build-id/01/$(SHOP_BUILD_ID:01%=%).debug
	$(Q)$(SHOP_OBJCOPY) --strip-all $< $@

$(SHOP)/debuglink: $(SHOP)/plain
	$(Q)$(SHOP_OBJCOPY) --only-keep-debug --compress-debug-sections $< $@.debug
	$(Q)$(SHOP_OBJCOPY) --strip-all --add-gnu-debuglink=$@.debug $< $@

$(SHOP)/dwz: $(SHOP)/plain
	$(call need,dwz,dwz)
	$(Q)dwz -o $@ $<

# What the two copies have in common, which is every type, moves to a third file.
$(SHOP)/dwz-shared: $(SHOP)/plain
	$(call need,dwz,dwz)
	$(Q)cp $< $@ && cp $< $@.twin && dwz --relative -m $@.common $@ $@.twin && rm $@.twin

SHARED_FILES += $(SHARED)/patched
$(SHARED)/patched: cases/unit/fixtures/patched.c
	$(call need,$(CLANG),$(CLANG))
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=aarch64-linux-gnu -Os -g -fuse-ld=lld -nostdlib -static -Wl,-e,sites \
		-o $@ $<

$(FIXTURES)/registers: cases/unit/fixtures/registers.S
	$(call say,AS,$@)
	@mkdir -p $(@D)
	$(Q)$(FIXTURE_CC) -nostdlib -static -Wl,-e,scopes -o $@ $<

endif
