import http.client
import time

import httpx
import pytest
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from bot.sandbox import Sandbox
from bot.sandbox.rates import POSTS, POSTS_IN_A_CHANNEL
from bot.sandbox.slack_objects import Ticket
from tests.bot.sandbox.kit import FORM, section
from tests.support.people import Workspace


def refusal(method, **args):
    with pytest.raises(SlackApiError) as caught:
        method(**args)
    return caught.value.response


def texts(sandbox, channel):
    return [message.text for thread in sandbox.threads(channel) for message in thread]


def test_tokens_and_scopes_are_checked(sandbox, client):
    assert refusal(WebClient("xoxb-wrong", base_url=sandbox.api_url).auth_test)["error"] == "invalid_auth"
    assert client.users_info(user="USTUDENT1")["user"]["profile"]["email"] == "student.one@example.org"
    sandbox.scopes = ["users:read", "channels:read"]
    assert client.auth_test().headers["x-oauth-scopes"] == "channels:read,users:read"
    assert "email" not in client.users_info(user="USTUDENT1")["user"]["profile"]
    assert refusal(client.chat_postMessage, channel="CCLASS", text="x")["needed"] == "chat:write"
    assert refusal(client.conversations_members, channel="CTEACHERS")["needed"] == "groups:read"
    assert (sandbox.calls[-1].method, sandbox.calls[-1].error) == ("conversations.members", "missing_scope")


def test_the_bot_posts_only_where_it_is(sandbox, client):
    hidden = sandbox.add_channel("hidden", private=True, bot=False)
    assert refusal(client.chat_postMessage, channel="CLOUNGE", text="x")["error"] == "not_in_channel"
    assert refusal(client.chat_postMessage, channel=hidden, text="x")["error"] == "channel_not_found"
    notice = {"channel": "CTEACHERS", "user": "USTUDENT1", "text": "x"}
    assert refusal(client.chat_postEphemeral, **notice)["error"] == "user_not_in_channel"
    dm = client.conversations_open(users="USTUDENT1")["channel"]["id"]
    assert client.chat_postMessage(channel="USTUDENT1", text="x")["channel"] == dm


def test_an_invalid_payload_is_refused_and_noted(sandbox, client):
    too_long = {"channel": "CCLASS", "text": "x", "blocks": [section("x" * 3001)]}
    assert refusal(client.chat_postMessage, **too_long)["error"] == "invalid_blocks"
    assert "3001" in sandbox.violations[0]
    ts = client.chat_postMessage(channel="CCLASS", text="x" * 4001)["ts"]
    assert refusal(client.chat_update, channel="CCLASS", ts=ts, text="y" * 4001)["error"] == "msg_too_long"
    assert texts(sandbox, "CCLASS") == ["x" * 4001]


def test_threads_are_read_back_in_pages_with_metadata(client):
    root = client.chat_postMessage(channel="CCLASS", text="root")["ts"]
    keyed = [{"event_type": "post", "event_payload": {"key": n}} for n in range(5)]
    stamps = [client.chat_postMessage(channel="CCLASS", thread_ts=root, text="x", metadata=m)["ts"] for m in keyed]
    client.chat_update(channel="CCLASS", ts=stamps[4], text="changed")
    thread = {"channel": "CCLASS", "ts": root, "oldest": stamps[1], "limit": 2}
    pages = [page["messages"] for page in client.conversations_replies(**thread, include_all_metadata=True)]
    assert [[m.get("metadata") for m in page] for page in pages] == [[None, keyed[2]], keyed[3:]]
    assert client.conversations_replies(**thread)["messages"][1]["metadata"] == {"event_type": "post"}
    assert [m["reply_count"] for m in client.conversations_history(channel="CCLASS")["messages"]] == [5]


def test_members_come_in_pages(sandbox, client):
    added = {sandbox.add_user(f"Student {n}") for n in range(150)}
    pages = [page["members"] for page in client.conversations_members(channel="CCLASS")]
    assert [len(page) for page in pages] == [100, 55]
    assert added < {*pages[0], *pages[1]}


