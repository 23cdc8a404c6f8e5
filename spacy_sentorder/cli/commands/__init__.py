"""The subcommands and their options. Each imports its work when run, so that --help is quick."""
