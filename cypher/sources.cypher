// What was loaded, with the rows used and the rows skipped.
MATCH (s:KbSource)
RETURN s.kind AS kind, s.name AS name, s.rows AS rows, s.skipped AS skipped, s.digest AS digest
ORDER BY kind, name
