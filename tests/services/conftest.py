import pytest

from tests.support.readings import tavily, web
from tests.support.tls import make_certificate

__all__ = ["tavily", "web"]


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    slack = ("slack.com", "*.slack.com", "slack-gov.com", "*.slack-gov.com", "slack-files.com", "*.slack-edge.com")
    return make_certificate(tmp_path_factory.mktemp("tls"), *slack, "notslack.com")
