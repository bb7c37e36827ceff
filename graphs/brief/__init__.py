"""Cited briefs: a question answered from the library and the web, through a writer and a red team."""

from graphs.brief.graph import build
from graphs.brief.result import Brief, brief_of
from graphs.brief.state import BriefContext, BriefSentence

__all__ = ["Brief", "BriefContext", "BriefSentence", "brief_of", "build"]
