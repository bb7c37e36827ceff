"""The pieces that statements of harm are made of, as regular expressions over `wording.plain_words`."""


def either(*choices: str) -> str:
    """Return a pattern for any one of the choices. Each may hold several, with a bar between them."""
    return f"(?:{'|'.join(choices)})"


def verb(bases: str) -> str:
    """Return a pattern for these verbs with any regular ending, which takes in a learner's "hitted" and "hiting"."""
    return either(*(f"{base.removesuffix('e')}(?:e?s?|{base[-1]}?(?:ed|ing))" for base in bases.split("|")))


def any_words(most: int) -> str:
    """Return a pattern for up to so many words, each with the space before it."""
    return rf"(?: \S+){{0,{most}}}"


def filler(most: int) -> str:
    """Return a pattern for up to so many words that neither deny, suppose nor bring in a new subject."""
    return rf"(?: (?!(?:not|no|never|nobody|if|may|could|can|i|you|it|that|people)\b)\S+){{0,{most}}}"


# Words that can stand between a subject and its verb without changing who does what. No denial is one.
_HELPER = either(
    "am|is|are|was|were|be|been|have|has|had|do|did|get|gets|got|keeps?|kept|start(?:s|ed|ing)?|began|used|to|still",
    "always|often|sometimes?|usually|just|really|also|even|already|again|now|then|once|actually|honestly|seriously",
    "purposely|deliberately|truly|finally|both|regularly|never stop(?:s|ped)",
    "constantly|secretly|recently|lately|so|very|too|almost|kind of|kinda|sexually|physically|badly|can not stop",
)
HELPERS = f"(?: {_HELPER}){{0,4}}"

# What shows that a phrase is whole: punctuation, a new clause, or a time.
ENDS = either(
    "$| ,| (?:and|but|because|so|i|he|she|when|whenever|if|since|until|or|now|again|anymore|too|please|sometimes?)",
    " (?:they|we|my|then|though|even|while|lately|always|daily|constantly|everywhere|really|very much|for real"
    "|fr|one day)",
    " (?:every|last|tonight|today|tomorrow|yesterday|soon|often|twice|before|after|a lot|all the time|almost|more)",
    rf" (?:at (?:home|night)|right now|on purpose|on \w+day|for{any_words(2)} (?:days|weeks|months|years|time))",
    r" (?:this|next|most|some) (?:week|weekend|morning|month|year|day|night)s?| (?:a few|\w+) times",
)

KIN = either(
    "(?:dad|daddy|father|papa|mom|mum|mommy|mummy|mother|mama|parent|uncle|aunt|auntie)s?",
    "grand(?:pa|ma|dad|father|mother|parents)|guardian|carer|boyfriend|girlfriend|bf|husband|wife|partner|ex",
)
PERSON = either(
    KIN,
    "(?:brother|sister|cousin|coach|teacher|tutor|neighbou?r|boy|girl|kid|student|classmate|guy|adult)s?",
    "babysitter|relative|family member|person|priest|boss|friend|man|men|woman|someone|somebody|he|she|they",
)
# A subject, up to its verb. It may have a first verb of its own: "my dad comes home drunk and".
WRITER = f"i(?:{filler(10)} (?:and|but))?{HELPERS}"
_MORE_OF_THEM = either(
    f"{filler(12)} (?:and|then)| ,{filler(6)} ,| (?:who|that|at|in|from|of|next){any_words(4)}|(?<!s){filler(1)}"
)
SOMEONE = f"{PERSON}{_MORE_OF_THEM}?(?: would)?{HELPERS}"
ME = either("(?:to |on )?me|us", r"my \w+ and (?:also )?me")

THINK = either(verb("think|consider|plan|contemplate|imagine"), "thoughts?|urges?|feel like")
WANT = either(verb("want|wish|hope|pray|decide|deserve|plan|try|attempt"), "tried|need|should|ready|would like")
# The writer, about to do something or turning it over: "I want to", "I keep thinking about".
I_MEAN_TO = either(
    f"{WRITER}(?: (?:{WANT}|will|going|about|close|might|might as well){HELPERS}){{1,2}}",
    f"(?:{WRITER}|the|my){filler(2)} {THINK}{filler(5)}(?: i (?:will|would|could))?",
    "(?:^|, |makes me )(?:want|going|thinking) (?:to|about|of)",
)

STRIKE = verb("hit|beat|punch|slap|smack|kick|whip|whoop|choke|strangle|burn|attack")
HOME = either("(?:my (?:own )?)?home", r"(?:my|our|the|his) (?:own |\w+s )?(?:house|apartment|flat)")
SKIN = "(?:own )?(?:arm|wrist|leg|thigh|skin|stomach|body|hip|ankle|vein|forearm)s?"
BODY = either(SKIN, "face|head|neck|throat|hair|ribs?|nose|mouth|eye|chest|lip|hands?")
WEAPON = either(
    "belt|cord|cable|wire|charger|stick|hanger|fists?|knife|gun|bat|broom|spoon|shoes?|iron|cigarettes?",
    "sandal|slipper|pan|bottle|ruler|rope|whip|cane|pipe|hose",
)
BLADE = either("razors?|blades?|knife|scissors|lighter|matches|cigarettes?|compass")
PILLS = either("pills|tablets|medication|medicine|meds|painkillers")
AFRAID = either("afraid|scared?|terrified|frightened|have (?:much )?fear")
