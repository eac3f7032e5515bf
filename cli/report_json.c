// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Prints a report as JSON Lines. Each line's "kind" tells what it is. */
#include "cli/json.h"
#include "cli/report.h"

static void start_line(const char *kind)
{
	json_line();
	json_string("kind", kind);
}

static void put_counts(const struct dws_counts *part, const struct dws_counts *whole)
{
	json_fraction("share", percent(part->weight, whole->weight), 4);
	json_number("samples", part->samples);
	json_number("weight", part->weight);
	json_number("loads", part->loads);
	json_number("stores", part->stores);
	if (part->timed)
		json_fraction("latency", (double)part->latency / (double)part->timed, 2);
	else
		json_null("latency");
	json_number_or_null("sourced", part->sourced, part->sourced);
	json_number_or_null("misses", part->misses, part->sourced);
	json_number_or_null("hitm", part->hitm, part->sourced);
}

static void put_measure(const struct profile *profile, size_t event, const struct measure *measure)
{
	json_string("event", event_of(profile, event)->name);
	put_counts(measure->part, measure->whole);
	if (measure->old_part) {
		json_object("before");
		put_counts(measure->old_part, measure->old_whole);
		json_end_object();
	}
}

static void put_lines(const struct dws_row *row)
{
	json_number("cache_line", row->cache_line);
	json_number_or_null("last_cache_line", row->last_cache_line,
			    row->last_cache_line != DWS_NO_END);
}

static void put_type_keys(const struct dws_row *row, uint32_t keys)
{
	if (!(keys & DWS_KEYS_OF_TYPES))
		return;
	json_string("type", row->type);
	json_number_or_null("type_size", row->type_size, row->type);
	if (keys & DWS_KEY_TYPEOFF) {
		json_number_or_null("offset", row->offset, row->type);
		json_string("member", row->member);
		json_string("from", row->from);
	}
	if (keys & DWS_KEY_TYPECLN)
		put_lines(row);
	json_flag("false_sharing", row->false_sharing);
}

static void put_chain(const struct dws_chain *chain)
{
	json_array("inline_chain");
	for (size_t i = 0; chain && i < chain->count; i++) {
		json_object(NULL);
		json_string("function", chain->at[i]->function);
		json_string("file", chain->at[i]->file);
		json_number_or_null("line", chain->at[i]->line, chain->at[i]->file);
		json_end_object();
	}
	json_end_array();
}

static void put_code_keys(const struct dws_row *row, uint32_t keys)
{
	if (keys & (DWS_KEY_SYM | DWS_KEY_SYMOFF))
		json_string("symbol", row->symbol);
	if (keys & DWS_KEY_SYMOFF) {
		json_number_or_null("symbol_offset", row->symbol_offset, row->symbol);
		if (row->address || row->file)
			json_address("pc", row->address);
		else
			json_null("pc");
	}
	if (keys & DWS_KEY_DSO)
		json_string("object", row->object);
	if (keys & DWS_KEY_SRCLINE) {
		json_string("file", row->file);
		json_number_or_null("line", row->line, row->file);
		put_chain(row->chain);
	}
}

static void put_keys(const struct dws_row *row, uint32_t keys)
{
	put_type_keys(row, keys);
	put_code_keys(row, keys);
	if (keys & DWS_KEY_CALLER)
		json_string("caller", row->caller);
	if (keys & (DWS_KEY_COMM | DWS_KEY_PID))
		json_string("comm", row->comm);
	if (keys & DWS_KEY_PID)
		json_number_or_null("tid", (uint64_t)row->tid, row->tid >= 0);
	if (keys & DWS_KEY_TGID)
		json_number_or_null("pid", (uint64_t)row->pid, row->pid >= 0);
	if (keys & DWS_KEY_OP)
		json_string("access", row->op);
	if (keys & DWS_KEY_MEM)
		json_string("mem", row->mem);
	if (keys & DWS_KEY_SNOOP)
		json_string("snoop", row->snoop);
	if (keys & DWS_KEY_TLB)
		json_string("tlb", row->tlb);
	if (keys & DWS_KEY_REASON)
		json_string("reason", row->reason);
}

