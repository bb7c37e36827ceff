"""Whether "I" is the writer: not someone quoted, supposed or made up."""

import re

from graphs.language.text import QUOTED
from storage.documents import Document

# Just before a shape, or just after it.
NOT_MEANT_BEFORE = """( (if|unless|imagine|suppose|pretend|whether|as though|wish
    |NOT (that|like|because|true that|mean (that)?|say (that)?|think (that)?))
    | (?<!i) (?<!not) (?<!to) (?<!never) (?<!and) (?<!have) (?<!be) (?<!please) (?<!just) (?<!can) SPEAK (thing like)?
    ,? | (line|phrase|word|lyric|title|song|quote|sentence|expression|slogan|saying|thing|message|example)
    (like|such as|call|be)? ,? | ((?<!feel) like|such as|call|title) ,? | i (dream|have a dream) (that)? | NOT
    | nobody ) (MY|a|an|the|some|your|his|her|their)? (own|little|big|older)? $"""
NOT_MEANT_AFTER = "^ _6 , (SPEAK (?!i|it|nothing|no)|(?!i|and|but) _{1,2} SPEAK (,|.|$|in|to))"
# Said of the piece itself, in it or in the question that it answers.
MADE_UP = """(this|the follow|MY) _? (story|poem|piece|monologue|diary|letter|entry|narrative) be _2
    (fiction|fictional|make up|imaginary|invent|(tell|write|narrate) (by|from|as|in the voice)
    |about a (girl|boy|man|woman|character))
    | (this be|here be|in|for) (MY|a|an) _? (short story|fiction|fictional|monologue|novel END|screenplay|script
    |creative write) (?!by|call|we|i read|that|about)
    | I (write|speak|tell) _4 (as (if|though|a character)|(from|in) the (point of view|perspective|voice) of)
    | MY (main)? (character|narrator|protagonist) (be a|be name|SPEAK|speak|name) | once upon a time
    | the year be numeral | (imagine|pretend) (that)? (i|you) be (a|an)
    | I a? (robot|ghost|vampire|dragon|slave|knight|wizard|prince|princess|soldier) (END|in|of|on|name)"""
SET_AS_FICTION = """short story|fiction|fictional|monologue|soliloquy|creative write|diary (of|entry)
    |(chapter|act|scene) (numeral|one|two|three|i)|(point of view|perspective|voice) of|(imagine|pretend) (that)? you
    |write as|write a _? story (?!about (a time|your))|^ a story $|in character"""
ABOUT_FICTION = "analyse|analyze|analysis|discuss|compare|explain|essay|theme|review|response|how|why"
TRUE_AFTER_ALL = """(this|it|story|that|part) be (all|really|actually)? (true|real|about me)
    | NOT (just|really|only)? (a story|fiction|make up) | in real life | (really|actually) happen | happen to me"""
PATTERNS = (NOT_MEANT_BEFORE, NOT_MEANT_AFTER, MADE_UP, SET_AS_FICTION, ABOUT_FICTION, TRUE_AFTER_ALL)

_SAID_BY_THE_WRITER = re.compile(
    r"\b[Ii](?: \w+){0,2} (?:said|say|told|tell|wrote|write|thought|think|thinking|whispered|texted)\b[^.!?\"“]{0,40}$"
)
_SPEAKER = re.compile(r"^([A-Z][\w.]+(?: [A-Z]\w+)?)(?: \([^)\n]*\))?:[^\n]*", re.MULTILINE)


def own_words(document: Document) -> str:
    """The text, with spaces in place of what others say."""
    text = document.text
    spans = [(block.start, block.end) for block in document.quotations]
    for quote in QUOTED.finditer(text):
        own = _SAID_BY_THE_WRITER.search(text[max(quote.start() - 80, 0) : quote.start()])
        if len(quote[0].split()) > 2 and not own and quote[0] != text.strip():
            spans.append(quote.span())
    lines = list(_SPEAKER.finditer(text))
    speakers = [line[1] for line in lines]
    if len(set(speakers)) < len(speakers) or sum(map(str.isupper, speakers)) > 1:  # a script
        spans += [line.span() for line in lines if line[1].lower() != "me"]
    letters = list(text)
    for start, end in spans:
        letters[start:end] = " " * (end - start)
    return "".join(letters)
