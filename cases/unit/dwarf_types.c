// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The types that DIEs become. fixtures/dwarf_types.S and dwarf_type_limits.S have the answers. */
#include <inttypes.h>

#include "cases/unit/support/expected_dies.h"
#include "lib/dwarf/import/enumerators.h"
#include "lib/dwarf/import/importer.h"
#include "lib/dwarf/import/relatives.h"
#include "lib/dwarf/import/struct_index.h"
#include "lib/dwarf/peers.h"

static void write_type(FILE *out, const struct type *type);

/* Such as "flags@4.1:3 int:4" for three bits from bit 1 of byte 4. A variant's tag follows "=". */
static void write_member(FILE *out, const struct member *member)
{
	fprintf(out, "%s@%" PRIu64, member->name ?: "", member->offset);
	if (member->bit_size || member->bit_offset)
		fprintf(out, ".%u:%u", member->bit_offset, member->bit_size);
	if (member->has_case || member->variant_case)
		fprintf(out, "=%" PRIu32, member->variant_case);
	fputc(' ', out);
	write_type(out, member->type);
}

/* Writes a function's parameters, or the entries of a virtual table with their offsets. */
static void write_related(FILE *out, const struct type *type)
{
	fputc('(', out);
	for (uint32_t i = 0; i < type->related_count; i++) {
		fputs(i ? ", " : "", out);
		if (type->related[i].offset)
			fprintf(out, "%" PRId64 " ", type->related[i].offset);
		write_type(out, type->related[i].type);
	}
	fputc(')', out);
}

/* A container's part ends in "#", and then the type that it holds or leads to. */
static void write_aggregate(FILE *out, const struct type *type)
{
	fprintf(out, "%s:%" PRIu64 "%s", type->name, type->size,
		!type->past_limit	 ? "" :
		type->kind == TYPE_UNION ? " cut union" :
					   " cut struct");
	for (uint32_t i = 0; i < type->member_count; i++) {
		fputs(i ? ", " : "{", out);
		write_member(out, &type->members[i]);
	}
	fputs(type->member_count ? "}" : "", out);
	if (type->related_count)
		write_related(out, type);
	fputs(type->role ? "#" : "", out);
	if (type->target)
		write_type(out, type->target);
}

/*
 * A declaration is "NAME?", and a scalar "NAME:SIZE". An array is "[FIRST+COUNT]ELEMENT", with "!"
 * if it cannot be flexible. If a function's result register has another type, that follows "=".
 */
static void write_type(FILE *out, const struct type *type)
{
	if (!type || type->declared) {
		fprintf(out, "%s?", type ? type->name : "");
	} else if (type_is_aggregate(type)) {
		write_aggregate(out, type);
	} else if (type->kind == TYPE_ARRAY) {
		fprintf(out, "[%" PRIu64 "+%" PRIu64 "%s]", type->dimension.first,
			type->dimension.count, type->bounded ? "!" : "");
		write_type(out, type->target);
	} else if (type->kind == TYPE_POINTER) {
		write_type(out, type->target);
		fputs(type->name, out);
	} else if (type->kind == TYPE_FUNCTION) {
		write_related(out, type);
		write_type(out, type->target);
		if (type->returned != type->target) {
			fputc('=', out);
			write_type(out, type->returned);
		}
	} else if (type->kind == TYPE_VOID) {
		fputs("void", out);
	} else {
		fprintf(out, "%s:%" PRIu64 "%s%s", type->name, type->size,
			type->kind == TYPE_FLOAT ? " float" : "",
			type->is_complex ? " complex" : "");
	}
}

static void imported(FILE *out, struct home *home, const struct entry *entry)
{
	write_type(out, type_at(home, entry));
}

/* A file that borrows a type from a peer gets the same type. */
static void copied(FILE *out, struct home *home, const struct entry *entry)
{
	write_type(out, copy_from_peer(home->debug, 0, type_at(home, entry), false));
}

static void pointee(FILE *out, struct home *home, const struct entry *entry)
{
	write_type(out, type_pointee(home, type_at(home, entry)));
}

static void completed(FILE *out, struct home *home, const struct entry *entry)
{
	write_type(out, type_complete(home, type_at(home, entry)));
}

