"""Grouping a class's findings into themes. The model says which belong together; code counts and quotes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel

from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ModelError
from graphs.essay.topics import LESSONS
from graphs.insights.findings import Finding
from graphs.prompts import prompt, tagged
from graphs.review import excerpt

MOST_THEMES, FEWEST_EXCERPTS, MOST_EXCERPTS = 5, 2, 3
ESSAYS_A_CALL = 30
CHARACTERS_A_CALL = 90_000  # of findings, shared equally among the call's essays
_LONGEST_NOTE, _LONGEST_QUESTION = 240, 3000
_EXERCISE = "Show the excerpts, and have pairs find and mend the fault in each, then look for it in their own essays."

Essays = Sequence[Sequence[Finding]]  # each essay's findings, the weightiest first


class Members(BaseModel):
    findings: list[int]
    examples: list[int] = []


class NamedTheme(BaseModel):
    title: str
    findings: list[int]
    examples: list[int] = []
    advice: str


class ClassThemes(BaseModel):
    themes: list[NamedTheme]


class KnownTheme(Members):
    theme: int


class MoreFindings(BaseModel):
    themes: list[KnownTheme]


@dataclass
class Theme:
    """One fault that several students share."""

    title: str
    advice: str
    findings: list[Finding] = field(default_factory=list)
    examples: list[Finding] = field(default_factory=list)  # those of them that show it best

    @property
    def students(self) -> list[Finding]:
        """One finding for each student who has the fault."""
        return _one_for_each_essay(self.findings)

    @property
    def excerpts(self) -> list[str]:
        """Up to three passages, from different essays where that is possible.

        A passage that was not chosen as an example is used only to make up two.
        """
        chosen, others = [finding for finding in self.examples if finding.excerpt], _safest_first(self.findings)
        best = _distinct_excerpts(_one_for_each_essay(chosen))[:MOST_EXCERPTS]
        made_up = _distinct_excerpts([*_one_for_each_essay([*chosen, *others]), *others])[:FEWEST_EXCERPTS]
        return best if len(best) >= FEWEST_EXCERPTS else made_up


@dataclass(frozen=True)
class Grouping:
    themes: list[Theme]  # the commonest first
    by_model: bool
    note: str = ""  # why the model did not group them


def group_findings(essays: Essays, question: str, session: ModelSession) -> Grouping:
    """Return the themes of a class. If the model gives none, they are the commonest faults that have a fixed name."""
    with_faults = [findings for findings in essays if findings]
    fewest = min(len(essays), 2)
    try:
        if themes := _commonest(_by_model(with_faults, question, session), fewest):
            return Grouping(themes, by_model=True)
        cause = "the model found no fault that students share"
    except ModelError as error:
        cause = str(error)
    note = f"This groups only what was measured (proofreading, facts and sources), because {cause}."
    return Grouping(_commonest(_by_topic(with_faults), fewest), by_model=False, note=note)


def _by_model(essays: Essays, question: str, session: ModelSession) -> list[Theme]:
    """Have the model name the themes in the first thirty essays, and sort each further thirty under them."""
    first, *later = [essays[at : at + ESSAYS_A_CALL] for at in range(0, len(essays), ESSAYS_A_CALL)] or [[]]
    if not first:
        return []
    setting = tagged("question", excerpt(question, _LONGEST_QUESTION)) if question else ""
    members = prompt("graphs.insights", "members")
    numbered, listing = _listed(first)
    reply = session.ask(ClassThemes, prompt("graphs.insights", "name", members=members), f"{setting}\n\n{listing}")
    themes: dict[int, Theme] = {}
    for named in [theme for theme in reply.themes if theme.title.strip()][:MOST_THEMES]:
        themes[len(themes) + 1] = theme = Theme(named.title.strip().rstrip("."), named.advice.strip() or _EXERCISE)
        _add(theme, named, numbered)
    for batch in later if themes else ():
        numbered, listing = _listed(batch)
        task = prompt("graphs.insights", "sort", themes=_described(themes), members=members)
        for known in session.ask(MoreFindings, task, f"{setting}\n\n{listing}").themes:
            if known.theme in themes:
                _add(themes[known.theme], known, numbered)
    return list(themes.values())


def _listed(essays: Essays) -> tuple[dict[int, Finding], str]:
    """Return as many of each essay's findings as its share of a prompt holds, by number and as the model reads them."""
    numbered: dict[int, Finding] = {}
    blocks = []
    for essay_number, findings in enumerate(essays, 1):
        lines, room, topics = [f"Essay {essay_number}"], CHARACTERS_A_CALL // len(essays), set[str]()
        for finding in findings:
            line = f"[{len(numbered) + 1}] {excerpt(finding.note, _LONGEST_NOTE)}"
            line += f"\n    > {finding.excerpt}" if finding.excerpt else ""
            if len(line) <= room and finding.topic not in topics - {""}:
                numbered[len(numbered) + 1] = finding
                lines.append(line)
                topics.add(finding.topic)
                room -= len(line)
        blocks.append("\n".join(lines))
    return numbered, tagged("findings", "\n\n".join(blocks))


def _described(themes: dict[int, Theme]) -> str:
    """Return each theme's title with some of its findings, so that later essays are held to the same meaning."""

    def lines(number: int, theme: Theme) -> Iterator[str]:
        yield f"Theme {number}: {theme.title}"
        yield from (f"  such as: {excerpt(finding.note, _LONGEST_NOTE)}" for finding in theme.students[:MOST_EXCERPTS])

    return tagged("themes", "\n".join(line for number, theme in themes.items() for line in lines(number, theme)))


def _add(theme: Theme, members: Members | NamedTheme, numbered: dict[int, Finding]) -> None:
    """Add the findings that the model pointed at. A number that was not in its prompt counts for nothing."""
    theme.findings += [numbered[n] for n in dict.fromkeys([*members.findings, *members.examples]) if n in numbered]
    theme.examples += [numbered[n] for n in members.examples if n in numbered]


def _by_topic(essays: Essays) -> list[Theme]:
    by_topic: dict[str, list[Finding]] = defaultdict(list)
    for finding in (finding for findings in essays for finding in findings if finding.topic):
        by_topic[finding.topic].append(finding)
    habits = {topic: f" The habit to teach: {lesson.habit}" for topic, lesson in LESSONS.items()}
    return [Theme(topic, _EXERCISE + habits.get(topic, ""), of, _safest_first(of)) for topic, of in by_topic.items()]


def _commonest(themes: Iterable[Theme], fewest_students: int) -> list[Theme]:
    shared = (theme for theme in themes if len(theme.students) >= fewest_students)
    return sorted(shared, key=lambda theme: -len(theme.students))[:MOST_THEMES]


def _safest_first(findings: Iterable[Finding]) -> list[Finding]:
    """Return those that have an excerpt. Any with a capital inside it comes last, since it may name someone."""
    quotable = (finding for finding in findings if finding.excerpt)
    return sorted(
        quotable, key=lambda f: any(word[0].isupper() and word[1:2].islower() for word in f.excerpt.split()[1:])
    )


def _one_for_each_essay(findings: Iterable[Finding]) -> list[Finding]:
    first: dict[str, Finding] = {}
    for finding in findings:
        first.setdefault(finding.essay_id, finding)
    return list(first.values())


def _distinct_excerpts(findings: Iterable[Finding]) -> list[str]:
    return list(dict.fromkeys(finding.excerpt for finding in findings))
