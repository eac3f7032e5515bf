/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The peers of a file are the other files that may define a type which it only declares: the
 * libraries that it needs, or the other files of its process. Nothing is looked for until a type is
 * missed. Then the peers are listed, and each is opened only as far as the question needs.
 */
#ifndef LIB_DWARF_PEERS_H
#define LIB_DWARF_PEERS_H

#include "lib/dwarf/debug.h"
#include "lib/elf/interface.h"

enum peer_state {
	PEER_UNOPENED,
	PEER_OUTLINE, /* Its debug info has been found, and is not read yet. */
	PEER_WHOLE,
	PEER_DAMAGED, /* Its debug info could not be read, so it stays an outline. */
	PEER_BARE,    /* It has no debug info that can be used. */
};

struct peer {
	const char *path, *debug_path;
	struct identity identity;
	bool has_interface;
	struct interface interface;
	enum peer_state state;
	struct image image;
	struct index index; /* It has no peers itself, so its types are the same for all who ask. */
	struct debug debug;
};

/* The files of one report share a pool, so that each peer is read once. */
struct peer_pool {
	pthread_mutex_t lock; /* for the pool, its peers, and each struct peers that uses it */
	struct table by_path;
	VEC(struct peer *) all;
	struct arena arena; /* Its failed flag is set for any lack of memory in the pool. */
	/* Descriptors or memory ran out, so an answer may lack what a peer has. */
	bool had_shortage;
};

struct peer_use {
	struct peer *peer;
	bool consulted; /* An answer may rest on its debug info, or on the lack of it. */
};

struct peers {
	const struct image *image;
	struct peer_pool *pool;
	/* Calls peers_add() for each peer. If NULL, the peers are the needed libraries. */
	void (*list)(struct peers *peers);
	void *context;

	bool listed; /* The peers were listed, so an answer may depend on which there are. */
	VEC(struct peer_use) uses;
	bool has_interface;
	struct interface interface; /* of the file itself */
};

/* A zeroed pool, and zeroed peers, can be closed. */
void peer_pool_open(struct peer_pool *pool);
void peer_pool_close(struct peer_pool *pool);
void peers_close(struct peers *peers);
/* As watched_check(), for the peers that were consulted. */
int peers_check(const struct peers *peers, struct dws_error *error);

/* The caller must hold the pool's lock for the functions from here on. */
void peers_list(struct peers *peers);
/* @debug_path must outlive the pool. */
void peers_add(struct peers *peers, const char *path, const struct identity *identity,
	       const char *debug_path);
/*
 * The interface of @peer, or of the file itself if @peer is NULL. It is empty if the file cannot be
 * read.
 */
const struct interface *peer_interface(struct peers *peers, struct peer *peer);
/* Each marks the peer as consulted, and gives NULL if it has no debug info that can be used. */
const struct image *peer_outline(struct peers *peers, struct peer_use *use);
struct debug *peer_debug(struct peers *peers, struct peer_use *use);

#endif
