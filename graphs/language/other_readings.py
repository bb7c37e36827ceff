"""Other readings under which flagged words are correct. A rule sees a few words; these look at what is around them."""

import re

from graphs.language.fault import Fault, Topic
from graphs.language.lexicon import Form, common_words, forms, inflect, rank
from graphs.language.text import FUNCTION_WORDS
from storage.text.abbreviations import ALSO_WORDS, SHORTENED, is_abbreviation

_REACH = 160
_FAMILIAR = 5000  # a rank
# A wish or a demand, and no other clause between it and the verb.
_DEMAND = re.compile(
    r"\b(?:advi[cs]|ask|beg|command|decree|demand|desir|direct|insist|instruct|intend|mandat|mov(?:ed|es? that)|motion"
    r"|order(?! to)|plea(?:d|\b)|pray|prefer|propos|recommend|request|requir|resol|rul(?:ed|ing)|stipulat|suggest|urg"
    r"|wish|condition|provis|best|critical|crucial|essential|fitting|imperative|importan|necess|obligat|vital|lest"
    r"|compulsory|paramount|appropriate)\w*"
    r"(?: that(?P<aside>,[^.!?\n]{1,80},)?)?"
    r"(?: (?!(?:because|when|if|but|so|while|since|although|who|which|think|believe)\b)[\w'’-]+){1,8} $",
    re.IGNORECASE,
)
_REPORTS = re.compile(
    r"(?:['’]s?| \(\d{4}| (?:\w+ly |once |also )?(?:wr(?:ote|ites)|puts it|sa(?:id|ys)|t(?:old|ells|aught|eaches)"
    r"|(?:argu|not|observ|describ|stat|defin|believ|critiqu|explor|examin|challeng|us)e[ds]"
    r"|(?:claim|call|explain|suggest|insist|warn|contend|remind|ask|recall|point|assert|offer|publish|coin)(?:ed|e?s)))\b"
)
_PART_OF_SUBJECT = re.compile(
    r"(?:\b[Tt]he [A-Z]\w+s|\b[A-Z]{2,}S|\b\w+s, \w+s, \w+s|(?:^|[.!?] )(?:[\w'’]+ ){1,3}(?:and|nor|or) s?he) $",
    re.MULTILINE,
)
_OPENING = re.compile(r"([a-z]+)(?: ([A-Za-z]+))?")
_SINGULAR = re.compile(r" (?:is|was|has|does)\b|, an? | ([a-z]+s)\b")
_PARTICLE = re.compile(
    r"(?:(?:van|von|de[rnls]?|d[aiou]|d[ao]s|della|l[ae]|te[rn]|zu|bin|ibn|[ae]l|ben|ap)[ -]|[dl]['’])+[A-ZÀ-Þ]"
)
_SYMBOL = re.compile(r"(?!an?\b|i\b)[a-z](?:\b(?!['’])|\.[a-z]\.)|[a-z]+(?:\.[a-z]|\(|_| [=<>])")
_AS_A_MODAL = re.compile(
    r"(?:(?:dare|need) (?:not|never|hardly|scarcely)\b(?! to\b)|(?:dare|need (?:only|but)|(?<=body )need) ([a-z]+))"
)
_AS_A_VARIABLE = re.compile(
    r"(?<=\b[Ll]et )[ai] (?:be|equal|denote|represent|stand|range|run|vary)\b"
    r"|i (?:is|denotes|equals|represents|stands|ranges|runs|varies|goes from|from \d|and j)\b"
    r"|(?:(?<=\bindex )|(?<=\bvariable )|(?<=\beach )|(?<=\bevery )|(?<=\brow )|(?<=\bcolumn ))"
    r"i(?=,| (?:in|of|and|to) )"
)


def is_correct(text: str, fault: Fault) -> bool:
    if _AS_A_VARIABLE.match(text, fault.start) or _is_a_modal(text, fault):
        return True
    if fault.topic == Topic.AGREEMENT:
        return _is_subjunctive(text, fault) or _has_another_subject(text, fault)
    if fault.rule in ("CapitalAfterStop", "CapitalFirst"):
        stop = len(text[: fault.start].rstrip(" ")) - 1
        return is_shortened(text, stop) or _keeps_its_small_letter(text, fault.start)
    if fault.topic in (Topic.SPELLING, Topic.CAPITALS):
        return _is_in_a_small_name(text, fault)
    return False


