"""Views of the server-rendered pages. Business rules and writes are in `gait.services`."""
