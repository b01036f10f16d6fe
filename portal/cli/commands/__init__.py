"""One module per subcommand. Its `run_command` takes the options and returns the exit status."""
