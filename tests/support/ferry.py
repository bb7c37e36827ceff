"""A model-written essay with faults at known sentences, and a reading that contradicts one of its figures."""

FERRY = """Keep the Ferry

Our town should keep its ferry, because it is cheap and it is quick. The ferry carries 900 passengers each weekday. \
The crossing is worth 100 bridges to anyone with a heart.

If the council closes it, every shop will definately shut and the town will die. Everybody agrees that the bridge is \
a eyesore. Young students gets a cheaper ticket there. My neighbour rides it to the hospital where she works.

Some say that the boat is too old, but a refit is cheaper than a new road. So the ferry must stay."""
HARBOUR = """# Harbour report

The ferry carries 400 passengers each weekday. The crossing is worth 3 bridges to anyone in the port's accounts."""
SLOPE = {"sentence": 5, "title": "A leap too far", "criterion": 1, "message": "This leaps to the worst case."}
CROWD = {"sentence": 6, "title": "Who agrees?", "criterion": 2, "message": "Say who agrees, and how you know."}


def logic_notes(*notes):
    return {"summary": "It argues for the ferry.", "notes": list(notes)}
