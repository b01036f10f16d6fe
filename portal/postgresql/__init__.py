"""Django's PostgreSQL backend, with dead-peer detection and portable time zone names."""
