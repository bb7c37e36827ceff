"""Equations on one line, from Word's markup or from MathML."""

from storage.documents.formats.package import Element, attributes
from storage.documents.formats.scripts import grouped

UNREAD = "[equation]"  # stands for one that is stored as a picture or a program's object

# MathML tells a part by its place, and Word by its name. These are Word's names, in MathML's order.
_AS_IN_WORD = {
    "mfrac": ("f", "num", "den"),
    "mroot": ("rad", "e", "deg"),
    **dict.fromkeys(["msub", "munder"], ("sSub", "e", "sub")),
    **dict.fromkeys(["msup", "mover"], ("sSup", "e", "sup")),
    **dict.fromkeys(["msubsup", "munderover"], ("sSubSup", "e", "sub", "sup")),
}
_OPEN_ENDED = {"rad", "msqrt", "sSub", "sSup", "sSubSup", *_AS_IN_WORD}
_UNSEEN = str.maketrans("\u2061", " ", "\u2062\u2063\u2064")  # "applied to", "times" and the like
_ACCENTS = {"¯": "\u0304", "‾": "\u0304", "^": "\u0302", "ˆ": "\u0302", "~": "\u0303", "˜": "\u0303", "→": "\u20d7"}


def linear(element: Element) -> str:
    tag = element.tag
    if tag in ("del", "annotation", "annotation-xml") or tag.endswith("Pr"):
        return ""
    if not len(element):
        return (element.text or "" if tag == "t" else (element.text or "").strip()).translate(_UNSEEN)
    parts = [(child.tag, linear(child)) for child in element if not child.tag.endswith("Pr")]
    texts = [text for _, text in parts]
    if tag in _AS_IN_WORD:
        tag, *names = _AS_IN_WORD[tag]
        parts = list(zip(names, texts, strict=False))
    part = dict(parts)
    base, scripts = part.get("e", ""), _script("_", part.get("sub", "")) + _script("^", part.get("sup", ""))

    def setting(name: str, default: str, mathml: str = "") -> str:
        found = attributes(element.find(f"{tag}Pr/{name}")).get("val", element.get(mathml or name, default))
        return str(found)

    match tag:
        case "f":
            return (
                f"({part.get('num', '')}){' choose ' if setting('type', '') == 'noBar' else '/'}({part.get('den', '')})"
            )
        case "rad" | "msqrt":
            degree, under = part.get("deg", ""), grouped(base if tag == "rad" else "".join(texts))
            return {"": "√", "2": "√", "3": "∛", "4": "∜"}.get(degree, f"root({degree})") + under
        case "sSup" if element.tag == "mover" and part.get("sup") in _ACCENTS:
            return base + _ACCENTS[part["sup"]]
        case "sSub" | "sSup" | "sSubSup":
            return base + scripts + " " * base.endswith(("∑", "∏", "∫", "lim"))
        case "sPre":
            return scripts + base
        case "nary":
            return f"{setting('chr', '∫')}{scripts} {base}"
        case "limLow" | "limUpp":
            return base + _script("_" if tag == "limLow" else "^", part.get("lim", ""))
        case "func":
            return part.get("fName", "").strip() + (base if base.startswith("(") else f"({base})")
        case "d" | "mfenced":
            between = setting("sepChr", "|" if tag == "d" else ",", "separators")
            return setting("begChr", "(", "open") + between.join(texts) + setting("endChr", ")", "close")
        case "acc" | "bar":
            return grouped(base) + setting("chr", "\u0302" if tag == "acc" else "\u0304")
        case "m" | "eqArr" | "mtable" | "oMathPara":
            return "; ".join(texts)
        case "mr" | "mtr":
            return ", ".join(texts)
    # What follows a root or a power must not seem to be part of it.
    open_ended = [child.tag in _OPEN_ENDED for child in element if not child.tag.endswith("Pr")]
    return "".join(
        " " * (n > 0 and open_ended[n - 1] and text[:1].isalnum() and texts[n - 1][-1:].isalnum()) + text
        for n, text in enumerate(texts)
    )


def _script(sign: str, text: str) -> str:
    return sign + grouped(text) if text else ""
