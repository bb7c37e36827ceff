"""Talking to Slack: calls that wait their turn, posts that happen once, downloads and roles."""
