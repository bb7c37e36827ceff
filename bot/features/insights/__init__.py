"""What to reteach: the faults that a class shares, for its teachers."""
