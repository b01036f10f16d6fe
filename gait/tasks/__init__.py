"""Code that the workers run, and the broker that assigns tasks to them.

Keep this file free of imports: web processes import `broker` to enqueue tasks, and must not load
the other modules' networks and decoders.
"""
