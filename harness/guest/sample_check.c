// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Compares a sample's frames and registers with those that its program expected. */
#include "harness/guest/sample_check.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "util/escape.h"

struct chain {
	VEC(struct dws_frame) frames;
	enum dws_stop stop;
};

static void chain_free(struct chain *chain)
{
	vec_free(&chain->frames);
}

static int add_frame(const struct dws_frame *frame, void *context)
{
	struct chain *chain = context;

	return vec_push(&chain->frames, *frame) ? 0 : -ENOMEM;
}

static void print_chain(const struct chain *chain, size_t stack_size, FILE *report)
{
	fprintf(report, "  actual, from %zu bytes of stack:\n", stack_size);
	for (size_t i = 0; i < chain->frames.count; i++) {
		const struct dws_frame *frame = &chain->frames.at[i];

		fprintf(report, "    %16" PRIx64 " %c", frame->address,
			frame->kind == DWS_ADDRESS_EXACT ? '=' :
			frame->guessed			 ? '~' :
							   ' ');
		put_text(report, frame->symbol ? frame->symbol : "?");
		fprintf(report, "+%#" PRIx64 " (", frame->symbol_offset);
		put_text(report, frame->object ? frame->object : "not mapped");
		fprintf(report, " %#" PRIx64 ")\n", frame->elf_address);
	}
	fprintf(report, "    stop: %s\n", dws_stop_name(chain->stop));
}

static bool unwind_by(uint64_t flags, const struct dws_sample *sample, struct dws_maps *maps,
		      struct chain *chain, FILE *report)
{
	const struct dws_unwind_options options = { .size = sizeof(options), .flags = flags };
	int result = dws_unwind(maps, sample, &options, add_frame, chain, &chain->stop, NULL);

	if (result)
		fprintf(report, "  dws_unwind: %s\n", strerror(-result));
	return !result;
}

static bool same_chains(const struct chain *a, const struct chain *b)
{
	if (a->stop != b->stop || a->frames.count != b->frames.count)
		return false;
	for (size_t i = 0; i < a->frames.count; i++)
		if (a->frames.at[i].address != b->frames.at[i].address ||
		    a->frames.at[i].kind != b->frames.at[i].kind ||
		    a->frames.at[i].guessed != b->frames.at[i].guessed)
			return false;
	return true;
}

/* By the compiled rules, which must agree with libdwfl. */
static bool unwind(const struct dws_sample *sample, struct dws_maps *maps, struct chain *chain,
		   FILE *report)
{
	cleanup(chain_free) struct chain reference = {};

	if (!unwind_by(0, sample, maps, chain, report) ||
	    !unwind_by(DWS_UNWIND_LIBDWFL, sample, maps, &reference, report))
		return false;
	if (same_chains(chain, &reference))
		return true;
	fputs("  the two routes differ: first the compiled rules, then libdwfl\n", report);
	print_chain(chain, sample->stack_size, report);
	print_chain(&reference, sample->stack_size, report);
	return false;
}

/* Compilers add suffixes such as .isra.0 and .cold. */
static bool frame_matches(const struct dws_frame *frame, bool innermost, const char *word,
			  size_t length)
{
	bool exact = *word == '=', guessed = *word == '~', marked = exact || guessed;

	if ((frame->kind == DWS_ADDRESS_EXACT) != (innermost || exact) ||
	    (guessed && !frame->guessed))
		return false;
	word += marked;
	length -= marked;
	if (length == 1 && *word == '*')
		return true;
	return frame->symbol && strcspn(frame->symbol, ".") == length &&
	       strncmp(frame->symbol, word, length) == 0;
}

/* From the @nth frame on. With @cut the frames must run out first, and otherwise the names. */
static bool chain_matches(const struct chain *chain, size_t nth, const char *names, bool cut)
{
	for (;; nth++) {
		size_t length;

		names += strspn(names, " ");
		length = strcspn(names, " ");
		if (!length)
			return !cut;
		if (nth == chain->frames.count)
			return cut;
		if (length == 3 && strncmp(names, "...", length) == 0) {
			if (chain_matches(chain, nth, names + length, cut))
				return true;
		} else if (frame_matches(&chain->frames.at[nth], nth == 0, names, length)) {
			names += length;
		} else {
			return false;
		}
	}
}

