// The stored format's version, and an id that changes whenever anything is published.
MATCH (m:KbMeta)
RETURN m.format_version AS format_version, m.generation AS generation
