"""Scripted replies for the fact checker, worked out from each prompt.

A claim is a sentence with a digit. A passage is relevant when it has most of the claim's words. It supports the claim
when it has the claim's numbers too, and contradicts it when it has other numbers.
"""

import re
from collections.abc import Callable
from typing import Any

from storage.text.stems import stems

_Reply = dict[str, Any]


def each(reply: _Reply | Callable[[str], _Reply]) -> Callable[[str], _Reply]:
    """A batch's reply, from one claim's: a dict, or a function of that claim's part of the prompt."""

    def batch(prompt: str) -> _Reply:
        cases = re.findall(r"^Claim (\d+)\n(<claim>.*?</passages>)", prompt, re.MULTILINE | re.DOTALL)
        return {"claims": [{"claim": int(n), **(reply(case) if callable(reply) else reply)} for n, case in cases]}

    return batch


def essay_claims(prompt: str) -> _Reply:
    only = re.search(r"of the essay only: ([\d, ]+)", prompt)
    return {
        "claims": [
            {"sentence": number, "claim": text}
            for number, text in lines(prompt, "essay").items()
            if _numbers(text) and (not only or str(number) in only[1].split(", "))
        ]
    }


def passage_grades(prompt: str, tag: str = "query") -> _Reply:
    shares = {number: _share(inside(prompt, tag), text) for number, text in lines(prompt, "passages").items()}
    return {
        "relevant": [number for number, share in shares.items() if share >= 0.6],
        "partly_relevant": [number for number, share in shares.items() if 0.4 <= share < 0.6],
    }


def claim_verdict(prompt: str) -> _Reply:
    claim = inside(prompt, "claim")
    about = {number: text for number, text in lines(prompt, "passages").items() if _share(claim, text) >= 0.6}
    pro = [number for number, text in about.items() if _numbers(claim) <= _numbers(text)]
    contra = [number for number, text in about.items() if number not in pro and _numbers(text)]
    verdict = "disputed" if pro and contra else "supported" if pro else "refuted" if contra else "unverified"
    reason = f"The source gives {'another' if contra else 'the same' if pro else 'no such'} figure."
    return {"reason": reason, "supporting": pro, "contradicting": contra, "verdict": verdict}


def _second_opinion(case: str) -> _Reply:
    sides = claim_verdict(case)
    return {
        "meaning": inside(case, "claim"),
        "same_subject": True,
        "confirmed_by": sides["supporting"],
        "contradicted_by": sides["contradicting"],
    }


def inside(prompt: str, tag: str) -> str:
    return str(re.findall(rf"<{tag}>\n(.*?)\n</{tag}>", prompt, re.DOTALL)[0])


def lines(prompt: str, tag: str) -> dict[int, str]:
    return {int(number): text for number, text in re.findall(r"^\[(\d+)\] (.*)", inside(prompt, tag), re.MULTILINE)}


def _numbers(text: str) -> set[str]:
    return set(re.findall(r"\d+(?:[.,]\d+)*", text))


def _share(query: str, text: str) -> float:
    words = {stem for stem in stems(query) if stem.isalpha()}
    return len(words.intersection(stems(text))) / max(len(words), 1)


FACT_REPLIES: dict[str, Callable[[str], _Reply]] = {
    "EssayClaims": essay_claims,
    "ClaimGrades": each(lambda case: passage_grades(case, "claim")),
    "ClaimVerdicts": each(claim_verdict),
    "SecondOpinions": each(_second_opinion),
}
