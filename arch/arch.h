/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The facts about one ABI. With insn.h, this is all that the library knows of any architecture. */
#ifndef ARCH_ARCH_H
#define ARCH_ARCH_H

#include <stddef.h>

#include "arch/insn.h"

#define NO_NUMBER (-1)

enum reg_role {
	ROLE_PC = 1 << 0,
	ROLE_SP = 1 << 1,
	ROLE_FRAME_POINTER = 1 << 2,
	ROLE_RETURN_ADDRESS = 1 << 3,
	ROLE_CALLEE_SAVED = 1 << 4,
	ROLE_GENERAL = 1 << 5, /* an integer register that can hold an address, SP included */
};

struct arch_reg {
	const char *name;
	const char *alias; /* another usual name, perf's where that differs; or NULL */
	int16_t perf;	   /* or NO_NUMBER */
	int16_t dwarf;	   /* or NO_NUMBER */
	uint16_t bits;
	uint16_t roles;	  /* enum reg_role */
	uint8_t argument; /* n if it carries the nth integer argument, from 1; else 0 */
	uint8_t result;	  /* likewise for the words of an integer result */
};

/* What the dynamic linker leaves in the word that a relocation names. */
enum dynamic_reloc {
	DYNAMIC_OTHER,
	DYNAMIC_RELATIVE, /* the addend, as an address in this file */
	DYNAMIC_SYMBOL,	  /* the symbol's address plus the addend: absolute, GLOB_DAT, JUMP_SLOT */
	DYNAMIC_TLS_MODULE,	/* first of the two words that __tls_get_addr() takes */
	DYNAMIC_TLS_OFFSET,	/* second of them: an offset in the module's block */
	DYNAMIC_TLS_FROM_TP,	/* the variable's distance from the thread pointer */
	DYNAMIC_TLS_DESCRIPTOR, /* a function that returns that distance */
};

/* One relocation of a relocatable file, with the addresses that the reader chose. */
struct static_reloc {
	uint32_t type;
	bool has_addend; /* RELA; otherwise the addend is in the place */
	int64_t addend;
	uint64_t symbol; /* its address; for TLS, its distance from the thread pointer */
	uint64_t place;
	uint64_t got;			    /* _GLOBAL_OFFSET_TABLE_ */
	uint64_t got_entry;		    /* a word that holds @symbol */
	uint64_t global_pointer;	    /* the value of that register */
	const struct static_reloc *partner; /* see has_partner(); else NULL */
};

/* A struct that a kernel has for each CPU, and those of its members with a special meaning. */
struct cpu_block {
	const char *type;   /* its tag */
	const char *task;   /* an integer that holds the current task, or NULL */
	const char *offset; /* this CPU's offset to its per-CPU variables */
};

/*
 * An entry of a kernel's table of static keys, exceptions or alternatives. It starts with two code
 * addresses: an instruction, and its target or replacement.
 */
struct entry_layout {
	uint8_t size;
	bool absolute; /* They are stored as addresses, not as 32-bit offsets from the fields. */
	uint8_t length_at, length_size; /* of an alternative: the length of its replacement */
};

#define MAX_ENTRY_LAYOUTS 3

/*
 * The layouts that each table has had since Linux 5.10. Unused ones are zeroed. If a table of
 * layout A could be mistaken for layout B, A is listed first.
 */
struct kernel_tables {
	struct entry_layout static_keys[MAX_ENTRY_LAYOUTS];
	struct entry_layout exceptions[MAX_ENTRY_LAYOUTS];
	struct entry_layout alternatives[MAX_ENTRY_LAYOUTS];
	const char *alternatives_section; /* or NULL */
};

enum helper_kind {
	HELPER_TRANSPARENT, /* leaves every register that its caller goes on to use as it was */
	HELPER_TLS_RESOLVER,
	HELPER_POPPING_TRACER, /* transparent, but pops a word */
	HELPER_THREAD_POINTER, /* returns the thread pointer */
};

/* Code that the compiler or the linker calls of its own accord, and that has its own rules. */
struct helper {
	const char *name; /* a substring of its symbol's name */
	enum helper_kind kind;
};

/* The registers that Go's compiler reserves. Each is REG_NONE where it has none. */
struct go_registers {
	reg_t goroutine;      /* points to the current one's runtime.g */
	reg_t scratch;	      /* the assembler's own, which the load of a nil check writes */
	reg_t barrier_buffer; /* the only one that a write barrier returns a value in */
};

#define MODE_DATA UINT32_MAX

/* For an ABI with two instruction sets, whose compilers put data among the code. */
struct code_modes {
	/* True if @name is a mapping symbol. Code of that mode, or MODE_DATA, starts there. */
	bool (*mapping_symbol)(const char *name, uint32_t *mode);
	/* Without mapping symbols: the mode of the function that starts with these bytes. */
	uint32_t (*guess_mode)(const uint8_t *bytes, size_t size, uint64_t pc);
	/* Without mapping symbols: flags each byte that the code shows to be data. */
	void (*find_data)(uint32_t mode, const uint8_t *bytes, size_t size, uint64_t pc,
			  bool *is_data);
};

