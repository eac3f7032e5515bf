# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Fixtures and tests of source lines, callers, and the formats of `dwarfscope stacks`.

ifdef COLLECTION

where.x86_64 := --target=x86_64-linux-gnu -fPIC -shared
where.aarch64 := --target=aarch64-linux-gnu -fPIC -shared
where.vmlinux := --target=x86_64-linux-gnu -fno-pic -mcmodel=kernel -static \
	-Wl,-e,_text,--image-base=0xffffffff81000000
WHERE := $(addprefix $(SHARED)/where/,x86_64 aarch64 vmlinux)

$(WHERE): $(SHARED)/where/%: cases/unit/fixtures/where.c cases/where.mk
	$(call need,$(CLANG),$(CLANG))
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(CLANG) -O1 -g -fno-omit-frame-pointer -momit-leaf-frame-pointer -fuse-ld=lld -nostdlib \
		$(where.$*) -o $@ $<

SHARED_FILES += $(WHERE)

else

# Only the C library's debug file names the function that calls main().
PACKAGES.selftest += linux-perf golang-go g++ jq libc6-dbg

$(call add_tool_test,profile/where@host,cases/profile/where.sh $(DWARFSCOPE),$(DWARFSCOPE))

endif
