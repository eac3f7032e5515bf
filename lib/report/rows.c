// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Groups tallies into rows by a set of keys, and orders the rows. */
#include "lib/api.h"
#include "lib/report/report.h"

#define ALL_KEYS (2 * DWS_KEY_CALLER - 1)

struct dws_sums *sums_new(struct dws_report *report)
{
	size_t count = report->events.count;
	struct dws_sums *sums =
		arena_alloc(&report->arena, 1, sizeof(*sums) + count * sizeof(*sums->at));

	if (sums)
		sums->count = count;
	return sums;
}

const struct dws_counts *dws_sums_at(const struct dws_sums *sums, size_t nth)
{
	return sums && nth < sums->count ? &sums->at[nth] : NULL;
}

static uint64_t weight_of(const struct dws_report *report, const struct tally *tally)
{
	switch (report->events.at[tally->event].weight) {
	case DWS_WEIGHT_LATENCY:
		/* A sample without a latency still counts for a cycle. */
		return tally->latency + tally->samples - tally->timed;
	case DWS_WEIGHT_SAMPLES:
		return tally->samples;
	default:
		return tally->period;
	}
}

/* The hardware tells which half of a read-modify-write it sampled. */
static const char *op_of(const struct tally *tally)
{
	return tally->memory.op ? dws_memory_op_name(tally->memory.op) : tally->target->op;
}

void counts_add(const struct dws_report *report, struct dws_counts *sum, const struct tally *tally)
{
	const struct dws_memory *memory = &tally->memory;
	uint64_t weight = weight_of(report, tally);

	sum->samples += tally->samples;
	sum->weight += weight;
	if (memory->op ? memory->op == DWS_MEMORY_STORE : tally->target->stores)
		sum->stores += weight;
	else if (memory->op ? memory->op == DWS_MEMORY_LOAD : tally->target->op != NULL)
		sum->loads += weight;
	sum->timed += tally->timed;
	sum->latency += tally->latency;
	if (memory->level || memory->snoop)
		sum->sourced += tally->samples;
	if (memory->level > DWS_LEVEL_L1 || (memory->level && memory->missed))
		sum->misses += tally->samples;
	if (memory->snoop >= DWS_SNOOP_HITM)
		sum->hitm += tally->samples;
}

static uint64_t describe_target(const struct dws_report *report, const struct target *target,
				uint32_t keys, bool by_name, struct dws_row *row)
{
	uint64_t hash;

	if (keys & DWS_KEY_REASON)
		row->reason = target->reason;
	if (target->reason || !(keys & DWS_KEYS_OF_TYPES))
		return hash_name(0, row->reason);
	row->type = target->links->type->name;
	row->type_id = target->links->type->key;
	row->type_size = target->links->type->type->size;
	row->false_sharing = target->contended;
	if (keys & DWS_KEY_TYPEOFF) {
		row->offset = target->links->offset;
		row->member = target->member;
		row->from = target->from;
		row->holder_id = target->holder ? target->holder->links->type->key : 0;
	}
	if (keys & DWS_KEY_TYPECLN)
		link_lines(report, target->links, row);
	hash = by_name ? hash_name(0, row->type) : hash_number(row->type_id, row->offset);
	hash = hash_number(hash_number(hash, row->cache_line), row->last_cache_line);
	return hash_name(hash_name(hash, row->member), row->from);
}

static uint64_t describe_code(struct dws_report *report, const struct sampled_code *code,
			      uint32_t keys, bool by_name, struct dws_row *row)
{
	uint64_t hash = 0;

	if (keys & (DWS_KEY_SYM | DWS_KEY_SYMOFF)) {
		row->symbol = code->symbol;
		/* Static functions can share a name. */
		if (!by_name)
			hash = hash_number(hash_name(0, code->object),
					   code->symbol && code->file ?
						   code->address - code->symbol_offset :
						   0);
	}
	if (keys & DWS_KEY_SYMOFF) {
		row->symbol_offset = code->symbol_offset;
		row->address = code->address;
		hash = hash_number(hash, code->symbol ? code->symbol_offset : code->address);
	}
	if (keys & DWS_KEY_DSO)
		row->object = code->object;
	if (keys & DWS_KEY_SRCLINE)
		report_source_line(report, code, row);
	hash = hash_name(hash_name(hash, row->symbol), row->object);
	return hash_number(hash_name(hash, row->file), row->line);
}

