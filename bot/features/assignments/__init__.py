"""Setting and announcing an assignment."""
