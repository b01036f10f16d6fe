"""Write, verify and restore backups: a database dump, the stored files and a manifest."""
