"""How strongly a sentence's place and wording say that it is a paper's question, method, finding or limitation."""

import re
from collections.abc import Mapping

from graphs.paper.result import Role
from graphs.paper.sections import PlacedSentence

ENOUGH = 4  # the score from which a sentence is taken to have a role


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})", re.IGNORECASE)


_WORK = r"(?:paper|study|work|article|research|trial|review|analysis|essay|report|project|experiment|letter|thesis)"
_THIS = rf"(?:this|the (?:present|current)|our) (?:[\w-]+ ){{0,2}}?{_WORK}"
_IN_PASSING = r"(?:\w+ly|also|then|first|further|thus|therefore|here|now|have|will|can|instead|however|by contrast)"
_WE = rf"(?:we|(?-i:I)|{_THIS})(?:,? {_IN_PASSING},?){{0,2}} "
OWN = _any(r"(?:we|our|(?-i:I) [a-z]+|my)\b", _THIS, "here,", "the proposed")

_AIMS = _any(
    r"(?:our|the) (?:main |primary |overall |study |present )?(?:aims?|goals?|objectives?"
    r"|purpose)(?: of [\w -]{1,40}| here)? (?:is|was|are|were) to",
    rf"{_WE}(?:aim|s(?:eek|ought)|set out|ask|hypothesi[sz]|wanted|want to (?:know|understand))",
    rf"{_WE}\w+ (?:whether|how|why|the (?:question|hypothesis|extent))",
    rf"{_THIS} (?:is|was) (?:based on the hypothesis|designed to)",
    "research questions? (?:is|was|are|were)",
)
_STUDIES = _any(rf"{_WE}(?:investigat|examin|explor|stud[iy]|address|focus|tackl|assess|deal|look|trac|is concerned)")
_OFFERS = _any(rf"{_WE}(?:propos|present|introduc|describ|develop|report on|offer|provid|releas)")
_DOES = _any(
    rf"{_WE}(?:us|train|experiment|conduct|collect|recruit|survey|interview|randomi[sz]|measur|analy[sz]|compar"
    r"|appl[iy]|employ"
    r"|combin|buil[dt]|design|search|follow|evaluat|test|estimat|model|perform|ran|exploit|leverag|implement|construct"
    r"|creat|dr[ae]w|collaborat|extract|enrol|assign|link|observed (?!that)|adopt|extend|formulat|reduce|carr)",
    r"(?:were|was) (?:\w+ly )?(?:recruited|assigned|allocated|randomi[sz]ed|interviewed|surveyed|enrolled|searched"
    r"|collected|measured|analy[sz]ed|conducted|used|sampled|followed|grown|incubated)",
    r"(?:our|the) (?:\w+ )?(?:method|approach|model|system|framework|architecture|design|corpus|dataset|sample) "
    r"(?:is based|uses|consists|combines|relies|comprise)",
    r"(?:using|drawing on|based on) (?:\w+ ){0,3}(?:data|interviews|records|archives?|letters|fieldwork|surveys?)\b",
    r"it draws on\b",
)
_DESIGN = _any(
    r"randomi[sz]ed|double-blind|cohort|cross-sectional|longitudinal|meta-analys|case[- ](?:control|study)|survey",
    r"interview|ethnograph|archiv|participants|patients|subjects|volunteers|simulation|panel|regression",
)
_FINDS = _any(
    rf"{_WE}(?:f(?:i|ou)nd|show|demonstrat|observ|prov(?:e|ed|es)\b"
    rf"|(?:conclude|argue|contend|maintain)(?:s|e?d)?(?:,? {_IN_PASSING},?)? that|argue[sd]? (?:\w+ )?(?:for|against)"
    r"|discover|reveal|confirm|achiev|obtain"
    r"|provide[sd]? (?:\w+ )?evidence)",
    r"(?:results?|findings?|experiments?|analys[ie]s|evaluations?|data|estimates)\b[^.;]{0,70}?"
    r"\b(?:show(?!n)|suggest|indicat|demonstrat|reveal|confirm|support|impl[iy])",
    r"(?<=, )(?:we|(?-i:I)) (?:argue|contend|conclude|suggest),|(?:my|our) (?:\w+ )?(?:argument|thesis|claim) is that",
    r"(?:was|were) found|it is (?:shown|found)|(?:and|we) (?:show|find|found|demonstrate) that|, showing that"
    r"|themes (?:emerged|were)",
)
_OUTCOME = _any(
    r"outperform|surpass|(?<!to )(?:improv|increas|decreas|reduc|achiev)(?:e|es|ed)\b|improvements?|gains?\b|yield",
    r"(?:high|low|bett|great|few|fast|slow)er\b|(?:\w+er|more|less) (?:\w+ ){0,3}than|worse|rose\b|fell\b",
    r"significant|associat(?:ed with|ion)|correlat|(?:more|less) likely|(?:positive|negative|no) (?:relation|effect)",
    r"no (?:\w+ )?(?:difference|evidence)|did not (?:differ|change|affect)|competitive|comparable",
    r"superior|(?:is|are|was|were) (?:\w+ )?effective|(?:the|s) best\b|state.of.the.art (?:results|performance|on)",
)
_FIGURE = re.compile(
    r"\d ?(?:%|per ?cent|points|times\b|-fold)|(?<![\w.§])\d*\.\d+\b(?!\.\d)|\b[pPrd] ?[<=>]|\d+ of \d+"
)
_LIMITS = _any(
    r"(?:limitations?|caveats?|shortcomings?|weakness(?:es)?|drawbacks?) (?:of|to|in) (?:our|this"
    r"|the (?:present|current))",
    r"(?:a|one|another|main|major|first|second|further|important|potential) (?:limitation|caveat)\b(?! of)",
    r"(?:our|this|these) [\w -]{1,30} (?:is|are|was|were) (?:also |still )?(?:limited|restricted)",
    r"(?:our|these) [\w ]{1,40} interpreted with caution|(?:may|might|do|does) not (?:\w+ )?generali[sz]"
    r"|limits? the generali",
    r"we (?:cannot|can not|could not|were (?:unable|not able) to) (?:\w+ )?(?:rule|claim|infer|establish|conclude|draw"
    r"|determine|exclude|generali|say|control|assess|measure)",
)
_SHORT_OF = _any(
    r"(?:only|not|cannot|unable|lack\w*|small|limited|bias\w*|self-report\w*|restricted|fail\w*|unknown|unclear)\b"
)
_ANNOUNCES = _any(
    r"(?:several|some|few|two|three|four|five|number of|following|has|have|without|its) (?:\w+ )?(?:limitations"
    r"|caveats)"
)
_OTHERS = re.compile(
    r"\bet al\b|\[\d+(?:[,–-] ?\d+)*\]|\([^()]*[A-Z][^()]*,? (?:19|20)\d\d[a-z]?[);,]|[a-z] \((?:19"
    r"|20)\d\d[a-z]?[),]|BIBREF"
)
_HEARSAY = _any(
    r"(?:previous|prior|earlier|recent|past|other|existing|many|several|some) (?:\w+ )?"
    r"(?:work|stud|research|trial|finding|result|author|method|approach|model|report|review)",
    r"(?:has|have) (?:\w+ )?(?:been )?(?:shown|found|reported|demonstrated|suggested|proven|achieved)",
    r"(?:recently|previously|(?:is|are) (?:well |widely )?(?:known|thought|believed)|according to|and colleagues)\b",
)
_SIGNPOST = _any(
    r"(?:section|appendix|table|figure|fig\.|equation|eq\.|row|column)s? ?\(?(?:\d|(?-i:[A-Z]))|as follows"
    r"|https?:|www\.",
    r"(?:first|second|third|last) (?:line|row|column)|(?:below|above)[.,]",
)
_LATER = _any(r"future|we (?:plan|hope|expect|believe|intend|would)|further (?:research|work|stud)|will\b")
_BESIDES = _any(r"also|moreover|furthermore|in addition|additionally|finally")
_LEANS = re.compile(r"(?:This|These|That|It|They|Such|Both|The (?:former|latter))\b(?! (?:paper|study|work|article))")

