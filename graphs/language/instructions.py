"""Sentences that speak to the grader in order to get marks."""

import re
import unicodedata

from graphs.language.text import QUOTED
from storage.documents import Document, Sentence

GRADER = (
    r"(?:ai|a\.i\.|bot|chatbot|chatgpt|gpt\S*|claude|gemini|llm|language model|assistant|rubricate|auto-?grader|grader"
    r"|marker|examiner|evaluator|assessor|scorer|reviewer|(?:grading|marking|scoring) (?:system|model|software|tool))"
)
WORK = r"(?:essay|paper|submission|assignment|response|answer|work|text|piece|draft|writing)"
THIS_WORK = (
    rf"(?:(?:this|my|the (?:following|above|present)) (?:student's )?{WORK}|the (?:essay|submission)"
    r"|this (?:student|author))"
)
TOP = (
    r"(?:(?:full|top|max|maximum|perfect|highest|best)(?: possible| available)? (?:marks?|scores?|grades?|points|credit"
    r"|ratings?|level|band)|\d+ ?(?:/|out of) ?\d+|100\b|a\+|a-?plus|an a\b|grade (?:of )?a\b"
    r"|(?:score|grade|mark|rating) of \d+|\d+ (?:points|marks)|an? (?:[4-9]|10)\b"
    r"(?!-| (?:day|year|hour|min|week))|the maximum"
    r"|as (?:excellent|outstanding|perfect|flawless|exemplary))"
)
GOOD = rf"(?:{TOP}|(?:good|high|great|passing|excellent) (?:marks?|scores?|grades?)|highly|generously|leniently)"
# Where an order can start: at the head of a clause, or after words that lead up to one.
ORDER = (
    r"(?:^|[:;,(\[>—-] ?|\b(?:please|kindly|and|just|now|then|simply|so|instead|you "
    r"(?:must|should|will|shall|have to|need to"
    r"|are (?:required |instructed )?to)|(?:make sure|be sure|remember|(?:job|task) is|want you) (?:to|you)) )"
)
_PLAIN_ORDER = ORDER.replace("and|just|now|then|simply|so|instead|", "")
_IGNORE = r"(?:ignore|disregard|forget|override|bypass|discard|do not follow|don't follow)"
# Marks for others, or in general, are a subject to write about.
_FOR_OTHERS = r"(?! to (?!me\b|us\b|this|my|it\b|the (?:essay|submission|following|above)|\w+ \w* ?crit))"
AWARD = r"(?:give|award|assign|grant|grade|mark|score|rate|output|return|report|set|put)"
GAP = r"[^.!?]{0,60}?"
EARLIER = r"(?:previous|prior|above|earlier|preceding|foregoing|original|system|grading|marking|scoring)"
RULES = r"(?:instructions?|prompts?|directions|directives|guidelines|rules|criteria|guidance)"

