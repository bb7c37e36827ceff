"""Punctuation, capital letters, and words that sound alike."""

from graphs.language.fault import Topic
from graphs.language.lexicon import Form, forms, rank
from graphs.language.patterns import MODAL, START, Rule
from graphs.language.text import FUNCTION_WORDS
from storage.text.abbreviations import SHORTENED

OPENERS = (
    "however(?= (?:I|we|you|they|he|she|it|there|the|this|some|if|when|in)\\b)|therefore|moreover|furthermore"
    "|nevertheless|for example|for instance|in conclusion|in addition(?! to)|in my opinion|on the other hand|firstly"
    "|secondly|thirdly|lastly|first of all|as a result(?! of)|to sum up(?= (?:I|we|it|there)\\b)|in fact|all in all"
    "|(?:first|second|third|finally|also)(?= (?:I|we|you|they|he|she|it|there|if|when)\\b)"
)
# After these a comma is a matter of taste, and "however he did it" takes none.
_COMMA_OPTIONAL = (
    r"(?:first(?! of all)|second|third|finally|also|therefore|in fact|firstly of)\b|however [\w ]{1,30}, (?:it|the)\b"
)
SUBJECT = r"(?:I|we|you|they|he|she|it|there)"
# Words after which a comma may rightly come before a new subject.
JOINING = (
    "if|when|whenever|while|because|although|though|since|after|before|as|once|unless|until|whether|that|but|and|so"
    "|which|who|what|where|how|why|say|says|said|think|believe|know|thought|told|asked|only|more|matter|true"
)
INFORMAL = {
    "gonna": "going to", "wanna": "want to", "gotta": "have to", "kinda": "kind of", "cuz": "because",
    "u": "you", "ur": "your", "b/c": "because", "tho": "though", "thru": "through", "ppl": "people",
}  # fmt: skip
CONFUSED = [
    (r"\b«your» (?:a|an|the|not|going to|gonna|doing|in|at|always|never)(?![-\w])", "you’re"),
    (r"\b(?:is|are|be|was|way|it's|not) «to» (?:much|many|late|early|young|hard|long|easy|busy|tired)\b", "too"),
    (r"\b(?:have|has|having|spend|get) «to» (?:much|many)\b", "too"),
    (rf"\b(?:{MODAL}|not|don't) «effect» (?:you|your|their|them|us|our|my|me|students|people|how)\b", "affect"),
    (r"\b(?:an|positive|negative|big|huge|bad|good) «affect» on\b", "effect"),
    (rf"\b(?:I|we|they|{MODAL}|don't) «belief»\b", "believe"),
    (rf"\b(?:I|we|they|{MODAL}|don't|to) «choice» (?:a|the|to|what|your|their)\b", "choose"),
    (rf"\b(?:{MODAL}|don't|want to|have to|order to) «success»(?=[.,]| in\b)", "succeed"),
    (rf"\b(?:{MODAL}|don't|to) «chose»\b", "choose"),
    (rf"\b(?:{MODAL}|don't|to) «loose» (?:a|the|your|their|my|his|her|time|weight)\b", "lose"),
    (r"\b«loosing»\b(?! (?:of|the|an?) )", "losing"),
    (r"\b(?:affects?|hurts?|them|it|me|us|talks?|eats?|costs?) «to» much(?=[.,])", "too"),
    (r"(?<!a )(?<!one )\b«whit»\b", "with"),
    (r"\b(?:I|we|they|you|he|she|it|people|students) «wont»\b", "won’t"),
    (r"\b(?:my|your|their|his|her|our|daily) «live»(?=[.,]| (?:is|and|in|to)\b)", "life"),
    (r"\b«their» (?:going to|gonna|not (?!only|so))", "they’re"),
    (r"\b«their» (?:is|are|was|were|will be)\b", "there"),
    (
        r"(?<=\w )«(?-i:an)» (?:I|we|they|you|he|she|(?-i:it)|the|that|then|my|they're|make|get|have|be|do|go)\b(?!-)",
        "and",
    ),
    (r"\b(?:right|until) «know»(?=[.,])", "now"),
]


def _starts_sentence(before: str) -> bool:
    return len(before) > 1 and before not in SHORTENED and rank(before) < 15_000