static const char *level_text(struct dws_report *report, const struct dws_memory *memory)
{
	if (!memory->level)
		return NULL;
	return arena_format(&report->arena, "%s%s %s", memory->remote ? "remote " : "",
			    dws_memory_level_name(memory->level), memory->missed ? "miss" : "hit");
}

static uint64_t describe_sample(struct dws_report *report, const struct tally *tally, uint32_t keys,
				struct dws_row *row)
{
	const struct dws_memory *memory = &tally->memory;
	uint64_t hash;

	if (keys & (DWS_KEY_COMM | DWS_KEY_PID))
		row->comm = tally->comm;
	if (keys & DWS_KEY_PID)
		row->tid = tally->tid;
	if (keys & DWS_KEY_TGID)
		row->pid = tally->pid;
	if (keys & DWS_KEY_OP)
		row->op = op_of(tally);
	if (keys & DWS_KEY_MEM)
		row->mem = level_text(report, memory);
	if ((keys & DWS_KEY_SNOOP) && memory->snoop)
		row->snoop = dws_snoop_name(memory->snoop);
	if ((keys & DWS_KEY_TLB) && memory->tlb)
		row->tlb = dws_tlb_name(memory->tlb);
	if (keys & DWS_KEY_CALLER)
		row->caller = tally->caller;
	hash = hash_name(hash_number((uint32_t)row->pid, (uint32_t)row->tid), row->comm);
	hash = hash_name(hash, row->caller);
	return hash_name(hash_name(hash_name(hash_name(hash, row->op), row->mem), row->snoop),
			 row->tlb);
}

uint64_t describe_tally(struct dws_report *report, const struct tally *tally, uint32_t keys,
			bool by_name, struct dws_row *row)
{
	uint64_t hash;

	*row = (struct dws_row){ 0 };
	hash = hash_number(0, describe_target(report, tally->target, keys, by_name, row));
	hash = hash_number(hash, describe_code(report, tally->code, keys, by_name, row));
	return hash_number(hash, describe_sample(report, tally, keys, row));
}

struct summed_row *grouping_row(struct grouping *grouping, uint64_t key, const struct dws_row *row)
{
	struct dws_report *report = grouping->report;
	struct summed_row *sum = table_find(&grouping->table, key), entry;

	if (sum)
		return sum;
	entry = (struct summed_row){ key, *row, sums_new(report), .serial = grouping->rows.count };
	entry.row.counts = entry.counts;
	sum = entry.counts ? report_intern(report, &grouping->table, &entry, sizeof(entry)) : NULL;
	if (sum)
		report_push(report, &grouping->rows, sum);
	return sum;
}

void grouping_add(struct grouping *grouping, uint64_t key, const struct dws_row *row,
		  const struct tally *tally)
{
	struct summed_row *sum = grouping_row(grouping, key, row);

	if (!sum)
		return;
	counts_add(grouping->report, &sum->counts->at[tally->event], tally);
	sum->row.false_sharing |= row->false_sharing;
	if (row->chain && weight_of(grouping->report, tally) > sum->heaviest) {
		sum->heaviest = weight_of(grouping->report, tally);
		sum->row.chain = row->chain;
	}
}

void grouping_add_by_keys(struct grouping *grouping, const struct tally *tally, uint32_t keys)
{
	struct dws_row row;
	uint64_t key = describe_tally(grouping->report, tally, keys, false, &row);

	grouping_add(grouping, key, &row, tally);
}

/* Events have units of their own, so only their shares can be added. */
static double rank_of(const struct dws_report *report, const struct dws_sums *counts, size_t event)
{
	double rank = 0;

	for (size_t i = 0; i < report->events.count; i++)
		if (event == DWS_ALL_EVENTS || event == i)
			rank += (double)counts->at[i].weight /
				(double)(report->total->at[i].weight ?: 1);
	return rank;
}

static int by_place(const void *left, const void *right)
{
	const struct summed_row *a = *(void *const *)left, *b = *(void *const *)right;

	return compare(a->row.address, b->row.address)		     ?:
		       compare(a->row.cache_line, b->row.cache_line) ?:
		       compare(a->row.offset, b->row.offset)	     ?:
								       compare(a->serial, b->serial);
}

