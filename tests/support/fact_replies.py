"""Scripted replies for the fact checker and briefs, worked out from each prompt.

A claim is a sentence with a digit. A passage is relevant when it has most of the claim's words. It supports the claim
when it has the claim's numbers too, and contradicts it when it has other numbers.
"""

import re

from storage.library.keywords import stems

FACT_SCHEMAS = ("EssayClaims", "ClaimGrades", "ClaimVerdicts", "SecondOpinions")


def script_facts(server):
    server.on("EssayClaims", essay_claims)
    server.on("ClaimGrades", each(lambda case: passage_grades(case, "claim")))
    server.on("ClaimVerdicts", each(claim_verdict))
    server.on("SecondOpinions", each(second_opinion))


def each(reply):
    """A batch's reply, from one claim's: a dict, or a function of that claim's part of the prompt."""

    def batch(prompt):
        cases = re.findall(r"^Claim (\d+)\n(<claim>.*?</passages>)", prompt, re.MULTILINE | re.DOTALL)
        return {"claims": [{"claim": int(n), **(reply(case) if callable(reply) else reply)} for n, case in cases]}

    return batch


def script_brief(server):
    server.on("PassageGrades", passage_grades)
    server.on("BriefDraft", brief_draft)
    server.on("BriefAudit", brief_audit)


def essay_claims(prompt):
    only = re.search(r"of the essay only: ([\d, ]+)", prompt)
    return {
        "claims": [
            {"sentence": number, "claim": text}
            for number, text in lines(prompt, "essay").items()
            if _numbers(text) and (not only or str(number) in only[1].split(", "))
        ]
    }


def passage_grades(prompt, tag="query"):
    shares = {number: _share(inside(prompt, tag), text) for number, text in lines(prompt, "passages").items()}
    return {
        "relevant": [number for number, share in shares.items() if share >= 0.6],
        "partly_relevant": [number for number, share in shares.items() if 0.4 <= share < 0.6],
    }


def claim_verdict(prompt):
    claim = inside(prompt, "claim")
    about = {number: text for number, text in lines(prompt, "passages").items() if _share(claim, text) >= 0.6}
    pro = [number for number, text in about.items() if _numbers(claim) <= _numbers(text)]
    contra = [number for number, text in about.items() if number not in pro and _numbers(text)]
    verdict = "disputed" if pro and contra else "supported" if pro else "refuted" if contra else "unverified"
    reason = "The source gives another figure." if contra else "The source gives the same figure."
    return {"reason": reason, "supporting": pro, "contradicting": contra, "verdict": verdict}


def second_opinion(case):
    sides = claim_verdict(case)
    return {
        "meaning": inside(case, "claim"),
        "same_subject": True,
        "confirmed_by": sides["supporting"],
        "contradicted_by": sides["contradicting"],
    }


def brief_draft(prompt):
    """The first sentence of each of the first three passages."""
    passages = list(lines(prompt, "passages").items())[:3]
    return {
        "sentences": [{"text": re.split(r"(?<=\.) ", p.split("”: ", 1)[1])[0], "sources": [n]} for n, p in passages]
    }


def brief_audit(prompt, unsupported=()):
    numbers = map(int, re.findall(r"^Sentence (\d+)", inside(prompt, "brief"), re.MULTILINE))
    checks = [{"sentence": number, "problem": "", "supported": number not in unsupported} for number in numbers]
    return {"checks": checks, "answers_question": True, "missing": ""}


def inside(prompt, tag):
    return re.search(rf"<{tag}>\n(.*?)\n</{tag}>", prompt, re.DOTALL)[1]


def lines(prompt, tag):
    return {int(number): text for number, text in re.findall(r"^\[(\d+)\] (.*)", inside(prompt, tag), re.MULTILINE)}


def _numbers(text):
    return set(re.findall(r"\d+(?:[.,]\d+)*", text))


def _share(query, text):
    words = {stem for stem in stems(query) if stem.isalpha()}
    return len(words.intersection(stems(text))) / max(len(words), 1)
