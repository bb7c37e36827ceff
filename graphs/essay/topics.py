"""The topics of comments: the trait that each bears on, and the habit that mends it.

The model and the measures use the same names, so that a class's faults can be counted.
"""

from typing import NamedTuple

from graphs.language.fault import Topic
from graphs.rubrics.schema import Trait


class Lesson(NamedTuple):
    trait: Trait
    habit: str


LESSONS: dict[str, Lesson] = {
    Topic.SPELLING: Lesson("conventions", "Read the essay backwards, word by word, and look up any that you doubt."),
    Topic.VARIETY: Lesson("conventions", "Set your spell checker to the kind of English that was asked for."),
    Topic.ONE_WORD: Lesson("conventions", "Look these up, and keep a list of the ones that catch you out."),
    Topic.CAPITALS: Lesson("conventions", "Check the start of each sentence, each name, and the word “I”."),
    Topic.APOSTROPHE: Lesson("conventions", "Use one only where letters are missing, or to show who owns something."),
    Topic.SPACING: Lesson("conventions", "Put a space after a comma or full stop, and none before it."),
    Topic.COMMA: Lesson("conventions", "Read aloud, and mark the pause after an opening phrase."),
    Topic.END_MARK: Lesson("conventions", "Check that each sentence ends with a full stop or a question mark."),
    Topic.SPLICE: Lesson("syntax", "Where both sides of a comma could stand alone, use a full stop or a joining word."),
    Topic.FRAGMENT: Lesson("syntax", "Check that each sentence has a subject and a main verb."),
    Topic.LONG: Lesson("syntax", "Read aloud, and split a sentence where you run out of breath."),
    Topic.MISSING: Lesson("syntax", "Read aloud slowly, saying only what is on the page."),
    Topic.EXTRA: Lesson("syntax", "Read aloud slowly, saying every word that is on the page."),
    Topic.AGREEMENT: Lesson("grammar", "Find the subject of each verb, and ask whether it is one thing or several."),
    Topic.VERB: Lesson("grammar", "Check the verb that follows “to”, “have”, “be” or a word like “can”."),
    Topic.NUMBER: Lesson("grammar", "Check the noun after a number, or after a word like “many” or “each”."),
    Topic.ARTICLE: Lesson("grammar", "Say each noun aloud with the small word before it."),
    Topic.PRONOUN: Lesson("grammar", "Ask whom or what each pronoun stands for."),
    Topic.COMPARISON: Lesson("grammar", "Use “more” or the ending “-er”, never both, and follow it with “than”."),
    Topic.CONFUSED: Lesson("vocabulary", "Proofread once just for words that sound alike: spell checkers miss them."),
    Topic.OVERUSED: Lesson("vocabulary", "Mark each use, and keep it only where no more exact word fits."),
    Topic.PREPOSITION: Lesson("phraseology", "Learn each verb together with the small word that follows it."),
    Topic.PHRASE: Lesson("phraseology", "Look the whole phrase up, since its words are fixed."),
    Topic.INFORMAL: Lesson("phraseology", "Write as you would to an adult whom you have not met."),
    Topic.WORDY: Lesson("phraseology", "Try each long phrase as one word, and keep it if nothing is lost."),
    Topic.PARAGRAPHS: Lesson("cohesion", "Start a new paragraph for each new reason."),
}
# What only a reader can see, so only the model comments on.
JUDGED = ("Run-on sentence", "Punctuation", "Word choice", "Tone", "Unclear wording")