def is_shortened(text: str, stop: int) -> bool:
    """Whether a full stop here ends an abbreviation: a common one, or the start or bones of a familiar word."""
    if not text.startswith(".", stop):
        return False
    if is_abbreviation(text, stop):
        return True
    word = re.split(r"[\W\d]", text[max(stop - 20, 0) : stop])[-1].lower()
    carries_on = re.match(r"\.(?:[,;:)]| [a-z\d($£€])", text[stop : stop + 3])
    is_a_word = forms(word) or word in FUNCTION_WORDS | ALSO_WORDS or rank(word) < _FAMILIAR
    if not carries_on or is_a_word or not 1 < len(word) < 7:
        return False
    longer = (other for other in common_words() if len(other) > len(word) + 2)
    return not re.search("[aeiouy]", word[1:]) or any(other.startswith(word) and forms(other) for other in longer)


def is_unit(word: str) -> bool:
    """Written with or without a full stop. The shortest are also common slips."""
    return word in SHORTENED and (len(word) > 3 or not re.search("[aeiou]", word))


def _is_subjunctive(text: str, fault: Fault) -> bool:
    verb = text[fault.start : fault.end].lower()
    is_plain = inflect(verb, Form.BASE) == verb or verb in ("be", "have", "do")
    return is_plain and bool(_DEMAND.search(text, max(fault.start - _REACH, 0), fault.start))


def _is_a_modal(text: str, fault: Fault) -> bool:
    """As modals, "dare" and "need" take no -s and no "to"."""
    found = _AS_A_MODAL.match(text, fault.start)
    return found is not None and (not found[1] or found[1] == "be" or bool(forms(found[1]) & Form.BASE))


def _has_another_subject(text: str, fault: Fault) -> bool:
    """The word before the verb may end a name, as in "The Times is", or a list."""
    return bool(_PART_OF_SUBJECT.search(text, max(fault.start - _REACH, 0), fault.start))


def _is_in_a_small_name(text: str, fault: Fault) -> bool:
    """Only an unknown word is taken for a first name, so that "our techer says" is still a slip."""
    before = re.search(r"\b[a-z]+ $", text[max(fault.start - 20, 0) : fault.start])
    starts = [fault.start, *([fault.start - len(before[0])] if before else [])]
    names = [_small_name(text, start).split() for start in starts]
    after_initials = re.search(r"(?<![\w.])(?![ap]\.m|e\.g|i\.e|u\.[sk])(?:[a-z]\. ?){2} $", text[: fault.start][-8:])
    return bool(after_initials) or any(len(name) > 1 and not any(map(forms, name)) for name in names)


def _keeps_its_small_letter(text: str, start: int) -> bool:
    """A symbol, as in "t-tests"; a particle, as in "de Gaulle"; or a name that its owner writes so."""
    return bool(_SYMBOL.match(text, start) or _PARTICLE.match(text, start) or _small_name(text, start))


def _small_name(text: str, start: int) -> str:
    """The words here, if they are cited as an author is, or listed as one."""
    found = _OPENING.match(text, start)
    if not found or found[1] in FUNCTION_WORDS:
        return ""
    first, second = found.groups()
    if re.search(rf"(?m)^{first}, [a-z]\b|\({first},? \d", text) or re.match(r" \(\d{4}", text[found.end(1) :][:7]):
        return first
    if not second or second in FUNCTION_WORDS or forms(first) & (Form.ADJECTIVE | Form.ADVERB | Form.PLURAL):
        return ""
    # No plural takes "is" or "disagrees", or is "a writer", so before them it is a surname.
    after = _SINGULAR.match(text, found.end())
    is_one = forms(second) & Form.PLURAL and after and (not after[1] or forms(after[1]) == Form.THIRD)
    return found[0] if is_one or _REPORTS.match(text, found.end()) else ""
