"""Helper functions that tests in several directories share."""
