"""A folder for each feature. A listener checks the sender, then opens a form or enqueues a job, and acknowledges."""
