"""People who use the app through the sandbox. Every wait that runs out fails with what they saw."""

from bot.features.home.ids import HomeAction
from bot.sandbox import transcript
from bot.sandbox.actor import Actor
from bot.sandbox.limits import options_of
from bot.sandbox.slack_objects import SlackError, controls

TIMEOUT = 30


def unhurried(monkeypatch):
    """Lift Slack's three seconds: speed is for the benchmarks to judge."""
    for limit in ("delivery.ACK_SECONDS", "api.views.TRIGGER_SECONDS"):
        monkeypatch.setattr(f"bot.sandbox.{limit}", TIMEOUT)


class Workspace:
    def __init__(self, sandbox):
        self.sandbox = sandbox
        self.student, self.classmate = Person(self, "USTUDENT1"), Person(self, "USTUDENT2")
        self.teacher, self.other_teacher = Person(self, "UTEACHER1"), Person(self, "UTEACHER2")

    def add_student(self, name, **details):
        return Person(self, self.sandbox.add_user(name, **details))

    def wait_until(self, fn, timeout=TIMEOUT, what="a condition", seen=None):
        __tracebackhide__ = True
        try:
            return self.sandbox.wait_until(fn, timeout)
        except TimeoutError:
            raise self.failure(f"Waited {timeout} s for {what}.", seen) from None

    def failure(self, what, seen=None):
        refused = [f"{call.method}: {call.error}" for call in self.sandbox.calls if call.error]
        parts = {
            "Seen": seen() if seen else self.transcript(list(self.sandbox.channels))[-6000:],
            "Refused calls": "\n".join(refused[-10:]),
            "Invalid payloads": "\n".join(self.sandbox.violations[-10:]),
        }
        return AssertionError("\n\n".join([what, *(f"--- {name}\n{text}" for name, text in parts.items() if text)]))

    def transcript(self, channels, viewer=None):
        return "\n\n".join(
            f"== {channel} {thread[0].ts}\n{transcript.transcript(self.sandbox, thread)}"
            for channel in channels
            for thread in self.sandbox.threads(channel, viewer)
        )


class Shown:
    """A live look at a message or a view."""

    def __init__(self, workspace, raw):
        self.workspace, self.raw = workspace, raw

    @property
    def blocks(self):
        return self.raw.blocks

    @property
    def buttons(self):
        """The labels of its buttons, then of those in the desk's menu."""
        return transcript.buttons(self.blocks) + [label for _, e in controls(self.blocks) for label in _in_menu(e)]

    def __eq__(self, other):
        return isinstance(other, Shown) and other.raw is self.raw

    def __hash__(self):
        return hash(self.raw)

    def __repr__(self):
        return f"<{type(self).__name__} {self.text!r} {self.buttons}>"


class View(Shown):
    @property
    def title(self):
        return self.raw.body["title"]["text"]

    @property
    def text(self):
        return transcript.blocks_text(self.workspace.sandbox, self.blocks)


class Message(Shown):
    def __init__(self, workspace, raw):
        super().__init__(workspace, raw)
        self.ts, self.channel, self.user, self.files = raw.ts, raw.channel, raw.user, raw.files
        self.thread = Thread(workspace, raw.channel, raw.root_ts)

    @property
    def text(self):
        return transcript.message_text(self.workspace.sandbox, self.raw)


class Thread:
    """What everyone in the channel sees of a thread, so no private notices."""

    def __init__(self, workspace, channel, ts):
        self.workspace, self.channel, self.ts = workspace, channel, ts

    @property
    def messages(self):
        return [Message(self.workspace, raw) for raw in self.workspace.sandbox.thread(self.channel, self.ts)]

    @property
    def bot_messages(self):
        return [message for message in self.messages if message.raw.from_bot]

    @property
    def text(self):
        return transcript.transcript(self.workspace.sandbox, self.workspace.sandbox.thread(self.channel, self.ts))

    def wait_for(self, substring, timeout=TIMEOUT):
        """The latest of the bot's messages that holds these words."""
        __tracebackhide__ = True
        return self._wait(lambda: _latest(self.bot_messages, substring), timeout, repr(substring))

    def wait_for_file(self, suffix, timeout=TIMEOUT):
        __tracebackhide__ = True

        def latest():
            files = [file for message in self.bot_messages for file in message.files if file.name.endswith(suffix)]
            return files and files[-1]

        return self._wait(latest, timeout, f"a {suffix} file")

    def _wait(self, fn, timeout, what):
        __tracebackhide__ = True
        return self.workspace.wait_until(fn, timeout, f"{what} in the thread", lambda: self.text)


