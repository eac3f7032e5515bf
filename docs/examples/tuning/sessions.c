// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A server keeps its sessions in a search tree, and each request looks one up. */
#include <stdio.h>
#include <stdlib.h>

#define SESSIONS 50000
#define REQUESTS 500000

struct session {
	unsigned int id;
	char user[60];
	char address[64];
	long requests;
	char agent[160];
	struct session *children[2];
};

/* The session with @id, or else the one that would be its parent. */
static struct session *find(struct session *session, unsigned int id)
{
	while (session->id != id && session->children[id > session->id])
		session = session->children[id > session->id];
	return session;
}

int main(void)
{
	struct session *sessions = calloc(SESSIONS, sizeof(*sessions));
	unsigned int random = 0, used = 1;

	if (!sessions)
		return EXIT_FAILURE;
	for (long i = 0; i < REQUESTS; i++) {
		unsigned int id = (random >> 8) % SESSIONS;
		struct session *session = find(sessions, id);

		if (session->id != id) {
			session = session->children[id > session->id] = &sessions[used++];
			session->id = id;
		}
		session->requests++;
		random = random * 1664525 + 1013904223;
	}
	printf("%u sessions, the first with %ld requests\n", used, sessions->requests);
	free(sessions);
	return EXIT_SUCCESS;
}
