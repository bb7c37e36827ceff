"""One module for each kind of file, with a `parse(name, data, limits)`. They run in a child process."""
