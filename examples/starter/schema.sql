CREATE TABLE customer (
  id INTEGER PRIMARY KEY,
  region VARCHAR(20)
);

CREATE TABLE web_order (
  customer_id INTEGER REFERENCES customer (id),
  amount INTEGER NOT NULL CHECK (amount > 0)
);

CREATE TABLE shop_order (
  customer_id INTEGER REFERENCES customer (id),
  amount INTEGER NOT NULL CHECK (amount > 0)
);
