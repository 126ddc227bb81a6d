// Every type.
MATCH (t:KbType)
RETURN t.name AS name
ORDER BY name
