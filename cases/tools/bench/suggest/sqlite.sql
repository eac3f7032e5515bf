-- SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
-- Look-ups by key, in a scattered order, in a table of some 20,000 pages in memory.
PRAGMA page_size = 1024;
CREATE TABLE item(id INTEGER PRIMARY KEY, price, note);
INSERT INTO item SELECT value, value % 97, zeroblob(80) FROM generate_series(0, 199999);
SELECT sum(price) FROM generate_series(1, 600000) CROSS JOIN item ON id = value * 7919 % 200000;
