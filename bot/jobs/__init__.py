"""Durable jobs: their names, the runner, the queues, and jobs that wait for an outage to end."""