/* Writes the last 10 characters of a name, without the offset that follows any "@". */
static void name_ending(FILE *out, struct home *home, const struct entry *entry)
{
	const char *name = type_at(home, entry)->name;
	const size_t length = strcspn(name, "@"), shown = min(length, 10);

	fprintf(out, "%.*s%.1s", (int)shown, name + length - shown, name + length);
}

/* Writes how many enumerators each member has, and the last of them. */
static void enumerators(FILE *out, struct home *home, const struct entry *entry)
{
	const struct type *owner = type_at(home, entry);
	struct enumerators list;

	for (uint32_t i = 0; i < owner->member_count; i++) {
		read_enumerators(home, home->unit, owner, &owner->members[i], &list);
		fprintf(out, "%s%zu", i ? ", " : "", list.count);
		if (list.count)
			fprintf(out, " %s=%" PRIu64, list.at[list.count - 1].name,
				list.at[list.count - 1].value);
	}
}

static int by_name_and_offset(const void *left, const void *right)
{
	const struct relative *a = left, *b = right;

	return strcmp(a->type->name, b->type->name) ?: compare(a->offset, b->offset);
}

/* Each relative is "NAME@OFFSET/INHERITED". Of a long list, only the length is written. */
static void relatives(FILE *out, struct home *home, const struct entry *entry)
{
	const struct relatives *found = relatives_of(home, home->unit, type_at(home, entry));
	struct relative sorted[8];

	if (!found->are_known) {
		fputs("unknown", out);
		return;
	}
	fprintf(out, "%zu%s", found->count, found->is_embedded ? " embedded" : "");
	if (!found->count || found->count > ARRAY_SIZE(sorted))
		return;
	memcpy(sorted, found->at, found->count * sizeof(*sorted));
	qsort(sorted, found->count, sizeof(*sorted), by_name_and_offset);
	for (size_t i = 0; i < found->count; i++)
		fprintf(out, ", %s@%" PRIu32 "/%" PRIu64, sorted[i].type->name, sorted[i].offset,
			sorted[i].inherited);
}

/* Writes the sizes of the structs that open with a member of the DIE's name. */
static void openers(FILE *out, struct home *home, const struct entry *entry)
{
	const struct listed_struct *listed =
		structs_opening_with(struct_index_of(home->unit), entry_name(entry));

	for (; listed; listed = listed->next)
		fprintf(out, "%" PRIu64 " ", listed->size);
	fputs("end", out);
}

static void queue_head(FILE *out, struct home *home, const struct entry *entry)
{
	const struct type *type = type_at(home, entry);
	const struct type *head = queue_head_of(home, home->unit, type, type->members->name);

	fputs(head ? head->name : "none", out);
}

static void write_source(FILE *out, const struct type *pointer)
{
	const struct type *declared = pointer->target;

	if (declared->source.kind == SOURCE_IN_PEER)
		fprintf(out, "peer %" PRIu32 ";", declared->source.unit);
	else
		fputs(is_found_by_name(declared) ? "name;" : "offset;", out);
}

/* Writes how a pointer finds its struct, and how copies of it do: one plain, and three opaque. */
static void sources(FILE *out, struct home *home, const struct entry *entry)
{
	const struct type *pointer = type_at(home, entry);

	write_source(out, pointer);
	write_source(out, copy_from_peer(home->debug, 0, pointer, false));
	for (uint32_t peer = 0; peer < 3; peer++)
		write_source(out, copy_from_peer(home->debug, peer, pointer, true));
}

static void list_lender(struct peers *peers)
{
	struct elf_file file;

	peers->pool->arena.failed |=
		elf_file_open(&file, FIXTURE("dwarf/lender"), false, NULL, NULL) != 0;
	if (file.path)
		peers_add(peers, file.path, &file.identity, "");
	elf_file_close(&file);
}

