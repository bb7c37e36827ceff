"""Scripted replies for the fact checker and briefs, worked out from each prompt."""

import re

from bot.demo.fact_replies import FACT_REPLIES, inside, lines, passage_grades

FACT_SCHEMAS = tuple(FACT_REPLIES)


def script_facts(server):
    for schema, reply in FACT_REPLIES.items():
        server.on(schema, reply)


def script_brief(server):
    server.on("PassageGrades", passage_grades)
    server.on("FurtherSearches", {"searches": []})
    server.on("BriefDraft", brief_draft)
    server.on("BriefAudit", brief_audit)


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
