"""Pure functions from a result and its audience to Block Kit."""