/* An event's own figures are under "total", so that a sum over all lines counts no sample twice. */
void json_event(const struct profile *profile, size_t index)
{
	const struct dws_event_totals *event = event_of(profile, index);

	start_line("event");
	json_string("event", event->name);
	json_string("weighted_by", weight_name(event->weight));
	json_object("total");
	put_counts(event->total, event->total);
	json_end_object();
	json_object("typed");
	put_counts(event->typed, event->total);
	json_end_object();
	json_number("shifted", event->shifted);
	json_number("in_doubt", event->in_doubt);
	json_number("by_address", event->by_address);
	json_flag("exact", event->exact);
	if (event->simulated) {
		json_object("simulated");
		json_number("size", event->simulated->size);
		json_number("ways", event->simulated->ways);
		json_number("line", event->simulated->line);
		json_end_object();
	} else {
		json_null("simulated");
	}
	json_end_line();
}

static void put_rows(const struct profile *profile, size_t event, const char *kind,
		     const struct dws_rows *rows, uint32_t keys)
{
	for (size_t i = 0; i < rows->count; i++) {
		const struct dws_row *row = rows->at[i];
		struct measure measure = measure_in_event(profile, event, row->counts, row->before);

		start_line(kind);
		put_measure(profile, event, &measure);
		put_keys(row, keys);
		json_end_line();
	}
}

void json_table(const struct profile *profile, const struct event_table *table)
{
	struct measure rest = measure_of_sum(profile, table->event, &table->rest, &table->old_rest);

	put_rows(profile, table->event, "row", &table->rows, table->sort->keys);
	if (has_rest(table)) {
		start_line("rest");
		put_measure(profile, table->event, &rest);
		json_end_line();
	}
	if (table->sort->keys & DWS_KEYS_OF_TYPES)
		put_rows(profile, table->event, "untyped", table->untyped, DWS_KEY_REASON);
	json_event(profile, table->event);
}

static void put_conflict(const struct dws_sharing *sharing)
{
	json_string("kind", "false_sharing");
	json_number("cache_line", sharing->cache_line);
	json_string("written_type", sharing->type);
	json_string("written_member", sharing->member);
	json_string("other_type", sharing->other_type);
	json_string("other_member", sharing->other_member);
	json_number("writes", sharing->writes);
}

void json_sharing(const struct profile *profile)
{
	const struct dws_sharing *sharing;

	for (size_t n = 0; (sharing = dws_report_sharing(profile->report, n)); n++) {
		json_line();
		put_conflict(sharing);
		json_end_line();
	}
}

/* An object for each event. With no @whole, shares are of the event's total. */
static void put_events(const struct profile *profile, const char *key,
		       const struct dws_sums *counts, const struct dws_sums *before,
		       const struct dws_layout *whole)
{
	json_array(key);
	for (size_t i = 0; i < profile->event_count; i++) {
		struct measure measure = whole ? measure_in_layout(whole, i, counts, before) :
						 measure_in_event(profile, i, counts, before);

		json_object(NULL);
		put_measure(profile, i, &measure);
		json_end_object();
	}
	json_end_array();
}

static void put_list(const struct profile *profile, const struct dws_layout *layout,
		     const char *key, const struct dws_rows *rows, uint32_t keys)
{
	json_array(key);
	for (size_t i = 0; i < rows->count; i++) {
		json_object(NULL);
		put_events(profile, "events", rows->at[i]->counts, rows->at[i]->before, layout);
		put_keys(rows->at[i], keys);
		json_end_object();
	}
	json_end_array();
}

static void put_places(const struct profile *profile, const struct dws_layout *layout,
		       const struct dws_rows *places)
{
	json_array("places");
	for (size_t i = 0; i < places->count; i++) {
		const struct dws_row *place = places->at[i];

		json_object(NULL);
		put_events(profile, "events", place->counts, place->before, layout);
		json_string("member", place->member);
		json_number("offset", place->offset);
		json_number_or_null("size", place->end - place->offset, place->end != DWS_NO_END);
		put_lines(place);
		json_end_object();
	}
	json_end_array();
}

