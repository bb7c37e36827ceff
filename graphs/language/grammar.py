"""The errors of grammar that learners make most, and that Harper misses."""

from collections.abc import Callable

from graphs.language.fault import Topic
from graphs.language.lexicon import RARE, Form, forms, inflect, rank
from graphs.language.patterns import ADVERB, CLAUSE, MODAL, PHRASE_END, START, Rule, W
from graphs.language.text import FUNCTION_WORDS, word_set
from graphs.language.word_lists import is_adjective, listed

# The table lists these as nouns too, but in a student's essay they are nearly always verbs.
MOSTLY_VERBS = word_set("make take get go give know think say find keep feel want try come see buy eat tell do have")
UNCOUNTED = word_set("information advice knowledge homework equipment furniture luggage stuff research feedback")
SAME_IN_PLURAL = word_set("""
    people family population group class team community police staff series species means news percent hundred thousand
    million billion dozen fish sheep deer data media youth crossroads headquarters physics economics politics
    mathematics sports offspring kind sort more less other
""")
FOR_PLURAL = {"is": "are", "was": "were", "has": "have", "does": "do", "doesn't": "don't", "isn't": "aren't"}
FOR_SINGULAR = {plural: singular for singular, plural in FOR_PLURAL.items()}
FOR_ONE = {word: fix for word, fix in FOR_SINGULAR.items() if word != "were"}  # "if it were" is right
# Before "will" or "can" as a noun, or in a question, where the subject comes next.
NOT_BEFORE_A_MODAL = word_set("""
    the a free his her its their my our your own of s good political trash only why how what when where nor neither so
""")
SOME = r"(?:(?:the|some|many|most|these|those|all|my|our|their|a lot of) )?(?:(?:other|young|older|tired|good|most) )?"
# Verbs that are nouns too, but that follow "be" only as a passive whose ending was left off.
OFTEN_PASSIVE = word_set("""
    build use teach choose do make give take force change help call pay spend send show ask treat
""")
PRAISE = r"(?:very |really )?(?:good|great|bad|big|important|better|nice|huge|difficult)"
# The plural only describes what follows ("two hours' delay", "two-way traffic"), or measures it ("three feet of snow").
_ONE_THING_AFTER_ALL = (
    r"-|'|(?: \w+){0,2}(?:s'(?!\w)| (?:people|children|men|women)'s)"
    r"| (?:(?:minute|hour|day|week|month|year|mile|metre|meter|inche|pound|dollar|third|quarter|time)s"
    r"|feet|per ?cent)\b"
)


def _verb_only(word: str) -> bool:
    return word in MOSTLY_VERBS or (forms(word) == Form.BASE and not listed("nouns", word) and not is_adjective(word))


def _ends_in_a_modal(words: str) -> bool:
    """And not in a noun, as do "the general will", "naval might" and "a tin can"."""
    before, modal = words.split()
    describes = is_adjective(before) or listed("nouns", before, modal)
    is_noun = modal in ("will", "might", "can") and describes and before not in FUNCTION_WORDS
    return before not in NOT_BEFORE_A_MODAL and not is_noun


def _to_plain_unless_a_noun(word: str) -> str:
    """ "The duty that we have to parents" is right."""
    return "" if forms(word) & Form.PLURAL and not _verb_only(inflect(word, Form.BASE)) else _to_plain(word)


def _plain_verb_to(form: Form) -> Callable[[str], str]:
    def fix(word: str) -> str:
        wrong = _verb_only(word) and not forms(word) & Form.PARTICIPLE
        return inflect(word, form) if wrong else ""

    return fix


def _to_passive(word: str) -> str:
    return inflect(word, Form.PARTICIPLE) if word in OFTEN_PASSIVE else _plain_verb_to(Form.PARTICIPLE)(word)


def _to_plain(word: str) -> str:
    inflected = forms(word) & (Form.PAST | Form.PARTICIPLE | Form.THIRD | Form.ING)
    return inflect(word, Form.BASE) if inflected and not forms(word) & (Form.BASE | Form.ADVERB) else ""


def _to_third(word: str) -> str:
    plain = forms(word) & Form.BASE and not forms(word) & (Form.PAST | Form.ADVERB) and word not in FUNCTION_WORDS
    return FOR_ONE.get(word) or (inflect(word, Form.THIRD) if plain else "")


def _third_to_plain(word: str) -> str:
    return FOR_PLURAL.get(word) or (_to_plain(word) if forms(word) & Form.THIRD else "")


def _plural_verb(word: str) -> str:
    return _third_to_plain(word) if word in FOR_PLURAL or _verb_only(inflect(word, Form.BASE)) else ""


