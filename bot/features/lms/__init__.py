"""Work from Canvas or Moodle, and grades back to them."""
