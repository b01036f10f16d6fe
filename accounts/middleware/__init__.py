"""Session security, emergency access, time zones and the recovery of unsaved forms."""
