"""Everything that faces a person: Slack, the command line and the files that they receive."""
