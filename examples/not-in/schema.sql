CREATE TABLE player (name TEXT);
CREATE TABLE ban (name TEXT);
