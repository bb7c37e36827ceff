"""The common abbreviations of words and units, after which a full stop need not end the sentence."""

import re

# No English word is spelled like these.
_SHORTENED = """
    abbr acct addr adj admin adv agt al alt amt anon approx appt apr assn assoc asst attn aug ave avg bldg blvd bros ca
    cal calc cf ch chem circ cm co coeff comm conc contd corp ctr cu cwt dec deg dept diam dist div doz dr econ ed edn
    eds educ eg elec encl eng eq eqn eqs equiv esp est etc excl exp ext feb fem fl freq fri ft fwd gen geog geom gov
    govt hist hosp hr hrs ht ibid ie illus inc incl info inst intl intro jan jr jul jun kg km lat lb lbs lib ltd masc
    meas mfg mg mgmt mgr mi mins misc ml mm mo mos mph mr mrs ms mt natl neg nos nov obj obs oct op orig oz pct pg pkg
    pl pp pref pres prev prob pt pts qt qty rd recd reg rel req resp sci secs sep sept seq soc sq sr st std subj supp
    tbs tbsp tel thurs trans transl tsp tues univ usu viz vol vols vs wk wks wt yd yds yr yrs
"""
_ALSO_WORDS = """
    app apt art cent chap col cont dim elem fig figs gal ill lab lit long mar math max med min mod no par para pop prep
    pub ref refs rep rev sat sec sect sing stat sun tab tech temp vet wed
"""
SHORTENED, ALSO_WORDS = frozenset(_SHORTENED.split()), frozenset(_ALSO_WORDS.split())
_INCHES = re.compile(
    r"(?i)(?:[\d½¼¾]|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|sq\.?|cu\.?))[ -]?in$"
)
_SUBJECTS = frozenset(["i", "we", "you", "he", "she", "it", "they", "this", "there", "the", "my"])


def is_abbreviation(text: str, stop: int) -> bool:
    """Says whether the full stop at this offset belongs to the word before it."""
    before, after = text[max(stop - 20, 0) : stop], re.match(r"\W*(\w*)", text[stop : stop + 20])
    word = re.split(r"[\W\d]", before)[-1].lower()
    may_be = word in ALSO_WORDS or _INCHES.search(before)
    return word in SHORTENED or bool(may_be and after and after[1] not in _SUBJECTS)
