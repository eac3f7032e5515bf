/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Lays out vmlinux.c as Linux is: the jump table is no section of its own, but part of .rodata. */
SECTIONS
{
	. = text_start;
	.text : { *(.text .text.*) }
	.init.text : { *(.init.text) }
	. = ALIGN(0x10000);
	.rodata : {
		*(.rodata .rodata.*)
		. = ALIGN(8);
		__start___jump_table = .;
		*(__jump_table)
		__stop___jump_table = .;
	}
	__ex_table : {
		__start___ex_table = .;
		*(__ex_table)
		__stop___ex_table = .;
	}
	.data : { *(.data) }
	.bss : { *(.bss .bss.*) }
	.data..percpu percpu_start : { *(.data..percpu..first) *(.data..percpu) }
}
