"""The fact checker: an essay's claims, checked against the library and the web."""

from graphs.claims import Claim, Evidence, FactReport
from graphs.facts.citations import citation_faults, resolve_citation
from graphs.facts.graph import check_facts
from graphs.facts.research import Research
from graphs.facts.verdicts import recheck

__all__ = [
    "Claim",
    "Evidence",
    "FactReport",
    "Research",
    "check_facts",
    "citation_faults",
    "recheck",
    "resolve_citation",
]
