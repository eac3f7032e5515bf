// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Several files may have the same page. It goes to the one that explains the most pages. */
#include "harness/profile/pages.h"

#include <fts.h>

#include "harness/profile/binary.h"

struct match {
	struct page *page;
	struct placement *placement;
};

struct search {
	const struct arch *arch;
	unsigned int folder;
	/* A GSList of struct page * for each identity. */
	GHashTable *wanted;
	GHashTable *placements;
	GArray *matches;
};

static void add_match(struct search *search, struct page *page, const struct placement *found)
{
	const char *key = format("%" G_GINT64_MODIFIER "x %s", found->start, found->path);
	struct match match = { page, g_hash_table_lookup(search->placements, key) };

	if (!match.placement) {
		match.placement = g_memdup2(found, sizeof(*found));
		g_hash_table_insert(search->placements, (char *)key, match.placement);
	}
	match.placement->pages++;
	g_array_append_val(search->matches, match);
}

/* A mapping shows zeros beyond the end of its file. */
static void search_segment(struct search *search, const char *path, const char *bytes, size_t size,
			   const GElf_Phdr *segment)
{
	uint64_t first = segment->p_offset - segment->p_offset % CODE_PAGE_SIZE;
	uint64_t end = min(segment->p_offset + segment->p_filesz, size);
	uint64_t length = (end - first + CODE_PAGE_SIZE - 1) / CODE_PAGE_SIZE * CODE_PAGE_SIZE;

	for (uint64_t at = first; at < end; at += CODE_PAGE_SIZE) {
		uint8_t contents[CODE_PAGE_SIZE] = {};
		uint64_t identity;

		memcpy(contents, bytes + at, min(size - at, sizeof(contents)));
		identity = page_identity(contents);
		for (GSList *item = g_hash_table_lookup(search->wanted, &identity); item;
		     item = item->next) {
			struct page *page = item->data;
			uint64_t start = page->region->start - (at - first);

			add_match(search, page,
				  &(struct placement){ g_intern_string(path), start, start + length,
						       first, .folder = search->folder });
		}
	}
}

static bool is_for(const GElf_Ehdr *header, const struct arch *arch)
{
	return arch && g_strcmp0(arch->elf_machine, format("%u", header->e_machine)) == 0;
}

static void search_file(struct search *search, const char *path)
{
	g_autoptr(Elf) elf = binary_open(path);
	GElf_Phdr segment;
	GElf_Ehdr header;
	const char *bytes;
	size_t size;

	if (!elf || !gelf_getehdr(elf, &header) ||
	    !(is_for(&header, search->arch) || is_for(&header, search->arch->compat)))
		return;
	/* A kernel may be in a shared folder too, and is no program. */
	if (g_str_has_prefix(basename(path), "vmlinux"))
		return;
	bytes = elf_rawfile(elf, &size);
	for (int i = 0; bytes && gelf_getphdr(elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X))
			search_segment(search, path, bytes, size, &segment);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

static void search_folder(struct search *search, const char *folder, GHashTable *searched)
{
	FTS *walk = fts_open((char *[]){ (char *)real_path(folder), NULL },
			     FTS_PHYSICAL | FTS_NOCHDIR, by_name);

	for (FTSENT *entry; walk && (entry = fts_read(walk));) {
		if (entry->fts_info == FTS_D &&
		    !g_hash_table_add(searched, g_strdup(entry->fts_path)))
			fts_set(walk, entry, FTS_SKIP);
		if (entry->fts_info == FTS_F &&
		    ((entry->fts_statp->st_mode & S_IXUSR) || strstr(entry->fts_name, ".so")))
			search_file(search, entry->fts_path);
	}
	if (walk)
		fts_close(walk);
}

GHashTable *pages_place(const GPtrArray *pages, const GPtrArray *folders, const struct arch *arch)
{
	g_autoptr(GHashTable) searched =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) wanted = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL,
							     (GDestroyNotify)g_slist_free);
	g_autoptr(GArray) matches = g_array_new(false, false, sizeof(struct match));
	struct search search = { arch, 0, wanted, g_hash_table_new_full(NULL, NULL, NULL, g_free),
				 matches };

	array_for_each(struct page, page, pages) {
		void *identity = (void *)&page->region->identity;
		GSList *alike = g_hash_table_lookup(wanted, identity);

		g_hash_table_steal(wanted, identity);
		g_hash_table_insert(wanted, identity, g_slist_prepend(alike, page));
	}
	for (; search.folder < folders->len; search.folder++)
		search_folder(&search, folders->pdata[search.folder], searched);
	for (guint i = 0; i < matches->len; i++) {
		struct match match = g_array_index(matches, struct match, i);
		const struct placement *best = match.page->placement;

		if (!best || (best->folder == match.placement->folder &&
			      best->pages < match.placement->pages))
			match.page->placement = match.placement;
	}
	return search.placements;
}