/* What it takes to follow an ABI's machine code. */
struct arch_code {
	/* False if the bytes are no instruction: the caller then skips @alignment bytes. */
	bool (*decode)(struct decoder_state *state, const uint8_t *bytes, size_t size, uint64_t pc,
		       struct insn *insn);
	enum dynamic_reloc (*dynamic_reloc)(uint32_t type);
	/* Patches the @room bytes at @place as a linker would. False for a type that it lacks. */
	bool (*relocate)(const struct static_reloc *reloc, uint8_t *place, size_t room);
	const struct code_modes *modes; /* may be NULL */
	/* Whether a relocation of @type needs another one, at its symbol's address. May be NULL. */
	bool (*has_partner)(uint32_t type);

	uint8_t alignment;	  /* of instructions */
	uint8_t entry_cfa_offset; /* CFA minus SP at a function's first instruction */
	bool callee_may_pop;	  /* SP after a call can differ from SP before it */
	/* The hidden pointer to a result in memory, or REG_NONE if it is the first argument. */
	reg_t result_pointer;
	/*
	 * All structs are returned, and scalars wider than a word passed and returned, in memory.
	 */
	bool by_reference;
	/* The other registers that compilers spill general ones to, as bits by DWARF number. */
	uint64_t spill_registers;
	/* TLS variant II: the block ends at the thread pointer, which points to itself. */
	bool tls_below_tp;
	uint8_t tcb_size;   /* variant I: the block follows this many bytes at the thread pointer */
	reg_t tls_argument; /* carries the argument of __tls_get_addr() */
	reg_t plt_got_base; /* holds the GOT's address in a PIC PLT stub, or REG_NONE */
	/*
	 * If not 0, the argument of __tls_get_addr() is an offset from this register, and its
	 * result is an offset from the thread pointer.
	 */
	reg_t tls_got_base;
	uint16_t dtv_bias; /* what __tls_get_addr() adds to an offset that the linker wrote */

	/* General registers that are set once for all code, or 0. */
	reg_t thread_pointer; /* in a kernel's C code, the current task */
	reg_t global_pointer; /* holds the value of @global_pointer_symbol, where a file has that */
	const char *global_pointer_symbol;
	const char *address_table; /* a section like the GOT, but filled by the compiler; or NULL */
	uint16_t thread_bias;	   /* how far the thread pointer lies past its place in variant I */

	/*
	 * If not 0, this register holds a function's own address on entry, from which the function
	 * computes the global pointer. A caller that has set the global pointer enters @local_entry
	 * bytes further on.
	 */
	reg_t entry_pointer;
	uint8_t local_entry;
	/* A call may be followed by a nop or a pop, which the debug info counts as part of it. */
	bool calls_have_tails;

	bool floats_take_words; /* a float argument uses up an integer argument's register too */
	/* An aggregate of floats up to this size is returned in registers. */
	uint8_t float_result_size;
	bool one_word_results;	  /* any other aggregate that is wider is returned in memory */
	uint32_t soft_float_flag; /* with this ELF flag, floats are passed as integers are */
	bool little_endian;	  /* the decoder reads no big-endian file */

	/* In a struct, scalars of 8 bytes and wider ones are aligned to these; 0 for their size. */
	uint8_t alignment_of_8, alignment_of_wider;
	uint8_t max_vector_alignment; /* 0 if a vector is always aligned to its size */

	/* Where a kernel has one, @thread_pointer points to this in place of the task. */
	const struct cpu_block *cpu_block;
	const struct kernel_tables *kernel_tables;
	struct go_registers go;
	const struct helper *helpers; /* ends with a zeroed one; may be NULL */
};

/* Bits of a perf register mask that the kernel refuses, and why. */
struct mask_rule {
	uint64_t bits;
	const char *reason; /* completes "cannot sample REGISTER: " */
};

/* Registers that follow one another in a signal frame as they do in perf's numbering. */
struct saved_regs {
	uint16_t offset; /* from the trampoline's @context */
	uint8_t first;	 /* perf's number */
	uint8_t count;
};

enum trampoline_kind {
	TRAMPOLINE_SIGNAL, /* returns from a signal handler */
	/* The others are the outermost frame of a thread or a coroutine. */
	TRAMPOLINE_FIRST,   /* always, whatever its CFI says: no compiler writes such code */
	TRAMPOLINE_EXIT,    /* unless it has CFI, as a function that inlines exit(2) does */
	TRAMPOLINE_PLANTED, /* unless it follows a call; its addresses have no mode bits */
};

