"""Documents, records, checkpoints and the course library."""

import os

# These libraries read their switches on import, so telemetry is turned off before any of them loads.
os.environ.update(ORT_DISABLE_TELEMETRY="1", ANONYMIZED_TELEMETRY="False", HF_HUB_DISABLE_TELEMETRY="1")
