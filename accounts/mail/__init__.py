"""Outgoing mail, sent by a worker. A message holds a link, never a name or health data."""
