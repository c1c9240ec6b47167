"""The server: pages, the socket and the JSON API."""
