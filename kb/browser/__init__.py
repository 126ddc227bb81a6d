"""The graph browser: a page, and a server on loopback that passes its calls to the API."""
