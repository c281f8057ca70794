-- t1 and t2 are colocated. t3 has other buckets, and t4 belongs to another group.
CREATE TABLE t1 (id INT NOT NULL, val INT)
DISTRIBUTED BY HASH(id) BUCKETS 4 PROPERTIES("colocate_with"="main");
CREATE TABLE t2 (id INT NOT NULL, val INT)
DISTRIBUTED BY HASH(id) BUCKETS 4 PROPERTIES("colocate_with"="main");
CREATE TABLE t3 (id INT NOT NULL, val INT)
DISTRIBUTED BY HASH(id) BUCKETS 3;
CREATE TABLE t4 (id INT NOT NULL, val INT)
DISTRIBUTED BY HASH(id) BUCKETS 4 PROPERTIES("colocate_with"="other");
CREATE TABLE small (id INT NOT NULL, val INT)
DISTRIBUTED BY HASH(id) BUCKETS 1;
CREATE TABLE sale (item VARCHAR(8), sold DATE, price DECIMAL(7, 2), units INT)
DISTRIBUTED BY RANDOM BUCKETS 4;
