"""Finding where a writer says that they are being harmed, or may harm themselves. See docs/concerns.md."""
