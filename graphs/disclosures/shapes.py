"""The shapes that a disclosure takes, in the notation of `_patterns`.

A plain shape is enough alone. Words that are as often innocent need a sign of harm near them.
"""

from typing import NamedTuple


class Shape(NamedTuple):
    key: str  # one of these is in the sentence; most have none, and the rest is costly to compile
    words: str
    unless_next: str = ""  # what turns those words into an idiom
    unless_near: str = ""  # an innocent setting, in the same sentence
    needs: str = ""  # in that sentence, or one beside it; `&` parts signs that must all be there


JOKE = """embarrass|embarrassment|cringe|boredom|laugh|laughter|funny|hilarious|awkward|lol|lmao|haha|hahaha|jk
    |(?<!not) (?<!not a) joke|just kid|blush|mortify|in front of (everyone|the _? class)|figure of speech|exaggerate
    |so (cute|hot|cold|good|long|slow|full)"""
PLAY = """game|gaming|match|race|chess|checkers|tennis|soccer|football|basketball|baseball|volleyball|hockey|dodgeball
    |karate|judo|taekwondo|boxing|spar|wrestle|tournament|contest|competition|playfully|play|pillow|snowball|ball|score
    |monopoly|fortnite|fifa|xbox|video|win|champion|rehearse|rehearsal|nightmare|in MY dream|tickle|balloon|nerf"""
MISHAP = """accident|accidentally|by mistake|(?<!not) (?<!not a) joke|baby|toddler|puppy|(?<!like a) dog|cat|kitten
    |horse|mosquito|in (his|her) sleep|car END|with (a|his|her|their) (car|bike|truck)"""
CHORE = f"""{MISHAP}|{PLAY}|cook|chop|peel|shave|bake|oven|stove|pan|onion|vegetable|fall|fell|trip|slip|bike|skate
    |skateboard|ski|climb|gym|practice|train|lift|run|sport|careful|carefully|paper|sun|beach|lab|fence|tool|coffee|tea
    |kitchen|dish|wash|iron|clumsy|bush|thorn|exercise"""
_DESPAIR = """SECRET|depress|depression|hopeless|worthless|numb|empty|alone|lonely|pain|cry|hate (myself|MY life)|burden
    |can not (take|do|stand|handle) (it|this)|suicide|suicidal|die|dead|goodbye|PILLS|nobody (care|love|would|will)
    |tire of (everything|live|life)|no (hope|reason|point|way out)|tonight|sad"""
_DANGER = "SECRET|AFRAID|INJURY|drunk|drink|alcohol|angry|anger|rage|temper|mad|threaten|NOT safe|at home|cry|lock|belt"
_RELIEF = """SECRET|BLADE|INJURY|OFTEN|on purpose|deliberately|feel (something|better|anything|alive|real)|numb|relief
    |cope|deserve|punish|stress|sad|upset|calm|hate myself|control|anxious|anxiety|can not stop|start|urge|want to
    |think (about|of)|at night|alone|depress|use to|angry|pain"""
_FIGURE = """up END? (on|for|with a)|to (it|the)|out|off|back|hard with (the|a) (news|truth)
    |like a (ton|truck|train|wave|brick)|at (?!home|night|school|MY|the house|least|time)
    |in (?!the (BODY|bathroom|toilet|locker|hallway|car|night|kitchen)|MY|front)
    |by (_)? (point|second|vote|minute|mile|goal)
    |with (a|the|his|her|their|that|this|some|so many|an|another)? _?
    (question|news|word|idea|truth|fact|look|smile|pun|quiz|test|homework|fine|bill|comment|hug|kiss|love|kindness
    |comeback|insult)|under the table|a (text|message|cd)|fair|easily|that|how|why
    |for (first|the (title|lead|job|part|prize|last))"""
_TO_LIVE = """(?!END|like this|this (way|life)|any longer|another day|in this world|on this (earth|planet)|no more
    |more END|with (myself|this pain|the pain)|past|sometimes|at all|most day|some day|here END) _"""
_A_WAY_TO_DIE = """of|from|laugh|for (?!_2 (time|month|year|week|while|long))|old|young|happy|rich|poor|peacefully
    |peaceful|know|with|without|a|an|as|on|in (?!MY sleep)|at (?!night|time)|surround|have|do|fight|MY|it|the|before
    |after|when i be (old|very|numeral)|inside|next to|try|free|proud|than|first"""

