"""Essays written for these tests."""

QUESTION = "Should towns keep their public libraries open in the evening?"

CLEAN = """\
Our town library closes at five, which is exactly when most of its readers become free to use it. The council should \
keep the library open until nine, because evening hours would serve the residents who have the fewest alternatives.

Consider who is shut out at present. Shift workers, apprentices and parents spend the afternoon elsewhere, and many of \
them have neither a quiet room nor a reliable connection at home. For these residents, a library that closes early \
might as well not exist. When a neighbouring town extended its hours, evening visits soon outnumbered morning ones, \
and applications for new cards doubled within a year.

Critics reply that longer hours would cost money that the council does not have. The objection is serious, but it \
assumes that the library must open at nine every morning, when the building is nearly empty. Moving three quiet \
mornings to the evening would leave the wage bill almost unchanged. Volunteers could supervise the reading room, while \
trained librarians would still handle the work that requires judgement.

A public library is a promise that knowledge belongs to everyone. If the council wants to keep that promise, it should \
open the doors at the hours when working residents can walk through them.
"""

WEAK = """\
i think the libary is good becuase many student go there . They can studies and they has more time for read book. \
My freind dont have computer in his house so he go to the libary but is close and he is sad because \
is important for him.

In conclusion the libary need be open in the nigth because people is working in the day and they wants a books. \
It is more better for every body and i am agree with this ideas because the libary help a lot of people in the town
"""

SPANISH = """\
La biblioteca de nuestro pueblo cierra a las cinco, justo cuando la mayor parte de los vecinos sale del trabajo. El \
ayuntamiento debe ampliar el horario, porque no todos tienen en casa un lugar tranquilo para estudiar.
"""
