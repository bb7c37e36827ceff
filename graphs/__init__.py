"""The workflows. They return data and know nothing of Slack."""
