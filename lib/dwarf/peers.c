// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lists a file's peers, and opens each in steps. A missing or damaged peer is not an error. */
#include "lib/dwarf/peers.h"

#include "lib/api.h"
#include "lib/elf/debug_search.h"
#include "lib/elf/needed.h"

void peer_pool_open(struct peer_pool *pool)
{
	*pool = (struct peer_pool){ PTHREAD_MUTEX_INITIALIZER, .by_path.arena = &pool->arena };
}

void peer_pool_close(struct peer_pool *pool)
{
	vec_for_each(entry, &pool->all) {
		struct peer *peer = *entry;

		interface_free(&peer->interface);
		debug_close(&peer->debug);
		index_close(&peer->index);
		if (peer->state != PEER_UNOPENED && peer->state != PEER_BARE)
			image_close(&peer->image);
	}
	vec_free(&pool->all);
	arena_free(&pool->arena);
}

void peers_close(struct peers *peers)
{
	vec_free(&peers->uses);
	interface_free(&peers->interface);
}

int peers_check(const struct peers *peers, struct dws_error *error)
{
	vec_for_each(use, &peers->uses) {
		int result = use->consulted ? watched_check(&use->peer->image.files, error) : 0;

		if (result)
			return result;
	}
	return 0;
}

/* Notes in @pool whether @code tells of a shortage, and returns whether @code is 0. */
static bool went_well(struct peer_pool *pool, int code)
{
	pool->arena.failed |= code == -ENOMEM;
	pool->had_shortage |= is_shortage(code);
	return !code;
}

/* NULL when memory runs out. */
static struct peer *peer_at(struct peer_pool *pool, const char *path,
			    const struct identity *identity, const char *debug_path)
{
	const uint64_t key = hash_text(HASH_START, path);
	struct peer *peer = table_find(&pool->by_path, key);

	if (peer)
		return peer;
	peer = arena_new(&pool->arena, struct peer, 1);
	path = arena_format(&pool->arena, "%s", path);
	if (!peer || !path || !vec_push(&pool->all, peer)) {
		pool->arena.failed = true;
		return NULL;
	}
	*peer = (struct peer){ path, debug_path, .identity = *identity };
	return table_put(&pool->by_path, key, peer) ? peer : NULL;
}

void peers_add(struct peers *peers, const char *path, const struct identity *identity,
	       const char *debug_path)
{
	struct peer_pool *pool = peers->pool;
	struct peer *peer = peer_at(pool, path, identity, debug_path);

	if (!peer)
		return;
	vec_for_each(use, &peers->uses)
		if (use->peer == peer)
			return;
	pool->arena.failed |= !vec_push(&peers->uses, (struct peer_use){ peer, false });
}

static bool add_library(void *context, const struct elf_file *library)
{
	struct peers *peers = context;

	peers_add(peers, library->path, &library->identity, peers->image->debug_path);
	return !peers->pool->arena.failed;
}

void peers_list(struct peers *peers)
{
	const struct image *image = peers->image;

	if (peers->listed)
		return;
	peers->listed = true;
	if (peers->list)
		peers->list(peers);
	else
		went_well(peers->pool,
			  needed_libraries(&image->file, image->debug_path, add_library, peers));
}

static bool open_file(struct peers *peers, const struct peer *peer, struct elf_file *file)
{
	return went_well(
		peers->pool,
		elf_file_open(file, peer->path, peers->image->kernel, &peer->identity, NULL) ?:
			elf_file_check(file, NULL));
}

const struct interface *peer_interface(struct peers *peers, struct peer *peer)
{
	struct interface *interface = peer ? &peer->interface : &peers->interface;
	bool *is_read = peer ? &peer->has_interface : &peers->has_interface;
	struct elf_file file = {};

	if (!*is_read && (!peer || open_file(peers, peer, &file)))
		peers->pool->arena.failed |=
			!interface_read(interface, peer ? &file : &peers->image->file);
	elf_file_close(&file);
	*is_read = true;
	return interface;
}

/*
 * Looks only at local files. image_open() would go on to ask debuginfod, and so fetch the debug
 * info of every library.
 */
static bool has_debug_info(struct peers *peers, const struct peer *peer)
{
	struct elf_file file, debug = {};
	struct dws_error why = {};
	bool found = open_file(peers, peer, &file) &&
		     (file.has_debug_info ||
		      debug_search(&file, peer->debug_path, DEBUG_INFO, &debug, &why));

	went_well(peers->pool, why.code);
	elf_file_close(&debug);
	elf_file_close(&file);
	return found;
}

static enum peer_state open_outline(struct peers *peers, struct peer *peer)
{
	if (!has_debug_info(peers, peer))
		return PEER_BARE;
	if (went_well(peers->pool, image_open(&peer->image, peer->path, &peer->identity,
					      peer->debug_path, true, NULL)))
		return PEER_OUTLINE;
	image_close(&peer->image);
	return PEER_BARE;
}

const struct image *peer_outline(struct peers *peers, struct peer_use *use)
{
	struct peer *peer = use->peer;

	use->consulted = true;
	if (peer->state == PEER_UNOPENED)
		peer->state = open_outline(peers, peer);
	return peer->state == PEER_BARE ? NULL : &peer->image;
}

static bool read_units(struct peer_pool *pool, struct peer *peer)
{
	index_open(&peer->index, &peer->image);
	return went_well(pool, watched_check(&peer->image.files, NULL) ?:
				       image_finish(&peer->image, NULL)) &&
	       went_well(pool, debug_open(&peer->debug, &peer->index, true) &&
					       index_list_units(&peer->index) ?
				       0 :
				       -ENOMEM);
}

/* A peer of another architecture is refused. A process can map one, as under an emulator. */
struct debug *peer_debug(struct peers *peers, struct peer_use *use)
{
	const struct image *image = peer_outline(peers, use);
	struct peer *peer = use->peer;

	if (!image || image->arch != peers->image->arch ||
	    image->big_endian != peers->image->big_endian)
		return NULL;
	if (peer->state == PEER_OUTLINE)
		peer->state = read_units(peers->pool, peer) ? PEER_WHOLE : PEER_DAMAGED;
	return peer->state == PEER_WHOLE ? &peer->debug : NULL;
}
