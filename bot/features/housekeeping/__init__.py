"""The hourly chores: reminders, and deleting what is past its time."""
