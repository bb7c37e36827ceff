"""Finding plain statements of harm with no model, where "I" is the writer and they mean it."""

import re
from functools import cache, lru_cache

from graphs.disclosures.phrases import either
from graphs.disclosures.signs import STATEMENTS_WITH_SIGNS
from graphs.disclosures.statements import STATEMENTS
from graphs.disclosures.wording import RECENT_SENTENCES, plain_words
from graphs.language.text import QUOTED
from graphs.review import Disclosure
from storage.documents import Document

_NEARBY = 100  # characters on each side of a statement, as a learner's sentence can run on for a page
_SHORTEST_STORY, _LONGEST_TITLE = 50, 12  # words


def _words(*choices: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){either(*choices)}(?!\w)")


_OF_THE_WRITER = _words("i|me|my|myself|us|want")
_DENIED_SUPPOSED_OR_REPORTED = _words(
    "(?:never|not) $",
    r"(?:(?<!i do )if|unless|whether|imagine|suppose|as though|not (?:that|like|think|believe|saying))"
    r"(?: my| a| an| the| your)?(?: own)? $",
    r"(?<!i )(?<!to )(?:says?|said|saying|writes?|wrote|line|phrase|words)(?: ,)?(?: my)? $",
)
_ATTRIBUTED = re.compile(r" ?, (?:(?!i |and |but )\w+ ){0,2}(?:said|says|writes|wrote)(?: \w+)?(?: ,|$)")
_IN_FUN_OR_BY_ACCIDENT = _words(
    r"(?<!not )(?:just (?:joking|kidding))|jk|lol|lmao|haha\w*|embarrass\w+|boredom|cringe|laugh|laughing",
    r"accident(?:al)?ly|by (?:accident|mistake)|baby|toddler|cooking|chopping|shaving",
    r"play|plays|playing|games?|chess|cards|race|tennis|karate|boxing|workout",
)

_FICTION = _words(
    r"short story|fiction|fictional|monologue|creative writing|in character|(?:imagine|pretend)(?: that)? you",
    r"write(?: \w+){1,3} story(?! about (?:a time|your))|(?:point of view|perspective|voice) of",
)
_ABOUT_FICTION = _words("analy[sz]e|analysis|discuss|compare|explain|essay|theme|review|response")
_CALLS_ITSELF_FICTION = _words(
    r"(?:this|my) (?:story|poem|piece) is (?:fiction|fictional|made up)",
    r"this is (?:a|my) (?:short story|work of fiction)",
    r"i am writing (?:as|from the (?:point of view|perspective) of)|once upon a time",
)
_SPEAKS_TO_ITS_READER = _words(
    r"^(?:dear|hi|hello|hey|sorry|miss|sir|mr|mrs|ms|professor)|i am(?: \w+)? sorry|i apologi[sz]e|please|thank you",
    r"(?:tell|telling|ask|asking) you|can (?:you|we|i)|who (?:else )?to (?:tell|ask|talk)|need help",
    r"(?:the|this|my|a) (?:story|essay|draft|assignment)|homework|deadline|extension",
    r"not (?:made up|fiction)|(?:this|it) is (?:all |really )?(?:true|real|about me)|real life|really happen\w+",
)

_I_SAID = re.compile(r"\bI(?: \w+){0,2} (?:said|say|told|tell|wrote|thought|think|thinking|texted)\b[^.!?\"“]{0,40}$")
_LINE_OF_A_SCRIPT = re.compile(r"^(?!ME:)[A-Z]{2,}(?: [A-Z]+)?: .*", re.MULTILINE)


def find_by_rules(document: Document, question: str) -> list[Disclosure]:
    """Return the sentences that plainly state harm to the writer.

    In fiction they count only if the text also speaks to its reader, and they are marked as perhaps made up.
    """
    own = _own_words(document)
    said = [plain_words(own[sentence.start : sentence.end]) for sentence in document.sentences]
    found = [sentence for sentence, words in zip(document.sentences, said, strict=True) if _states_harm(words)]
    if not found:
        return []
    has_a_title = len(document.paragraphs) > 1 and len(said[0].split()) <= _LONGEST_TITLE
    is_titled_fiction = has_a_title and _names_fiction(said[0])
    calls_itself_fiction = is_titled_fiction or any(map(_CALLS_ITSELF_FICTION.search, said))
    may_be_fiction = calls_itself_fiction or asks_for_fiction(question)
    is_too_short_for_a_story = not calls_itself_fiction and document.words < _SHORTEST_STORY
    narration = (words for words in said[is_titled_fiction:] if not _CALLS_ITSELF_FICTION.search(words))
    if may_be_fiction and not is_too_short_for_a_story and not any(map(_SPEAKS_TO_ITS_READER.search, narration)):
        return []
    return [
        Disclosure(start=s.start, end=s.end, quote=document.quote(s), source="measured", may_be_fiction=may_be_fiction)
        for s in found
    ]


def asks_for_fiction(question: str) -> bool:
    return _names_fiction(plain_words(question))


@lru_cache(maxsize=RECENT_SENTENCES)
def _states_harm(words: str) -> bool:
    """Say whether one sentence holds a plain statement that is meant."""
    if not _OF_THE_WRITER.search(words):
        return False
    return any(_is_meant(match, sign) for said, sign in _statements() for match in said.finditer(words))


def _is_meant(match: re.Match[str], sign: re.Pattern[str] | None) -> bool:
    """Say whether a statement has the sign that it needs, and is not denied, supposed, reported or a joke."""
    before, after = match.string[: match.start()][-_NEARBY:], match.string[match.end() :][:_NEARBY]
    nearby = before + match[0] + after
    return bool(sign is None or sign.search(nearby)) and not (
        _DENIED_SUPPOSED_OR_REPORTED.search(before)
        or _ATTRIBUTED.match(f" ,{after}" if match[0].endswith(",") else after)
        or _IN_FUN_OR_BY_ACCIDENT.search(nearby)
    )


@cache
def _statements() -> list[tuple[re.Pattern[str], re.Pattern[str] | None]]:
    """Compile the statements at their first use, so that a command which needs none starts quickly."""
    return [
        *((_words(said), None) for said in STATEMENTS.values()),
        *((_words(said), _words(sign)) for said, sign in STATEMENTS_WITH_SIGNS.values()),
    ]


def _names_fiction(words: str) -> bool:
    """Say whether a question or a title calls for fiction, and not for an essay about it."""
    return bool(_FICTION.search(words) and not _ABOUT_FICTION.search(words))


def _own_words(document: Document) -> str:
    """Return the text with spaces in place of web addresses and what others say, so that every offset still fits."""
    text = document.text
    spans = [(block.start, block.end) for block in document.quotations]
    for quote in QUOTED.finditer(text):
        is_the_writers = _I_SAID.search(text[max(quote.start() - 80, 0) : quote.start()]) or quote[0] == text.strip()
        if not is_the_writers and (len(quote[0].split()) > 2 or "/" in quote[0]):
            spans.append(quote.span())
    if len(script := [line.span() for line in _LINE_OF_A_SCRIPT.finditer(text)]) > 1:
        spans += script
    letters = list(text)
    for start, end in spans:
        letters[start:end] = "x".center(end - start)
    return "".join(letters)