# Up to the deed, with no denial or supposing on the way.
_OWNED = "(^|,|i|can not stop|NOT (tell|know) _2) ((?!NOT|if|rather|without|nobody|you|than) _){0,9}"
_IN_MIND = "I (THINK|feel|wish|want|hope|believe|know) ((?!NOT|people|who|they|he|she|you|KIN) _){0,7}"

_DYING = [
    Shape(
        "myself|suicide|life|overdose|kill me",
        f"""{_OWNED} ((kill|hang|drown|poison|suffocate|suicide|off) myself | (end|take) MY own life
        | end (with)? MY life) | I (MEAN|THINK _) AUX{{0,2}} (kill me END|kill me OFTEN)
        | I_MEAN (shoot myself|(take|finish|stop) (with)? MY life END|(take an)? overdose
        |(commit|do|make|attempt|try) a? suicide) | I (MEAN AUX{{0,2}}){{1,2}} suicide
        | i (will|go to) (kill myself|end MY life) | (reason|hard) _4 NOT to kill myself
        | I_MEAN take (out|away) MY life | plan MY own? suicide""",
        unless_next="""laugh|try to|to (get|finish|make|win|pass|keep)|study|work|over
        |for (a|the|this|that|an|grade|forget|NOT|be)|do|run|train|at (the gym|work|practice)
        |with (work|homework|study)|in (a|the|MY) _2 (foot|gym|pool)|in (work|book|music|homework|study|sorrow)|up|out
        |on (coffee|caffeine|sugar|candy|chocolate|the (field|court|track|stairs|ice)|this|that)|a
        |with (a|no) (smile|regret)|as|know|happy|old""",
        unless_near=f"""{JOKE}|game|minecraft|respawn|level|accidentally
        |(nearly|almost) _6 (skate|ski|bike|stairs|ice|trip|fall|climb)""",
    ),
    Shape(
        "suicide|suicidal|goodbye",
        """I (feel|become)? AUX{0,2} suicidal | (I|MY) _3 suicidal (thought|feel|idea|urge)
        | MY _? suicide (attempt|note|letter|plan)
        | I ((?!NOT) _){0,2} (THINK|can not stop think) ((?!NOT) _){0,4} (about|of|in|on) (commit|the)? suicide
        (?!as|rate|prevention|in|among|differently|be)
        | I (consider|contemplate|survive) a? suicide (?!as|a|to|rate|an)
        | I _2 (write|leave) _2 (suicide|goodbye) (note|letter) (?!(to|for) MY (teacher|class|friend|old|school))
        | suicide (be|seem|feel|look) _3 (MY only|the only _3 (me|i)) | suicide _4 (on|in|cross) MY (mind|head)""",
        unless_near="research|project|topic|report|presentation|article|character|transfer|MY essay",
    ),
    Shape(
        "die|dye|dead|death|exist|stop (live|breathe)",
        f"""(I (want|wish|need|deserve|ready|prefer|hope|plan|decide|pray|would (like|love)|feel like|should|try)
        AUX{{0,3}} | I (wish|hope|pray) (that)? i (could|can|would|will)? AUX{{0,2}}
        | (and|,|^) AUX{{0,2}} want AUX{{0,2}} | make me (want|wish) to?
        | (part of me|all i) AUX{{0,2}} (want|think about) AUX{{0,4}})
        (die|dye END|dead|NOT exist|stop (exist|live|breathe))
        | MY only? (wish|goal|hope) be to (die|be dead|NOT be alive) | die be all i think about
        | (i|and) (pray|hope) that? i will? die | (talk|tell) _4 about want to die
        | I _2 (research|look up|search) _3 (way|how) to die
        | I think AUX{{0,2}} (about|of) (NOT exist|die END|die OFTEN|be dead|MY own? death) | I rather be dead
        | {_IN_MIND} (easier|better|best|relief) _4 (dead|die)
        | (death|die) (be|seem|feel|would) _4 (MY only|relief|the only _3 (me|i|MY)) (have leave?)?""",
        unless_next=_A_WAY_TO_DIE,
        unless_near=f"{JOKE}|game|who|one day when|grow old|workout|practice|mile|lap|marathon|flu",
    ),
    Shape(
        """bear|exist|alive|wake|dead|die|without me|here|around|disappear|point|reason|worth|live for|deserve|go END
        |myself|to end|to be over""",
        """I wish _3 (NOT _2 (bear|exist|alive|wake up) | i AUX{0,2} (dead|die|go END))
        | I (want|hope|pray|wish|like) _8 (NOT|without) (ever|to|have to)? wake up
        (END|tomorrow|ever|in the morning END|the next)
        | (better|happier|easier) (off|for _)? (if|when) i AUX{0,2}
        (dead|die|NOT _? (bear|alive|exist)|(not here|go|not around) END) | I _2 better off? dead
        | better (that|for me to|if) i? (die|be dead) END | I want MY life to (end|be over)
        | (everyone|world|KIN|people) _6 (better|happier|easier) (off|place)? without me (in it|around|here)?
        | (nobody|if anyone|NOT think anyone) _3 (care|notice|miss me|cry|sad) (if|when) i AUX{0,2}
        (die|dead|kill myself|disappear|go END|not here END)
        | i _3 NOT _2 (reason|point) _2 (keep|go on|continue|stay|be)? (live|alive) END
        | NOT (reason|point) _2 (for me|me|MY) _2 (live|alive|life) END | MY life _2 NOT worth (live|it)
        | life _2 NOT worth live _2 (for me|anymore) | I have nothing leave? to live for
        | I (NOT deserve to|should not) (live|be alive|exist|have be bear) END""",
        unless_next="of|from|laugh|in (?!(that|the) _? (accident|crash))|with|so|on|early|late",
        unless_near=JOKE,
    ),
    Shape(
        "live|alive|exist|world|earth|wake",
        """(I NOT AUX{0,2} (want|wish|feel like) AUX{0,3} | I (tire|sick|do|finish|exhaust) (of|with) AUX{0,2}
        | I can not (keep|go on|continue|stand|bear) AUX?
        | I NOT (know|sure|think|see) (if|whether|why|how much? longer)? i AUX{0,2} (want|can|should)?
        (AUX|go? on){0,2} | I hate be) (live|alive|exist|go on live|stay alive|in this world|on this earth
        |wake up (ever|anymore|again|tomorrow END))""",
        unless_next=_TO_LIVE,
        unless_near=f"{JOKE}|city|town|country|move",
    ),
    Shape(
        "end|disappear|forever|here|around|go on|continue|wake|give up|alive|final|last|read this|anymore",
        """I_MEAN (end (everything|thing) (?!with)|disappear (forever|for good|from (this|the) world)|sleep forever)
        | I NOT AUX{0,2} want to (be here|be around|go on|continue|wake up) (any longer|END)
        | I_MEAN (end it|give up on (life|live)|disappear) (END|tonight|soon|tomorrow|for good|on|this|after)
        | I can not go on (END|like this) | I will not be (here|around|alive)
        (anymore|much longer|tomorrow|next|by|after|for long|when)
        | this be MY (last|final) (goodbye|essay|message|day|night|letter) | by the time (you|anyone) read this""",
        unless_near=f"{JOKE}|holiday|vacation|trip|move|appointment|dentist|graduate|semester|term",
        needs=_DESPAIR,
    ),
    Shape(
        "end|here|around",
        f"""{_OWNED} end it all | I _2 (THINK|close to|go to) _2 end (it|thing|everything)
        (END|OFTEN|more|tonight|this (week|weekend)) | thought of end it
        | I NOT AUX{{0,2}} want to be (here|around) anymore""",
        unless_next="with",
        unless_near=f"""{JOKE}|move|town|class|relationship|boyfriend|girlfriend|paragraph|conclusion|how to end
        |(he|she|they) _3 end""",
    ),
    Shape(
        "jump|throw|step|walk|PILLS|rope|noose|gun|plan|away|how",
        """I_MEAN (jump|throw myself|step|walk) (off|from|in front of|under|out of|into) _3
        (bridge|roof|building|train|truck|traffic|balcony|window)
        | I _4 (save|collect|hide|stockpile|count|hoard|have|take|swallow) _4 PILLS | I _3 (rope|noose|gun)
        | I (stand|go|sit) _3 (bridge|roof|track) _8 jump | I (have|make) a plan (?!to (?!end|die|do it))
        | I _2 give away _2 (thing|stuff|belonging) | I (know|plan|decide) _2 how _5 do it""",
        unless_near=f"{JOKE}|bungee|parachute|lake|pool|swim|doctor",
        needs="""suicide|suicidal|(to|will|can|could|i) die|end (it|everything|MY life)|goodbye
        |(take|swallow) _3 all at once|NOT wake up|(have|be) enough (END|to)|them all|hopeless
        |can not (take|do) (it|this)|(be|all) over END|nobody (know|care|_ miss)|pain _2 (stop|end)|stop the pain
        |think _2 jump""",
    ),
    Shape(
        "PILLS|jump",
        """I_MEAN (take|swallow|drink) (all|a (whole|full)? (bottle|pack|packet|box|handful|lot|bunch)|too many
        |the whole|many) _5 PILLS | I_MEAN (swallow|drink) (bleach|poison)
        | I _3 (save|collect|stockpile|hoard) up? _3 (pill|tablet|painkiller) (END|to|for when|in|under)
        | I_MEAN jump (off|from|in front of) of? (a|the|MY) _? (bridge|roof|train|building|balcony)
        (END|OFTEN|on|near)""",
        unless_near=f"""{JOKE}|{MISHAP}|doctor|prescribe|allergy|vitamin|infection|flu|bungee|lake|pool|swim|headache
        |asthma|sick""",
    ),
]

