/** The pairs that the benchmark brings with it. */
export const SCHEMA = `CREATE TABLE store (id INT PRIMARY KEY, region INT);
CREATE TABLE item (id INT PRIMARY KEY, price INT);
CREATE TABLE sale (store_id INT, item_id INT, units INT);`;

const JOINED = "FROM sale s JOIN store t ON t.id = s.store_id JOIN item i ON i.id = s.item_id";

export const JOIN_PAIR = {
  left: `SELECT t.region, SUM(s.units * i.price) ${JOINED} GROUP BY t.region`,
  right: `SELECT region, SUM(total) FROM (SELECT t.region, i.id, SUM(s.units) * MAX(i.price) AS total ${JOINED} GROUP BY t.region, i.id) p GROUP BY region`,
};

export const EASY_PAIR = { left: "SELECT DISTINCT store_id FROM sale", right: "SELECT store_id FROM sale" };

export const LIMIT_PAIR = {
  left: "SELECT units FROM sale ORDER BY units LIMIT 1000",
  right: "SELECT units FROM sale ORDER BY units LIMIT 999",
};
