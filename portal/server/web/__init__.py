"""The HTTP server: an event loop does all client I/O, so no Django thread waits for a client."""
