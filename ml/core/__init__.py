"""Types, errors, limits and process settings that the other `ml` packages share."""
