"""How much of a class's prompts a server could take from its cache: python -m benchmarks.shared_prefixes

Thirty real first drafts of one assignment are reviewed by a scripted model, with one reading in the library.
"""

import os
import tempfile
from pathlib import Path

from benchmarks.letters import READING, review_of
from benchmarks.letters_drafts import Draft, argrewrite, sefora
from benchmarks.scratch import scratch_services
from bot.settings import Settings
from tests.support.essay_replies import script_essay
from tests.support.model_server import ModelServer

CLASS = 30


def share_sent_before(drafts: list[Draft]) -> float:
    with ModelServer() as model, tempfile.TemporaryDirectory() as folder:
        script_essay(model)
        with scratch_services(Settings.model_construct(openai_base_url=model.url)) as services:
            services.library.add_file(READING.name, READING.read_bytes(), owner="teacher")
            for draft in drafts:
                review_of(draft, Path(folder), services)
    prompts = ["".join(message["content"] for message in call.body["messages"]) for call in model.calls]
    sent_before = (
        max((len(os.path.commonprefix([prompt, earlier])) for earlier in prompts[:number]), default=0)  # noqa: RUF071
        for number, prompt in enumerate(prompts)
    )
    return sum(sent_before) / sum(map(len, prompts))


if __name__ == "__main__":
    for name, drafts in (("SEFORA", sefora("b1-c1-c2", "e2")), ("ArgRewrite", argrewrite(odd=True))):
        written = [draft for draft in drafts if draft.text.strip()][:CLASS]
        print(f"{name}, {len(written)} drafts: {share_sent_before(written):.0%} of the prompts' characters")
