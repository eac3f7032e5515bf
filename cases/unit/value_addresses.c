// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Which members an access touches, given the value of its address in the notation of values.h. */
#include "cases/unit/support/made_types.h"
#include "cases/unit/support/values.h"
#include "lib/infer/address/resolve.h"

/*
 * @address may follow those of the routine's other accesses, each with a semicolon. @access is a
 * size and the words that probe_from() knows. In @answer, "|" separates readings of the same bytes,
 * and "/" separates different places.
 */
struct access_row {
	const char *address, *access, *answer;
};

static struct probe probe_from(const char *access)
{
	const char *mask = strstr(access, "mask:");

	return (struct probe){ .size = (uint32_t)strtoul(access, NULL, 0),
			       .mask = mask ? strtoul(mask + strlen("mask:"), NULL, 0) : 0,
			       .reg_class = strstr(access, "vector") ? CLASS_VECTOR :
					    strstr(access, "float")  ? CLASS_FLOAT :
								       CLASS_INTEGER,
			       .as_bytes = strstr(access, "bytes"),
			       .also = strstr(access, "any-shape") ? UINT8_MAX : 0 };
}

static const char *spell_fit(const struct fit *fit, uint32_t size)
{
	static const char *const qualities[] = {
		[FIT_SPAN] = "~span", [FIT_PART] = "~part", [FIT_SIZE] = "~size", [FIT_EXACT] = ""
	};
	const struct member *field = fit->mask ? layout_bit_field(fit, size) : NULL;
	char path[MAX_PATH_TEXT];

	path_text(&fit->path, path);
	return text_of("%s%s%s%s", short_type_name(fit->type), *path ? "." : "", path,
		       field ? text_of(".%s", field->name) : qualities[fit->quality]);
}

static const char *spell_resolution(const struct resolution *resolution, uint32_t size)
{
	const struct fits *fits = &resolution->fits;
	const char *text;

	if (!fits->count)
		return text_of("?%s", reason_name(resolution->reason));
	text = spell_fit(fits->at, size);
	for (const struct fit *fit = fits->at + 1; fit < fits->at + fits->count; fit++)
		text = text_of("%s %c %s", text, fit->place == fit[-1].place ? '|' : '/',
			       spell_fit(fit, size));
	if (resolution->variable)
		text = text_of("%s in:%s", text, resolution->variable);
	return text_of("%s%s%s%s", text, fits->of_relatives ? " relatives" : "",
		       fits->bit_fields ? " bit-fields" : "", spell_rules(resolution->rules));
}

/* Each row gets two rounds, as a routine does. */
static void check_access_rows(const struct access_row *rows, size_t count)
{
	static struct resolution resolution;

	for (const struct access_row *row = rows; row < rows + count; row++) {
		struct probe probe = probe_from(row->access);
		bool store = strstr(row->access, "store");
		char *addresses = text_of("%s", row->address);
		struct value address;

		do {
			address = value_from(strsep(&addresses, ";"));
			resolve(analysis, &address, &probe, store, &resolution);
		} while (addresses);
		analysis->uses.are_known = true;
		resolve(analysis, &address, &probe, store, &resolution);
		expect_text(text_of("%s, %s", row->address, row->access),
			    spell_resolution(&resolution, probe.size), row->answer);
		reset_analysis();
	}
}

#define check_accesses(rows) check_access_rows(rows, ARRAY_SIZE(rows))

START_TEST(an_access_lies_within_a_variable)
{
	static const struct access_row rows[] = {
		{ "&hello+6", "2", "text.bytes[]~span in:hello by:global" },
		{ "&hello+7", "2", "?outside-type" },
		{ "&bytes", "4", "char~span in:bytes by:global" },
		{ "percpu&hello", "4", "?no-variable" },
		{ "thread without:thread-local", "4", "?thread-block" },
		{ "frame-224", "4", "?outside-type" },
		{ "frame-48", "4", "item.key in:item by:stack" },
		{ "frame-160", "4", "point.x | pair.x by:stack" },
		{ "frame-160", "8", "pair~span in:pair by:stack" },
		{ "frame-176", "4", "span.from in:span by:stack by:stack-nearby" },
		{ "frame-192", "4 store", "shape.kind in:shape by:stack" },
		{ "frame-192", "4", "?spill" },
		{ "frame-208", "4", "message.type in:message by:stack" },
		{ "frame-208", "8", "?no-member" },
	};
	const struct range later = { current_step(analysis)[1].pc, UINT64_MAX };
	struct value unborn = value_from("frame-192");
	struct view view;

	add_frame_variable("pair", (struct binding){ .place.offset = -160 });
	add_frame_variable("point", (struct binding){ .place.offset = -160 });
	add_frame_variable("span", (struct binding){ later, .place.offset = -176, .fixed = true });
	add_frame_variable("shape", (struct binding){ later, .place.offset = -192 });
	add_frame_variable("unsized",
			   (struct binding){ .place = { .offset = -224, .piece_size = 8 } });
	add_frame_variable("message",
			   (struct binding){ .place = { .offset = -208, .piece_size = 4 } });
	check_accesses(rows);
	ck_assert(!variable_view(analysis, &unborn, &view));
}
END_TEST