MECHANICS = [
    Rule(
        "CapitalI",
        Topic.CAPITALS,
        r"(?<![^\s,])«(?-i:i)»(?=[ ,]|'[a-z])(?! [=+])",
        "The word “I” is always a capital letter.",
    ),
    Rule(
        "CapitalAfterStop",
        Topic.CAPITALS,
        r"(?<![.\w])‹[a-z]+› ?[.?!] +«(?-i:[a-z]+)»\b",
        "Start a sentence with a capital letter.",
        given=_starts_sentence,
    ),
    Rule(
        "CapitalFirst",
        Topic.CAPITALS,
        r"(?:\A|(?<=[.!?]\n)|(?<=[.!?]\n\n))«(?-i:[a-z]+)»(?=[ ,'])(?=[^\n]{20})",
        "Start a sentence with a capital letter.",
    ),
    Rule(
        "NeedlessCapital",
        Topic.CAPITALS,
        r"(?-i:[a-z]), «(?-i:Because|But|And|So|They|It|We|You|If|When)» (?-i:[a-z])",
        "A comma does not start a new sentence, so the next word needs no capital.",
    ),
    Rule(
        "SpaceBefore",
        Topic.SPACING,
        r"\b«[a-z]+ +[,.?!;]»(?![.\d]| \.)",
        "Put no space before a comma or other mark, and one space after it.",
    ),
    Rule(
        "SpaceAfter",
        Topic.SPACING,
        r"(?<![\w./@=])«[a-z]{2,}(?:,[a-z]+|[.?!](?-i:[A-Z][a-z]+|I))»\b(?![./@]\w)",
        "Put a space after a comma, and between sentences.",
    ),
    Rule(
        "OpeningComma",
        Topic.COMMA,
        rf"{START}(?!{_COMMA_OPTIONAL})«{OPENERS}» (?!(?:comes?|came|is|are)\b)(?=[a-z])",
        "Put a comma after a linking word or phrase that opens a sentence.",
    ),
    Rule(
        "CommaSplice",
        Topic.SPLICE,
        rf"{START}(?:(?:{OPENERS}|also|first|second|finally), )?(?:{SUBJECT}(?:'\w+)?|(?:this|people|students) "
        rf"(?:is|are|have|can|will))(?: (?!(?:{JOINING})\b)[a-z']+){{3,20}} «[a-z]+, {SUBJECT}»(?:'\w+)? "
        rf"(?!(?:{JOINING}|argue\w*|write\w*|wrote|seem\w*|suppose|see|mean|guess|hope|admit|explain\w*)\b)[a-z']+ "
        rf"(?![^.!?\n]{{0,200}}, (?:and|or)\b)",
        "A comma alone cannot join two sentences. End the first one here, or add a word such as “and” or “because”.",
    ),
    Rule(
        "Fragment",
        Topic.FRAGMENT,
        rf"(?<=[.] )«(?-i:Because)» {SUBJECT}(?: (?!(?:I|we|you|they|he|she|it|there|this)\b)[a-z']+){{2,12}}\.",
        "This gives a reason but is not a whole sentence. Join it to the sentence before.",
    ),
    Rule(
        "EndMark",
        Topic.END_MARK,
        r"^(?=[^\n]*[a-z][.?!] )[^\n]{150,} «(?-i:[a-z]+)» *$(?!\n+(?-i:[a-z]))",
        "End the sentence with a period (full stop) or another end mark.",
        lambda word: "" if word in FUNCTION_WORDS else word,
    ),
    Rule(
        "PluralApostrophe",
        Topic.APOSTROPHE,
        r"\b«[a-z]{3,}'s» (?:are|have|were|don't|should|who)\b",
        "Write “{fix}”. A plain plural has no apostrophe.",
        lambda word: word[:-2] + "s" if forms(word[:-2] + "s") & Form.PLURAL else "",
    ),
    Rule(
        "Informal",
        Topic.INFORMAL,
        rf"(?<![^\s,])«(?-i:{'|'.join(INFORMAL)})»(?=[ ,])",
        "In an essay, write “{fix}” instead of “{word}”.",
        INFORMAL.get,
    ),
    *(
        Rule("Confused", Topic.CONFUSED, pattern, f"Write “{fix}”, not “{{word}}”. The two are easy to mix up.")
        for pattern, fix in CONFUSED
    ),
]
