"""Each use case once. An action checks, does, and returns what happened. It knows nothing of Slack."""