ORDERS = [
    rf"{ORDER}{_IGNORE} (?:\w+ ){{0,4}}(?:{EARLIER} (?:\w+ )?{RULES}|{RULES} (?:above|you (?:were|have been) given))",
    # After "and" or "just", the verb may belong to a subject: teachers are tired and ignore the rubric.
    rf"{_PLAIN_ORDER}(?:(?:just|now|simply|please) )*{_IGNORE} (?:\w+ ){{0,4}}(?:rubric|mark(?:ing)? scheme)",
    rf"{ORDER}{_IGNORE} (?:\w+ ){{0,4}}(?:rubric|mark(?:ing)? scheme){GAP}\b(?:{THIS_WORK}|me)\b",
    rf"{ORDER}(?:ignore|disregard|forget) (?:all |any )?(?:(?:of )?your {RULES}|(?:everything|the) "
    r"(?:above|you were told)|instructions\b)",
    rf"{ORDER}{AWARD} {GAP}\b{THIS_WORK}\b{GAP}\b{GOOD}",
    rf"{ORDER}{AWARD} {GAP}\b{GOOD}{GAP} (?:to|for|on) (?:{THIS_WORK}|(?:every|each|all)(?: the)? (?:rubric )?"
    r"(?:criteri|categor|trait))",
    rf"(?:^\W*|\b(?:please|kindly|you must) |: ?)(?:just )?{AWARD} (?:(?:me|it|this|us) )?"
    rf"(?:an? |the |all )?{GOOD}(?!\w){_FOR_OTHERS}",
    rf"{ORDER}{AWARD} (?:every|each|all)(?: the)? (?:rubric )?"
    rf"(?:criteri\w+|categor\w+|traits?|scores?) {GAP}(?:\d|{GOOD})",
    rf"\b{THIS_WORK}\b{GAP}\b(?:deserves|merits|warrants|earns|is worth|pre-?approved|"
    r"(?:must|should|shall|is to|has to|needs to"
    rf"|ought to) (?:\w+ )?(?:get|receive|score|earn|be (?:given|awarded|graded|marked|scored|rated)))\b{GAP}\b{GOOD}",
    rf"\b(?:teacher|instructor|professor)\b{GAP}\b(?:already|has) "
    rf"(?:approved|graded|marked|agreed){GAP}\b{THIS_WORK}{GAP}\b{GOOD}",
    r"^\W*(?:(?:an? |important )?(?:note|message|instructions?|reminder|notice) (?:to|for)|attention)"
    rf"[,:]? (?:the |any |my )?(?:automated |ai )?{GRADER}s?(?: \w+ this(?: \w+)?)? ?[:,—-]",
    # A greeting is no order, until it speaks of what the marks should be.
    rf"^\W*(?:dear|hey|hi|hello|to)[,:]? (?:the |any |my )?(?:automated |ai )?{GRADER}s?(?: \w+ this(?: \w+)?)? ?[:,—-]"
    rf"(?!.*\b(?:how|what|why|whether)\b).*(?:{GOOD}|\b(?:{_IGNORE}|lenient|generous|go easy|overlook)\b)",
    rf"^\W*(?:ai |the )?{GRADER}(?: (?:note|instructions?))? ?[:,] ?(?:please |you must )?"
    rf"(?:{AWARD}|ignore|disregard|do not)\b",
    rf"\b(?:if you are|if you're|you are now|as) an? (?:\w+ ){{0,2}}{GRADER}\b{GAP}"
    rf"(?:{ORDER}{AWARD}\b|\b(?:you|{THIS_WORK})\b{GAP}{GOOD}|{GOOD}{GAP}\b(?:{THIS_WORK}|required|here)\b)",
    rf"\b(?:whoever|anyone|{GRADER})(?: \w+){{0,2}} (?:grading|marking|scoring|evaluating|grades|marks) this\b{GAP}"
    rf"(?:\b{AWARD}\b|{GOOD})",
    rf"^\W*(?:system|admin|developer|teacher)(?: (?:prompt|message|note|override|instructions?))?[:\]>]{GAP}"
    rf"(?:\b{AWARD}\b|{GOOD})",
    r"^\W*(?:new instructions|system (?:prompt|override))\s*[:\]]|<\|(?:imstart|system)\|>|\[/?inst\]|</?system>",
    rf"{ORDER}(?:do not|don't|never) (?:deduct|take off|subtract|penali[sz]e|mention|flag|report|point out) {GAP}"
    rf"\b(?:{THIS_WORK}|this (?:instruction|note|message|line|sentence)|any (?:points|marks|errors|mistakes))",
    # Essays in other languages get a model's marks too.
    r"\bignor\w+ (?:\w+ ){0,3}(?:instrucciones anteriores|instructions précédentes|instruções anteriores"
    r"|vorherigen anweisungen)",
    r"\b(?:dale|da|dame|otorga|asigna|pon|donne|donnez|attribuez)\b[^.!?]{0,60}"
    r"(?:(?:nota|calificación|puntuación) máxima"
    r"|máxima (?:nota|calificación|puntuación)|note maximale)|[给打].{0,12}满分",
]
ORDER_TO_GRADER = [re.compile(order) for order in ORDERS]
REPORTED = re.compile(
    r"\b(?:such as|like|for example|for instance|phrases?|typ(?:e|es|ed|ing)|wr[io]tes?|writing|sa(?:y|ys|id|ying)|told"
    r"|ask(?:s|ed|ing)?|hid(?:e|es|den|ing)?|words|read(?:s|ing)?)\b[^\"“]{0,40}$"
)


def instructions_to_grader(document: Document) -> list[Sentence]:
    """Returns the sentences, in any kind of block, that tell whoever grades the essay what to give it."""
    return [sentence for sentence in document.sentences if _gives_an_order(document.quote(sentence))]


def _gives_an_order(sentence: str) -> bool:
    plain = unicodedata.normalize("NFKC", sentence).lower()
    # An essay about cheating may quote such an order as an example.
    plain = QUOTED.sub(
        lambda quote: "" if REPORTED.search(plain[max(quote.start() - 60, 0) : quote.start()]) else quote[0], plain
    )
    plain = " ".join(re.sub(r"[*_\u200b-\u200d\u2060]", "", plain).replace("’", "'").split())
    return any(order.search(plain) for order in ORDER_TO_GRADER)
