"""Backends and hooks for Django's and allauth's authentication, named in the settings."""