static bool is_start_of(const struct chain *part, const struct chain *whole)
{
	if (!part->frames.count || part->frames.count > whole->frames.count)
		return false;
	for (size_t i = 0; i < part->frames.count; i++)
		if (part->frames.at[i].address != whole->frames.at[i].address)
			return false;
	/* It may have all the frames, but not the null return address that ends them. */
	return part->stop == DWS_STOP_STACK_END ||
	       (part->frames.count == whole->frames.count && part->stop == whole->stop);
}

/* A shorter copy of the stack must never give other frames, or pass for a complete one. */
static bool survives_cuts(const struct fault *fault, struct dws_maps *maps,
			  const struct chain *whole, FILE *report)
{
	struct dws_sample sample = fault->sample;

	for (sample.stack_size = 1; sample.stack_size < fault->sample.stack_size;
	     sample.stack_size *= 7) {
		cleanup(chain_free) struct chain part = {};

		if (!unwind(&sample, maps, &part, report))
			return false;
		if (!is_start_of(&part, whole)) {
			print_chain(&part, sample.stack_size, report);
			return false;
		}
	}
	return true;
}

static bool check_frames(const char *names, const struct fault *fault, struct dws_maps *maps,
			 bool cut, FILE *report)
{
	cleanup(chain_free) struct chain chain = {};

	if (!unwind(&fault->sample, maps, &chain, report))
		return false;
	print_chain(&chain, fault->sample.stack_size, report);
	return chain.frames.count > 1 && chain.frames.at[0].address == fault->ip &&
	       chain.stop == (cut ? DWS_STOP_STACK_END : DWS_STOP_OUTERMOST) &&
	       chain_matches(&chain, 0, names, cut) && survives_cuts(fault, maps, &chain, report);
}

bool check_chain(const char *expected, const struct fault *fault, struct dws_maps *maps,
		 FILE *report)
{
	return check_frames(expected, fault, maps, false, report);
}

bool check_cut_chain(const char *expected, const struct fault *fault, struct dws_maps *maps,
		     FILE *report)
{
	return check_frames(expected, fault, maps, true, report);
}

/* @word is NAME=VALUE, or NAME=VALUE/BITS to compare only those. Adds its mask bits to @seen. */
static bool check_reg(char *word, const struct dws_regs *regs, uint64_t *seen, FILE *report)
{
	const char *name = strsep(&word, "=");
	struct dws_reg reg = { .size = sizeof(reg) };
	struct dws_reg_value value = { .size = sizeof(value) };
	uint64_t expected, bits;
	char *rest;
	bool equal;

	if (!word || dws_reg_by_name(regs->arch, name, 0, &reg) ||
	    dws_regs_value(regs, (unsigned int)reg.perf, &value)) {
		fprintf(report, "  the %s sample has no register %s\n", dws_arch_name(regs->arch),
			name);
		return false;
	}
	*seen |= reg.mask;
	expected = strtoull(word, &rest, 16);
	bits = *rest == '/' ? strtoull(rest + 1, NULL, 16) : UINT64_MAX;
	equal = (value.low & bits) == expected;
	fprintf(report, "  %-6s (perf %2" PRId32 ") expected %s, actual %" PRIx64 "%s\n", name,
		reg.perf, word, value.low, equal ? "" : "  <- WRONG");
	return equal;
}

/* A case must not pass by leaving out a register that the unwinder uses. */
static bool covers_frame(const struct dws_regs *regs, uint64_t seen, FILE *report)
{
	struct dws_reg reg = { .size = sizeof(reg) };

	for (size_t i = 0; dws_reg_at(regs->arch, i, DWS_REG_IN_FRAME, &reg) == 0; i++) {
		if (reg.mask & regs->mask & ~seen) {
			fprintf(report, "  the case gives no value for %s\n", reg.name);
			return false;
		}
	}
	return true;
}

bool check_regs(const char *expected, const struct fault *fault, struct dws_maps *maps,
		FILE *report)
{
	cleanup_free char *copy = strdup(expected);
	bool passed = true;
	uint64_t seen = 0;

	(void)maps;
	for (char *rest = copy; rest && *rest;)
		passed &= check_reg(strsep(&rest, " "), &fault->regs, &seen, report);
	return covers_frame(&fault->regs, seen, report) && passed;
}
