import io
import shutil

import httpx
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests.bot.sandbox.kit import actions, button, plain, section

needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
MARKUP = "<img src=x onerror=alert(1)> &amp; <b>"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, workspace):
    page, errors = browser.new_page(base_url=workspace.sandbox.url), []
    expect.set_options(timeout=15_000)
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert errors == []


def send(page, text):
    page.locator("#composer textarea").fill(text)
    page.locator("#composer textarea").press("Enter")


@needs_chromium
def test_a_student_sends_a_picture_and_uses_the_reply(page):
    picture = io.BytesIO()
    Image.new("RGB", (30, 20)).save(picture, "PNG")
    page.goto("/")
    expect(page.locator("#title")).to_have_text("Rubricate")
    upload = {"name": "<i>.png", "mimeType": "image/png", "buffer": picture.getvalue()}
    page.locator("#composer input[type=file]").set_input_files(upload)
    send(page, MARKUP)
    thread = page.locator("#thread")
    expect(thread).to_contain_text(f"Heard: {MARKUP}")
    expect(thread.get_by_alt_text("copy-<i>.png")).to_have_js_property("naturalWidth", 30)
    thread.get_by_label("Pick").select_option("Blue")
    expect(thread.locator(".private")).to_contain_text("Psst: blue")
    thread.get_by_role("button", name="Finish").click()
    expect(thread.locator(".message", has_text="(edited)").locator(".content strong")).to_have_text("Finished")
    page.locator("[data-user=UTEACHER1]").click()
    expect(page.locator("[data-channel=CTEACHERS]")).to_be_visible()
    expect(page.locator(".message")).to_have_count(0)


@needs_chromium
def test_a_form_is_filled_in_on_a_phone(page, heard):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto("/?as=UTEACHER1&tab=home")
    page.locator("#home").get_by_role("button", name="Open").click()
    form = page.locator("#modal")
    form.get_by_label("Due").fill("2030-01-01T19:00")
    form.get_by_label("Essay").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"abc"})
    form.get_by_label("Logic").check()
    form.get_by_label("Where").select_option("#class")
    for title, shown in (("", "required field"), ("bad", "Choose a better title."), ("push", "Nearly there")):
        form.get_by_label("Title").fill(title)
        page.locator("#modal-submit").click()
        expect(form).to_contain_text(shown)
    page.locator("#modal-close").click()
    form.get_by_label("Title").fill("Cars")
    page.locator("#modal-submit").click()
    expect(form).to_be_hidden()
    values = {id: block[id] for id, block in heard[-1]["view"]["state"]["values"].items()}
    assert values["due"]["selected_date_time"] == 1893542400  # 19:00 in New York.
    assert values["essay"]["files"][0]["size"] == 3
    assert values["extras"]["selected_options"][0]["value"] == "logic"
    assert (values["where"]["selected_conversation"], values["notes"]["value"]) == ("CCLASS", "As before")
    assert page.evaluate("document.documentElement.scrollWidth") == 375


@needs_chromium
def test_formatting_links_confirmations_and_commands(page, client, heard):
    case = client.chat_postMessage(channel="CTEACHERS", text="The case")
    link = client.chat_getPermalink(channel="CTEACHERS", message_ts=case["ts"])["permalink"]
    confirm = {"title": plain("Sure?"), "text": plain("No way back"), "confirm": plain("Yes"), "deny": plain("No")}
    text = f"*<@USTUDENT1>* in <#CCLASS>, a_b_c <!date^0^{{date_num}}|then> <javascript:x|run> <{link}|see>\n>_so_ `*`"
    client.chat_postMessage(
        channel="CCLASS", text="News", blocks=[section(text), actions(button("Whisper", confirm=confirm))]
    )
    page.goto("/?as=UTEACHER1&channel=CCLASS")
    messages = page.locator("#messages")
    expect(messages).to_contain_text("@Student One in #class, a_b_c 1969-12-31 run see")
    expect(messages.locator("blockquote em")).to_have_text("so")
    expect(messages.locator("a")).to_have_text(["see"])
    for answer in ("no", "yes"):
        messages.get_by_role("button", name="Whisper").click()
        page.locator(f"#confirm-{answer}").click()
    expect(messages).to_contain_text("Psst")
    assert sum(body.get("type") == "block_actions" for body in heard) == 1
    send(page, "/echo hello")
    expect(messages).to_contain_text("You said hello")
    messages.get_by_role("link", name="see").click()
    expect(page.locator("#thread")).to_contain_text("The case")


def test_a_file_is_a_download_for_those_who_can_see_it(sandbox):
    message = sandbox.send("USTUDENT1", "mine", [("essay.html", b"<h1>Hi</h1>"), ("chart.svg", b"<svg/>")])
    with httpx.Client(base_url=sandbox.url) as web:
        for file in message.files:
            got = web.get(f"page/files/{file.id}?as=USTUDENT1")
            assert (got.content, got.headers["content-type"]) == (file.data, "application/octet-stream")
            assert web.get(f"page/files/{file.id}?as=UTEACHER1").status_code == 404
        assert web.get("page/state?as=UTEACHER1&channel=DSTUDENT1").json()["threads"] == []


def test_another_site_cannot_use_the_page(sandbox):
    assert httpx.get(sandbox.url, headers={"host": "example.org"}).status_code == 403
    assert httpx.post(f"{sandbox.url}page/act?as=USTUDENT1", data={"kind": "send"}).status_code == 415
