// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
// Writes, reads, scans, compacts and reopens a database in memory, on one thread.
#include <cstdlib>
#include <memory>
#include <string>

#include "helpers/memenv/memenv.h"
#include "leveldb/cache.h"
#include "leveldb/db.h"
#include "leveldb/env.h"
#include "leveldb/filter_policy.h"
#include "leveldb/write_batch.h"

namespace
{
constexpr int KEYS = 600;

// Keeps the background job until it is asked to run it, so that every run is the same.
class PatientEnv : public leveldb::EnvWrapper
{
	void (*job)(void *) = nullptr;
	void *argument = nullptr;

      public:
	using EnvWrapper::EnvWrapper;

	void Schedule(void (*function)(void *), void *data) override
	{
		job = function;
		argument = data;
	}

	void SleepForMicroseconds(int) override
	{
	}

	void catch_up()
	{
		while (auto function = job) {
			job = nullptr;
			function(argument);
		}
	}
};

void check(const leveldb::Status &status)
{
	if (!status.ok() && !status.IsNotFound())
		std::abort();
}

std::string key(int n)
{
	return "order" + std::to_string(n * 7919 % KEYS);
}

void write(leveldb::DB &db, PatientEnv &env, int round)
{
	for (int n = 0; n < KEYS; n += 3) {
		leveldb::WriteBatch batch;

		batch.Put(key(n + round), std::string(900, 'a' + n % 26));
		batch.Put(key(n + 1), key(round));
		batch.Delete(key(n * 5));
		check(db.Write({}, &batch));
		env.catch_up();
	}
}

void read(leveldb::DB &db, PatientEnv &env, const leveldb::Snapshot *snapshot)
{
	leveldb::ReadOptions options;
	std::string value;

	options.snapshot = snapshot;
	for (int n = 0; n < KEYS; n += 5) {
		check(db.Get(options, key(n), &value));
		env.catch_up();
	}
	std::unique_ptr<leveldb::Iterator> at(db.NewIterator(options));
	for (at->SeekToFirst(); at->Valid(); at->Next())
		value = at->value().ToString();
	for (at->Seek("order2"); at->Valid(); at->Prev())
		value = at->key().ToString();
	at->SeekToLast();
	check(at->status());
	db.GetProperty("leveldb.stats", &value);
}
} // namespace

int main()
{
	std::unique_ptr<leveldb::Env> memory(leveldb::NewMemEnv(leveldb::Env::Default()));
	std::unique_ptr<const leveldb::FilterPolicy> filter(leveldb::NewBloomFilterPolicy(10));
	std::unique_ptr<leveldb::Cache> cache(leveldb::NewLRUCache(128 << 10));
	auto env = std::make_unique<PatientEnv>(memory.get());
	leveldb::Options options;

	options.env = env.get();
	options.create_if_missing = true;
	options.write_buffer_size = 64 << 10;
	options.filter_policy = filter.get();
	options.block_cache = cache.get();
	for (int round = 0; round < 3; round++) {
		leveldb::DB *db;

		check(leveldb::DB::Open(options, "/shop", &db));
		env->catch_up();
		const leveldb::Snapshot *before = db->GetSnapshot();
		write(*db, *env, round);
		read(*db, *env, round == 1 ? before : nullptr);
		db->ReleaseSnapshot(before);
		env->catch_up();
		delete db;
	}
}
