"""Reading photos and scans with the model."""