/* Writes the type, and each struct that a chain of first members points to. */
static void borrowed(FILE *out, struct home *home, const struct entry *entry)
{
	struct peer_pool pool;
	struct peers peers = { home->debug->image, &pool, .list = list_lender };

	peer_pool_open(&pool);
	home->debug->index->peers = &peers;
	for (const struct type *type = type_at(home, entry); type;) {
		type = type_accessed(home, type);
		fprintf(out, "%s:%" PRIu64 ";", type->name, type->size);
		type = type->member_count ? type->members->type->target : NULL;
	}
	home->debug->index->peers = NULL;
	peers_close(&peers);
	peer_pool_close(&pool);
}

DIE_TEST(arrays_have_their_bounds_and_order, "types", "array", imported)
DIE_TEST(other_types_have_their_sizes_and_members, "types", "type", imported)
DIE_TEST(a_type_has_all_its_parts_or_fails, "types", "parts", imported, true)
DIE_TEST(a_copy_is_the_same_type, "types", "type", copied)
DIE_TEST(a_copy_is_the_same_array, "types", "array", copied)
DIE_TEST(a_copy_has_all_its_parts_or_fails, "types", "parts", copied, true)
DIE_TEST(a_declaration_knows_where_to_look, "types", "sources", sources)
DIE_TEST(a_pointee_is_defined, "types", "pointee", pointee)
DIE_TEST(a_declaration_is_completed, "types", "completed", completed, true)
DIE_TEST(a_private_name_is_not_completed, "types", "hidden", completed)
DIE_TEST(a_copy_is_completed, "types", "completed", copied)
DIE_TEST(an_incomplete_name_is_unique, "types", "name", name_ending)
DIE_TEST(only_an_enum_has_enumerators, "types", "enumerators", enumerators)
DIE_TEST(a_header_has_its_relatives, "types", "relatives", relatives, true)
DIE_TEST(a_relative_is_placed_by_any_form_of_offset, "types", "placed", relatives)
DIE_TEST(structs_are_listed_by_their_opening, "types", "openers", openers)
DIE_TEST(a_queue_has_a_head, "types", "queue head", queue_head)
DIE_TEST(a_peer_lends_only_what_is_tied_to_it, "borrower", "borrowed", borrowed)
DIE_TEST(a_loan_is_whole_or_fails, "borrower", "lent", borrowed, true)
DIE_TEST(types_are_read_up_to_the_limits, "type_limits", "type", imported)
DIE_TEST(names_are_spelled_up_to_the_limits, "type_limits", "name", name_ending)
DIE_TEST(enumerators_are_found_up_to_the_limits, "type_limits", "enumerators", enumerators)
DIE_TEST(relatives_are_found_up_to_the_limits, "type_limits", "relatives", relatives)

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, arrays_have_their_bounds_and_order);
	tcase_add_test(tcase, other_types_have_their_sizes_and_members);
	tcase_add_test(tcase, a_type_has_all_its_parts_or_fails);
	tcase_add_test(tcase, a_copy_is_the_same_type);
	tcase_add_test(tcase, a_copy_is_the_same_array);
	tcase_add_test(tcase, a_copy_has_all_its_parts_or_fails);
	tcase_add_test(tcase, a_declaration_knows_where_to_look);
	tcase_add_test(tcase, a_pointee_is_defined);
	tcase_add_test(tcase, a_declaration_is_completed);
	tcase_add_test(tcase, a_private_name_is_not_completed);
	tcase_add_test(tcase, a_copy_is_completed);
	tcase_add_test(tcase, an_incomplete_name_is_unique);
	tcase_add_test(tcase, only_an_enum_has_enumerators);
	tcase_add_test(tcase, a_header_has_its_relatives);
	tcase_add_test(tcase, a_relative_is_placed_by_any_form_of_offset);
	tcase_add_test(tcase, structs_are_listed_by_their_opening);
	tcase_add_test(tcase, a_queue_has_a_head);
	tcase_add_test(tcase, a_peer_lends_only_what_is_tied_to_it);
	tcase_add_test(tcase, a_loan_is_whole_or_fails);
	tcase_add_test(tcase, types_are_read_up_to_the_limits);
	tcase_add_test(tcase, names_are_spelled_up_to_the_limits);
	tcase_add_test(tcase, enumerators_are_found_up_to_the_limits);
	tcase_add_test(tcase, relatives_are_found_up_to_the_limits);
}