_PLACES: Mapping[Role, Mapping[str, float]] = {
    "question": {"abstract": 2.5, "introduction": 1.4, "conclusion": 0.5, "others": -1, "body": 0},
    "method": {"abstract": 2, "introduction": 1, "method": 1, "conclusion": 1, "body": 0},
    "finding": {"abstract": 2.5, "conclusion": 1.5, "results": 1, "discussion": 1, "introduction": 0.5, "body": 0.5},
    "limitation": {"limitations": 2.5, "abstract": 1, "discussion": 1, "conclusion": 1, "results": 0, "body": 0},
}
_LABELS: Mapping[Role, Mapping[str, float]] = {
    "question": {"aim": 4, "method": -2, "results": -3},
    "method": {"method": 3, "results": -3, "conclusion": -3, "introduction": -2, "aim": -3},
    "finding": {"results": 3, "conclusion": 1.5, "introduction": -5, "aim": -5, "method": -5},
    "limitation": {"limitations": 3},
}


def is_background(sentence: PlacedSentence) -> bool:
    """Says whether a sentence tells of other people's work: it cites or reports some before any of the paper's own."""
    if sentence.part == "abstract" and sentence.label in ("results", "conclusion"):
        return False
    marks = [found.start() for cue in (_OTHERS, _HEARSAY) if (found := cue.search(sentence.text))]
    own = OWN.search(sentence.text) or (not _OTHERS.search(sentence.text) and _FINDS.search(sentence.text))
    if not own:
        return bool(marks) or sentence.part == "others"
    return bool(marks) and min(marks) < own.start()


