/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
SECTIONS {
	.text : { *(.text .text.*) }
	.notes : { *(.note.*) }
	.bss : ALIGN(4096) { *(.bss) }
}