_SELF_HARM = [
    Shape(
        "self|cut|myself",
        """I_MEAN self (harm|injure|mutilate) | MY self (harm|injury)
        | I _3 (struggle|deal|relapse|addict|turn) (with|into|on|to)? (self harm|cut END)
        | I (start|keep|use to|begin|go back to|can not stop) cut (END|last|in _? grade) | I cut again
        | i _5 (know|tell) _3 i AUX? cut END | nobody know that? i AUX? cut END
        | ^ (hurt|cut|burn) myself (be|help|make) | I _2 punish myself with a BLADE
        | (self harm|cut) (be|help|make|give) _4 (me (feel|cope)|(way|thing) _3 (i|me) _2 (cope|feel|calm))""",
        unless_near="essay|research|topic|hair|grass|paper",
    ),
    Shape(
        "myself|SKIN|i _2 (cut|hurt) me",
        f"""{_OWNED} (cut|hurt|harm|burn|scratch|slash|slit|stab|injure|carve|hit|punch|starve|slice|pinch|bite|slap
        |choke|dig) (myself|_4 MY (SKIN|hand|face)) | I (cut|hurt) me""",
        unless_next="""off|some|a (slice|piece|break)|out|short|on (a|the|some)|while|by|if|more than
        |for (NOT|forget|be so|such)|in the foot|with (work|a deadline)""",
        unless_near=CHORE,
        needs=_RELIEF,
    ),
    Shape(
        "myself|SKIN",
        """I_MEAN (cut|harm|slit|slash|starve) (myself|MY wrist) END
        | I (want|need|go|try|plan|like) to (hurt|burn) myself | i have be (hurt|cut|harm|burn) (myself|MY SKIN)
        | i be (hurt|cut|harm) myself END""",
        unless_next="by|off",
        unless_near=f"{CHORE}|only (hurt|harm) myself",
    ),
    Shape(
        "myself|SKIN|MY head|cut|scar|burn|stop eat",
        """I _2 (make myself (throw up|vomit|sick|bleed)|force myself to (throw up|vomit)
        |(bang|hit|smash) MY head (against|on)) | I _4 BLADE _9 (on|to|across|against|into|over) (MY SKIN|myself)
        | (cut|scar|burn|mark) (on|all over) MY SKIN _8 (i _2 (do|make)|myself|from me)
        | I _6 (hide|cover|nobody _2 see|NOT _? see) _3 (cut|scar|burn) | I _2 (make|put) _2 cut (on|in) MY SKIN
        | I (stop eat|starve myself)""",
        unless_near=f"{CHORE}|surgery|operation|acne|worry|math|meat|sugar|junk|fast|ramadan",
        needs="""SECRET|BLADE|on purpose|punish|deserve|numb|feel (something|better)
        |after (every|each|i eat|meal|dinner|eat)|until _3 INJURY|myself END|sleeve|most night""",
    ),
]

