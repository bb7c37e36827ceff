"""The words with which a writer brings in a source, or someone who is none."""

import re

REPORTS = (
    r"(?:(?:argu|not|observ|conclud|stat|describ|estimat|demonstrat|propos|examin|analy[sz]|defin|emphasi[sz]|indicat"
    r"|compar|measur|provid|acknowledg|conced|agre|disagre|believ|explor|trac|investigat|calculat|us|advis|rais"
    r"|criticis|criticiz|challeng|illustrat|attribut|declar|advocat)e[sd]?"
    r"|(?:show|report|suggest|claim|contend|explain|warn|point|maintain|assert|add|insist|recommend|predict|record"
    r"|reveal|confirm|highlight|discuss|stress|review|survey|call|caution|offer|document|link|test|follow|interview"
    r"|remark|consider|present|count|counter|track|conduct|develop|list|mention|reach|view|identif|stud"
    r"|prefer|doubt|question|reject|dismiss|support|extend|expand|interpret|frame|term|treat|regard|echo|attack)(?:e?s|ed|ie[sd]|y)?"
    r"|finds?|found|writes?|wrote|says?|said|puts?|holds?|makes?|made|sees?|saw|gives?|gave|shown|takes?|took)"
)
PUBLISHES = re.compile(
    r"(?i)\b(?:according to|in the words of|stud(?:y|ies)|report|survey|research\w*|review|article|paper|book"
    r"|analysis|analyst|author|writer|critic|scholar|expert|\w+(?:ologist|omist|entist|torian)|journalist|commentator"
    r"|source|reading|passage|text|official|editorial|inquiry|trial|audit|argue[sd]|writes|wrote|conclude[sd]|found"
    r"|contend(?:s|ed)|note[sd]|observe[sd]|state[sd]|warn(?:s|ed)|reported|describe[sd]|puts? it|point(?:s|ed) out"
    r")s?\b"
)
NO_SOURCE = re.compile(
    r"(?i)\b(?:I|me|my|you|might|may|could|would|imagine|suppose|ask\w*|told|tells?|shout\w*|whisper\w*|repl(?:y|ied|ies)"
    r"|saying|proverb|motto|slogan|adage|clich[eé]|phrase|sign|poster|banner|question|prompt|titled?|entitled"
    r"|such as|like|often (?:say|hear)\w*|people say|interview\w*|participants?|respondents?)\b"
)
ANOTHER_SOURCE = re.compile(r"(?i)(?:^|\bas |\bto |, |\bbut |\byet )(?:one|an?|another|other|some)\b")
SAME_SOURCE = re.compile(
    r"(?i)\b(?:he|she|they|his|her|their|it|its|this|these|same|the (?:author|stud|report|research))"
)
