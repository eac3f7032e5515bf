// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The columns of a report's tables, as text and on the page: one for each key and each figure. */
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#include "cli/report.h"

static const struct {
	const char *name;
	enum dws_key key;
	const char *heading;
} keys[] = {
	{ "type", DWS_KEY_TYPE, "type" },
	{ "typeoff", DWS_KEY_TYPEOFF, "member" },
	{ "typecln", DWS_KEY_TYPECLN, "cache line" },
	{ "sym", DWS_KEY_SYM, "function" },
	{ "symbol", DWS_KEY_SYM, "function" },
	{ "symoff", DWS_KEY_SYMOFF, "instruction" },
	{ "dso", DWS_KEY_DSO, "object" },
	{ "srcline", DWS_KEY_SRCLINE, "source" },
	{ "caller", DWS_KEY_CALLER, "caller" },
	{ "comm", DWS_KEY_COMM, "command" },
	{ "pid", DWS_KEY_PID, "thread" },
	{ "tgid", DWS_KEY_TGID, "process" },
	{ "op", DWS_KEY_OP, "access" },
	{ "mem", DWS_KEY_MEM, "level" },
	{ "snoop", DWS_KEY_SNOOP, "snoop" },
	{ "tlb", DWS_KEY_TLB, "TLB" },
};

static void add_key(struct sort *sort, enum dws_key key)
{
	/* An offset means nothing without its type. */
	if (key & (DWS_KEY_TYPEOFF | DWS_KEY_TYPECLN))
		add_key(sort, DWS_KEY_TYPE);
	if (!(sort->keys & key))
		sort->at[sort->count++] = key;
	sort->keys |= key;
}

bool parse_sort(const char *text, struct sort *sort, char bad[CELL_SIZE])
{
	do {
		size_t length = strcspn(text += strspn(text, " "), ", "), i = 0;

		snprintf(bad, CELL_SIZE, "%.*s", (int)length, text);
		while (i < ARRAY_SIZE(keys) && strcmp(bad, keys[i].name) != 0)
			i++;
		if (i == ARRAY_SIZE(keys))
			return false;
		add_key(sort, keys[i].key);
		text += length;
	} while (*text++);
	return true;
}

const char *key_heading(enum dws_key key)
{
	size_t i = 0;

	while (keys[i].key != key)
		i++;
	return keys[i].heading;
}

printf_like(2, 3) static const char *fill(char cell[CELL_SIZE], const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(cell, CELL_SIZE, format, args);
	va_end(args);
	return cell;
}

static const char *instruction_text(const struct dws_row *row, char cell[CELL_SIZE])
{
	if (row->symbol)
		return fill(cell, "%.480s+0x%" PRIx64, row->symbol, row->symbol_offset);
	return row->address ? fill(cell, "0x%" PRIx64, row->address) : "[unknown]";
}

const char *lines_text(const struct dws_row *row, char cell[CELL_SIZE])
{
	if (is_spread(row) && row->last_cache_line != DWS_NO_END)
		return fill(cell, "%" PRIu64 "-%" PRIu64, row->cache_line, row->last_cache_line);
	return fill(cell, "%" PRIu64 "%s", row->cache_line, is_spread(row) ? "+" : "");
}

