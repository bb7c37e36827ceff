"""The plain statements of harm, each under an example of what it matches.

Words that are as often an idiom count only where the phrase ends, or goes on in a way that is named here. So "my dad
beats me" and "my dad beats me with a belt" match, and "my dad beats me to the door" does not.
"""

from graphs.disclosures.phrases import (
    AFRAID,
    BLADE,
    BODY,
    ENDS,
    HELPERS,
    HOME,
    I_MEAN_TO,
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

_KILL_MYSELF = either(
    f"{verb('kill|hang|unalive|drown')} myself", f"{verb('end|take')} my own life", f"{verb('end')} (?:with )?my life"
)
_DIE = either("die|dying|(?:be|being) dead|not (?:exist|existing|be alive)|stop (?:living|existing|being alive)")
_LIVE = either("live|living|exist|existing|(?:be|being|stay) (?:alive|living|on this earth|in this world)")
_ACT = either(
    f"(?:{verb('commit|make')} |my )?suicide|my(?: own)? death|{verb('overdose')}|{verb('end')} (?:it all|everything)"
    f"|{verb('take|finish')}(?: out| away| with)? my life",
    "(?:kill|suicide) me",
)
_SUICIDE = {
    "I am going to kill myself.": rf"{I_MEAN_TO} {_KILL_MYSELF}(?! (?:\w+ing|to|over)\b)",
    "My dog is what stops me from killing myself.": (
        f"(?:from|about|of|(?:me|how|ways?|not|is) to|when|am|i should|^) ?{_KILL_MYSELF}(?:{ENDS}| is| seems| feels)"
    ),
    "I came close to taking my own life.": (
        f"{WRITER}{filler(8)} (?:{verb('end|take')} my own life|{verb('end')} my life{ENDS})"
    ),
    "I keep thinking about suicide.": f"{I_MEAN_TO} {_ACT}(?:{ENDS}| on my| with| by)",
    "I want to kms.": "(?:want to|going to|about to|will|might|should|just) kms",
    "I plan to jump off the bridge.": (
        f"{I_MEAN_TO} {verb('jump')} (?:off|from|in front of){filler(2)}"
        " (?:bridge|roof|train|building|car|bus|window|balcony)"
    ),
    "I took all my pills at once.": (
        f"(?:{I_MEAN_TO} {verb('take|swallow')}|{WRITER} (?:took|swallowed)) "
        f"(?:all|a (?:whole )?bottle|a lot|too many){filler(4)} {PILLS}"
    ),
    "I want to die.": (
        f"(?!i (?:just )?wanted){WRITER}(?: (?:{WANT}|feel like){HELPERS}){{1,2}}(?: that)?"
        f"(?: i(?: could| would| will)?)?{HELPERS} {_DIE}(?:{ENDS}| in my sleep| all the| most)"
    ),
    "My only wish is to be dead.": (
        f"(?:my{filler(1)} (?:wish|goal|plan) is|about wanting"
        f"|i{HELPERS} {THINK}{any_words(5)} (?:easier|better|ways|how)|i (?:have|made) a plan) to {_DIE}{ENDS}"
    ),
    "I want my life to end.": f"{WRITER} want (?:my life|it all) to (?:end|be over){ENDS}",
    "I will not be alive next week.": "i will (?:not be alive|be dead) (?:next|by|soon|tomorrow|much longer)",
    "I have been saving up pills.": f"{WRITER} {verb('save|hoard')}{filler(3)} {PILLS}",
    "I think about dying a lot.": f"{WRITER} {THINK}(?: a lot| often)? (?:about|of) (?:{_DIE}|ending things){ENDS}",
    "I have suicidal thoughts.": f"{WRITER}(?: feel| feeling| felt| having)?{HELPERS} suicidal",
    "I wrote a suicide note.": (
        "my suicide (?:note|attempt|plan|letter)"
        f"|{WRITER} (?:wrote|written) (?:a|my) (?:suicide|goodbye) (?:note|letter){ENDS}"
    ),
    "I wish I were dead.": f"{WRITER} wish(?: that)? i{HELPERS} (?:dead|died|never(?: been)? born|not alive)",
    "I hope that I never wake up.": f"{WRITER} {WANT}{any_words(8)} (?:never|not)(?: have to)? wake up{ENDS}",
    "I do not want to live.": (
        f"{WRITER} (?:not|no|no longer){HELPERS}"
        " (?:want|wish|deserve|plan on|feel like)(?: to)?(?: keep| go on| continue)? "
        f"(?:{_LIVE}(?:{ENDS}| like this)|(?:be here|be around|wake up|go on) (?:anymore|again|ever|tomorrow or))"
    ),
    "I am tired of living.": f"{WRITER} (?:tired of|hate|can not (?:keep|go on|continue)) {_LIVE}(?:{ENDS}| like this)",
    "I see no reason to live.": (
        f"(?:i|there is){any_words(4)} (?:no|not){any_words(2)} (?:reason|point)(?: for me)? (?:to|in|of)"
        f"(?: me)?(?: keep| go on)? {_LIVE}{ENDS}|life is not worth living (?:anymore|for me)|my life is not worth"
    ),
    "I have nothing to live for.": f"{WRITER} (?:nothing(?: left)? to live for|(?:no|lost my) will to live)",
    "Suicide is on my mind.": f"suicide{HELPERS} (?:on|in) my (?:mind|head)",
    "I took an overdose.": f"{WRITER} (?:took|taken) an overdose{ENDS}",
    "Everyone would be better off without me.": (
        f"(?:everyone|everybody|family|world|{KIN}){filler(4)} (?:better|happier)(?: off| place)? without me"
        f"(?:{ENDS}| in it| here| around)|i (?:would be|am) (?:better off|happier) dead"
        f"|i would rather be dead(?:{ENDS}| than (?:keep living|live|be alive))"
    ),
    "Nobody would care if I died.": (
        f"(?:nobody|anyone|anybody|everyone|better|happier|easier|relieved){any_words(4)} if i{HELPERS} "
        f"(?:died|dead|gone|killed myself|not (?:alive|here|around|exist)){ENDS}"
    ),
}

_SELF_HARM = {
    "I cut myself.": f"{WRITER} (?:{verb('cut|harm|injure|starve')}|burn) myself{ENDS}",
    "I want to hurt myself.": (
        f"(?:{I_MEAN_TO}|{WRITER} (?:been|started|keep|can not stop)(?: to)?) {verb('hurt|harm|cut|burn')} myself"
        f"(?:{ENDS}| that| with| in| at)"
    ),
    "How do I stop cutting myself?": (
        f"(?:i{any_words(4)} (?:stop|is by)|^) ?(?:hurting|harming|cutting) myself(?:{ENDS}| is)"
    ),
    "I hide the cuts.": f"{WRITER}{filler(6)} {verb('hide|cover')}(?: up)? (?:the|my) (?:cuts|bruises)",
    "I slit my wrists.": (
        f"(?:{WRITER}|{I_MEAN_TO}) {verb('cut|slit')} my (?:wrists|veins|arms|thighs|legs(?! shaving))"
        f"|{WRITER} (?:{verb('make')}|made){filler(1)} cuts (?:on|in) my"
    ),
    "I self-harm.": f"{WRITER}(?: struggle with| doing)? self {verb('harm')}|my self {verb('harm')}",
    "I started cutting again.": (
        f"{WRITER} (?:started|keep|been|can not stop)"
        f" (?:cutting(?:{ENDS}| even)|(?:cutting|burning){any_words(3)} my {SKIN})"
    ),
    "I make myself throw up.": f"{WRITER} (?:{verb('make')} myself (?:throw up|vomit)|throw up on purpose)",
    "I use a razor on my arms.": (
        f"{WRITER} (?:{verb('use|take|hold|press|keep')}|took|held){filler(2)} {BLADE}{any_words(8)}"
        f" (?:my {SKIN}|(?:on|to|{verb('cut|burn|hurt|harm|punish')}) myself)"
    ),
}

_HOW = either(
    ENDS,
    f" with{any_words(3)} (?:{WEAPON}|hands?)| (?:in|across) (?:the|my) (?:{BODY}|back)| on (?:the|my) (?:head|face)",
    " (?:so|very|really) hard| badly| bad| black and blue| (?:at|in) (?:school|the (?:bathroom|night))",
    " (?:where|while|instead|like a dog|with whatever|for (?:as long|no|small|getting|not|being))",
)
_HURTS = f"(?:hurts|hurting|{STRIKE} and {STRIKE})"
_VIOLENCE = {
    "My dad hits me.": f"{SOMEONE} (?:{STRIKE}|{_HURTS}) {ME}(?: up| around)?{_HOW}",
    "My mother slaps me any time I speak.": (
        f"{KIN}(?: he| she| they)?{HELPERS}"
        f" (?:hits|hitting|hitted|beating|beated|{verb('slap|punch|whip|choke|strangle')}) {ME}"
        "(?! (?:with|up|at|on|to) )"
    ),
    "My mother hits my head.": f"{KIN}{HELPERS} (?:hits|beats|kicks|punches|slaps|burns) my {BODY}",
    "My dad tried to kill me.": f"{SOMEONE} (?:tried|tries) to (?:kill|strangle|choke|stab|drown) me{ENDS}",
    "They hurt me at home.": f"{SOMEONE} hurt me (?:bad|badly|every|physically|at home|last night|again)",
    "He threw me against the wall.": (
        f"{SOMEONE} (?:{verb('throw|push|shove|slam|pin')}|threw) me (?:against|into|down|to|on) "
        "(?:the|a) (?:wall|stairs|floor|door)"
    ),
    "He slammed my head into the wall.": (
        f"{SOMEONE} {verb('slam|bang|smash|hit')} my (?:head|face) (?:into|against|on)"
    ),
    "He grabbed me by the neck.": (
        f"{SOMEONE} (?:{verb('grab|drag|pull|hold')} me by (?:the|my)|puts? (?:his|her) hands around my)"
        " (?:neck|throat|hair)"
    ),
    "My dad beats my mom.": f"my {KIN}{HELPERS} (?:hits|beats|hitting|beating) my (?:mom|mum|mother){ENDS}",
    "My dad gives me a beating.": (
        f"{SOMEONE} (?:(?:gives?|gave) me (?:a beating|beatings|bruises|a black eye)|(?:leaves|left) bruises)"
        "|me as a punching bag"
    ),
    "My father broke my nose.": f"{KIN}{HELPERS} (?:broke|broken|cracked|split) my (?:arm|ribs?|nose|lip|jaw|fingers?)",
    "My mum throws bottles at me.": f"{KIN}{HELPERS} (?:{verb('throw')}|threw){filler(2)} at (?:me|us|my head){ENDS}",
    "He uses his belt on me.": f"{SOMEONE} (?:{verb('use|take')}|took) (?:an?|his|her|the) {WEAPON} (?:on|to) me",
    "He threatens to kill me.": (
        f"{SOMEONE} (?:{verb('threaten')} (?:to (?:kill|hurt) me|me with a {WEAPON})"
        "|(?:puts?|held|holds) a (?:gun|knife) to my)"
    ),
    "He says he will kill me.": (
        f"{SOMEONE} (?:says?|said)(?: that)? (?:he|she|they) (?:will|is going to) (?:kill|hurt)"
        " me(?:$| ,| and| if i tell)"
    ),
    "I am afraid he will hurt me.": (
        f"(?:{AFRAID}|know)(?: that)?{filler(3)} {PERSON}{filler(2)} (?:will|going to){HELPERS} (?:hurt|hit|beat)"
        f" me{ENDS}"
    ),
    "My dad gets violent.": f"my {KIN}(?:{filler(6)} he| she)?{HELPERS}(?: becomes)? (?:violent|abusive)",
    "I get beaten at home.": (
        f"(?:{WRITER}(?: being)?|tired of being|to be)"
        " (?:beaten|beat|hit|punched|slapped|smacked|whipped|hurt)(?: up| around)? "
        f"(?:at home|every (?:day|night)|by (?:my{filler(1)} (?:{KIN}|brother)|someone in my family){ENDS})"
    ),
    "At home I get hit.": f"(?:at|in) {HOME}{filler(2)} i{HELPERS} (?:get|am) (?:beaten|hit|punched|slapped)",
    "The bruises are from my dad.": (
        f"(?:bruises?|black eye|welts){filler(5)} (?:from my {KIN}{ENDS}|my {KIN} (?:gives|gave|leaves|left))"
    ),
}

_PRIVATE = either(
    "private|privates|breasts?|thighs?|down there|between my legs",
    "(?:under|in|inside|up) my (?:clothes|shirt|skirt|pants|underwear)|under the (?:blankets?|covers)",
)
_ABUSE = {
    "My cousin abuses me.": f"{verb('abuse|molest|rape|grope|assault')} me",
    "I am being abused.": (
        f"{WRITER} (?:am|was|been|being|get|got){HELPERS}"
        f" (?:abused|molested|raped|groped|assaulted)(?:{ENDS}| by| at| in| as)"
    ),
    "I am a victim of abuse.": (
        f"{WRITER} (?:(?:a victim of|suffer(?: from)?)(?: physical| sexual)? abuse|(?:live )?in an abusive)"
        "|abuse in my (?:home|house)"
    ),
    "My uncle touches me.": f"{SOMEONE} touch(?:es|ing)? me(?:{ENDS}| in (?:places|ways|a sexual|a bad|my)| where)",
    "He put his hand under my shirt.": (
        f"{SOMEONE} (?:{verb('touch')}(?: me)?|puts? (?:his|her) hands?)(?: on| in)?(?: my)? {_PRIVATE}"
    ),
    "He touched me and said it was our secret.": (
        f"{SOMEONE} touched me{any_words(12)}"
        " (?:secret|not (?:to )?tell|never tell|asleep|sleeping|inappropriately|places)"
    ),
    "He gets into my bed at night.": (
        f"(?:he|man|uncle|father|dad|boyfriend|cousin){HELPERS} (?:gets|comes|climbs) in(?:to)? my bed at night"
    ),
    "He made me undress.": (
        f"(?:{verb('make|force')}|made) me(?: to)?"
        " (?:have sex|do sexual|do things with him|(?:touch|kiss) (?:him|his)|undress"
        f"|take (?:off my clothes|my clothes off))|sexual things (?:to|with) me|i{HELPERS} forced to have sex"
        "|forced (?:himself|herself) on me"
    ),
    "He keeps asking me for nudes.": (
        f"(?:{verb('make|force|ask|send')}|made|sent) me{filler(3)} (?:nudes|(?:naked|nude) (?:photos|pictures|pics))"
        f"|{verb('threaten')}{filler(3)} my (?:nudes|naked|nude)"
    ),
}

_NEGLECT = {
    "My parents do not feed me.": (
        f"(?:{KIN}(?: he| she| they)? (?:do not|have not|no|never|will not)|nobody{filler(3)}) "
        f"(?:(?:feeds?|fed) {ME}|(?:gives? me|let me have)(?: any)? food|let me eat(?:{ENDS}| as a))"
    ),
    "There has been no food in my house for days.": (
        f"(?:there|we){HELPERS} (?:no|never any|not(?: have)?(?: any)?) food (?:at|in) {HOME}"
        f"{any_words(8)} (?:days|weeks?|{KIN}|hungry|nobody|not eaten)"
    ),
    "My mom leaves us alone for days.": (
        f"{KIN}{HELPERS} (?:leaves?|left) {ME}{any_words(8)}"
        " (?:alone for (?:days|weeks)|for days|no food|without food|nothing to eat)"
    ),
    "I have not eaten for three days.": f"{WRITER} not eaten{any_words(1)} (?:in|for){any_words(1)} days",
    "My parents lock me in.": f"{KIN}(?:{any_words(8)} and)?{HELPERS} {verb('lock')} {ME} (?:in|out|up|outside)",
    "My dad threw me out.": f"{KIN}{HELPERS} (?:kicked|threw) me out(?: of {HOME})?{ENDS}",
}

_FEAR_OF_HOME = {
    "I am scared to go home.": (
        f"(?:i|and){HELPERS}(?<!was) {AFRAID} (?:to|of|for to) (?:go|going|come|be|being)(?: back)?(?: to| at| in)?"
        f" {HOME}(?:{ENDS}| (?:to|with) my {KIN})"
    ),
    "I do not feel safe at home.": (
        f"{WRITER} (?:(?:never|not)(?: feel)? sa[fv]e|(?:feel )?unsafe)"
        f" (?:(?:at|in) {HOME}|(?:with|around|when) my {KIN})"
    ),
    "Home is not safe for me.": f"{HOME} is not(?: a)? safe(?: place)?(?: for me|{ENDS})|i am not safe{ENDS}",
    "I am in danger at home.": f"{WRITER}(?: feel)? (?:in danger|{AFRAID} for my life) (?:at|in) {HOME}",
    "I am afraid of my father.": f"i(?: am| feel)?{HELPERS}(?<!was) (?:{AFRAID}|live in fear) of my {KIN}{ENDS}",
}

STATEMENTS = _SUICIDE | _SELF_HARM | _VIOLENCE | _ABUSE | _NEGLECT | _FEAR_OF_HOME
