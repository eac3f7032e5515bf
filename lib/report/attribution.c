// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Tells what one sample counts for, while the caller steps through the recording. */
#include "lib/api.h"
#include "lib/recording/recording.h"
#include "lib/report/report.h"

#define ACCESS_KEYS                                                                         \
	(DWS_KEYS_OF_TYPES | DWS_KEY_SYM | DWS_KEY_SYMOFF | DWS_KEY_DSO | DWS_KEY_SRCLINE | \
	 DWS_KEY_OP | DWS_KEY_REASON)

/* All samples with the same code, target and operation share one attribution. */
struct attribution {
	uint64_t key;
	struct dws_attribution public;
	struct dws_row row;
};

/* NULL when memory runs out. */
static const struct dws_attribution *attribution_of(struct dws_report *report,
						    const struct tally *tally, uint32_t keys)
{
	const struct sampled_code *code = tally->code;
	uint64_t key = hash_pointer(hash_pointer(keys, code), tally->target);
	struct attribution *kept, entry;

	key = hash_number(hash_number(key, tally->memory.op), tally->by_address);
	kept = table_find(&report->attributions, key);
	if (kept)
		return &kept->public;
	entry.key = key;
	entry.public = (struct dws_attribution){
		.access_size = tally->target->size,
		.shift = code->moved,
		.shifted = code->shift == SHIFT_DONE,
		.in_doubt = code->shift == SHIFT_IN_DOUBT && tally->target->op,
		.by_address = tally->by_address,
	};
	describe_tally(report, tally, keys, false, &entry.row);
	kept = report_intern(report, &report->attributions, &entry, sizeof(entry));
	if (!kept)
		return NULL;
	kept->public.row = &kept->row;
	return &kept->public;
}

/* The note has no count, since the number of affected samples is not known yet. */
static void note_untyped_file(struct dws_report *report, struct sampled_file *file)
{
	if (file && file->reason && !file->untyped++)
		report_push(report, &report->notes,
			    (struct dws_note){ file->reason, file->name, 0, file->problem });
}

int dws_report_attribute(struct dws_report *report, uint32_t keys,
			 const struct dws_attribution **result, struct dws_error *error)
{
	struct tally tally;

	*result = NULL;
	if (!(report->options.flags & DWS_REPORT_BY_SAMPLE))
		return fail(error, -EINVAL, "the report was not made with DWS_REPORT_BY_SAMPLE");
	if (keys & ~(uint32_t)ACCESS_KEYS)
		return fail(error, -EINVAL, "a key is of the sample, and not of its access");
	if (!report->recording->thread)
		return fail(error, -ENOENT, "%s: there is no sample to attribute",
			    report->recording->data.path);
	if (report_resolve_sample(report, &tally))
		return fail(error, -ENOMEM, "out of memory");
	if (!tally.code)
		return 0;
	note_untyped_file(report, tally.code->file);
	*result = attribution_of(report, &tally, keys);
	if (!report->arena.failed)
		return 0;
	*result = NULL;
	return fail(error, -ENOMEM, "out of memory");
}
