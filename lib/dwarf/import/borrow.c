// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Chooses the peer whose definition a declared type means. Unrelated types may share a name, so
 * something else must tie the declaration to the definition, and all peers that are asked must
 * agree.
 */
#include <dwarf.h>
#include <string.h>

#include "lib/dwarf/import/importer.h"
#include "lib/dwarf/peers.h"

/* What the peers have said of one declaration. */
struct poll {
	struct debug *debug;
	struct peers *peers;
	const struct type *declared;
	const struct type *found; /* in the table of @lender */
	struct peer_use *lender;
	bool in_doubt;
};

static struct poll start_poll(struct debug *debug, const struct type *declared)
{
	struct peers *peers = debug->index->peers;

	pthread_mutex_lock(&peers->pool->lock);
	peers_list(peers);
	return (struct poll){ debug, peers, .declared = declared };
}

static const struct type *end_poll(struct poll *poll, bool is_opaque)
{
	struct peer_pool *pool = poll->peers->pool;

	poll->debug->arena.failed |= pool->arena.failed;
	pthread_mutex_unlock(&pool->lock);
	if (!poll->found || poll->in_doubt)
		return poll->declared;
	return copy_from_peer(poll->debug, (uint32_t)(poll->lender - poll->peers->uses.at),
			      poll->found, is_opaque);
}

/* Adds one peer's definition to the poll. Returns its debug info, or NULL if it has none. */
static struct debug *ask(struct poll *poll, struct peer_use *use)
{
	struct debug *debug = peer_debug(poll->peers, use);
	const struct type *type;

	if (!debug)
		return NULL;
	debug_trim(debug);
	type = search_catalog(debug, poll->declared);
	poll->peers->pool->arena.failed |= debug_failed(debug);
	if (!type || (!type->declared && poll->found && !type_same(type, poll->found))) {
		poll->in_doubt = true;
	} else if (!type->declared && !poll->found) {
		poll->found = type;
		poll->lender = use;
	}
	return debug;
}

/* Asks the peers that export @symbol, and returns whether there are any. */
static bool ask_exporters(struct poll *poll, uint64_t symbol, struct table *asked)
{
	bool is_exported = false;

	vec_for_each(use, &poll->peers->uses) {
		if (!table_find(&peer_interface(poll->peers, use->peer)->exports, symbol))
			continue;
		is_exported = true;
		if (table_find(asked, (uintptr_t)use))
			continue;
		poll->debug->arena.failed |= !table_put(asked, (uintptr_t)use, use);
		poll->in_doubt |= !ask(poll, use);
	}
	return is_exported;
}

/* Asks the peers from which @importer takes members of the class. False if it takes none. */
static bool ask_owners(struct poll *poll, struct peer *importer)
{
	const struct interface *interface = peer_interface(poll->peers, importer);
	const uint64_t owner = class_key(without_keyword(poll->declared->name));
	const size_t end = vec_count_up_to(&interface->members, owner, owner);
	struct table asked = {};
	bool lacks_owner = false;
	size_t at;

	for (at = end; at && interface->members.at[at - 1].owner == owner; at--)
		lacks_owner |= !ask_exporters(poll, interface->members.at[at - 1].symbol, &asked);
	poll->in_doubt |= lacks_owner && !poll->found;
	table_free(&asked);
	return at < end;
}

static bool is_header(const char *path)
{
	static const char *const sources[] = { ".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".mm" };
	const char *suffix = strrchr(path, '.') ?: "";

	for (size_t i = 0; i < ARRAY_SIZE(sources); i++)
		if (strcasecmp(suffix, sources[i]) == 0)
			return false;
	return true;
}

static bool has_member_function(const struct entry *type)
{
	struct cursor cursor = cursor_below(type);

	cursor_for_each_child(child, &cursor, type)
		if (child.tag == DW_TAG_subprogram)
			return true;
	return false;
}

/*
 * Whether the peer defines the class in a header, with a member function. Two files can share only
 * what is in a header, and a compiler omits a class only if another unit has its constructor or its
 * virtual table.
 */
static bool may_be_shared(struct peer *peer, const struct type *declared)
{
	const struct named_entry *end, *named = entries_named(&catalog(&peer->debug)->definitions,
							      declared->source.place, &end);

	for (; named != end; named++) {
		struct entry entry;
		const char *file;
		Dwarf_Die die;

		if (!entry_read_ref(&peer->debug, named->die, &entry) ||
		    !has_member_function(&entry))
			continue;
		inflate_lines(&peer->image.packed);
		die = entry_libdw(&entry);
		file = die_declaring_file(&die);
		if (file && is_header(file))
			return true;
	}
	return false;
}

static void ask_all(struct poll *poll)
{
	bool is_shared = false;

	vec_for_each(use, &poll->peers->uses)
		if (!poll->in_doubt && peer_interface(poll->peers, use->peer)->may_hold_cxx &&
		    ask(poll, use))
			is_shared = is_shared || may_be_shared(use->peer, poll->declared);
	poll->in_doubt |= !is_shared;
}

const struct type *borrow_class(struct debug *debug, const struct type *declared, uint32_t holder)
{
	struct poll poll = start_poll(debug, declared);

	if (!ask_owners(&poll, NULL) && holder != NO_PEER)
		ask_owners(&poll, poll.peers->uses.at[holder].peer);
	if (!poll.found)
		ask_all(&poll);
	return end_poll(&poll, false);
}

static bool leads_to(const struct type *type, const struct type *declared)
{
	while (type->kind == TYPE_POINTER)
		type = type->target;
	return type_same(type, declared);
}

static bool mentions(const struct type *function, const struct type *declared)
{
	for (uint32_t i = 0; i < function->related_count; i++)
		if (leads_to(function->related[i].type, declared))
			return true;
	return function->kind == TYPE_FUNCTION && leads_to(function->target, declared);
}

/* The file's imports do not change once they are read, so they can be used without the lock. */
static const struct table *own_imports(struct debug *debug)
{
	struct peers *peers = debug->index->peers;
	const struct interface *interface;

	pthread_mutex_lock(&peers->pool->lock);
	interface = peer_interface(peers, NULL);
	debug->arena.failed |= peers->pool->arena.failed;
	pthread_mutex_unlock(&peers->pool->lock);
	return &interface->imports;
}

/* Reading a prototype may complete another type, so the lock is not held meanwhile. */
const struct type *borrow_opaque(struct home *home, const struct type *declared)
{
	struct debug *debug = home->debug;
	const struct table *imports = own_imports(debug);
	VEC(uint64_t) symbols = {};
	struct table asked = {};
	struct poll poll;

	vec_for_each(named, &unit_contents(debug, home->number)->function_declarations) {
		struct entry entry;

		if (table_find(imports, named->name) && entry_read_ref(debug, named->die, &entry) &&
		    mentions(type_at(home, &entry), declared))
			debug->arena.failed |= !vec_push(&symbols, named->name);
	}
	if (!symbols.count)
		return declared;
	poll = start_poll(debug, declared);
	vec_for_each(symbol, &symbols)
		poll.in_doubt |= !ask_exporters(&poll, *symbol, &asked);
	vec_free(&symbols);
	table_free(&asked);
	return end_poll(&poll, true);
}

const struct type *borrow_private(struct debug *debug, const struct type *declared)
{
	struct poll poll = start_poll(debug, declared);

	ask(&poll, &poll.peers->uses.at[declared->source.unit]);
	return end_poll(&poll, true);
}