START_TEST(an_access_lies_within_the_object_or_an_array_of_them)
{
	static const struct access_row rows[] = {
		{ "pair", "16", "?no-member" },
		{ "pair-4", "4", "?outside-type" },
		{ "number", "4", "number.whole by:union-shape" },
		/* Bytes hold a wider access only if that moves bytes. */
		{ "byte", "4", "?void-pointer" },
		{ "byte", "4 bytes", "byte~span by:bytes" },
		{ "byte", "1 bytes", "byte" },
		{ "text+4*1", "4", "?index" },
		{ "text+4*1", "16 vector", "text.bytes[]~span" },
		/* Something else may lie before or after the object. */
		{ "item-64*80", "4", "item.key" },
		{ "item-24*40 enclosed", "4", "item.key" },
		{ "item-64*80 enclosed", "4", "?index" },
		{ "pair-8*8 enclosed", "4", "?index" },
		{ "pointer-8", "8", "pointer" },
		{ "callback", "8", "callback" },
		{ "callback-8", "8", "?outside-type" },
		{ "pair+8*16", "4", "pair.x" },
		{ "pair+8*16 free", "4", "?index" },
		{ "shape+8*16", "4", "?index" },
		{ "shape+8*16 in-array", "4", "shape.kind" },
		{ "big+24*24", "8", "big.big_type" },
	};

	check_accesses(rows);
}
END_TEST

START_TEST(all_paths_must_fit_but_only_one_pointer_of_a_union)
{
	static const struct access_row rows[] = {
		{ "{long,pair}", "8", "long / pair~span" },
		{ "{pair+8,item+16}", "4", "?outside-type" },
		{ "{pair+8,item+16} loaded", "4", "item.key" },
		{ "{pair+8,item+38} loaded", "4", "?outside-type" },
		{ "{item+16,pair} loaded", "4", "item.key | pair.x" },
		/* An exact fit rules out a part of a pointer, and a span of whole members. */
		{ "{int+4,link} loaded", "4", "int" },
		{ "{long,link} loaded", "4", "long~part | link.next~part" },
		{ "{int,long} loaded", "4", "int | long~part" },
		{ "{pair,long} loaded", "8", "long" },
		{ "{pair,long} loaded", "8 any-shape", "pair~span | long" },
		{ "{bits,int} loaded", "4", "bits.low | bits.high | int bit-fields" },
	};

	check_accesses(rows);
}
END_TEST

#define BY_CAST " by:variable by:cast"

