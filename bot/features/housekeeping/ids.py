"""The id of this feature's job. Its value is stored data, and never changes."""

from bot.jobs.names import JobName


class HousekeepingJob(JobName):
    HOUSEKEEPING = "housekeeping"
