"""The rules of a class, which Slack and the command line share. Only this package writes grades."""
