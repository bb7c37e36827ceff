"""The parsers and what they share. Each kind of file has a module with a `parse`, which runs in a child process."""
