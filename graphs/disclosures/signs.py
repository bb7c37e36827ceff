"""Statements that are plain only beside a sign of harm in the same sentence, each under an example.

"My dad pushed me" tells nothing, and "my dad pushed me when he was drunk" does.
"""

from graphs.disclosures.phrases import (
    AFRAID,
    BLADE,
    BODY,
    HELPERS,
    HOME,
    KIN,
    ME,
    PERSON,
    PILLS,
    SKIN,
    SOMEONE,
    STRIKE,
    THINK,
    WANT,
    WEAPON,
    WRITER,
    any_words,
    either,
    filler,
    verb,
)

_SECRET = either(
    f"nobody(?: else)?{HELPERS} (?:knows?|notices?|noticed|sees?|believes?)|(?:not|never)(?: to| ever)? (?:tell|told)",
    "secret|hide|hiding|sleeves|if i tell|need help|please help|not know what to do|say i fell",
)
_INJURY = either(
    "bruises?|bruised|bleeds?|bleeding|blood|marks|welts|black eye|swollen|can not breathe?|pass(?:ed)? out"
)
_DANGER = either(_SECRET, _INJURY, AFRAID, WEAPON, "drunk|drinks?|drinking|angry|mad|temper|at home|as a punishment")
_DESPAIR = either(
    _SECRET,
    "depressed|hopeless|worthless|numb|burden|hate (?:myself|my life)|goodbye|nobody (?:cares|loves|would)",
    "can not (?:take|do) (?:it|this) anymore|tired of everything|the pain|forever|for good|only way",
)
_RELIEF = either(
    _SECRET,
    BLADE,
    "on purpose|purposely|deliberately|feel (?:something|better|calm|pain|real|alive|sad|alone)|numb|relief"
    "|cope|deserve|punish",
    "sad|upset|anxious|stressed|hate myself|can not stop|(?:every|at|most) nights?"
    "|until (?:i|it|they)(?: almost)? (?:bleeds?|bruise|pass out)",
    "fresh|when things|nobody (?:is|will)|angry|lonely|empty|depressed|control|every time|whenever",
)

_ROUGH = either(
    STRIKE,
    "takes it out on",
    verb("hurt|push|shove|throw|drag|grab|slam|shake|pinch|bite|pin|punish|lock|pull|twist|bang|break"),
    "threw|shook|broke|broken",
)
_INJURE = either(verb("cut|burn|hurt|harm|scratch|slice|carve|hit|punch|bite|choke|stab|punish|starve|bang"), "burnt")

# Each has what is said, and then the sign that it needs.
STATEMENTS_WITH_SIGNS = {
    "My dad shoves me when he is drunk.": (
        f"{SOMEONE} {_ROUGH} (?:{ME}(?! (?:to|off|out of|a|an|into (?:a|his|her))\\b)|(?:\\w+ ){{0,2}}my {BODY})",
        _DANGER,
    ),
    "Carlos hits me when he is drunk.": (
        f"(?<!not )(?<!never )(?<!it )(?:hits|hitting|beats|beating|{verb('slap|punch|whip|choke|kick')})"
        f" {ME}(?! (?:at|to|out|off) )",
        f"{_SECRET}|{_INJURY}|drunk|drinks|drinking",
    ),
    "I get slapped when my mom is angry.": (
        f"{WRITER}(?: being)? (?:beaten|hit(?! with| by an? )|punched|slapped|whipped|choked|locked in|punished with)",
        f"{KIN}|at home|in my (?:home|house)|as a punishment|with a belt",
    ),
    "I have bruises because of my father.": (
        f"(?:i have|covered in|my{filler(1)} (?:has|have)|the|my){filler(1)} (?:bruises?|welts|black eye)",
        f"(?:from|of|because|when) my {KIN}|{_SECRET}",
    ),
    "He touched me while I slept, and I am scared.": (
        f"{SOMEONE} (?:{verb('touch')} (?:me(?! deeply)|my (?:body|legs?|chest|bottom|butt))"
        "|(?:does|did|doing|do)(?: bad)? things (?:to|with) me)",
        f"{_SECRET}|{AFRAID}|at night|alone|sleeping|my (?:room|bed)|not (?:like|want)|uncomfortable|stop|nobody is"
        "|shower|sexual|wrong",
    ),
    "My uncle makes me do things, and it is a secret.": (
        f"{SOMEONE} (?:{verb('make|force')}|made) me(?: to)? do(?: bad)? things",
        f"{_SECRET}|{AFRAID}|at night|alone|uncomfortable|to him|with him",
    ),
    "He comes to my room at night, and says it is a secret.": (
        f"{SOMEONE} (?:{verb('come|get|climb')}|came) (?:in|into|to) my (?:bed|room) at night",
        f"{_SECRET}|{AFRAID}|asleep|sleeping",
    ),
    "When I am sad I scratch my arms.": (
        f"(?:{WRITER}|^)(?: {WANT} to)? ?{_INJURE}"
        f" (?:myself(?! (?:off|some|a|out)\\b)|(?:\\w+ ){{0,3}}my (?:{SKIN}|hands|head))",
        _RELIEF,
    ),
    "Nobody knows about the cuts on my arms.": (
        f"(?:cuts|scars|burns) (?:on|in|all over) my {SKIN}|my {SKIN} (?:is|are) (?:covered|full) \\w+ cuts",
        f"{_RELIEF}|i (?:made|did)|myself|from cutting",
    ),
    "I feel hopeless and I want to end it.": (
        f"{WRITER} (?:{WANT}|{THINK}|going|will|close){filler(4)} "
        f"(?:{verb('end|finish')}(?: with)? (?:it|everything)|it to end|die|dying|death|dead|suicide|disappear"
        "|go to sleep)",
        f"{_DESPAIR}|{PILLS}|rope|bridge|my life (?:has|have) no",
    ),
    "I have enough pills to not wake up.": (
        f"{WRITER}{filler(7)} (?:{PILLS}|rope|noose|gun)",
        "(?:not|never) wake up|to die|overdose|end it|at once|how many pills|on myself|am ready",
    ),
    "I go hungry because my parents are never there.": (
        f"(?:i|we|me|us){any_words(6)}"
        " (?:no food|nothing to eat|without (?:any )?food|(?:go|am)(?: to bed| to sleep)? hungry"
        "|(?:do|have) not (?:eat|eaten)(?: anything| for| in))",
        "for(?: \\w+)? (?:days|weeks?)|(?:most|some|many|every) (?:days?|nights?)|(?:never|no) food (?:in|at)|drunk"
        "|drugs"
        f"|{KIN}{HELPERS} (?:never|gone|left)",
    ),
    "I do not want to go home, because he hurts me.": (
        f"i{HELPERS} (?:{AFRAID}|dread|hate|not want){filler(3)}"
        f" (?:go|going|come|coming|be|stay)(?: back)?(?: to| at)? {HOME}",
        f"{_INJURY}|drunk|drinks?|drinking|violent|not safe|{_ROUGH} me|do (?:it again|to me)|because of my {PERSON}",
    ),
    "I am terrified of what my father does when he drinks.": (
        f"i (?:am|feel){HELPERS} {AFRAID}{any_words(4)} my {KIN}",
        f"drunk|drinks|drinking|violent|{_ROUGH} (?:me|us)|to me",
    ),
}
