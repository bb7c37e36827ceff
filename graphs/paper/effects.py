"""Checking each effect that a model proposes against its sentence, since the same words can state its opposite."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from graphs.clients.model import ModelSession
from graphs.paper.asking import PACKAGE, ask_each
from graphs.paper.paper_text import PaperText
from graphs.paper.proposal import Extraction, ProposedLink
from graphs.paper.vocabulary import EFFECTS, relation_of
from graphs.prompts import prompt, tagged

EFFECTS_A_CALL = 40


class EffectCheck(BaseModel):
    number: int
    stated: bool


class EffectChecks(BaseModel):
    checks: list[EffectCheck]


@dataclass(frozen=True)
class Checked:
    proposal: Extraction  # with only the effects that their sentences state
    refuted: list[ProposedLink]
    errors: list[str]


def check_effects(session: ModelSession, paper: PaperText, proposal: Extraction) -> Checked:
    """Has the model read each effect beside its sentence. One that it does not confirm is left out."""
    effects = [
        link
        for link in dict.fromkeys(proposal.relationships)
        if relation_of(link.type)[0] in EFFECTS and paper.document.sentence(link.sentence)
    ]
    batches = [effects[start : start + EFFECTS_A_CALL] for start in range(0, len(effects), EFFECTS_A_CALL)]
    answers = ask_each(session, EffectChecks, [(prompt(PACKAGE, "effects"), _listed(b, paper)) for b in batches])
    stated = {
        batch[check.number - 1]: check.stated
        for batch, reply in zip(batches, answers.replies, strict=True)
        for check in (reply.checks if reply else [])
        if 1 <= check.number <= len(batch)
    }
    dropped = {link for link in effects if not stated.get(link)}
    confirmed = {worded(link) for link in stated if stated[link]}  # by any of its sentences
    unchecked = len(effects) - len(stated)
    cause = "; ".join(answers.errors) or "the model passed over them"
    return Checked(
        Extraction(entities=proposal.entities, relationships=[r for r in proposal.relationships if r not in dropped]),
        refuted=[link for link in stated if worded(link) not in confirmed],
        errors=[f"effects were left out unchecked ({unchecked}), since {cause}"] if unchecked else [],
    )


def worded(link: ProposedLink) -> str:
    """Returns a relationship as the finished graph would state it."""
    kind, turned = relation_of(link.type)
    source, target = (link.target, link.source) if turned else (link.source, link.target)
    return f"{source} → {kind} → {target}"


def _listed(links: Sequence[ProposedLink], paper: PaperText) -> str:
    document = paper.document

    def entry(number: int, link: ProposedLink) -> str:
        sentence = document.sentences[link.sentence - 1]
        return f"[{number}] {worded(link)}\n{document.passage(sentence.start, sentence.end)}"

    return tagged("effects", "\n\n".join(entry(*pair) for pair in enumerate(links, 1)))
