"""Every write and business rule of this app, shared by views, the admin and commands."""