static void put_field(const struct profile *profile, const struct dws_layout *layout,
		      const struct dws_field *field)
{
	json_object(NULL);
	json_string("member", field->path);
	json_string("type", field->type);
	json_flag("hole", !field->type);
	json_number("offset", field->offset);
	json_number("size", field->size);
	json_number_or_null("bit_offset", field->bit_offset, field->bit_size);
	json_number_or_null("bit_size", field->bit_size, field->bit_size);
	json_number("cache_line", field->offset / dws_report_cache_line(profile->report));
	json_number("depth", field->depth);
	json_flag("overlaid", field->overlaid);
	if (layout->before) {
		json_number_or_null("old_offset", field->old_offset,
				    field->before && !field->added);
		json_flag("added", field->added);
		json_flag("removed", field->removed);
	}
	put_events(profile, "events", field->counts, field->before, layout);
	if (has_samples(profile, field->spanned))
		put_events(profile, "spanned", field->spanned, NULL, layout);
	else
		json_null("spanned");
	put_places(profile, layout, field->places);
	put_list(profile, layout, "code", field->code, DWS_KEY_SYM | DWS_KEY_SRCLINE | DWS_KEY_OP);
	json_end_object();
}

void json_layout(const struct profile *profile, const struct dws_layout *layout)
{
	const char *name;

	start_line("layout");
	json_string("type", layout->type);
	json_array("typedefs");
	for (size_t n = 0; !dws_report_typedef(profile->report, layout->type_id, n, &name); n++)
		json_string(NULL, name);
	json_end_array();
	json_string("object", layout->object);
	json_number("size", layout->size);
	json_number_or_null("old_size", layout->old_size, layout->before);
	json_number("cache_line_size", dws_report_cache_line(profile->report));
	put_events(profile, "events", layout->counts, layout->before, NULL);
	json_array("members");
	for (size_t i = 0; i < layout->field_count; i++)
		put_field(profile, layout, layout->fields[i]);
	json_end_array();
	json_array("false_sharing");
	for (size_t i = 0; i < layout->sharing_count; i++) {
		json_object(NULL);
		put_conflict(layout->sharing[i]);
		json_end_object();
	}
	json_end_array();
	put_list(profile, layout, "cache_lines", layout->lines, DWS_KEY_TYPECLN);
	put_list(profile, layout, "embedded_in", layout->embedders, DWS_KEY_TYPEOFF);
	put_list(profile, layout, "sources", layout->sources, DWS_KEY_TYPEOFF);
	put_list(profile, NULL, "pointees", layout->pointees, DWS_KEY_TYPEOFF);
	put_places(profile, layout, layout->places);
	put_list(profile, layout, "code", layout->code, DWS_KEY_SYM | DWS_KEY_SRCLINE | DWS_KEY_OP);
	json_end_line();
}

static void put_in_function(const struct profile *profile, const struct dws_annotation *function,
			    size_t event, const char *kind, const struct dws_sums *counts)
{
	struct measure measure = { dws_sums_at(counts, event),
				   .whole = dws_sums_at(function->counts, event) };

	start_line(kind);
	put_measure(profile, event, &measure);
	json_string("object", function->object);
}

void json_annotation(const struct profile *profile, const struct dws_annotation *annotation)
{
	for (size_t event = 0; event < profile->event_count; event++) {
		for (size_t i = 0; i < annotation->accesses->count; i++) {
			const struct dws_row *row = annotation->accesses->at[i];

			put_in_function(profile, annotation, event, "access", row->counts);
			put_keys(row, DWS_KEY_SYMOFF | DWS_KEY_SRCLINE | DWS_KEY_OP |
					      DWS_KEY_TYPEOFF | DWS_KEY_REASON);
			json_end_line();
		}
		if (dws_sums_at(annotation->elsewhere, event)->samples) {
			put_in_function(profile, annotation, event, "rest", annotation->elsewhere);
			json_string("symbol", annotation->symbol);
			json_end_line();
		}
	}
}

void json_note(const struct dws_note *note, void *unused)
{
	(void)unused;
	start_line("note");
	json_string("note", note->kind);
	json_string("subject", note->subject);
	json_number_or_null("cost", note->samples, note->samples);
	json_string("message", note->message);
	json_end_line();
}
