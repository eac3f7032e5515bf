// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Looks up scattered keys in LevelDB's cache of blocks, which holds nine tenths of them. */
#include <cstdint>
#include <cstdio>
#include <memory>

#include "leveldb/cache.h"

int main()
{
	const uint32_t keys = 100000;
	std::unique_ptr<leveldb::Cache> cache(leveldb::NewLRUCache(keys / 10 * 9));
	uint32_t random = 1, hits = 0;

	for (int i = 0; i < 3000000; i++) {
		random = random * 1664525 + 1013904223;

		const uint64_t block[2] = { 1, (random >> 8) % keys };
		leveldb::Slice key(reinterpret_cast<const char *>(block), sizeof(block));
		leveldb::Cache::Handle *handle = cache->Lookup(key);

		hits += handle != nullptr;
		if (!handle)
			handle = cache->Insert(key, nullptr, 1,
					       [](const leveldb::Slice &, void *) {});
		cache->Release(handle);
	}
	printf("%u\n", hits);
}