static int heaviest_first(const void *left, const void *right)
{
	const struct summed_row *a = *(void *const *)left, *b = *(void *const *)right;

	return compare(b->rank, a->rank) ?: by_place(left, right);
}

const struct dws_rows *grouping_finish(struct grouping *grouping, enum row_order order,
				       size_t event)
{
	struct arena *arena = &grouping->report->arena;
	const struct dws_row **list =
		arena_new(arena, const struct dws_row *, grouping->rows.count + 1);
	struct dws_rows rows = { 0, list };

	vec_for_each(sum, &grouping->rows)
		(*sum)->rank = rank_of(grouping->report, (*sum)->counts, event);
	vec_sort(&grouping->rows, order == ORDER_PLACE ? by_place : heaviest_first);
	vec_for_each(sum, &grouping->rows)
		if (list)
			list[rows.count++] = &(*sum)->row;
	vec_free(&grouping->rows);
	table_free(&grouping->table);
	return list ? arena_copy(arena, &rows, sizeof(rows)) : NULL;
}

static bool in_selected_type(const struct target *target)
{
	for (uint32_t i = 0; i < target->depth; i++)
		if (target->links[i].type && target->links[i].type->selected)
			return true;
	return target->holder && in_selected_type(target->holder);
}

static bool query_wants(const struct dws_report_query *query, const struct tally *tally)
{
	if (query->type && !in_selected_type(tally->target))
		return false;
	if (query->keys & DWS_KEYS_OF_TYPES)
		return !tally->target->reason;
	return !(query->keys & DWS_KEY_REASON) || tally->target->reason;
}

static void add_current(struct grouping *grouping, const struct dws_report_query *query)
{
	struct dws_report *report = grouping->report;

	vec_for_each(tally, &report->tallies) {
		struct dws_row row;
		uint64_t key;

		if ((query->event != DWS_ALL_EVENTS && query->event != (*tally)->event) ||
		    !query_wants(query, *tally))
			continue;
		key = describe_tally(report, *tally, query->keys, query->baseline, &row);
		grouping_add(grouping, key, &row, *tally);
	}
}

static void add_before(struct grouping *grouping, const struct dws_report_query *query,
		       size_t event)
{
	struct dws_report *report = grouping->report, *baseline = query->baseline;
	int old_event = dws_report_baseline_event(report, event, baseline);

	vec_for_each(tally, &baseline->tallies) {
		struct summed_row *sum;
		struct dws_row row;
		uint64_t key;

		if ((int)(*tally)->event != old_event || !query_wants(query, *tally))
			continue;
		key = describe_tally(baseline, *tally, query->keys, true, &row);
		row.false_sharing = false;
		sum = grouping_row(grouping, key, &row);
		if (sum && (sum->before || (sum->before = sums_new(report))))
			counts_add(baseline, &sum->before->at[event], *tally);
	}
}

static void add_baseline(struct grouping *grouping, const struct dws_report_query *query)
{
	struct dws_report *report = grouping->report;
	const struct dws_sums *none = sums_new(report);

	if (query->type)
		select_baseline_types(query->baseline, report, query->type);
	for (size_t i = 0; i < report->events.count; i++)
		if (query->event == DWS_ALL_EVENTS || query->event == i)
			add_before(grouping, query, i);
	vec_for_each(sum, &grouping->rows)
		(*sum)->row.before = (*sum)->before ?: none;
	report->arena.failed |= query->baseline->arena.failed;
}

int dws_report_table(struct dws_report *report, const struct dws_report_query *query,
		     const struct dws_rows **rows)
{
	struct grouping grouping = { .report = report };
	struct dws_report_query ours;

	if (sized_in(&ours, sizeof(ours), query) || (ours.keys & ~ALL_KEYS) ||
	    (ours.event != DWS_ALL_EVENTS && ours.event >= report->events.count) ||
	    ((ours.keys & (DWS_KEY_PID | DWS_KEY_TGID)) && !report->options.threads) ||
	    ((ours.keys & DWS_KEY_CALLER) && !(report->options.flags & DWS_REPORT_CALLERS)))
		return -EINVAL;
	if (ours.type)
		select_types(report, ours.type, NULL);
	add_current(&grouping, &ours);
	if (ours.baseline)
		add_baseline(&grouping, &ours);
	*rows = grouping_finish(&grouping, ORDER_HEAVIEST, ours.event);
	return report->arena.failed ? -ENOMEM : 0;
}
