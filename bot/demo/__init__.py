"""The example class that `rubricate demo` opens on, and the recorded replies that play its model."""
