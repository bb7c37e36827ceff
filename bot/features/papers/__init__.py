"""A paper's digest and graph, and questions about it."""
