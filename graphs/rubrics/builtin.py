"""The rubrics that ship with the product."""

from graphs.rubrics.schema import Criterion, Level, Rubric, Trait

LEVEL_NAMES = ("Beginning", "Developing", "Competent", "Strong", "Excellent")


def _criterion(name: str, description: str, *levels: str, trait: Trait | None = None) -> Criterion:
    """Returns a criterion marked from 1 to 5, with its levels from the lowest up."""
    return Criterion(
        name=name,
        description=description,
        weight=len(LEVEL_NAMES),
        trait=trait,
        levels=[
            Level(points=points, name=label, description=text)
            for points, (label, text) in enumerate(zip(LEVEL_NAMES, levels, strict=True), 1)
        ],
    )


ARGUMENT = _criterion(
    "Argument",
    "Takes a clear position on the question and reasons its way there.",
    "No position can be found, or it is not about the question.",
    "A position is hinted at, with reasons that are only listed.",
    "A position is stated, and most reasons lead to it.",
    "A clear position, with reasons that are explained and build on each other.",
    "A precise position, carried through by reasoning that leaves no gaps.",
)
EVIDENCE = _criterion(
    "Evidence",
    "Backs up its claims with facts, examples or sources, and explains them.",
    "Claims stand alone.",
    "A few claims have support, which is vague or beside the point.",
    "The main claims have support, though it is not always explained.",
    "Specific support for nearly every claim, tied to the point it serves.",
    "Well-chosen, trustworthy support throughout, weighed as well as explained.",
)
OTHER_VIEWS = _criterion(
    "Other views",
    "Gives a fair hearing to those who disagree, and answers them.",
    "No other view appears.",
    "Another view is named and dropped.",
    "Another view is described, with a brief answer.",
    "A real objection is put fairly and answered with reasons.",
    "The strongest objections are met, and the position is sharper for it.",
)
FLOW = _criterion(
    "Organization and flow",
    "Puts ideas in an order that a reader can follow, and links them.",
    "Ideas come in no order that a reader can follow.",
    "Some ideas belong together, but the links are missing or misleading.",
    "The order is clear, with simple or repeated links.",
    "Paragraphs each have a job, and varied links join them.",
    "Every idea grows from the one before.",
    trait="cohesion",
)
SENTENCES = _criterion(
    "Sentence structure",
    "Builds complete sentences of different kinds.",
    "Most sentences are broken or run together.",
    "Simple sentences work, and longer ones often break down.",
    "Most sentences work, with little variety or some slips in the long ones.",
    "Short and long sentences are mixed, and seldom go wrong.",
    "Sentences are varied, controlled and shaped to their meaning.",
    trait="syntax",
)
VOCABULARY = _criterion(
    "Vocabulary",
    "Chooses words that are varied and exact.",
    "A handful of words, often the wrong ones.",
    "Everyday words, much repeated and sometimes misused.",
    "Enough words for the topic, though many are general.",
    "A good range, with exact words where they matter.",
    "A wide range, used exactly and with ease.",
    trait="vocabulary",
)
PHRASING = _criterion(
    "Natural phrasing",
    "Puts words together as fluent writers do.",
    "Few phrases carry their meaning.",
    "A few set phrases are reused, and others sound wrong.",
    "Phrases are clear, though some are awkward or repeated.",
    "Phrases are varied and nearly always natural.",
    "Phrasing is natural throughout, and carries fine shades of meaning.",
    trait="phraseology",
)
GRAMMAR = _criterion(
    "Grammar",
    "Gets verbs, plurals, articles and pronouns right.",
    "Errors in nearly every sentence hide the meaning.",
    "Errors are frequent, and some get in the way.",
    "There are errors, but the meaning comes through.",
    "Errors are few and small.",
    "Errors are rare or absent.",
    trait="grammar",
)
CONVENTIONS = _criterion(
    "Spelling and punctuation",
    "Spells, punctuates and uses capital letters correctly.",
    "Errors everywhere make it hard to read.",
    "Errors are frequent, and slow the reader down.",
    "Common words and simple punctuation are mostly right.",
    "There are only occasional slips.",
    "Slips are rare or absent.",
    trait="conventions",
)
OVERALL = _criterion(
    "Overall writing",
    "How well the writing, taken as a whole, gets its meaning across.",
    "The meaning is mostly lost.",
    "The meaning comes through in places, with effort from the reader.",
    "The meaning is clear, in simple language or with regular errors.",
    "Clear, organized and varied, with few errors.",
    "Fluent, exact and well organized from start to finish.",
    trait="overall",
)
WRITING = [FLOW, SENTENCES, VOCABULARY, PHRASING, GRAMMAR, CONVENTIONS]

BUILT_IN = {
    "essay": Rubric(title="General essay", criteria=[ARGUMENT, EVIDENCE, *WRITING]),
    "writing": Rubric(title="Writing skills", criteria=WRITING),
    "argument": Rubric(
        title="Argumentative essay", criteria=[ARGUMENT, EVIDENCE, OTHER_VIEWS, FLOW, VOCABULARY, CONVENTIONS]
    ),
    "holistic": Rubric(title="One overall mark", criteria=[OVERALL]),
}
DEFAULT = BUILT_IN["essay"]
