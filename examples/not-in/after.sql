SELECT name FROM player p WHERE NOT EXISTS (SELECT 1 FROM ban b WHERE b.name = p.name)
