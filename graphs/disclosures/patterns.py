"""The notation of the rules: regular expressions whose units are words.

A word in small letters is itself, in any form. One in capitals is a class from `_CLASSES`. `_3` is up to three
words of any kind, and `_` is exactly one. `,` is a pause, `.` a full stop and `numeral` any number. White space
means nothing.
"""

import re
from collections.abc import Iterable
from functools import cache

from graphs.disclosures.plain import Reader, base_form

_CLASSES = {
    # Words that can stand between a subject and its verb without changing who does what. No denial is one.
    "AUX": """be|have|do|get|keep|start|begin|continue|use to|to|would|still|always|often|sometimes|usually|just|really
        |also|even|already|again|now|then|once|only|actually|honestly|seriously|truly|constantly|regularly|repeatedly
        |secretly|recently|lately|finally|both|all|very|so|too|much|kind of|kinda|mostly|sexually|physically|badly
        |emotionally|verbally|mentally|deliberately|genuinely|simply|every (day|night|time)|many time|a lot|right now
        |(will|do|can) not stop|never stop""",
    "I": "i AUX{0,5}",
    "ME": "me|mi|us",
    "MY": "my|mi|me|our",
    "NOT": "not|no|never|no longer",
    "END": "$|,|.|and|but|because|so|i|when|if|since|until|or|now|anymore|again|at all|please",
    "KIN": """dad|mom|parent|uncle|aunt|auntie|grandpa|grandma|grandparent|guardian|carer|caregiver|boyfriend|girlfriend
        |husband|wife|partner|fiance|ex|family|relative|babysitter""",
    "PERSON": """KIN|brother|sister|cousin|coach|teacher|tutor|instructor|trainer|priest|pastor|neighbor|friend|boss
        |manager|landlord|roommate|man|woman|boy|girl|guy|kid|student|classmate|bully|adult|driver|stranger|someone
        |he|she|they|person""",
    "WEAPON": "belt|cord|cable|wire|stick|hanger|fist|knife|gun|bat|broom|whip|cigarette",
    "AND": "and|then|just to|sometimes",
    # A subject, up to its verb. It may have a name, or a first verb of its own.
    "THEY": """PERSON (who? AUX{0,4} | (he|she|they) AUX{0,3} | MY KIN _3 AUX{0,2}
        | (?!i|NOT|nobody|it|that|this|will|could|might|you) _ AUX{0,3} | (of|at|in|from|next) _3 AUX{0,3}
        | , _8 , AUX{0,2} | ((?!it|nobody|NOT) _){0,12} (?!i) _ AND AUX{0,3})""",
    "HOME": """MY? home|(MY|the|his|her|their|that) (own|_ )? (house|apartment|flat)
        |MY? KIN (house|place|apartment|flat)""",
    "SKIN": "(own)? (arm|wrist|leg|thigh|skin|stomach|body|hip|ankle|vein|forearm)",
    "BODY": "SKIN|face|head|neck|throat|back|hair|rib|nose|mouth|eye|chest|hand|lip|tooth",
    "PRIVATE": """private|privates|breast|genital|bottom|butt|bum|down there|between MY leg
        |under MY (clothes|shirt|skirt|dress|pant|pants|underwear|top|blanket)
        |(in|inside|down|up) MY (pant|pants|underwear|shirt|skirt|trousers)""",
    "STRIKE": """hit|beat|punch|slap|smack|kick|whip|choke|strangle|burn|bash|batter|thrash|lash|stab|attack|belt|whoop
        |cane|flog|headbutt|stomp on""",
    "HANDLE": """hurt|harm|push|shove|throw|drag|grab|slam|shake|pinch|bite|cut|pin|scratch|whack|smother|hold|knock
        |spit (on|at)|mistreat""",
    "VIOLATE": "abuse|molest|rape|grope|fondle|assault|torture|starve|groom",
    "OFTEN": """every (single)? (day|night|time|week|weekend|evening|morning)|most (day|night)|always|often|again
        |all the time|sometimes|a lot|for (month|year|week)|since|keep|still|last (night|week|weekend|month)
        |yesterday""",
    "INJURY": "bruise|bleed|blood|scar|welt|black eye|swell|unconscious|pass out|can not (breathe|breath|walk|sit)",
    "AFRAID": "afraid|scare|terrify|frighten|fear|dread|petrify|panic",
    "SECRET": """nobody (else)? (AUX|at _)? (know|notice|see|believe)|NOT (to|ever)? tell|never (tell|say)|secret|hide
        |long sleeve|if i (ever)? (tell|say)|NOT (can)? (see|notice) (it|them|the)|cover (it|them|up)|help me END
        |need help|please help|NOT know what to do|(say|tell _2) i (fall|trip)|lie about
        |(nobody|NOT) _2 (find out|ask question)""",
    "THINK": "think|thought|consider|plan|dream|fantasize|feel like|imagine|wonder|urge|tempt|idea",
    "MEAN": """want|wish|need|plan|decide|intend|mean|go|will|ready|about|try|attempt|should|might|may|must|like|prefer
        |hope|deserve|feel like|rather|almost|nearly|tempt|could|maybe|probably|come close|not know how to stop""",
    # The writer, about to do something, or turning it over.
    "I_MEAN": """I ((MEAN AUX{0,3}){0,3} | (have|get)? _2 THINK ((?!NOT|people|who|they|he|she|you) _){0,4}
        | ((?!NOT|if|people|who|they|he|she|you|that) _){1,10} (and|,) AUX{0,2} (MEAN AUX{0,2}){1,2})
        | ^ AUX{0,2} (want|go|think|plan) (to|about|of) | make me (want to|wish to|think (about|of))""",
    "PILLS": "pill|tablet|medication|medicine|painkiller|paracetamol|tylenol|aspirin|meds|bleach|poison",
    "BLADE": "razor|blade|knife|scissors|scissor|lighter|cigarette|sharpener|compass|glass",
    "FOOD": "food|eat|meal|dinner|feed|supper",
    "SPEAK": """say|write|tell (me|us|him|her|them)|whisper|cry|scream|shout|yell|sing|declare|confess|admit|exclaim
        |reply|answer|state|post|text|mutter|sob|explain|recall|claim""",
}
_UNIT = re.compile(r"\{[\d,]+}|\(\?<?[!=]|\(|_\d*|[A-Z][A-Z_]*|[a-z]+|[,.]|\s+")
_OTHER = "~"  # any word that no rule names