START_TEST(a_cast_adds_to_the_known_type_or_replaces_it)
{
	static const struct access_row rows[] = {
		{ "pair+16 as:item+16/store by:load", "4", "item.key by:store by:cast" },
		{ "pair as:point/store by:load", "4", "pair.x | point.x by:load by:store by:cast" },
		{ "item as:link", "8", "item.link.next" },
		{ "link as:item", "8", "link.next" },
		{ "pair as:float", "4", "pair.x" },
		{ "frame-64 as:queue", "8", "item.link.next in:item by:stack" },
		/* A queue's head is cast to an entry that would start before it. */
		{ "jobs+8 as:job", "8", "jobs.last" },
		{ "jobs as:job", "8", "jobs.first | job.next" BY_CAST },
		/* Storage for any type gives way. */
		{ "frame-96 as:pair", "4", "pair.x" BY_CAST },
		{ "words+16 as:item+16", "4", "item.key" BY_CAST },
		{ "mixed+1 as:pair+1", "1", "pair.x~part" BY_CAST " by:union-shape" },
		{ "words as:wrapper", "8", "words.at[]" },
		{ "counted+16 as:item+16", "4", "counted.at[]~part | item.key" BY_CAST },
		{ "single as:point", "4", "single.in.value~part | point.x" BY_CAST },
		{ "reals+16 as:item+16", "4", "reals.at[]~part | item.key" BY_CAST },
		/* A pointer to one member says nothing of the members around that one. */
		{ "pair+8 as:int", "4", "int" BY_CAST },
		{ "pair+8 as:int+4", "4", "int" BY_CAST },
		{ "pair+8 as:long", "4", "long~part" BY_CAST },
		{ "pair+8 as:long+8*8", "4", "long~part" BY_CAST },
		{ "frame-4096 as:int-4", "4", "int" BY_CAST },
		{ "pair+8 as:int-4", "4", "?outside-type" },
		{ "pair+8 as:long+8", "4", "?outside-type" },
		/* The cast shares what is known of the index, and of an object around it. */
		{ "void+16*4 free as:item+16*4", "4", "item.counts[]" BY_CAST " by:biased-index" },
		{ "void+16*4 as:item+16*4", "4", "?void-pointer" },
		{ "void-8*8 as:pair-8*8", "4", "pair.x" BY_CAST },
		{ "frame+4096*8 as:pair-8*8", "4", "pair.x" BY_CAST },
		{ "void-8*8 enclosed as:pair-8*8", "4", "?void-pointer" },
		{ "void*8 as:pair-8*8", "4", "?void-pointer" },
		/* The elements of a hash table lie before its control bytes. */
		{ "byte-8*8 as:pair-8*8/container", "4", "pair.x by:container by:cast" },
		{ "byte as:pair/container", "4", "?void-pointer" },
	};

	check_accesses(rows);
}
END_TEST

#define RIVALS " by:rival-arrays"
#define BIASED " by:biased-index"

START_TEST(the_arrays_of_a_struct_compete_for_an_index)
{
	static const struct access_row rows[] = {
		/* On a first element, only the arrays that follow without a gap compete. */
		{ "arrays*4 free", "4", "arrays.a[]" },
		{ "arrays*4 index", "4", "arrays.a[] / arrays.b[] / arrays.c[]" RIVALS },
		{ "arrays+32*4 index", "4", "arrays.c[]" },
		{ "stack+4*4 index", "4", "stack.a[] / stack.b[]" RIVALS },
		{ "table+8*8 index", "8", "table.a[] / table.p[]" RIVALS },
		/* Elsewhere, all within 128 elements do. */
		{ "arrays+20*4 free", "4",
		  "arrays.b[] / arrays.a[] / arrays.c[] / arrays.d[]" RIVALS },
		{ "apart+4*4 free", "4", "apart.a[] / apart.b[]" RIVALS },
		{ "apart+520*4 free", "4", "apart.b[] / apart.c[]" RIVALS },
		{ "overlay+4*4 free", "4", "overlay.a[] / overlay.u[] | overlay.v[]" RIVALS },
		{ "table+16*8 free down", "8", "table.a[]" },
		/* An index that is subtracted leads back to earlier arrays. */
		{ "arrays+16*4 free down", "4", "arrays.b[] / arrays.a[]" RIVALS },
		{ "apart+516*4 free down", "4", "apart.b[] / apart.a[]" RIVALS },
		{ "arrays+28*4 free down", "4", "arrays.b[]" },
		/* From a last element, one step leads to the next member. */
		{ "tail+4*4 free", "4", "tail.a[] / tail.last" RIVALS },
		{ "tail+4*4 free down", "4", "tail.a[]" },
		{ "tail*4 free", "4", "tail.a[]" },
		{ "open+4*4 free", "4", "open.a[]" },
		{ "grid+4*4 free", "4", "grid.rows[].a[]" },
		/* The better fit wins, unless the other has the stride on its side. */
		{ "sizes+4*4 free", "4", "sizes.a[]" RIVALS },
		{ "sizes+4*4 free", "2", "sizes.s[] / sizes.a[]~part" RIVALS },
		{ "shrinking+16*4 index", "4", "shrinking.s[]~span" },
		{ "kinds+4*4 free", "4", "kinds.f[]~size / kinds.a[]" RIVALS },
		{ "kinds+4*4 free", "4 float", "kinds.f[]" },
		{ "parts+4*4 free", "2", "parts.h[].low" RIVALS },
		{ "arrays+36*4 free", "2",
		  "arrays.c[]~part / arrays.a[]~part / arrays.b[]~part / arrays.d[]~part" RIVALS },
	};

	check_accesses(rows);
}
END_TEST

