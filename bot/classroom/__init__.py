"""The rules of a class, which Slack and the command line share: terms, standing, the gradebook."""
