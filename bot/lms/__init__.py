"""Work from Canvas or Moodle, and grades back to them, by the files that they give and take. It knows no Slack."""
