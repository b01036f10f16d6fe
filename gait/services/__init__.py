"""Business rules and database writes, shared by the views, the API and the tasks.

Queued tasks are rows in the same database, so they commit atomically with the write.
"""