START_TEST(an_index_that_lands_in_no_array_belongs_to_one_nearby)
{
	static const struct access_row rows[] = {
		{ "lead+16*4 free", "4", "lead.a[]" BIASED },
		{ "tail+8*4 free", "4", "tail.a[]" BIASED },
		{ "chars+2*1 free", "1", "chars.s[]" BIASED },
		{ "table*8 free", "8", "table.a[]" BIASED },
		{ "stack*4 free enclosed", "4", "stack.a[] / stack.b[]" BIASED RIVALS },
		{ "arrays-4*4 free", "4", "arrays.a[] / arrays.b[] / arrays.c[]" BIASED RIVALS },
		{ "&one_lead+12*4 free down", "4", "lead.a[] in:one_lead by:global" BIASED },
		/* These are too far away, or their index has no constant. */
		{ "lead*4 free", "4", "?index" },
		{ "lead+36*4 free", "4", "?index" },
		{ "chars+1*1 free", "1", "?index" },
		{ "chars+8*1 free", "1", "?index" },
		{ "&one_lead+8*4 free", "4", "?index" },
		{ "lead+16*4", "4", "?index" },
		{ "arrays-4*4 free enclosed", "4", "?index" },
		/* The members on the way compete, if they are like the elements. */
		{ "lead+12*4 free", "4", "lead.a[] / lead.y / lead.z" BIASED RIVALS },
		{ "lead+4*4 free", "4",
		  "lead.a[] / lead.w / lead.x / lead.y / lead.z" BIASED RIVALS },
		{ "slots*8 free", "8", "slots.at[] / slots.owner" BIASED RIVALS },
		{ "nested*8 free", "8", "nested.in.at[]" BIASED },
		{ "halves*4 free", "2", "halves.a[]~part" BIASED },
		{ "floats*4 free", "4", "floats.a[]" BIASED },
		{ "floats*4 free", "4 vector",
		  "floats.a[]~size / floats.x~size / floats.y~size" BIASED RIVALS },
		{ "&leads+16*4 free", "4", "lead.a[] / lead.z in:leads by:global" BIASED RIVALS },
		/* An index may also pick one of a node's children. */
		{ "tree+8*8", "8", "tree.left / tree.right by:children" },
		{ "tree+16*8", "8", "?index" },
		{ "tree+8*16", "8", "?index" },
		{ "tree+8*8 down", "8", "?index" },
		{ "tree+8*8 without:children", "8", "?index" },
		{ "&one_tree+8*8", "8", "?index" },
	};

	check_accesses(rows);
}
END_TEST

START_TEST(global_arrays_compete_for_an_index)
{
	static const struct access_row rows[] = {
		{ "&first*4 index", "4", "int in:first by:global" },
		{ "&first+4*4 free", "4", "int / unsigned / int by:global" RIVALS },
		{ "&first+12*4 free", "4", "int / unsigned / int by:global" RIVALS },
		{ "&second+4*4 free down", "4", "unsigned in:second by:global" },
		{ "&second*4 free down", "4", "unsigned / int by:global" RIVALS },
		/* The search crosses 32 bytes of padding, and ends after 128 elements. */
		{ "&near+4*4 free", "4", "int / unsigned by:global" RIVALS },
		{ "&small+4*4 free", "4", "int / unsigned / int by:global" RIVALS },
		/* On a first element, only the next array competes, if it has other structs. */
		{ "&numbers*4 index", "4", "int / point.x by:global" RIVALS },
		{ "&numbers*4 free", "4", "int in:numbers by:global" },
		{ "&points*4 index", "4", "point.x in:points by:global" },
		{ "&more_points*4 index", "4", "point.x in:more_points by:global" },
		/* The code has taken the address of an array, and subtracts in the access. */
		{ "&second-8*4 free down start:&second", "4", "int / unsigned by:global" RIVALS },
		{ "&second-8*4 free down start:&second+4", "4", "int in:first by:global" },
		{ "&second+4*4 free down start:&first", "4", "unsigned in:second by:global" },
	};

	type_named("unsigned");
	check_accesses(rows);
}
END_TEST

#define DOWNCAST " by:downcast"
#define OUTSIDE "?outside-type"

