"""What the fitted models were never taught: metrics, keywords, and the type that a name's last word gives away."""

import re
from collections.abc import Iterator
from itertools import takewhile

from graphs.paper.abbreviations import defined_in
from graphs.paper.names import FUNCTION_WORDS, is_coined, singular
from graphs.paper.paper_text import PaperText
from graphs.paper.result import EntityType
from storage.text.words import word_set

_METRIC = re.compile(
    r"(?<![\w-])(?:"
    r"(?i:(?:(?:macro|micro)[- ])?F-?1|F-(?:score|measure)|(?:top-\d+ )?accuracy|perplexity|exact match"
    r"|(?:mean )?average precision|mean reciprocal rank|(?:word |character )?error rate|inception score"
    r"|(?:root[- ])?mean[- ](?:squared?|absolute) error|(?:mean )?intersection[- ]over[- ]union"
    r"|(?:normali[sz]ed )?discounted cumulative gain"
    r"|area under the (?:ROC )?curve|(?:precision|recall|hits|P|R|nDCG)@(?:\d+|k)|(?:odds|hazard) ratio"
    r"|(?:Pearson|Spearman)(?:['’]s)?(?: rank)? correlation|Cohen['’]s (?:kappa|d)|dice (?:score|coefficient)"
    r"|signal[- ]to[- ]noise ratio|relative risk|(?<!-)precision(?! of the)|recall(?! that| from| the)"
    r"|sensitivity(?= and specificity)|(?<=sensitivity and )specificity)"
    r"|BLEU(?:-\d)?|ROUGE(?:-[12L])?|METEOR|CIDEr|[mM]AP|m?IoU|[nN]DCG|MRR|AUC|AUROC|R?MSE|MAE|PSNR|SSIM|FID|WER"
    r")(?![\w@]|-\w)(?! (?:loss|layer|estimat|inference))"
)
_STATISTICS = re.compile(
    r"\b(?:M?ANC?OVA|(?:(?:un)?paired |Student['’]s )?t[- ]tests?|(?:logistic|linear|Cox|Poisson) regression"
    r"|(?i:Wilcoxon(?: signed[- ]rank| rank[- ]sum)?|Mann[-–]Whitney(?: U)?|Kruskal[-–]Wallis|chi[- ]squared?"
    r"|Fisher['’]s exact) test|Bonferroni correction|(?i:randomi[sz]ed controlled trials?|meta-analysis))\b"
)
_PROPER = r"[A-Z][\w+-]*(?: [A-Z\d][\w+-]*){0,3}"
_PRESENTED = re.compile(
    rf"(?:\b[Ww]e (?:\w+ )?(?:propose|introduce|present|release|develop)|\b(?:called|named|dubbed))"
    rf" ({_PROPER})(?=[,.:(]| \()"
)
_EXPLAINED = re.compile(rf"(?:^|(?<=[a-z,] ))({_PROPER})(?: \([^()]*\))?(?:,|:| is) an? ((?:[\w-]+ ?){{1,6}})")
_DATASET = re.compile(rf"\b[Tt]he ({_PROPER}) (?:data ?set|corpus|benchmark|cohort|database)\b")
_KEYWORDS = re.compile(r"^(?:Key ?words|Index Terms)\s*[:—–-]\s*(.+)", re.IGNORECASE | re.MULTILINE)
_HEADS: dict[EntityType, frozenset[str]] = {
    "Metric": word_set("accuracy coefficient error index precision rank rate ratio score scale correlation"),
    "Dataset": word_set("archive bank benchmark cohort collection corpus database dataset registry survey treebank"),
    "Task": word_set(
        "answering classification detection diagnosis disambiguation extraction forecasting identification linking "
        "prediction recognition recommendation rehabilitation segmentation summarization task translation"
    ),
    "Method": word_set(
        "algorithm analysis anova approach assay classifier decomposition embedding encoder factorization filter "
        "imaging method model network procedure protocol regression sampling sequencing simulation stimulation "
        "surgery technique test therapy training transform transformer treatment"
    ),
}
_TECHNIQUE = re.compile(r"...(?:graphy|scopy|metry|plasty|ectomy|therapy)$")


def certain(paper: PaperText) -> Iterator[tuple[str, EntityType]]:
    """Yields the names whose type is known, or is stated: "Kestrel, a new benchmark for"."""
    for sentence in map(paper.document.quote, paper.sentences):
        yield from ((name, "Metric") for name in _METRIC.findall(sentence))
    for sentence in map(paper.document.quote, paper.prose):
        yield from ((name, "Method") for name in _STATISTICS.findall(sentence))
        for name, phrase in _EXPLAINED.findall(sentence):
            noun = " ".join(takewhile(_in_noun_phrase, phrase.split()))
            if (kind := type_by_head(noun)) and (is_coined(name) or name in _PRESENTED.findall(sentence)):
                yield name, kind


def likely(paper: PaperText) -> Iterator[tuple[str, EntityType]]:
    """Yields the names that the wording points out, where the fitted model has seen nothing."""
    for sentence in map(paper.document.quote, paper.prose):
        yield from ((name, type_by_head(name) or "Method") for name in _PRESENTED.findall(sentence))
        yield from ((name, "Dataset") for name in _DATASET.findall(sentence))
    spelled_out = [long for sentence in paper.prose for _, long in defined_in(paper.document.quote(sentence))]
    for name in (*spelled_out, *authors_keywords(paper)):
        yield name, type_by_head(name) or "Concept"


def _in_noun_phrase(word: str) -> bool:
    return word not in FUNCTION_WORDS and word not in ("consisting", "containing", "comprising", "based", "designed")


def authors_keywords(paper: PaperText) -> list[str]:
    line = _KEYWORDS.search(paper.text)
    terms = [term.strip(" .") for term in re.split(r"[,;·•]", line[1])] if line else []
    return [term for term in terms if 0 < len(term.split()) <= 5]


def type_by_head(name: str) -> EntityType | None:
    """Returns the type of the noun that a name is built on: its last word, or the one before "of" or "for"."""
    if _METRIC.fullmatch(name):
        return "Metric"
    head = singular(["", *re.findall(r"[^\W\d_]+", re.split(r" (?:of|for|from|with) ", name)[0])][-1])
    return "Method" if _TECHNIQUE.search(head) else next((kind for kind in _HEADS if head in _HEADS[kind]), None)
