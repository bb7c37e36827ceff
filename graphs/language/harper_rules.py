"""The rules of Harper that are right often enough, with messages that a learner can follow."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from harper import Dialect, Lint, Linter, SuggestionKind

from graphs.language.fault import Fault, Topic
from graphs.language.lexicon import Form, forms
from graphs.language.word_lists import is_adjective

SPELL_CHECK = "SpellCheck"
ARTICLE = re.compile(r"(?:(?<![^\s(])an?|(?:^|(?<=[.!?] ))An?) (?!(?:and|or|is|in|on)\b)", re.MULTILINE)
_PRONOUN = re.compile(r"\b(?:i|we|you|he|she|it|they|who|that|there) $")
_DETERMINER = re.compile(r"the|an?|my|your|his|her|its|our|their|one|this|these|those|\w+sel(?:f|ves)")

# Topic, the reason given with the fix, and the rules. `python -m benchmarks.language --rules` prints the evidence.
# LookingForwardTo stays out whatever its precision: it prints to standard output from native code.
CHOSEN = [
    (Topic.ARTICLE, "", "HaveAHardTime LongTimeAgo Lots AnAnother TheAnother HalfAnHour"),
    (Topic.AGREEMENT, "The verb has to match its subject.", "PronounVerbAgreement"),
    (Topic.VERB, "After “did”, the verb keeps its plain form.", "DidPast"),
    (Topic.VERB, "", "SupposedTo UseToUsedTo ModalOf IAmAgreement BeAllowed BeWorried OughtToBe Payed WorthToDo"),
    (Topic.NUMBER, "", "PointsOfView MostOfTheTimes CriteriaPhenomena AnotherThings"),
    (Topic.SPELLING, "This word does not take the usual ending.", "RegularIrregulars"),
    (Topic.PRONOUN, "", "Themself CompoundSubjectI FriendOfMe"),
    (Topic.APOSTROPHE, "“It’s” means “it is”, and “its” means “belonging to it”.", "ItsContraction"),
    (Topic.APOSTROPHE, "", "Cant Didnt EachOthersPossessive WrongApostrophe ElsePossessive"),
    (
        Topic.CONFUSED,
        "“Their” means “belonging to them”, “they’re” means “they are”, and “there” points to something.",
        "ThereToTheir TheirToThere TheyreToTheir ThereOwn",
    ),
    (Topic.CONFUSED, "“Than” compares, and “then” is about time.", "ThenThan"),
    (Topic.VERB, "After “have” or “be”, the verb takes this form.", "SimplePastToPastParticiple"),
    (Topic.CONFUSED, "“Everyday” means “ordinary”, and “every day” means “each day”.", "Everyday"),
    (
        Topic.CONFUSED,
        "These two words are easy to mix up.",
        "ThingThink DoesOrDose WinPrize ToLoseTooLoose APart WasAloud TheWhetherWeather SafeToSave "
        "SaveToSafe ThoughThought WaistWaste SeamToSeem BellowBelow",
    ),
    (
        Topic.ONE_WORD,
        "",
        "OpenCompounds Myself Yourself Itself Someone Somebody Everyone Everybody Nobody Anybody Anywhere Everywhere "
        "Somewhere Somehow Without However Therefore Furthermore Nowadays Instead EveryTime InAnyWay Meanwhile",
    ),
    (
        Topic.PREPOSITION,
        "",
        "LookForwardTo DespiteOf ResponsibleFor AwareOf ArriveTo Discuss JealousOf AccuseOf ByAccident "
        "TakeCareOf SameAs SimilarLike OnTheOtherHand PassionateAbout",
    ),
    (Topic.EXTRA, "", "LetToDo"),
    (Topic.PHRASE, "", "DoMistake HowItLooksLike AllOfASudden VeryLess OpenTheLight AllIntentsAndPurposes CaseInPoint"),
    (Topic.CAPITALS, "Names of places and months start with a capital.", "Countries Months"),
]
RULES = {rule: (topic, reason) for topic, reason, rules in CHOSEN for rule in rules.split()}

# Harper builds spelling tables for each thread that calls it: 5 MB at once, and 64 MB more at the first word that is
# like no other. So it has one thread of its own, which also suits a linter, since that serves one caller at a time.
_harper = ThreadPoolExecutor(1, thread_name_prefix="harper")


def lint(text: str) -> dict[str, list[Lint]]:
    text, rules = _without_endless_words(text), (SPELL_CHECK, *RULES)
    return _harper.submit(
        lambda: _linter(Dialect.AMERICAN, rules).organized_lints(text, language="plaintext", dedup=False)
    ).result()


def unknown_words(text: str, dialect: Dialect) -> list[Lint]:
    text = _without_endless_words(text)
    return _harper.submit(lambda: _linter(dialect, (SPELL_CHECK,)).lint(text, language="plaintext")).result()


def _without_endless_words(text: str) -> str:
    """Harper takes gigabytes to look for words like one of 2,000 letters, as from a key that was held down."""
    return re.sub(r"[^\s,.]{46,}", lambda word: "*" * len(word[0]), text)


def harper_faults(text: str, lints: dict[str, list[Lint]]) -> Iterator[Fault]:
    for rule, (topic, reason) in RULES.items():
        for found in lints[rule]:
            # Harper is only heard when it can say what to write, which is also when it is surest.
            if (advice := _advice(found)) and not _misread(rule, found, text):
                start = found.span.start + len(found.problem_text) - len(found.problem_text.lstrip())
                end = found.span.start + len(found.problem_text.rstrip())
                if start < end:
                    yield Fault(start, end, topic, f"{advice} {reason}".strip(), rule)


def _misread(rule: str, found: Lint, text: str) -> bool:
    """Where Harper takes another word for a verb ("he further said", "the will of"), or a rarer form for an error."""
    word, before, after = (
        found.problem_text.lower(),
        text[: found.span.start][-20:].lower(),
        text[found.span.end :][:20],
    )
    match rule:
        case "ThereToTheir":
            return after.startswith(" needs to be")
        case "PronounVerbAgreement":
            return bool(forms(word) & (Form.ADVERB | Form.PAST | Form.PLURAL)) or after.startswith("-")
        case "ModalOf":
            is_noun = word.startswith(("will", "can", "might", "must")) and not _PRONOUN.search(before)
            return (is_noun and not after.startswith(" been")) or _opens_a_noun_phrase(after)
        case "DidPast":
            return before.endswith("did ") and is_adjective(word)
        case "SimplePastToPastParticiple":
            return is_adjective(word) and not re.search(r"(?:ha(?:ve|s|d)|['’]ve) $", before)
        case "RegularIrregulars":
            return word.endswith(("os", "ums", "uses"))  # borrowed nouns, which often have two plurals
    return False


def _opens_a_noun_phrase(after: str) -> bool:
    """Then "of" is a preposition, as in "could of her own accord" and "must of necessity"."""
    word = re.split(r"\W", after.removeprefix(" "))[0]
    is_a_noun = forms(word) and not forms(word) & ~(Form.SINGULAR | Form.PLURAL)
    return bool(is_a_noun or _DETERMINER.fullmatch(word))


def _advice(found: Lint) -> str:
    if not found.suggestions:
        return ""
    written, suggestion = " ".join(found.problem_text.split()), found.suggestions[0]
    if suggestion.kind == SuggestionKind.REMOVE:
        return f"Leave out “{written}” here."
    fix = suggestion.replacement_text
    fix = (found.problem_text + fix if suggestion.kind == SuggestionKind.INSERT_AFTER else fix).strip()
    return f"Write “{fix}”, not “{written}”." if re.fullmatch(r"\S+(?: \S+){0,4}", fix) and fix != written else ""


@cache
def _linter(dialect: Dialect, rules: tuple[str, ...]) -> Linter:
    linter = Linter(dialect)
    linter.set_lint_config({rule: rule in rules for rule in linter.get_lint_config()})
    return linter