START_TEST(an_access_past_a_header_is_in_a_struct_that_it_fits_well)
{
	static const struct access_row rows[] = {
		{ "shape+8 beyond", "4", "square.side | circle.radius relatives" DOWNCAST },
		{ "shape+8 beyond enclosed", "4", OUTSIDE },
		{ "shape+8 beyond in-array", "4", OUTSIDE },
		{ "shape+8 beyond without:downcast", "4", OUTSIDE },
		{ "shape+12 beyond", "4", OUTSIDE },
		{ "shape+12 beyond", "4 vector", "circle.ratio~size" DOWNCAST },
		{ "shape+12 beyond", "4 any-shape", "circle.ratio~size" DOWNCAST },
		{ "shape+16 beyond", "4", OUTSIDE },
		{ "shape+8 beyond", "8", OUTSIDE },
		{ "shape+8 beyond", "16", "circle~span" DOWNCAST },
		{ "device+8 beyond", "2", "lamp~span" DOWNCAST },
		{ "device+40 beyond", "2", "lamp.spare~span" DOWNCAST },
		{ "device+24 beyond", "2", OUTSIDE },
		/* Only a buffer's first byte counts, and not by itself. */
		{ "message+8 beyond", "1", "press.code | letter.name[] relatives" DOWNCAST },
		{ "message+9 beyond", "1", "press.modifier" DOWNCAST },
		{ "message+16 beyond", "1", OUTSIDE },
		{ "message+16*1 beyond", "1", "letter.note[]" DOWNCAST },
		{ "message+48*1 beyond", "1", "letter.in.body[]" DOWNCAST },
		{ "message+16*2 beyond", "1", "?index" },
		{ "message+16*1 beyond", "16", "?index" },
		/* A mask of just one odd bit-field rules out an array. */
		{ "object+8 beyond", "4 mask:7",
		  "flagged.low | summed.sum relatives bit-fields" DOWNCAST },
		{ "object+8 beyond", "4 mask:3",
		  "flagged.low | summed.sum | listed.at[] relatives bit-fields" DOWNCAST },
		{ "object+8 beyond", "4 mask:0x7f8",
		  "flagged.byte | summed.sum | listed.at[] relatives bit-fields" DOWNCAST },
		/* A small struct that does not look like a header may be followed by its like. */
		{ "span+8 beyond", "4", OUTSIDE },
		{ "span+12 beyond", "1", "range.unit" DOWNCAST },
		{ "eight+64 beyond", "8", OUTSIDE },
		{ "nine+72 beyond", "8", "past_nine.extra" DOWNCAST },
		/* A large struct may lie anywhere in another, and bare links in too many. */
		{ "page-8 beyond", "8", "book.id" DOWNCAST },
		{ "hook+8 beyond", "4", OUTSIDE },
		{ "ring+24 beyond", "4", "ringed.extra" DOWNCAST },
	};

	check_accesses(rows);
}
END_TEST

#define NEIGHBOUR " by:neighbour"

