"""Scripted replies for grouping a class's findings, computed from the prompts."""

import re

ADVICE = "Have pairs mend each example, and then look for it in their own drafts."


def script_insights(server, **themes):
    """Each theme's title, with words that its findings hold. Every one of them is offered as an example."""

    def members(prompt, words):
        numbers = [int(n) for n, note in re.findall(r"^\[(\d+)] (.*)", prompt, re.MULTILINE) if words in note]
        return {"findings": numbers, "examples": numbers}

    def named(prompt):
        return {"themes": [{"title": t, "advice": ADVICE, **members(prompt, words)} for t, words in themes.items()]}

    def more(prompt):
        return {"themes": [{"theme": n, **members(prompt, words)} for n, words in enumerate(themes.values(), 1)]}

    server.on("ClassThemes", named)
    server.on("MoreFindings", more)


def insights_prompts(server):
    return server.prompts("ClassThemes") + server.prompts("MoreFindings")