/* Code that a function returns to, and that may have no true CFI. It is known by its bytes. */
struct trampoline {
	const char *code;
	uint8_t size;
	uint8_t any; /* a bit for each of the first bytes that may have any value */
	enum trampoline_kind kind;

	/* Only of TRAMPOLINE_SIGNAL. */
	uint8_t system_call;		/* that instruction's offset; 0 if SP moves before it */
	uint16_t context;		/* the offset from SP of the interrupted registers */
	const struct saved_regs *saved; /* ends with a zeroed one */
};

/* Where code that keeps a frame pointer has the caller's one, followed by the return address. */
enum frame_record {
	RECORD_NONE,	 /* the ABI fixes no place */
	RECORD_AT_FP,	 /* at the frame pointer, and last in the frame */
	RECORD_BELOW_FP, /* just below it: the frame pointer is the CFA */
	RECORD_ANYWHERE, /* at the frame pointer, which says nothing of the CFA */
	RECORD_CHAIN,	 /* SP points to the caller's SP, above which lies the return address */
};

/* What the IP of a perf sample is, where this is the kernel's ABI. */
struct sampling {
	bool marks_exact; /* the kernel sets PERF_RECORD_MISC_EXACT_IP wherever that holds */
	bool by_snapshot; /* The hardware records the running instruction; no interrupt does. */
	bool watchpoints_trap_after; /* the access has run, and the IP is the next instruction's */
	uint32_t
		marked_event; /* the bit of a raw event that makes the PMU follow one instruction */
};

struct arch {
	const char *name;
	const char *const *aliases; /* ends with NULL; may be NULL */

	/* An ELF file is of this ABI if all three agree. */
	uint16_t machine;  /* EM_* */
	uint8_t word_size; /* of a pointer, which gives the ELF class */
	uint32_t elf_flags, elf_flags_mask;

	const struct arch_reg *regs;
	size_t reg_count;

	/* Where this is the kernel's ABI: the name of the ABI of its 32-bit tasks, or NULL. */
	const char *compat;
	struct mask_rule refused;
	uint64_t precise_only; /* mask bits that only interrupt registers of a precise event have */
	uint64_t optional;     /* other bits that only some CPUs or PMUs have */
	uint64_t stale;	       /* bits whose values may be from long before the sample */
	bool faults_by_page;   /* a page fault's address is only that of the page */
	struct sampling sampling;

	uint8_t frame_regs; /* the size of libdwfl's frame */
	/*
	 * If not 0, libdwfl takes only DWARF numbers below this: the rest of its frame is
	 * renumbered.
	 */
	uint8_t frame_limit;
	/* Compilers leave a register's CFI rule in force after the epilogue has popped it. */
	bool rules_outlive_pops;
	/*
	 * If not 0, a return address may carry a signature in the bits above the address space, and
	 * this is the fewest bits that an address space has.
	 */
	uint8_t signed_above;
	uint32_t mode_bits;  /* the bits of a return address that give the mode */
	uint8_t link_column; /* the link register's number in CFI, if that is not its usual one */
	reg_t mode_frame_pointer; /* the frame pointer of code whose addresses have a mode bit */
	/* If not 0, PLT stubs lie among the code and address their slots from this register. */
	reg_t stub_toc;
	enum frame_record frame_record;
	uint8_t chain_return; /* RECORD_CHAIN: the return address's offset from the caller's SP */
	/*
	 * If not 0, not all code keeps the chain, and a frame that does has a copy of its SP at
	 * this offset.
	 */
	uint8_t chain_copy;
	uint8_t cfa_bias;		      /* the CFA less the caller's SP */
	uint32_t exidx_type;		      /* PT_ARM_EXIDX, where files have that table; or 0 */
	const struct trampoline *trampolines; /* ends with a zeroed one; may be NULL */
	bool true_signal_cfi; /* CFI that is marked as a signal frame's names all registers */

	const struct arch_code *code; /* NULL where no decoder is built */
};

/* The @nth ABI, from 0; NULL when there are no more. */
const struct arch *arch_at(size_t nth);
/* By the fields of an ELF header. NULL for an unknown machine. */
const struct arch *arch_for_elf(uint16_t machine, uint8_t elf_class, uint32_t flags);
/* By name or alias, in either case. NULL for an unknown one. */
const struct arch *arch_by_name(const char *name);

#define arch_for_each_reg(reg, arch)                                                            \
	for (const struct arch_reg *reg = (arch)->regs; reg < (arch)->regs + (arch)->reg_count; \
	     reg++)

/* Each gives the first register in the table that matches, or NULL. */
const struct arch_reg *arch_reg_by_dwarf(const struct arch *arch, unsigned int dwarf);
const struct arch_reg *arch_reg_by_perf(const struct arch *arch, unsigned int perf);
const struct arch_reg *arch_reg_by_role(const struct arch *arch, enum reg_role role);

#endif