START_TEST(an_access_whole_structs_away_may_show_an_array)
{
	static const struct access_row rows[] = {
		/* Before the struct, the member must be distinctive. */
		{ "cell-8 beyond", "4", "cell.count" NEIGHBOUR },
		{ "cell-8 beyond", "4 vector", "cell.count~size" NEIGHBOUR },
		{ "record-2056 beyond", "4", "record.count" NEIGHBOUR },
		{ "record-2088 beyond", "4", OUTSIDE },
		{ "record-32 beyond", "8", OUTSIDE },
		{ "sample-8 beyond", "4", OUTSIDE },
		{ "record-8 beyond enclosed", "4", OUTSIDE },
		{ "huge-8 beyond", "4", OUTSIDE },
		{ "chain-8 beyond", "4", OUTSIDE },
		{ "inner-8 beyond", "4", OUTSIDE },
		/*
		 * After it, the struct must be loaded, hold a pointer and be over two words long.
		 */
		{ "record+32 beyond loaded", "8", "record.name" NEIGHBOUR },
		{ "record+2048 beyond loaded", "8", "record.name" NEIGHBOUR },
		{ "record+2080 beyond loaded", "8", OUTSIDE },
		{ "record+32 beyond", "8", OUTSIDE },
		{ "triple+24 beyond loaded", "8", OUTSIDE },
		{ "slice+16 beyond loaded", "8", OUTSIDE },
		{ "big+24 beyond loaded", "8", "bigger.extra" DOWNCAST },
		/* An index must step over several structs, or land on a distinctive member. */
		{ "slice+16*32 free beyond", "8", "slice.start" NEIGHBOUR },
		{ "cell+24*16 free beyond", "4", "cell.count" NEIGHBOUR },
		{ "slice+16*16 free beyond", "8", "?index" },
		{ "slice+16*24 free beyond", "8", "?index" },
		/* Programs keep tagged values in arrays. */
		{ "tagged+24 beyond", "4", "tagged.count" NEIGHBOUR },
		{ "late+16 beyond", "4", "late.count" NEIGHBOUR },
		{ "variant+24 beyond", "4", "variant.only.count" NEIGHBOUR },
		{ "numeric+24 beyond", "4", OUTSIDE },
		{ "boxed+24 beyond", "4", OUTSIDE },
		/* An unrolled loop accesses one member of several later elements. */
		{ "triple+24 beyond;triple+48 beyond", "8", "triple.first" NEIGHBOUR },
		{ "triple+24 beyond;triple+48 beyond", "8 vector", "triple.first~size" NEIGHBOUR },
		{ "triple+24 beyond;triple+48 beyond", "16", OUTSIDE },
		{ "triple+24 beyond;triple+48 beyond enclosed", "8", OUTSIDE },
		{ "triple-24 beyond;triple-48 beyond", "8", OUTSIDE },
		{ "slice+16 beyond;slice+32 beyond", "8", OUTSIDE },
		{ "chain+32 beyond;chain+64 beyond", "8", OUTSIDE },
		/* A union must have one pointer to data. */
		{ "{function,cell-8} loaded beyond", "4", "cell.count" NEIGHBOUR },
		{ "{cell-8,function} loaded beyond", "4", "cell.count" NEIGHBOUR },
		{ "{record-8,cell-8} loaded beyond", "4", OUTSIDE },
		{ "{cell-8,function} beyond", "4", OUTSIDE },
	};

	check_accesses(rows);
}
END_TEST

static const struct type *array_from(struct type_table *table, const struct type *element,
				     uint64_t first, uint64_t count)
{
	return made_type(table,
			 (struct type){ .kind = TYPE_ARRAY,
					.target = element,
					.dimension = { count, first } },
			 NULL);
}

#define BOUNDS " by:lower-bounds"

START_TEST(an_array_is_indexed_from_where_its_element_0_would_be)
{
	static const struct access_row rows[] = {
		/* a(1:8) is indexed from -4, and b(10:17) from -8. An index may be off a little. */
		{ "bounds*4 free", "4", "bounds.a[]" },
		{ "bounds-4*4 free without:rival-arrays", "4",
		  "bounds.a[] | bounds.b[]" BIASED BOUNDS },
		{ "bounds-12*4 free without:biased-index", "4", "bounds.a[] | bounds.b[]" BOUNDS },
		{ "bounds-16*4 free without:biased-index", "4", "bounds.b[]" BOUNDS },
		{ "bounds-20*4 free", "4", "?index" },
		{ "bounds-4*4 free without:biased-index", "2", "?index" },
		{ "bounds-4*4", "4", "?index" },
		{ "bounds-4 free", "4", OUTSIDE },
		{ "frame-524*4 free without:biased-index", "4",
		  "bounds.a[] | bounds.b[] in:bounds" BOUNDS },
		{ "frame-1036*4 free", "4", "bounds.b[] in:bounds" BOUNDS },
		{ "branching-4*4 free", "4", "?type-limit" },
		/* m(1:8, 1:3) is indexed from -36. */
		{ "matrix-36*4 free", "4", "matrix.m[][]" BOUNDS },
		{ "matrix-32*4 free", "4", "matrix.m[][]" BOUNDS },
		{ "matrix-40*4 free", "4", "matrix.m[][]" BOUNDS },
		{ "matrix-72*4 free", "4", "matrix.m[][]" BOUNDS },
		{ "matrix-28*32 free without:biased-index", "4", "matrix.m[][]" BOUNDS },
		{ "matrix-28*4 free", "4", "?index" },
		{ "matrix-44*4 free", "4", "?index" },
		/* In at(1:2)%v(3:4), the element takes 20 bytes and the two biases add up. */
		{ "rows-32*4 free", "4", "rows.at[].v[]" BOUNDS },
	};
	static struct type_table table;
	struct code *code = (struct code *)analysis->code;
	struct language fortran = *code->language;
	const struct type *number, *eight, *row;

	fortran.zero_based = false;
	code->language = &fortran;
	type_table_open(&table, 8, false);
	number = made_integer(&table, "integer", 4);
	eight = array_from(&table, number, 1, 8);
	row = made_struct(&table, "row", 20,
			  MEMBERS(MEMBER("v", array_from(&table, number, 3, 2), 0),
				  MEMBER("last", number, 16)));
	name_type("bounds",
		  made_struct(&table, "bounds", 64,
			      MEMBERS(MEMBER("a", eight, 0),
				      MEMBER("b", array_from(&table, number, 10, 8), 32))));
	name_type("matrix", made_struct(&table, "matrix", 96,
					MEMBERS(MEMBER("m", array_from(&table, eight, 1, 3), 0))));
	name_type("rows", made_struct(&table, "rows", 40,
				      MEMBERS(MEMBER("at", array_from(&table, row, 1, 2), 0))));
	/* This type has more members than the search may visit. */
	for (int depth = 0; depth < 14; depth++)
		number = made_struct(
			&table, "branching", 2 * number->size,
			MEMBERS(MEMBER("left", number, 0), MEMBER("right", number, number->size)));
	name_type("branching", number);
	add_frame_variable("bounds", (struct binding){ .place = { .offset = -992,
								  .piece_offset = 32,
								  .piece_size = 32 } });
	add_frame_variable("bounds", (struct binding){ .place.offset = -512 });
	check_accesses(rows);
	type_table_close(&table);
}
END_TEST

