-- About a second of work for sqlite3.
CREATE TABLE items (id INTEGER PRIMARY KEY, name TEXT, price REAL);
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 500000)
INSERT INTO items SELECT i, printf('item-%d', i * 7919 % 100003), i % 977 FROM n;
CREATE INDEX by_name ON items (name);
SELECT count(*), sum(total) FROM (SELECT sum(price) AS total FROM items GROUP BY name);
SELECT count(*) FROM items AS a JOIN items AS b ON a.name = b.name WHERE a.price < 300;
