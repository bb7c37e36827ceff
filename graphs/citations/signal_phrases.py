"""The words with which a writer brings in a source, or someone who is none."""

import re

ADVERB = r"(?:(?:\w+ly|also|even|later|then|thus|therefore|however,?|first|further|both|ha(?:s|ve|d)|do(?:es)? not) )"
SAYS = (
    r"(?:(?:argu|not|observ|conclud|stat|describ|defin|declar|emphasi[sz]|acknowledg|conced|believ|propos)e[sd]?"
    r"|(?:claim|warn|add|insist|explain|contend|maintain|assert|remark|call|term|report|suggest|stress|caution"
    r"|comment|recommend|show)(?:e?s|ed)?"
    r"|says?|said|writes?|wrote|finds?|found|thinks?|admit(?:s|ted)?|puts? it|point(?:s|ed)? out)\b"
)
# What a scholar does, and a film or a novel does not.
RESEARCHES = (
    r"(?:(?:argu|not|observ|conclud|stat|estimat|propos|analy[sz]|investigat|measur)e[sd]?"
    r"|(?:contend|maintain|assert|report|recommend|conduct|survey|interview)(?:s|ed)?"
    r"|writes?|wrote|finds?|found|studied|point(?:s|ed)? out)\b"
)
PUBLISHED_SOURCE = (
    r"(?:stud(?:y|ies)|(?:report|survey|review|article|paper|book|researcher|author|critic|scholar|historian"
    r"|\w+(?:ologist|omist|entist))s?)\b"
)
NO_SOURCE = re.compile(
    r"(?i)\b(?:I|me|my|you|might|may|could|would|imagine|suppose|ask\w*|told|tells?|shout\w*|whisper\w*|repl(?:y|ied|ies)"
    r"|saying|proverb|motto|slogan|adage|clich[eé]|phrase|sign|poster|banner|question|prompt|titled?|entitled"
    r"|such as|like|often (?:say|hear)\w*|people say|interview\w*|participants?|respondents?)\b"
)