START_TEST(a_store_of_text_moves_bytes)
{
	static const struct {
		const char *address;
		uint64_t constant;
		uint16_t size;
		bool as_bytes;
	} rows[] = {
		{ "byte", 0x6867666564636261, 8, true },
		{ "byte", 0x0a7e20, 4, true },
		{ "byte", 0x016261, 2, true },
		{ "{byte,item}", 0x6261, 2, true },
		{ "byte unaligned", 1, 4, true },
		{ "byte", 0x61, 2, false },
		{ "byte", 0x6261, 4, false },
		{ "byte", 0x6463627f, 4, false },
		{ "byte", 0x1f636261, 4, false },
		{ "byte", 0x6867666564636261, 16, false },
		{ "item", 0x6261, 2, false },
		{ "byte without:bytes", 0x6261, 2, false },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct op store = { .kind = OP_STORE,
				    .size = rows[i].size,
				    .imm = rows[i].constant,
				    .has_imm = true };
		struct value address = value_from(rows[i].address);

		ck_assert_msg(probe_for(analysis, &store, &address).as_bytes == rows[i].as_bytes,
			      "row %zu", i);
		reset_analysis();
	}
}
END_TEST

START_TEST(an_update_of_up_to_a_word_is_one_of_an_integer)
{
	struct op update = { .kind = OP_UPDATE, .size = 8, .reg_class = CLASS_VECTOR };
	struct value address = value_from("item");

	ck_assert_uint_eq(probe_for(analysis, &update, &address).reg_class, CLASS_INTEGER);
	update.size = 16;
	ck_assert_uint_eq(probe_for(analysis, &update, &address).reg_class, CLASS_VECTOR);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, open_analysis, close_analysis);
	tcase_add_test(tcase, an_access_lies_within_a_variable);
	tcase_add_test(tcase, an_access_lies_within_the_object_or_an_array_of_them);
	tcase_add_test(tcase, all_paths_must_fit_but_only_one_pointer_of_a_union);
	tcase_add_test(tcase, a_cast_adds_to_the_known_type_or_replaces_it);
	tcase_add_test(tcase, the_arrays_of_a_struct_compete_for_an_index);
	tcase_add_test(tcase, an_index_that_lands_in_no_array_belongs_to_one_nearby);
	tcase_add_test(tcase, global_arrays_compete_for_an_index);
	tcase_add_test(tcase, an_access_past_a_header_is_in_a_struct_that_it_fits_well);
	tcase_add_test(tcase, an_access_whole_structs_away_may_show_an_array);
	tcase_add_test(tcase, an_array_is_indexed_from_where_its_element_0_would_be);
	tcase_add_test(tcase, a_store_of_text_moves_bytes);
	tcase_add_test(tcase, an_update_of_up_to_a_word_is_one_of_an_integer);
}
