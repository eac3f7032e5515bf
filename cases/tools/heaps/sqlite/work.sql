-- SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
-- A shop: a schema with constraints, then inserts, joins, aggregates, windows and updates.
PRAGMA foreign_keys = ON;
CREATE TABLE client(id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE, city TEXT DEFAULT 'none');
CREATE TABLE item(code TEXT PRIMARY KEY, price REAL CHECK (price >= 0), stock INT) WITHOUT ROWID;
CREATE TABLE sale(id INTEGER PRIMARY KEY AUTOINCREMENT, client INT REFERENCES client ON DELETE CASCADE,
	code TEXT REFERENCES item, qty INT, note BLOB);
CREATE INDEX by_client ON sale(client, qty DESC);
CREATE INDEX large ON sale(code) WHERE qty > 5;
CREATE VIEW worth AS SELECT s.id, s.client, s.qty * i.price AS amount FROM sale s JOIN item i USING (code);
CREATE TRIGGER sold AFTER INSERT ON sale BEGIN
	UPDATE item SET stock = stock - new.qty WHERE code = new.code;
END;
BEGIN;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40)
	INSERT INTO client SELECT i, printf('client%03d', i), 'city' || (i % 5) FROM n;
INSERT INTO item SELECT 'c' || id, id * 1.25, 100 FROM client WHERE id <= 12;
INSERT INTO sale(client, code, qty, note)
	SELECT c.id, i.code, (c.id * 7 + i.price) % 9, zeroblob(40) FROM client c, item i WHERE (c.id + i.price) % 3 = 0;
COMMIT;
ANALYZE;
SELECT city, count(*), sum(amount), avg(amount), max(name) FROM worth JOIN client ON client.id = worth.client
	GROUP BY city HAVING count(*) > 1 ORDER BY 3 DESC LIMIT 3;
SELECT name, (SELECT group_concat(DISTINCT code) FROM sale WHERE client = c.id) FROM client c
	WHERE name LIKE 'client00%' OR id IN (20, 30) OR id BETWEEN 35 AND 37;
SELECT c.name, s.qty FROM client c LEFT JOIN sale s ON s.client = c.id AND s.qty > 7
	WHERE NOT EXISTS (SELECT 1 FROM item WHERE stock = c.id) ORDER BY s.qty, c.name LIMIT 5 OFFSET 2;
SELECT code, rank() OVER (ORDER BY price), sum(stock) OVER (ORDER BY code ROWS 2 PRECEDING) FROM item;
SELECT client FROM sale WHERE qty = 1 UNION SELECT id FROM client WHERE city = 'city2' EXCEPT SELECT 7 ORDER BY 1;
SELECT DISTINCT CASE WHEN qty < 3 THEN 'few' ELSE upper(substr(code, 1, 2)) END, CAST(qty AS TEXT), coalesce(NULL, -qty)
	FROM (SELECT * FROM sale WHERE code IN (SELECT code FROM item WHERE price > 10));
SELECT json_extract(json_object('a', json_array(1, 2.5)), '$.a[1]'), date('2020-01-31', '+1 month'), round(2.567, 1);
SAVEPOINT edit;
UPDATE sale SET qty = qty + 1, note = NULL WHERE client < 10 RETURNING id;
INSERT INTO item VALUES ('c1', 2, 5), ('new', 3.5, 1) ON CONFLICT (code) DO UPDATE SET stock = stock + excluded.stock;
DELETE FROM client WHERE id % 4 = 0;
ROLLBACK TO edit;
RELEASE edit;
ALTER TABLE client ADD COLUMN rating INT DEFAULT 3;
DELETE FROM sale WHERE qty < 2;
DROP INDEX large;
PRAGMA integrity_check;
