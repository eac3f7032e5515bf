// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Keeps the companies as a tree. Mapping a new binary leads from a company to a child of it. */
#include "lib/recording/company.h"

#define MAX_COMPANY 1024

static bool may_join(const struct company *company, const struct binary *binary)
{
	for (size_t size = 1; company; company = company->before)
		if (company->last == binary || size++ == MAX_COMPANY)
			return false;
	return true;
}

bool company_join(struct companies *companies, struct arena *arena, const struct company **company,
		  const struct binary *binary)
{
	const uint64_t key = hash_number(binary->key, (uintptr_t)*company);
	const struct company *joined = table_find(&companies->table, key);

	if (!joined && !may_join(*company, binary))
		return true;
	if (!joined) {
		joined = arena_copy(arena,
				    &(struct company){ binary, *company, companies->all.count },
				    sizeof(*joined));
		if (!joined || !vec_push(&companies->all, joined) ||
		    !table_put(&companies->table, key, joined))
			return false;
	}
	*company = joined;
	return true;
}

void companies_free(struct companies *companies)
{
	table_free(&companies->table);
	vec_free(&companies->all);
}

/* The first pass marks what was mapped after the file, and the second what was mapped before it. */
bool visit_company(const struct companies *companies, size_t count, const char *path,
		   binary_fn *visit, void *context)
{
	const struct company *const *all = companies->all.at;
	cleanup_free bool *marked = calloc(count + 1, sizeof(*marked));

	if (!marked)
		return false;
	for (size_t i = 0; i < count; i++)
		marked[i] = all[i]->last->path == path ||
			    (all[i]->before && marked[all[i]->before->number]);
	for (size_t i = count; i-- > 0;)
		if (marked[i] && all[i]->before)
			marked[all[i]->before->number] = true;
	for (size_t i = 0; i < count; i++)
		if (marked[i] && all[i]->last->path && all[i]->last->path != path)
			visit(context, all[i]->last);
	return true;
}