def test_a_trigger_is_used_once_and_soon(sandbox, client):
    sandbox.tickets |= {"new": Ticket("USTUDENT1"), "old": Ticket("USTUDENT1", issued=time.monotonic() - 3.1)}
    view = client.views_open(trigger_id="new", view=FORM)["view"]
    errors = [refusal(client.views_open, trigger_id=id, view=FORM)["error"] for id in ("new", "old", "made up")]
    assert errors == ["exchanged_trigger_id", "expired_trigger_id", "invalid_trigger_id"]
    update = {"view_id": view["id"], "hash": view["hash"], "view": FORM}
    client.views_update(**update)
    assert refusal(client.views_update, **update)["error"] == "hash_conflict"


def test_a_response_url_is_used_five_times(sandbox):
    sandbox.tickets["id"] = Ticket("USTUDENT1", "CLOUNGE")
    with httpx.Client(base_url=sandbox.url) as web:
        assert [web.post("respond/id", json={"text": "x"}).status_code for _ in range(6)] == [200] * 5 + [404]
    assert len(sandbox.notices["USTUDENT1"]) == 5


def test_a_download_without_the_token_or_the_scope_is_a_sign_in_page(sandbox, client):
    file = client.files_info(file=sandbox.send("USTUDENT1", files=[("a.txt", b"essay")]).files[0].id)["file"]
    with httpx.Client(headers={"Authorization": f"Bearer {sandbox.bot_token}"}) as web:
        assert web.get(file["url_private"]).content == b"essay"
        anonymous = web.get(file["url_private"], headers={"Authorization": ""})
        sandbox.scopes = []
        for got in (anonymous, web.get(file["url_private"])):
            assert (got.status_code, got.headers["content-type"]) == (200, "text/html; charset=utf-8")


def test_a_burst_in_one_channel_is_limited(still_clock):
    with Sandbox(rate_limits=True) as sandbox:
        post = WebClient(sandbox.bot_token, base_url=sandbox.api_url).chat_postMessage
        for _ in range(POSTS_IN_A_CHANNEL.burst):
            post(channel="USTUDENT1", text="x")
        refused = refusal(post, channel="DSTUDENT1", text="x")
        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
        for n in range(POSTS.burst - POSTS_IN_A_CHANNEL.burst):
            post(channel=sandbox.add_user(f"Student {n}"), text="x")
        assert refusal(post, channel="CCLASS", text="x").status_code == 429


def test_only_a_hang_up_after_the_call_posts(sandbox, client):
    sandbox.fault = lambda method, args: args["text"]
    for fault in ("429", "500"):
        assert refusal(client.chat_postMessage, channel="CCLASS", text=fault).status_code == int(fault)
    with pytest.raises(http.client.RemoteDisconnected):
        client.chat_postMessage(channel="CCLASS", text="hang_up_after")
    client.timeout = 0.2
    with pytest.raises(TimeoutError):
        client.chat_postMessage(channel="CCLASS", text="silence")
    assert texts(sandbox, "CCLASS") == ["hang_up_after"]


def test_a_failed_upload_shares_nothing(sandbox, client):
    sandbox.fault = lambda method, args: "hang_up_after" if method == "upload" else None
    with pytest.raises(http.client.RemoteDisconnected):
        client.files_upload_v2(channel="CCLASS", filename="a.txt", content="x")
    assert sandbox.threads("CCLASS") == []


def test_a_person_can_invite_the_bot(sandbox, client):
    Workspace(sandbox).student.command("/invite", "@Rubricate", channel="CLOUNGE")
    assert client.chat_postMessage(channel="CLOUNGE", text="x")["ok"]


def test_a_notice_shows_in_a_thread_only_once_it_has_replies(sandbox, client):
    where = {"channel": "CCLASS", "thread_ts": sandbox.send("USTUDENT1", "root", channel="CCLASS").ts}
    client.chat_postEphemeral(user="USTUDENT1", text="early", **where)
    client.chat_postMessage(text="reply", **where)
    client.chat_postEphemeral(user="USTUDENT1", text="late", **where)
    assert [notice.text for notice in sandbox.notices["USTUDENT1"]] == ["late"]
    assert len(sandbox.violations) == 1