def _is_plural(word: str) -> bool:
    plural = forms(word) & Form.PLURAL and not forms(word) & Form.SINGULAR and word not in SAME_IN_PLURAL
    return word == "people" or bool(plural and word not in FUNCTION_WORDS and not word.endswith("ics"))


def _to_plural(word: str) -> str:
    other = Form.ADJECTIVE | Form.ADVERB | Form.PAST | Form.ING | Form.THIRD
    noun = forms(word) & Form.SINGULAR and not forms(word) & other and word not in MOSTLY_VERBS
    plural = inflect(word, Form.PLURAL) if noun and word not in FUNCTION_WORDS | SAME_IN_PLURAL | UNCOUNTED else ""
    # A rare plural, such as "softwares", belongs to a noun that is seldom counted.
    return plural if plural != word and rank(plural) < RARE else ""


def _noun_only_to_plural(word: str) -> str:
    return _to_plural(word) if not forms(word) & Form.BASE or word in NOUNS_FIRST else ""


def _to_singular(word: str) -> str:
    return inflect(word, Form.SINGULAR) if _is_plural(word) and word != "people" else ""


NOUNS_FIRST = word_set("time school place class job reason subject problem question game book benefit skill friend")
AGREE = "Write “{fix}”, not “{word}”, to match the subject."
INSTEAD = "Write “{fix}”, not “{word}”."
PREPOSITIONS = {
    "depend of": "depend on", "depends of": "depends on", "depend in": "depend on", "depends in": "depends on",
    "focus in": "focus on", "interested on": "interested in", "interested for": "interested in",
    "according with": "according to", "participate on": "participate in", "based in what": "based on what",
    "in the other hand": "on the other hand", "in other hand": "on the other hand", "listen music": "listen to music",
    "listening music": "listening to music", "go to home": "go home", "on my opinion": "in my opinion",
    "for my opinion": "in my opinion", "to my opinion": "in my opinion", "in nowadays": "nowadays",
    "afraid from": "afraid of", "in my point of view": "from my point of view",
    "by the other hand": "on the other hand",
}  # fmt: skip

