SELECT name FROM player WHERE name NOT IN (SELECT name FROM ban)