class Notation:
    """Each word becomes one character, which keeps the expressions small, and quick to compile and to run."""

    def __init__(self, patterns: Iterable[str]) -> None:
        named = re.findall("[a-z]+|[,.]", " ".join([*_CLASSES.values(), *patterns]))
        self._reader = Reader(named)
        letters = {word: chr(0x4E00 + number) for number, word in enumerate(dict.fromkeys(map(base_form, named)))}
        self._letters = {word: letters[base_form(word)] for word in named} | letters
        self._meaning = cache(self._meaning_of)
        self.compiled = cache(lambda pattern: re.compile(self._expanded(pattern)))

    def encoded(self, sentence: str) -> str:
        return "".join(self._letters.get(word, _OTHER) for word in self._reader(sentence))

    def has(self, pattern: str, encoded: str) -> bool:
        return bool(pattern and self.compiled(pattern).search(encoded))

    def _expanded(self, pattern: str) -> str:
        expression = _UNIT.sub(lambda unit: self._meaning(unit[0]), pattern)
        return re.sub(r"(?<=[:|])\w(?:\|\w)+(?=[|)])", lambda run: f"[{run[0].replace('|', '')}]", expression)

    def _meaning_of(self, unit: str) -> str:
        if unit in _CLASSES:
            return self._expanded(f"({_CLASSES[unit]})")
        if unit[0] == "_":
            return f".{{0,{unit[1:]}}}?" if unit[1:] else "."
        return "(?:" if unit == "(" else self._letters.get(unit, unit.strip())
