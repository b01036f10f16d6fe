"""Recordings, their assessments, and the views, API and tasks that handle them."""
