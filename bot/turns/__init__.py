"""What each job does. A turn can always be run again: it finds what it already did, and does the rest."""
