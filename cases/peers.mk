# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Files that declare types which other files define.

ifdef COLLECTION
PEERS := $(addprefix $(FIXTURES)/peers/,libbase.so libparts.so librival.so libopaque.so plugin.so \
	foreign.so app app-rpath user vmlinux user.ko)
peers_library = -shared -Wl,-soname,$(1)
PEERS_APP = -DPROGRAM -pie -Wl,-e,0,--allow-shlib-undefined -L$(@D) -lparts -lrival
peers.libbase.so := -DBASE $(call peers_library,libbase.so)
peers.libparts.so = -DPARTS $(call peers_library,libparts.so) -L$(@D) -lbase \
	-Wl,--disable-new-dtags,-rpath,'$$ORIGIN'
peers.librival.so := -DRIVAL $(call peers_library,librival.so)
peers.plugin.so := -DPLUGIN -shared
peers.foreign.so := -DPARTS $(call peers_library,libparts.so) --target=riscv64-linux-gnu
peers.app = $(PEERS_APP) -Wl,-rpath,'/opt/parts:$$ORIGIN/lib'
peers.app-rpath = $(PEERS_APP) -Wl,--disable-new-dtags,-rpath,'$${ORIGIN}/old:$${ORIGIN}/older'
peers.libopaque.so := -DLIBRARY='".text"' $(call peers_library,libopaque.so)
peers.user = -pie -Wl,-e,0 -L$(@D) -lopaque -Wl,-rpath,'$$ORIGIN'
peers.vmlinux := -DLIBRARY='".init.text"' -static -Wl,-e,0
peers.user.ko := -r

OPAQUE_PEERS := $(filter %/libopaque.so %/user %/vmlinux %.ko,$(PEERS))
$(OPAQUE_PEERS): cases/unit/fixtures/opaque.c
$(filter-out $(OPAQUE_PEERS),$(PEERS)): cases/unit/fixtures/peers.cc cases/unit/fixtures/peers.h
$(FIXTURES)/peers/libparts.so: $(FIXTURES)/peers/libbase.so
$(FIXTURES)/peers/user: $(FIXTURES)/peers/libopaque.so
$(FIXTURES)/peers/app $(FIXTURES)/peers/app-rpath: $(FIXTURES)/peers/libparts.so $(FIXTURES)/peers/librival.so
$(PEERS): cases/peers.mk
	$(call need,$(CLANG),$(CLANG))
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) --target=$(arm64.triplet) -O2 -g -Xclang -fuse-ctor-homing -fno-exceptions -fno-rtti \
		-fPIC -fuse-ld=lld -nostdlib -Wl,--build-id -o $@ $(filter %.c %.cc,$^) $(peers.$(@F))

$(FIXTURES)/peers/parts.debug: $(FIXTURES)/peers/libparts.so
	$(Q)$(CLANG:clang%=llvm-objcopy%) --only-keep-debug --compress-debug-sections=zlib $< $@
$(FIXTURES)/peers/stripped.so: $(FIXTURES)/peers/libparts.so $(FIXTURES)/peers/parts.debug
	$(Q)$(CLANG:clang%=llvm-objcopy%) --strip-all --add-gnu-debuglink=$(@D)/parts.debug $< $@

COLLECTION_FILES += $(PEERS) $(FIXTURES)/peers/parts.debug $(FIXTURES)/peers/stripped.so
else
$(call add_tool_test,objects/key-function@host,cases/objects/key-function.sh $(DWARFSCOPE),$(DWARFSCOPE))
endif