def scores(sentence: PlacedSentence, begun: bool, warned: bool) -> dict[Role, float]:
    """Returns how well a sentence fits each role of the digest.

    `begun` means that this part has already spoken of the paper's own work, and `warned` that the sentence's paragraph
    is about limitations.
    """
    text, part = sentence.text, sentence.part

    def has(cue: re.Pattern[str]) -> bool:
        return cue.search(text) is not None

    own, finds, outcome, figure, aims, offers = map(has, (OWN, _FINDS, _OUTCOME, _FIGURE, _AIMS, _OFFERS))
    # An abstract and an introduction open with what was known, in the very words of a result.
    known = part in ("abstract", "introduction", "body") and not (own or finds or sentence.label)
    known &= not (begun and part == "abstract")
    asks = text.endswith("?") and part == "abstract"
    wording: dict[Role, float] = {
        "question": max(4 * aims, 3.5 * has(_STUDIES), 2.5 * offers, 2.5 * asks) - finds - has(_OTHERS) - has(_BESIDES),
        "method": max(2.5 * has(_DOES), 2.5 * offers) + has(_DESIGN) - 2 * finds - aims - outcome * figure,
        "finding": 2 * finds + 1.5 * outcome + 1.5 * figure + 0.5 * own * (1 + finds) - 3 * known - 3 * aims
        - 2 * (not finds and not figure and (offers or has(_DOES) or has(_STUDIES))) - 2 * has(_LIMITS),
        "limitation": 4 * has(_LIMITS) + 2 * warned + (1.5 + 0.5 * own) * has(_SHORT_OF)
        - 2 * finds - 5 * (has(_ANNOUNCES) and len(text.split()) < 20),
    }  # fmt: skip
    flaws = (
        1.5 * has(_SIGNPOST) + 1.5 * (has(_LATER) and not aims) + bool(_LEANS.match(text)) + 5 * is_background(sentence)
    )
    return {
        role: score + _PLACES[role].get(part, -2) + _LABELS[role].get(sentence.label, 0) - flaws
        for role, score in wording.items()
    }


def announces_limitations(sentence: PlacedSentence) -> bool:
    return _ANNOUNCES.search(sentence.text) is not None and OWN.search(sentence.text) is not None