class Person:
    def __init__(self, workspace, id):
        self.workspace, self.id = workspace, id
        self._sandbox, self._actor = workspace.sandbox, Actor(workspace.sandbox, id)
        self.name, self.dm_channel = self._actor.user.name, self._actor.user.dm_channel
        self._notices_read = 0

    def dm(self, text="", files=()):
        return self.say(self.dm_channel, text, files)

    def say(self, channel, text="", files=(), mention=False):
        return Thread(self.workspace, channel, self._actor.send(text, files, channel, mention=mention).ts)

    def reply(self, thread, text="", files=(), mention=False):
        return Message(self.workspace, self._actor.send(text, files, thread.channel, thread.ts, mention))

    def command(self, command, text="", channel=None):
        """The text that the acknowledgement carried."""
        self._leave_forms()
        answer = self._do(self._actor.command, command, text, channel)
        return Message(self.workspace, answer).text if answer else ""

    def click(self, shown, label, nth=0):
        """Press a button, or choose it from the desk's menu."""
        __tracebackhide__ = True
        self._use(shown, label, nth, lambda e: label in ([e["text"]["text"]] if e["type"] == "button" else _in_menu(e)))

    def choose(self, shown, option_label, nth=0):
        __tracebackhide__ = True
        self._use(shown, option_label, nth, lambda e: any(o["text"]["text"] == option_label for o in options_of(e)))

    @property
    def form(self):
        __tracebackhide__ = True
        return View(self.workspace, self._wait(lambda: self._actor.modal, "a form"))

    @property
    def has_form(self):
        return self._actor.modal is not None

    def submit(self, values=None):
        """Fill in inputs by label or block id, and submit. Returns the errors by block id."""
        __tracebackhide__ = True
        values = values or {}

        def ready():
            """A placeholder may be open still, with the real form on its way."""
            modal = self._actor.modal
            return modal and "submit" in modal.body and values.keys() <= _inputs(modal).keys() and modal

        inputs = _inputs(self._wait(ready, f"a form to submit with {list(values)}", timeout=10))
        return self._do(self._actor.submit, {inputs[name]: value for name, value in values.items()})

    def cancel(self):
        self._do(self._actor.close_modal)

    def open_home(self):
        __tracebackhide__ = True
        homes = self._sandbox.homes
        before = homes[self.id].hash if self.id in homes else None
        self._actor.open_tab("home")
        self._wait(lambda: self.id in homes and homes[self.id].hash != before, "the Home tab")
        return View(self.workspace, homes[self.id])

    def last_private_notice(self, timeout=TIMEOUT):
        """The text of the latest notice that only this person sees, once there is an unread one."""
        __tracebackhide__ = True
        return self.last_private_message(timeout).text

    def last_private_message(self, timeout=TIMEOUT):
        """The same notice as a message, to click its buttons."""
        __tracebackhide__ = True
        notices = self._sandbox.notices[self.id]
        self._wait(lambda: len(notices) > self._notices_read, "a private notice", timeout)
        self._notices_read = len(notices)
        return Message(self.workspace, notices[self._notices_read - 1])

    def messages(self, channel=None):
        """The bot's messages that this person sees in a channel and its threads, oldest first."""
        threads = self._sandbox.threads(self._actor.channel(channel).id, self.id)
        found = [Message(self.workspace, raw) for thread in threads for raw in thread if raw.from_bot]
        return sorted(found, key=lambda message: message.ts)

    def wait_for(self, substring, channel=None, timeout=TIMEOUT):
        __tracebackhide__ = True
        return self._wait(lambda: _latest(self.messages(channel), substring), repr(substring), timeout)

    def everything_seen(self):
        channels = [channel.id for channel in list(self._sandbox.channels.values()) if self.id in channel.members]
        views = [View(self.workspace, view) for view in (self._sandbox.homes.get(self.id), self._actor.modal) if view]
        shown = [f"== {view.raw.body['type']}\n{view.text}\n{view.buttons}" for view in views]
        return "\n\n".join([self.workspace.transcript(channels, self.id), *shown])

    def _use(self, shown, label, nth, matches):
        __tracebackhide__ = True
        found = [(block, element) for block, element in controls(shown.blocks) if matches(element)]
        if not -len(found) <= nth < len(found):
            raise self.workspace.failure(f"There is no {label!r} to use (nth={nth}).", lambda: repr(shown))
        if shown.raw not in self._sandbox.modals[self.id]:
            self._leave_forms()
        block, element = found[nth]
        self._do(self._actor.act, shown.raw, block["block_id"], element["action_id"], label)

    def _leave_forms(self):
        """Nothing behind a modal can be used until it is closed."""
        while self.has_form:
            self.cancel()

    def _do(self, action, *args):
        __tracebackhide__ = True
        try:
            return action(*args)
        except SlackError as error:
            raise self.workspace.failure(f"{self.name} got the error {error.name}.", self.everything_seen) from None

    def _wait(self, fn, what, timeout=TIMEOUT):
        __tracebackhide__ = True
        return self.workspace.wait_until(fn, timeout, f"{self.name} to see {what}", self.everything_seen)


def _in_menu(element):
    return [option["text"]["text"] for option in element["options"]] if element["action_id"] == HomeAction.MORE else []


def _latest(messages, substring):
    return next((message for message in reversed(messages) if substring in message.text), None)


def _inputs(modal):
    blocks = [block for block in modal.blocks if block["type"] == "input"]
    return {name: block["block_id"] for block in blocks for name in (block["label"]["text"], block["block_id"])}
