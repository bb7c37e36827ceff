from graphs.facts import check_facts
from storage.documents import from_text
from storage.records.files import save_document

TRUE = "Mount Everest is 8,849 metres high."
FALSE = "The Eiffel Tower was completed in 1899."
UNKNOWN = "A giraffe sleeps 2 hours each night."


def check(text, research, earlier=None):
    return check_facts(save_document(research.session.db, "U1", from_text(text)), research, earlier)


def verdicts(report):
    return [claim.verdict for claim in report.claims]