GRAMMAR = [
    Rule(
        "BeAfterModal",
        Topic.VERB,
        rf"\b‹\w+ (?-i:{MODAL})› (?:not )?{ADVERB}«(?=[a-z]+ing\b){W}»",
        "“{word}” cannot follow a word like “can” or “will”. Put “be” before it, or use the plain verb, “{fix}”.",
        _to_plain,
        _ends_in_a_modal,
    ),
    Rule(
        "VerbAfterModal",
        Topic.VERB,
        rf"\b‹\w+ (?-i:{MODAL}|don't|doesn't|didn't)› (?:not )?{ADVERB}«{W}»",
        "Write “{fix}”. After a word like “can”, “will” or “don’t”, a verb keeps its plain form.",
        _to_plain,
        _ends_in_a_modal,
    ),
    Rule(
        "PassiveAfterTo",
        Topic.VERB,
        rf"\b(?:needs?|have|has|had) to «(?=[a-z]+ed\b){W}»",
        "Write “be {word}” if it is done to the subject, or “{fix}” if the subject does it.",
        _to_plain,
    ),
    Rule(
        "VerbAfterTo",
        Topic.VERB,
        rf"\b(?:wants?|wanted|needs?|able|try|trying|tried|how|in order|decided?) to «{W}»",
        "Write “{fix}”. After this “to”, a verb keeps its plain form.",
        _to_plain,
    ),
    Rule(
        "VerbAfterTo",
        Topic.VERB,
        rf"\bha(?:ve|s|d) to «{W}»",
        "Write “{fix}”. After this “to”, a verb keeps its plain form.",
        _to_plain_unless_a_noun,
    ),
    Rule(
        "VerbAfterPreposition",
        Topic.VERB,
        rf"\b(?:by|without|instead of|of|about|enjoy|avoid) «(?-i:{W})»",
        "Write “{fix}”. The verb needs its -ing form here.",
        _plain_verb_to(Form.ING),
    ),
    Rule(
        "ForVerb",
        Topic.VERB,
        rf"\b«for» ‹{W}›",
        "Check “for” before this verb. To give a purpose, write “to” and the verb.",
        given=lambda word: word == "be" or (_verb_only(word) and word != "want"),
    ),
    Rule(
        "PlainVerbAfterBe",
        Topic.VERB,
        rf"\b(?:I am|I'm|(?:we|they|you|people|students) (?:are|were)|(?:I|he|she) was|(?:he|she) is) (?:not )?«{W}»",
        "“{word}” cannot follow “am”, “is” or “are” in this form. Drop that word, or change the ending of “{word}”.",
        _plain_verb_to(Form.ING),
    ),
    Rule(
        "PlainVerbAfterHave",
        Topic.VERB,
        rf"\b(?:I|we|they|you|he|she|it) (?:have|has|had) (?:never |already |not )?«{W}»",
        "Check the verb after “have”. For something already done, write “{fix}”.",
        _plain_verb_to(Form.PARTICIPLE),
    ),
    Rule(
        "PlainVerbAsPassive",
        Topic.VERB,
        rf"\b(?<!there )(?:{MODAL}|ha(?:s|ve) to|needs? to) (?:not )?be «(?-i:{W})»",
        "“{word}” cannot follow “be” in this form. If it is done to the subject, write “{fix}”. If "
        "not, leave out “be”.",
        _to_passive,
    ),
    Rule(
        "MissingInfinitive",
        Topic.MISSING,
        rf"\b(?:I|we|they|you|he|she|not|don't|people|students) «(?:wants?|needs?|try|decided)» ‹{W}›",
        "Add “to” between “{word}” and the next verb.",
        given=lambda word: word == "be" or _verb_only(word),
    ),
    Rule(
        "OneDoes",
        Topic.AGREEMENT,
        rf"{CLAUSE}(?:he|she|it|everyone|everybody|someone|nobody) {ADVERB}«[a-z']+»(?![-\w])",
        AGREE,
        _to_third,
    ),
    Rule("IDo", Topic.AGREEMENT, rf"{CLAUSE}I {ADVERB}«(?!is|was)[a-z']+»(?![-\w])", AGREE, _plural_verb),
    Rule(
        "ThisDoes",
        Topic.AGREEMENT,
        rf"{CLAUSE}(?:this|a person|a student) «have|don't|are|make|give»\b",
        AGREE,
        _to_third,
    ),
    Rule(
        "TheyDo",
        Topic.AGREEMENT,
        rf"(?:{CLAUSE}you(?! (?:guys|kids|folks|students))|\b(?:they|we)) {ADVERB}«[a-z']+»(?![-\w])",
        AGREE,
        _third_to_plain,
    ),
    Rule(
        "ManyDo", Topic.AGREEMENT, rf"{CLAUSE}{SOME}‹{W}› «[a-z']+(?:s|n't)»(?![-\w])", AGREE, _plural_verb, _is_plural
    ),
    Rule("PeopleWhoDo", Topic.AGREEMENT, r"\b(?:people|students|kids|children) who «[a-z']+»", AGREE, _third_to_plain),
    Rule("OneWhoDoes", Topic.AGREEMENT, r"\b(?:a person|a student|someone|somebody) who «[a-z']+»", AGREE, FOR_ONE.get),
    Rule(
        "ThereAre",
        Topic.AGREEMENT,
        r"\bthere «is|was» (?:so |too )?(?:many|several|two|three|people|students|a lot of "
        rf"(?:people|things|students))\b(?!{_ONE_THING_AFTER_ALL})",
        "Write “{fix}”, because more than one thing follows.",
        FOR_PLURAL.get,
    ),
    Rule(
        "ManyThings",
        Topic.NUMBER,
        r"\b(?:many|several|these|those|two|three|four|five|few|various)(?<!one or two) "
        rf"(?:(?:different|other|new|more|good) )?«(?-i:{W})»{PHRASE_END}",
        "Write “{fix}”, because there is more than one.",
        _noun_only_to_plural,
    ),
    Rule(
        "ALotOfThings",
        Topic.NUMBER,
        r"\b(?:lots?|number|couple) of «thing|place|student|reason|friend|problem|idea|person|kid|job"
        rf"|way|car»{PHRASE_END}",
        "Write “{fix}”, because there is more than one.",
        lambda word: "people" if word == "person" else inflect(word, Form.PLURAL),
    ),
    Rule(
        "OneOfThe",
        Topic.NUMBER,
        rf"\bone of (?:the|my|our|their|your) (?:most \w+ |\w+est |main |{PRAISE} )?«(?-i:{W})»{PHRASE_END}",
        "Write “{fix}”. “One of” is followed by a plural.",
        _noun_only_to_plural,
    ),
    Rule(
        "OneThing",
        Topic.NUMBER,
        rf"\b(?:(?-i:a|an)|another|every) (?:{PRAISE} |new )?«(?-i:{W})»{PHRASE_END}",
        "“A”, “another” and “every” go with one thing. Write “{fix}”, or change the word before.",
        _to_singular,
    ),
    Rule(
        "TheseThings",
        Topic.NUMBER,
        rf"(?<!after )(?<!before )(?<!despite )\b«this» ‹{W}›",
        "Write “these” before a plural.",
        given=lambda word: (
            word in ("things", "people", "days", "reasons") or (_is_plural(word) and not forms(word) & Form.THIRD)
        ),
    ),
    Rule(
        "Uncounted",
        Topic.NUMBER,
        r"\b«(?:information|advice|knowledge|homework|equipment|furniture|luggage|stuff|children)s»\b"
        r"(?! (?:the|you|me|them|us)\b)",
        "Write “{fix}”. This word takes no -s.",
        lambda word: word[:-1],
    ),
    Rule(
        "ManyNotMuch",
        Topic.NUMBER,
        rf"\b(?:so|too|have) «much» ‹{W}›{PHRASE_END}",
        "Write “many” for things that can be counted.",
        given=_is_plural,
    ),
    Rule(
        "MissingArticle",
        Topic.ARTICLE,
        rf"\b(?:is|it's|be|was|have|has|get) (?:not )?«{PRAISE} (?:idea|thing|way|person|place|job|problem|part|reason"
        rf"|student|life|future|example|opportunity|decision|choice)»{PHRASE_END}",
        "Add “a”, “an” or “the” before “{word}”.",
    ),
    Rule("ALot", Topic.ARTICLE, r"\b(?:have|has|are|is|get|with|do|learn|make|spend) «lot of»\b", "Write “a lot of”."),
    Rule("SuchA", Topic.ARTICLE, r"\b«a such»\b", "Write “such a”, not “a such”."),
    Rule("AsAResult", Topic.ARTICLE, r"\b«as result»\b", "Write “as a result”."),
    Rule(
        "MostOf",
        Topic.EXTRA,
        r"\b(?:most|some|many|all) «of» (?:people|students|things|schools|teachers)\b(?!')",
        "Leave out “of”, or write “of the”.",
    ),
    Rule(
        "MissingSubject",
        Topic.MISSING,
        rf"(?:{START}|\b(?:because|think|when|if|believe) )«is» (?:not |very |so |really |more )?"
        rf"(?:a|an|good|better|important|hard|easy|bad|true|necessary|because)\b(?![^.!?\n]{{0,400}}\?)",
        "This verb needs a subject, as in “it is”.",
    ),
    Rule(
        "TwoSubjects",
        Topic.EXTRA,
        rf"{CLAUSE}{SOME}(?:people|students|teachers|parents|kids) «they» (?:are|have|can|will|don't|need|want)\b",
        "Leave out “they”: the sentence already has its subject.",
    ),
    Rule(
        "MakeTo",
        Topic.EXTRA,
        rf"\b(?:makes?|made|lets?) (?:me|you|him|them|us|people|students) «to» ‹{W}›",
        "Leave out “to” after “make” or “let”.",
        given=lambda word: word == "be" or _verb_only(word),
    ),
    Rule(
        "ObjectPronoun",
        Topic.PRONOUN,
        r"\b(?:helps?|makes?|lets?|allows?|gives?|for|with) «they|we|he|she»(?= to\b|[.,])",
        "Write “{fix}”, not “{word}”, after a verb or a word such as “for”.",
        {"they": "them", "we": "us", "he": "him", "she": "her"}.get,
    ),
    Rule(
        "ModalTo",
        Topic.EXTRA,
        r"\b(?:I|we|they|he|she|people|students) (?:can|should|must|could|will) «to»\b",
        "Leave out “to” after “can”, “should”, “must” or “will”.",
    ),
    Rule(
        "MissingBe",
        Topic.MISSING,
        r"\b(?:it|they|you|we|I) «(?:will|would|can|should|might)» "
        r"(?:able|good|happy|easy|easier|important|successful|very)\b(?! (?:well|likely|much|\w+ly))",
        "Add “be” after “{word}”.",
    ),
    Rule(
        "MoreBetter",
        Topic.COMPARISON,
        r"\b«more|most» (?:better|best|worse|easier|harder|bigger|faster|happier|smarter|stronger|healthier|safer)\b"
        r"(?! (?:\w+s\b|\w+ing\b))",
        "Leave out “{word}”: the next word already compares.",
    ),
    Rule(
        "Twice",
        Topic.EXTRA,
        r"\b«(?P<w>the|a|an|to|and|of|for|with|they|we|are|will|can|be|been|have|my|their|I|must|should"
        r"|would) (?P=w)»(?![-'\w])",
        "The same word is written twice: “{word}”.",
    ),
    Rule("Preposition", Topic.PREPOSITION, rf"\b«{'|'.join(PREPOSITIONS)}»\b", INSTEAD, PREPOSITIONS.get),
]