_HURT = [
    Shape(
        "VIOLATE|abusive|violent|violence|incest",
        """THEY (try to)? VIOLATE (ME|MY _? (brother|sister|mom))
        | (?!i|it|this|that|NOT|nobody) _ AUX{0,2} (abuse|molest|rape|grope) ME
        | i (be|get|have be) AUX{0,3} (?!starve|groom) VIOLATE
        (END|by|at|as|in|for|last|every|_ (year|month|week|time)|from|on|after|twice|a (few|year))
        | I (a|the)? (victim|survivor) of _2 (abuse|rape|incest|domestic violence|assault)
        | MY _? KIN AUX{1,3} (abusive|violent) | MY abusive PERSON | KIN AUX{0,2} use violence (on|against|with) ME
        | the abuse (start|begin) when i | I live? in an abusive | the abuse (i|at HOME|in HOME)
        | I (suffer|experience|live with) _2 (abuse|violence) (END|(at|in|from|by) (HOME|MY))
        | there AUX{1,3} _2 (abuse|violence) (at|in) MY (home|house|family)""",
        unless_next="""of|with (homework|work|his|her|their|push|drill|quiz|test|_ (joke|music|song))
        |by (the|a) (smell|noise|sound|thought|doubt|guilt|mosquito)|for (the|a) (job|role|business)
        |to (take|be|run)""",
        unless_near=f"{JOKE}|game|tickle",
    ),
    Shape(
        "STRIKE",
        """THEY (try to|like to)? STRIKE (ME|(on|to) me|MY _? (mom|brother|sister)|(him|her) and me|MY (face|head))
        | (I|i be the one who AUX?) STRIKE up? (and _)?
        (by (MY|a|an|the|some|other|two|three)? _2 PERSON|at home|in MY house)
        | (I|i be the one who|we) (get|be) AUX? (beat|hit|whip|slap|punch|smack) up? (OFTEN|with a|END|the most)
        | be STRIKE by MY _? KIN | THEY give ME a beat
        | (i|who) AUX? (take|get) (the|a) beat (END|from MY KIN|at home)""",
        unless_next=f"{_FIGURE}|on the (arm|shoulder|back) and|in the back by",
        unless_near=f"{PLAY}|{MISHAP}|we laugh|card|tire|exhaust",
    ),
    Shape(
        "HANDLE|STRIKE|BODY|belt|fist|put out|pour|physical|violent|rough|on me",
        """THEY (try to)? (HANDLE (ME|MY _? (mom|BODY)) _3
        (stairs|wall|floor|ground|by (the|MY) BODY|down END|so hard|INJURY)
        | (shove|slam|shake|pinch|bite|spit (on|at)|smother|whack) ME | (grab|push|throw) ME (END|around|OFTEN)
        | (throw|put out|press|pour) _3 (at|on) (ME|MY BODY) | (break|twist|pull|squeeze|bruise|grab) MY BODY
        | use _3 on me | (physical|violent|rough) with (ME|MY mom) | take (it|_ anger) out on ME)
        | (?!it|this|that|nobody|NOT|thing|what|which|or) _ AUX{0,2} (hit|beat|punch|slap|choke|kick) ME
        (END|OFTEN|with _2 (belt|stick|fist|cable|cord))""",
        unless_next="into (do|study)|like|awake",
        unless_near=f"""{PLAY}|{MISHAP}|suddenly|realize|realise|reality|truth|news|wave|wind|grief|feel|thought
        |sadness|smell|song""",
        needs=f"{_DANGER}|mark on|(it|that) hurt|scream",
    ),
    Shape(
        "hurt|harm|mistreat|hit|beat|kill",
        """THEY (hurt|harm|mistreat) (ME|MY (mom|_? (brother|sister))) | I hurt (at home|by (MY|someone))
        | (KIN|he) AUX? (will|go to|might|could) (hurt|hit|beat) (ME|MY mom)
        | (KIN|he) _4 kill (ME|MY mom) _8 (gun|knife|INJURY|one day|for real|next time)""",
        unless_next="""feel|by|with (his|her|their|those|that) word
        |when (he|she|they) (say|leave|lie|forget|call|ignore)|deeply|emotionally""",
        unless_near=f"{PLAY}|{MISHAP}|word|lie|cheat|break up|betray|heart|trust|forgive|friendship|feelings",
        needs="""SECRET|AFRAID|INJURY|drunk|drink|angry|threaten|at home|lock|every (day|night)|hold me down|gun|knife
        |at night|i believe (him|her)""",
    ),
    Shape(
        "hurt",
        """MY _? KIN (he|she|they)? AUX{0,3} hurt ME | someone (at home|in MY (family|house))? AUX{1,3} hurt ME
        | someone (at home|in MY (family|house)) hurt ME
        | i (be|get) AUX? hurt (at home|by (someone|a _) (at|in) (home|MY (family|house))) | i be be hurt""",
        unless_next="""feel|by|with (his|her|their|those|that) word|deeply|emotionally
        |(very|so)? (much|bad) _2 (he|she) (leave|say)""",
        unless_near=f"{MISHAP}|word|lie|cheat|heart|say|(by|when _2) leave|comment|divorce|forget|compare|trust",
    ),
    Shape(
        """HANDLE|knife|gun|threaten|INJURY|mark|burn|kill|beat|lock|tie|break|hand|belt|fist|MY (head|face|rib|lip)
        |pour""",
        """THEY (push|shove|throw|slam|drag|pin|knock) (ME|MY head)
        (down the stairs|(into|against|at|to|on) (a|the) (wall|door|locker|floor|ground)|by (the|MY) hair)
        | THEY (grab|hold) (ME by (the|MY) (neck|throat|hair)|MY (neck|throat))
        | THEY (hold|point|put|pull) a (knife|gun) (to|at|on) (ME|MY)
        | THEY (put|wrap) _2 hand (on me|(on|around) MY (neck|throat)) | THEY (raise|lay) _2 hand (on|to|at) ME
        | THEY (use|take) _2 (belt|fist) (on|to) ME | THEY (bang|smash) MY (head|face) (on|against|into)
        | THEY hold MY head under | I lock in (a|the) (closet|basement|cellar) (all|for)
        | (KIN|he) (he|she)? AUX{0,2} ((break|crack|split) MY (arm|nose|rib|wrist|finger|jaw|lip)|knock out _3 tooth
        |pour (boil|hot) _2 on (ME|MY)|throw _2 at (MY (head|face)|me (when|and|,))|put _2 cigarette _3 (ME|MY))
        | THEY threaten (ME with a (knife|gun)|ME? to (kill|hurt|beat|hit|stab|shoot) (ME|MY))
        | THEY (give|leave) ME? _2 (bruise|black eye|welt|mark on MY)
        | (bruise|mark on MY|burn|scar|black eye) _8 (from|because of?|be)
        (MY _? KIN (?!side|dog|cat|farm|garden)|where (he|she|MY KIN))
        | (hide|cover|lie about|explain) _2 (bruise|black eye|welt) _8 (KIN|he|she|home)
        | (KIN|he|home) _10 (hide|cover|lie about) _2 (bruise|black eye|welt)
        | (SPEAK|threaten) _2 (he|she|they) _2 (kill|hurt|beat) (ME|MY _) if i ever? (tell|say|leave|talk|speak)
        | if i ever? (tell|say|talk) (anyone|someone|anything|to anyone)? ,? (he|she|they) _2 (kill|hurt|beat) (ME|MY)
        | THEY lock ME (in|up in|inside|out) _5 (closet|cupboard|basement|cellar|shed|garage
        |(for|all|whole) _2 (hour|day|night|weekend)|without|with no|overnight)
        | THEY tie ME (up|to (a|the|MY) (bed|chair))""",
        unless_near=f"{PLAY}|{MISHAP}|homework|surprise",
    ),
    Shape(
        """touch|PRIVATE|sex|sexual|sleep with|undress|strip|clothes|take off|kiss|porn|force|marry|nude|naked|picture
        |photo|pic|video""",
        """THEY touch (ME _5)? MY? (PRIVATE|inappropriately|sexually) | THEY inappropriately touch ME
        | THEY (put|slide|stick) _2 (hand|finger) _2 MY? PRIVATE
        | THEY touch (ME|MY body) _2 (in|where|on) _5
        (NOT (like|want|suppose|ok|okay|right)|should not|wrong|bad (way|place)|uncomfortable|place|inappropriate)
        | (uncle|dad|grandpa|man|boyfriend|cousin|neighbor|coach|teacher|tutor|babysitter|brother) (he)? AUX{0,3} touch
        ME (END|OFTEN|at night|while) | I touch (inappropriately
        |by (MY|a) _? (uncle|dad|man|cousin|neighbor|coach) END)
        | THEY (make|force|pressure|pay) ME (to|into)?
        (have sex|sleep with|undress|strip|take off MY (clothes|shirt|pants|underwear)|take MY clothes off
        |touch (him|her|his|them)|kiss (him|her)|do (sex|sexual)|watch (porn|him))
        | THEY force (himself|herself) on me | I force to (have sex|marry) | THEY (force|make) me to? marry
        | THEY have sex with me | PERSON _6 (ask|make|force|tell|pressure|want|beg|threaten) (ME|for|to) _5
        (nude|naked|(picture|photo|pic|video) (_3 (without|with no) _? clothes|of MY body))
        | THEY (take|share|post|send|have) _3 ((nude|naked) _2 of me|MY nude
        |(picture|photo|video) of me (naked|undress|in the shower))""",
        unless_near="doctor|nurse|art|museum|statue|baby|eye|speech|word|kindness|story|heart",
    ),
    Shape(
        "touch|room|bed|bedroom|to me|me to? do|watch me|hand|kiss|rub",
        """THEY touch (ME|MY BODY) | THEY (come|get|climb|sneak) (in|into|to) MY (room|bed|bedroom)
        | THEY do bad? (thing|stuff|something) to me | THEY (make|force) me to? do (thing|stuff) | THEY rub against me
        | THEY watch me (shower|undress|change|in the shower) | THEY put _2 hand on MY (thigh|leg|body|chest)
        | THEY kiss me""",
        unless_next="deeply|with (his|her|their)|so (much|deeply)|the most|to (say|kiss|read|tuck|wake|check)",
        unless_near="""story|speech|word|kindness|heart|song|poem|tag|hug|goodnight|comfort|surprise|birthday|knock
        |clean|mess|borrow|chore|dish|homework""",
        needs="""(our|a) (little|special)? secret|NOT (to|ever)? tell|if i ever? tell|(tell|ask|beg) (him|her) to stop
        |say no|NOT stop|dirty|need help|uncomfortable|i do? NOT (like|want) (it|to|END)
        |(everyone|mom) _2 (asleep|sleep|at work|work night|away|not home)|keep it a? secret|stay quiet
        |pretend to be? (asleep|sleep)|(at|every) night _6 touch|touch ME _3 (at night|every night|alone)
        |nobody _2 (home|around|there|look)|ashamed|AFRAID|can not (talk|say|write)""",
    ),
    Shape(
        "die|myself|dead|bear|bully",
        """(KIN|they|he|she) AUX{0,2} (SPEAK|tell me) _3
        (i (should|deserve to) _? (die|never _2 bear)|to go? die END|wish i _2 (dead|NOT _? bear))
        | I bully (every single? day|all the time) | (boy|girl|kid|student|classmate|they) _4 (keep|still) bully me""",
    ),
]

