"""The Django project: settings, URLs, the command line, the server processes and backups."""
