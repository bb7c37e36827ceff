"""What an import or a filled sheet has to say, for Slack and the terminal alike."""

from dataclasses import dataclass, field

REGROUPED = (
    "In another group now, without the old one's mark. If it was only renamed, import the zip with this worksheet"
)


@dataclass
class Report:
    headline: str = ""
    groups: dict[str, list[str]] = field(default_factory=dict)  # people or files, under what happened to them
    notes: list[str] = field(default_factory=list)

    def add(self, heading: str, entry: str) -> None:
        self.groups.setdefault(heading, []).append(entry)

    def __str__(self) -> str:
        lists = ("\n  ".join([f"{heading} ({len(entries)}):", *entries]) for heading, entries in self.groups.items())
        return "\n".join([self.headline, *lists, *self.notes])