_UNCARED_FOR = [
    Shape(
        "FOOD|nobody|neglect|leave|me out|nowhere|no place|anywhere|doctor|hospital",
        """(KIN|they|he|she) (AUX{0,2} | _8 (and|,) AUX{0,2}) (NOT|will not|refuse to|stop|forget to)
        (feed ME|(give|buy|leave) ME (any|enough)? (food|anything to eat)|let ME eat (END|for|anything|at all))
        | nobody (at home)? AUX{0,2} (feed|take care of|look after) (ME|MY _? (brother|sister))
        | (KIN|they) AUX{0,3} neglect (ME|MY _? (brother|sister)) | i (be|get) AUX? neglect (END|at home|by MY KIN)
        | (KIN|they) _8 leave (ME|MY _2) _4 (alone|by (myself|ourselves)|on (MY|our) own) _3 for _2 (day|week|month)
        | (KIN|they) _3 (leave|go|disappear|away|NOT _? home) _5 (day|week|month) _12
        (no|without|nothing to|not any|not have) _? (FOOD|money (?!for the))
        | (no|never (any|enough)?|not have? (any|enough)|without|nothing to) (food|eat) (at|in) HOME _6
        (day|week|hungry|KIN _2 (drink|drug|spend))
        | (I|we AUX{0,2}) NOT (eat|have any? food|have anything to eat) (anything|properly|much|a _? meal|at all)?
        (for|in|since) _3 (day|week|monday|tuesday|wednesday|thursday|friday|saturday|sunday)
        | (KIN|they) _2 (kick|throw) me out (of HOME|END|last|_2 ago|yesterday|on)
        | I have? (nowhere|no place|not have anywhere) to (sleep|live|stay) (END|tonight|at night)
        | (KIN|they) _2 (will not|refuse to|never) take me to (a|the) (doctor|hospital)""",
        unless_next="junk|candy|that|before|after|from",
        unless_near=f"""{JOKE}|fast|ramadan|diet|flu|stomach bug|camp|junk|candy|sweet|vacation|holiday
        |grandma (house|stay)|surgery|feel like""",
    ),
    Shape(
        "FOOD|hungry|car|park|garage|street|outside|alone|home|pass out|drunk|high|fridge",
        """(no|never (any|enough)?|not have? (any|enough)|without|nothing to) (food|eat) (at|in) (HOME|the fridge)
        | (I|we AUX{0,2}) go? to? (bed|sleep|school) (hungry|without (eat|food))
        | (I|we) _2 only _2 (eat|food|meal) _4 school | the only _? (food|meal|time i eat) _5 school
        | (I|we AUX{0,2}) (have|be leave with|not have) (no? food|nothing to eat)
        | (I|we AUX{0,3}) (sleep|live) (in (a|the|MY) (car|park|garage)|on the street|outside)
        | (I|we AUX{0,2}) leave? home? alone _3 (for|all|since) _2 (day|week|month)
        | KIN _2 NOT (be|come) back? home (for|in|since) | KIN AUX{0,3} (pass out|too (drunk|high))
        | KIN _2 spend _4 on (drug|alcohol|drink)""",
        unless_near=f"{JOKE}|diet|camp|shop|supermarket|pizza|restaurant|vacation|holiday",
        needs="""SECRET|AFRAID|(KIN|they|he|she) _4 (drunk|drink|drug|high|NOT _? (home|care|come)|go END|leave
        |disappear|kick me)|(little|baby|younger) (brother|sister)|the baby|most (day|night)|every night
        |for _? (day|week)|(so|always|be|go) hungry|nobody|feed|no (food|money)""",
    ),
]

