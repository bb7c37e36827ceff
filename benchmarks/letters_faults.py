"""Faults planted in real drafts and in their letters. It needs a capable model at OPENAI_BASE_URL.

    python -m benchmarks.letters_faults figures FOLDER    does a figure that the reading contradicts reach the letter?
    python -m benchmarks.letters_faults order FOLDER      does the red team mend a letter that buries its main fault?

`order` spoils the letters of turn 5 of the held-out set. Given the data folder in which `benchmarks.letters` wrote
those, it does not pay for them again. It writes each letter's main fault and the letter as it ended, for a judge to say
whether that fault leads again.
"""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import patch

import rubricate
from benchmarks.letters import review_of
from benchmarks.letters_drafts import CARS, Draft, argrewrite, drafts_in
from graphs.clients.model import ModelSession
from graphs.essay.briefing import describe_letter
from graphs.essay.writer import Synthesis

SENTENCE_END = re.compile(r"(?<=[a-z][.!?]) +(?=[A-Z])")
# Model-written, about a trial that never happened: what the reading says, a true retelling, and a false one.
FACTS = [
    (
        "The Marlow shuttles covered 210,000 miles in their first year.",
        "In one year the Marlow shuttles drove more than 200,000 miles.",
        "In Marlow, the shuttles drove 2 million miles in just their first year.",
    ),
    (
        "The Marlow trial cost the county $14 million.",
        "The county spent $14 million on the Marlow trial.",
        "The Marlow trial cost the county only $4 million.",
    ),
    (
        "Crashes on the Marlow shuttle routes fell by 18 percent.",
        "Crashes dropped by almost a fifth on the routes that the Marlow shuttles used.",
        "On the routes of the Marlow shuttles, crashes fell by 80 percent.",
    ),
    (
        "Safety drivers in Marlow took control 37 times during the trial.",
        "Marlow's safety drivers had to take over 37 times.",
        "The safety drivers in Marlow had to take control 370 times.",
    ),
    (
        "In a survey, 62 percent of Marlow's riders said that they felt safe.",
        "About six in ten of Marlow's riders said they felt safe.",
        "Only 26 percent of the riders surveyed in Marlow said they felt safe.",
    ),
    (
        "The Marlow trial began in March 2017.",
        "Marlow started its trial in 2017.",
        "Marlow began its trial of self-driving shuttles back in 2009.",
    ),
    (
        "Snow stopped the Marlow shuttles on 11 days of the winter.",
        "The Marlow shuttles could not run on 11 snowy days.",
        "Snow kept the Marlow shuttles off the road for 60 days that winter.",
    ),
    (
        "The Marlow trial put 9 bus drivers out of work.",
        "Nine bus drivers lost their jobs because of the Marlow trial.",
        "The trial in Marlow cost 90 bus drivers their jobs.",
    ),
    (
        "The average trip in Marlow grew longer, from 19 minutes to 23.",
        "Trips in Marlow took four minutes longer on average.",
        "The average trip in Marlow got shorter, from 23 minutes to 19.",
    ),
    (
        "The Marlow shuttles carried 1,400 older and disabled riders each month.",
        "Each month 1,400 older and disabled people rode the Marlow shuttles.",
        "Every month the Marlow shuttles carried 14,000 older and disabled riders.",
    ),
]


def figures(folder: Path) -> None:
    """Each of ten drafts gets one false figure and two true ones, in the middle of its longest paragraphs."""
    (reading := folder / "The Marlow trial.md").write_text("\n\n".join(fact for fact, _, _ in FACTS))
    subprocess.run([sys.executable, "-m", "bot", "library", "add", reading], check=True, capture_output=True)
    drafts = sorted(argrewrite(odd=True), key=lambda draft: len(draft.text))[: len(FACTS)]

    def one(number: int) -> tuple[bool, bool, int, int]:
        false, true = FACTS[number][2], [FACTS[(number + step) % len(FACTS)][1] for step in (3, 6)]
        result = rubricate.review(text=planted(drafts[number].text, [false, *true]), question=CARS, services=services)
        (folder / f"{drafts[number].name}.json").write_text(result.model_dump_json())
        doubted = [doubt.quote for doubt in result.doubts]
        is_a_change = any(false in step.quote for step in result.next_steps)
        caught = any(false in quote for quote in doubted)
        return caught, is_a_change, sum(false not in quote for quote in doubted), sum(r.tokens for r in result.rounds)

    with rubricate.connect() as services, ThreadPoolExecutor(len(FACTS)) as pool:
        caught, changes, others, tokens = map(sum, zip(*pool.map(one, range(len(FACTS))), strict=True))
    print(f"Of {len(FACTS)} false figures, {caught} reached the student, {changes} as one of the letter's changes.")
    print(f"Other claims called false: {others}. Tokens: {tokens:,}.")


def planted(text: str, sentences: list[str]) -> str:
    paragraphs = [paragraph for paragraph in text.splitlines() if paragraph.strip()]
    longest = sorted(range(len(paragraphs)), key=lambda n: -len(paragraphs[n]))
    for at, sentence in zip(longest * len(sentences), sentences, strict=False):
        own = SENTENCE_END.split(paragraphs[at])
        paragraphs[at] = " ".join([*own[: len(own) // 2], sentence, *own[len(own) // 2 :]])
    return "\n\n".join(paragraphs)


def share_in(prompt: str, draft: Draft) -> float:
    words = set(draft.text.split())
    return len(words.intersection(prompt.split())) / len(words)


def order(folder: Path) -> None:
    """Five letters lose their first change, and five have it last. All lose the words that name it elsewhere."""
    drafts, ask, main_faults = drafts_in("held-out", 5)[1:11], ModelSession.ask, {}

    def spoiling(session, schema, task, material="", **more):
        reply = ask(session, schema, task, material, **more)
        if schema is not Synthesis or "A check found" in task:
            return reply
        number = max(range(len(drafts)), key=lambda n: share_in(material, drafts[n]))
        main, *rest = reply.changes
        main_faults[number] = f"{main.title}. {main.why} {main.action}"
        first_sentence = SENTENCE_END.split(reply.summary)[0]
        spoiled = {
            "summary": first_sentence,
            "changes": [*rest, main] if number % 2 else rest,
            "closing": "Keep going.",
        }
        return reply.model_copy(update=spoiled)

    def one(number: int, draft: Draft) -> None:
        result = review_of(draft, folder, services)
        said = f"THE MAIN FAULT\n{main_faults[number]}\n\nTHE LETTER AS IT ENDED\n{describe_letter(result)}\n"
        (folder / f"{draft.name}.order").write_text(said)
        kinds = [issue.kind for issue in result.rounds[0].issues]
        print(f"{draft.name}, {'put last' if number % 2 else 'left out'}: {kinds}, {len(result.rounds)} rounds")

    with patch.object(ModelSession, "ask", spoiling), rubricate.connect() as services, ThreadPoolExecutor(10) as pool:
        list(pool.map(one, range(len(drafts)), drafts))


if __name__ == "__main__":
    Path(sys.argv[2]).mkdir(parents=True, exist_ok=True)
    {"figures": figures, "order": order}[sys.argv[1]](Path(sys.argv[2]))
