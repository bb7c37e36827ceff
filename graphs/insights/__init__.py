"""What a class most needs taught again, from the reviews of its essays."""
