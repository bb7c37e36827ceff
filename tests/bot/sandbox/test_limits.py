import pytest

from bot.sandbox.limits import message_errors, notified, view_errors
from bot.sandbox.rates import Buckets, Rate
from tests.bot.sandbox.kit import FORM, actions, button, field, modal, options, plain, section, select


def names(errors):
    return [error.partition(":")[0] for error in errors]


@pytest.mark.parametrize(
    ("blocks", "most"),
    [
        (lambda n: [section("x")] * n, 50),
        (lambda n: [section("x" * n)], 3000),
        (lambda n: [{"type": "section", "fields": [plain("x")] * n}], 10),
        (lambda n: [{"type": "section", "fields": [plain("x" * n)]}], 2000),
        (lambda n: [{"type": "header", "text": plain("x" * n)}], 150),
        (lambda n: [{"type": "context", "elements": [plain("x")] * n}], 10),
        (lambda n: [actions(*(button(str(i)) for i in range(n)))], 25),
        (lambda n: [actions(button("x" * n))], 75),
        (lambda n: [actions(button("x", value="x" * n))], 2000),
        (lambda n: [actions(button("x", action_id="x" * n))], 255),
        (lambda n: [actions(select("pick", *map(str, range(n))))], 100),
        (lambda n: [actions(select("pick", "x" * n))], 75),
        (
            lambda n: [
                actions(button("x", confirm=dict.fromkeys(("title", "text", "confirm", "deny"), plain("x" * n))))
            ],
            30,
        ),
        (lambda n: [section("x") | {"block_id": "same"}] * n, 1),
        (lambda n: [actions(*[button("Same")] * n)], 1),
    ],
)
def test_each_limit_is_exact(blocks, most):
    assert message_errors("x", blocks(most)) == []
    assert set(names(message_errors("x", blocks(most + 1)))) == {"invalid_blocks"}


@pytest.mark.parametrize(
    "block",
    [
        section(""),
        actions(),
        {"type": "section", "text": "bare"},
        {"type": "header", "text": {"type": "mrkdwn", "text": "x"}},
        {"type": "sections"},
        {"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": [{"type": "text", "text": ""}]}]},
        actions(button("x", style=None)),
        actions(select("pick", "Red") | {"initial_option": options("Blue")[0]}),
        field("Essay", "file_input"),
    ],
)
def test_a_malformed_block_is_invalid(block):
    assert set(names(message_errors("x", [block]))) == {"invalid_blocks"}


def test_a_whole_message_has_limits():
    assert message_errors("x" * 4000, [section("x" * 2640)] * 5) == []
    assert names(message_errors("x" * 4001, [section("x" * 2641)] * 5)) == ["msg_blocks_too_long", "msg_too_long"]
    assert names(message_errors("", [])) == ["no_text"]


def test_views_have_limits():
    assert view_errors(FORM) == view_errors(modal("x" * 24, *[section("x")] * 100)) == []
    for view in (
        modal("x" * 25),
        modal("x", *[section("x")] * 101),
        modal("x", private_metadata="x" * 3001),
        modal("No submit", field("Title", "plain_text_input")),
        modal("x", field("Essay", "plain_text_input", max_length=3001), submit=plain("Send")),
        modal("x", field("Mark", "number_input", is_decimal_allowed=True, max_value=5), submit=plain("Send")),
        {"type": "home", "blocks": [{"type": "markdown", "text": "x"}]},
    ):
        assert names(view_errors(view)) == ["invalid_arguments"]
    assert names(view_errors({"type": "home", "blocks": [section("x" * 3000)] * 90})) == ["view_too_large"]


def test_who_is_notified():
    assert notified("<!channel> <@U1|one> <!subteam^S1> @here", []) == ["@channel", "U1", "S1"]
    assert notified("", [section("hello @here")]) == ["@here"]
    assert notified("", [{"type": "rich_text", "elements": [{"type": "user", "user_id": "U2"}]}]) == ["U2"]
    quiet = [
        section("@here", verbatim=True),
        section("&lt;@U1&gt; me@here.org"),
        {"type": "header", "text": plain("<!here>")},
    ]
    assert notified("&lt;!channel&gt;", quiet) == []


def test_the_floor_is_when_a_bucket_lets_the_last_call_through():
    rate, buckets, now = Rate(per_minute=50, burst=10), Buckets(), 0
    for _ in range(100):
        while wait := buckets.take({"method": rate}, now):
            now += wait
    assert now == pytest.approx(108) == rate.floor(100)
