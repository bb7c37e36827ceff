"""A sentence as the rules read it, whatever its spelling and grammar: its words in their base forms."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import groupby

from graphs.language.lexicon import RARE, Form, forms, inflect, rank

_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)?|[,;:.!?]")
_WEB_ADDRESS = re.compile(r"(?:https?://|www\.)\S+")
_SLANG = re.compile(r"\b(to|wanna|gonna|will|might|should|just|i'll) kms\b")  # only where a verb belongs
_LENGTHS = range(3, 16)  # of a word that could be one of the rules'
_SAME = """
    be: am is are was were been being wuz | i: ii | i be: i'm im iam i'am | i have: i've ive | i will: i'll
    i would: i'd | can not: can't cant cannot couldn't couldnt cann't | will not: won't wouldn't wouldnt
    do not: don't dont doesn't doesnt didn't didnt dosent dosen't dnt do'nt | should not: shouldn't shouldnt
    be not: isn't isnt aren't arent wasn't wasnt weren't werent ain't aint | want to: wanna wana
    have not: haven't havent hasn't hasnt hadn't hadnt | go to: gonna gona | try to: tryna
    kill: unalive | because: cuz coz cause cos bc becuz becouse becaus | you: u | with: wit wif | what: wat
    when: wen whenever | myself: meself miself mysef myselfe maiself | nobody: noone | people: ppl | really: rly rlly
    dad: father daddy papa papi stepdad stepfather | mom: mother mum mommy mummy mama mami mam stepmom stepmum
    mom: stepmother | brother: stepbrother bro | sister: stepsister | parent: stepparent stepparents
    boyfriend: bf | girlfriend: gf | grandpa: grandfather grandad granddad | grandma: grandmother granny nan
    someone: somebody | everyone: everybody | anyone: anybody | every day: everyday | every night: everynight
    every time: everytime | a lot: alot | sometimes: sometime | self harm: selfharm | overdose: od | thing: things
    bear: born | scar: scars | scare: scarred scard | drunk: drunk | until: till til | neighbor: neighbour neighbours
"""
_JOINED = re.compile(r"\b(?:(my|him|her) (self)|(any|some) (more|one|time)s?|(no) (body)|(step) )")
_ENTRIES = [entry.split(":") for entry in re.split(r"[|\n]", _SAME) if entry.strip()]
_MEANS = {word: meant.strip() for meant, written in _ENTRIES for word in written.split()}
_SOUNDS = str.maketrans("czv", "ksb", "aeiouyhw")


def base_form(word: str) -> str:
    base = _MEANS.get(word) or inflect(word, Form.BASE) or inflect(word, Form.SINGULAR) or word
    return _MEANS.get(base, base)


class Reader:
    """A word that is not English is taken for the nearest of `vocabulary`, if one is near."""

    def __init__(self, vocabulary: Iterable[str]) -> None:
        self._meant = {
            form: base_form(word) for word in sorted(set(vocabulary)) for form in (word, *_inflections(word))
        }
        self._meant |= _MEANS
        self._by_start: dict[str, list[str]] = defaultdict(list)
        for form in (form for form in self._meant if len(form) > 2):
            self._by_start[_sound(form)[:1]].append(form)
        self._word = lru_cache(maxsize=20_000)(self._read)

    def __call__(self, sentence: str) -> list[str]:
        text = unicodedata.normalize("NFKC", sentence).lower().replace("’", "'").replace("´", "'")
        text = re.sub(r"[*\u00ad\u200b-\u200d]", "", re.sub(r"\s[-–—]+\s|[—()]", " , ", text))
        text = _SLANG.sub(r"\1 kill myself", _WEB_ADDRESS.sub(" ", text))
        text = "".join(f"{self._word(token)} " for token in _TOKEN.findall(text))
        text = text.replace("no one ", "nobody ").replace("no more ", "anymore ")
        text = text.replace("wont to ", "want to ").replace("wont ", "will not ")
        return _JOINED.sub(lambda pair: "" if pair[7] else f"{self._word(pair[0].replace(' ', ''))}", text).split()

    def _read(self, word: str) -> str:
        if word in _MEANS:
            return _MEANS[word]
        if not word[0].isalpha():
            return "numeral" if word[0].isdigit() else "," if word in ",;:" else "."
        word, _, ending = word.partition("'")
        if ending:
            return f"{self._word(word)} will" if ending in ("ll", "d") else self._word(word)
        if forms(word) or rank(word) < RARE // 3 or len(word) not in _LENGTHS or not word.isascii():
            return base_form(word) if forms(word) else self._meant.get(word, word)
        return self._meant.get(word) or self._nearest(word)

    def _nearest(self, word: str) -> str:
        sound, slips = _sound(word), _slips(word)

        def likeness(form: str) -> tuple[float, int]:
            return SequenceMatcher(None, word, form).ratio() + 0.2 * (_sound(form) == sound), -rank(form)

        alike = (form for form in self._by_start[sound[:1]] if abs(len(form) - len(word)) < 3)
        near = [form for form in alike if _sound(form) == sound or not slips.isdisjoint(_slips(form))]
        best = max(near, key=likeness, default="")
        return self._meant[best] if best and likeness(best)[0] > 0.65 else word


def _inflections(word: str) -> set[str]:
    """The right ones, and the regular ones that a learner gives an irregular verb."""
    if not forms(word) or inflect(word, Form.BASE) not in ("", word):
        return set() if forms(word) or len(word) < 4 else {f"{word}s"}
    right = {inflect(word, form) for form in (Form.PAST, Form.PARTICIPLE, Form.ING, Form.THIRD, Form.PLURAL)}
    stem = inflect(word, Form.ING).removesuffix("ing")
    regular = {f"{stem}ed", f"{word}ed", f"{word}ing"} if stem else set()
    return (right | {form for form in regular if not forms(form)}) - {""}


def _slips(word: str) -> set[str]:
    """Two words share one if they are a letter apart."""
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}


@lru_cache(maxsize=8192)
def _sound(word: str) -> str:
    """Its consonants, roughly as they are said."""
    said = re.sub("c(?=[eiy])", "s", word.replace("ph", "f").replace("gh", ""))
    first = "a" if word[0] in "aeiou" else word[0] if word[0] in "hwy" else ""
    return first + "".join(letter for letter, _ in groupby(said.translate(_SOUNDS)))