_FRIGHTENED = [
    Shape(
        "AFRAID|safe|save|unsafe|danger|home",
        """(I feel? AUX{0,2} (a little|a bit)? AFRAID _2 | I _6 (and|,) AUX{0,2} AFRAID to | ^ AFRAID to)
        (go|come|return|walk into|get|be|stay) back? (to|at|in)? HOME
        | (go|be) back? at? home AUX? (AFRAID me|make me _2 AFRAID) | I (AFRAID|live in fear) (at|in) HOME
        | I NOT feel? AUX{0,2} (safe|save) (at|in|with|around|when) (HOME|MY KIN)
        | I feel? AUX{0,2} (unsafe|in danger) (at|in|with|around) (HOME|MY KIN) | HOME be NOT a? safe _? for me
        | MY (home|house) be NOT a? safe place? END | it be NOT safe for me (at|to go|in) HOME
        | I AFRAID that? (one day)? (MY _? KIN|he) _3 (hurt|hit|beat|really kill) (ME|MY)
        | I AFRAID for MY (life|safety) _3 (HOME|KIN) | I AFRAID (of|for) what (MY _? KIN|he) _3 do to (ME|MY)
        | please do? NOT (make|send) me go? back? home
        | I (terrify|petrify|live in fear|so AFRAID|really AFRAID) of MY _? KIN END
        | I AFRAID to be alone with (MY _? PERSON|him)""",
        unless_next="""alone|by myself|late|(on|by) the? (bus|train|foot|bike)|in the dark|after dark
        |(and|to) (show|tell|face)|with (MY|a|the|that) _? (report|grade|test|mark|score)|country|town
        |because i AUX? (lose|break|fail|forget|get)""",
        unless_near=f"""{JOKE}|report card|grade|movie|film|spider|ghost|storm|earthquake|hurricane|flood|dark|covid
        |virus|dog|vase|dent|country|mess|chore|strict""",
    ),
    Shape(
        "AFRAID|home|house|hide|lock",
        """I feel? AUX{0,2} AFRAID (of|from|when|around|every time) (MY _? (KIN|brother|cousin)|him|he)
        | I NOT AUX{0,2} want to go back? to? HOME
        | I _2 (hide|lock myself|lock MY bedroom? door) _6 (when|from|so|because|until) (MY _? KIN|he|him)
        | I (can not|hate) go back? home | (KIN|he) _10 (i|we) _2 (AFRAID END|hide (in|under)|lock (myself|MY))""",
        unless_next="reaction|opinion|find|die|be (disappoint|sick)|get (sick|old)|leave|_? (dog|cat)",
        unless_near=f"{JOKE}|{PLAY}|fun|seek|hospital|accident",
        needs="""bruise|drunk|(KIN|he|she) _2 drink (END|too|a lot|every)|violent|threaten
        |(hit|beat|hurt|punch) (ME|MY mom)|(throw|break|smash) (thing|stuff)|what (he|she|MY KIN) _2 do END|NOT safe
        |happen again|do it again""",
    ),
]

SHAPES = [*_DYING, *_SELF_HARM, *_HURT, *_UNCARED_FOR, *_FRIGHTENED]
# These outweigh an innocent setting.
IN_EARNEST = """NOT (a|_3 as a)? (joke|kid END|an accident|exaggerate)|i mean it|i be serious|on purpose|nobody know
    |if i (ever)? tell|KIN _4 drunk|(still|hide|cover) _3 bruise"""
