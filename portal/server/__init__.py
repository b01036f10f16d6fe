"""The processes that `gait-portal serve` runs: database, web server, workers and trainer."""
