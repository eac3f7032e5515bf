#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The options that a file or a line of a kernel needs, and the code that a configuration left out.
tool=${O-}/bin/kernel-tool
. cases/harness/support/expect.sh
cd "$temporary"

# put FILE <CONTENTS
put() { mkdir -p "$(dirname "$1")" && cat >"$1"; }

put Kconfig <<'EOF'
source "arch/$(SRCARCH)/Kconfig"
config NET
	bool "Networking"
	help
	  config MISLEADING
	  depends on NOTHING
menu "Files"
	depends on BLOCK
config FS
	tristate "A file system" if EXPERT
	depends on (OTHER_ARCH || COMPILE_TEST || NET) && \
		   !SMALL
	select HELPER
endmenu
if FS
config FS_ACL
	bool "ACLs"  # if NOTHING
endif
config HELPER
	bool
config DERIVED
	def_bool NET && $(success,true)
config FAST
	def_bool y
	depends on NET
config BLOCK
	bool "Block"
config EXPERT
	bool "Expert"
config COMPILE_TEST
	bool "Build everything"
config SMALL
	bool "Small"
config LOOP
	bool "Loop"
	depends on LOOP
choice
	prompt "Order"
config BIG
	bool "Big"
endchoice
config NEEDS_BIG
	bool "For big machines"
	depends on BIG
EOF
put arch/mine/Kconfig <<<$'config MINE\n\tdef_bool y'
echo CONFIG_MINE=y >.config
put Kbuild <<<'obj-y += fs/ lib/'
put fs/Makefile <<'EOF'
obj-$(CONFIG_FS) += mine/
ifdef CONFIG_SMALL
else
obj-$(CONFIG_NET) += big.o
endif
EOF
put fs/mine/Makefile <<'EOF'
obj-y += mine.o
mine-y := super.o \
	  sub/inode.o
mine-$(CONFIG_FS_ACL) += acl.o
EOF
put lib/Makefile <<'EOF'
lib-$(CONFIG_HELPER) += helper.o
obj-$(CONFIG_FAST) += fast.o
obj-$(CONFIG_LOOP) += loop.o
obj-$(CONFIG_OTHER_ARCH) += other.o
obj-$(CONFIG_NEEDS_BIG) += order.o
obj-$(CONFIG_MINE) += host.o
EOF
put lib/host.c <<'EOF'
#if defined(CONFIG_BLOCK) && !defined(MODULE)
#include "tests/inner.c"
#endif
#ifndef CONFIG_NET
int a;
#else
int b;
#endif
int f(int x)
{
	int unused;

	lockdep_assert_held(x);
	if (IS_ENABLED(CONFIG_EXPERT) && x) {
		call(x);
		return 1;
	}
	if (x)
		pr_debug("x");
#ifdef CONFIG_SMALL
	call(x,
	     x);
#endif
	return 0;
}
static inline int unused(void)
{
	return 2;
}
void guarded(void)
{
	if (IS_ENABLED(CONFIG_MINE)) {
		call(1);
	} else {
		call(2);
	}
	if (!IS_ENABLED(CONFIG_BLOCK))
		return;
	call(3);
}
EOF

succeeds "$tool" options mine .config fs/mine/{super,sub/inode,acl}.c fs/big.c \
	lib/{helper,fast,loop,other,order,host,tests/inner}.c lib/host.c:{5,7,15,21,39}
says '^fs/mine/super.c: BLOCK NET EXPERT FS$' '^fs/mine/sub/inode.c: BLOCK NET EXPERT FS$' \
	'^fs/mine/acl.c: BLOCK NET EXPERT FS FS_ACL$' '^fs/big.c: NET$' \
	'^lib/helper.c: BLOCK NET EXPERT FS$' '^lib/fast.c: NET$' '^lib/loop.c: no way' \
	'^lib/other.c: no way' '^lib/order.c: no way' '^lib/host.c:$' '^lib/tests/inner.c: BLOCK$' \
	'^lib/host.c:5:$' '^lib/host.c:7: NET$' '^lib/host.c:15: EXPERT$' '^lib/host.c:21: SMALL$' \
	'^lib/host.c:39: BLOCK$'

# A macro that expands to nothing is no dead code.
succeeds "$tool" left-out lib/host.c 9 24 30 33 38
says '^built: 15 16 21 26 28 35 39$'
printf '/* A table. */\n\n#define SIZE 2\nint table[SIZE];\n' >table.c
succeeds "$tool" left-out table.c
says '^unbuilt: 3 4$'
