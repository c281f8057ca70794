CREATE TABLE orders (
  id BIGINT PRIMARY KEY,
  customer INT REFERENCES customers,
  status VARCHAR(10) NOT NULL CHECK (status IN ('new', 'paid')),
  total DECIMAL(7, 2) CHECK (total >= 0)
);
CREATE TABLE customers (id INT PRIMARY KEY, email VARCHAR(40) UNIQUE, joined TIMESTAMP);
