"""Forms of the server-rendered pages. They validate input; the services write."""