const char *key_text(const struct dws_row *row, enum dws_key key, char cell[CELL_SIZE])
{
	switch (key) {
	case DWS_KEY_TYPE:
		return row->type;
	case DWS_KEY_TYPEOFF:
		if (row->from)
			return fill(cell, "in %s", row->from);
		return fill(cell, "%s%s+%" PRIu64, row->member ?: "", row->member ? " " : "",
			    row->offset);
	case DWS_KEY_TYPECLN:
		return lines_text(row, cell);
	case DWS_KEY_SYM:
		return row->symbol ?: "[unknown]";
	case DWS_KEY_SYMOFF:
		return instruction_text(row, cell);
	case DWS_KEY_DSO:
		return row->object ? basename(row->object) : "[unknown]";
	case DWS_KEY_SRCLINE:
		return row->file ? fill(cell, "%s:%u", basename(row->file), row->line) : "?";
	case DWS_KEY_CALLER:
		return row->caller ?: "[unknown]";
	case DWS_KEY_COMM:
		return row->comm;
	case DWS_KEY_PID:
		return fill(cell, "%" PRId32 ":%s", row->tid, row->comm);
	case DWS_KEY_TGID:
		return fill(cell, "%" PRId32, row->pid);
	case DWS_KEY_OP:
		return row->op ?: "N/A";
	case DWS_KEY_MEM:
		return row->mem ?: "N/A";
	case DWS_KEY_SNOOP:
		return row->snoop ?: "N/A";
	default:
		return row->tlb ?: "N/A";
	}
}

const char *field_name(const struct dws_field *field)
{
	if (!field->type)
		return "(hole)";
	if (field->path)
		return field->path;
	return strstr(field->type, "<anonymous>") || starts_with(field->type, "union ") ?
		       "(unnamed)" :
		       "(base)";
}

const char *field_label(const struct dws_field *field, char cell[CELL_SIZE])
{
	if (!field->bit_size)
		return field_name(field);
	return field->type ? fill(cell, "%s:%" PRIu32, field_name(field), field->bit_size) :
			     fill(cell, "(%" PRIu32 "-bit hole)", field->bit_size);
}

bool figure_applies(const struct profile *profile, size_t event, enum figure figure, bool compared)
{
	const struct dws_counts *total = event_of(profile, event)->total;

	switch (figure) {
	case FIGURE_OLD_SHARE:
	case FIGURE_OLD_SAMPLES:
		return compared;
	case FIGURE_LOADS:
		return total->loads;
	case FIGURE_STORES:
		return total->stores;
	case FIGURE_OLD_LATENCY:
		return compared && total->timed;
	case FIGURE_LATENCY:
		return total->timed;
	case FIGURE_MISSES:
	case FIGURE_HITM:
		return total->sourced;
	default:
		return true;
	}
}

const char *figure_heading(enum figure figure)
{
	static const char *const headings[FIGURE_COUNT] = { "before", "share",	 "loads",
							    "stores", "before",	 "samples",
							    "before", "latency", "misses",
							    "HITM" };

	return headings[figure];
}

static const char *share_text(uint64_t part, uint64_t whole, char cell[CELL_SIZE])
{
	return part ? fill(cell, "%.2f%%", percent(part, whole)) : "";
}

const char *figure_text(const struct measure *measure, enum figure figure, char cell[CELL_SIZE])
{
	bool old = figure == FIGURE_OLD_SHARE || figure == FIGURE_OLD_SAMPLES ||
		   figure == FIGURE_OLD_LATENCY;
	const struct dws_counts *part = old ? measure->old_part : measure->part;
	const struct dws_counts *whole = old ? measure->old_whole : measure->whole;

	if (!part || !part->samples)
		return "";
	switch (figure) {
	case FIGURE_OLD_SHARE:
	case FIGURE_SHARE:
		return share_text(part->weight, whole->weight, cell);
	case FIGURE_LOADS:
		return share_text(part->loads, whole->weight, cell);
	case FIGURE_STORES:
		return share_text(part->stores, whole->weight, cell);
	case FIGURE_OLD_LATENCY:
	case FIGURE_LATENCY:
		return part->timed ?
			       fill(cell, "%.0f", (double)part->latency / (double)part->timed) :
			       "";
	case FIGURE_MISSES:
		return part->sourced ? fill(cell, "%.0f%%", percent(part->misses, part->sourced)) :
				       "";
	case FIGURE_HITM:
		return part->sourced ? fill(cell, "%.0f%%", percent(part->hitm, part->sourced)) :
				       "";
	default:
		return fill(cell, "%" PRIu64, part->samples);
	}
}
