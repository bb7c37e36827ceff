# The demo's essays, and what its scripted server says of each. A model wrote both, and no student is real.
# A mark is [score, words that pick its sentence, reason], in the order of ../rubric.csv.
# A strength or a step is [words, text], and a note is [words, topic, message].

- file: later-start.txt  # a false claim
  student: Student One
  marks:
    - [4, no earlier than, "You name an exact start time and three reasons, and follow them in order."]
    - [2.5, Teenagers need, "Seattle is specific, but your figure for sleep is too high."]
    - [1.5, laziness, You mention laziness but none of the real costs of a later start.]
    - [2.5, loosing, Slips of spelling and agreement interrupt clear sentences.]
  strength: [public high schools, "The Seattle example gives a place, a date and a result."]
  step: [In conclusion, "Name the strongest cost of starting later, such as buses, and answer it."]
  note: [until nobody is safe, Fallacy, This slides from some tired drivers to the worst outcome. Claim only what you can show.]

- file: class/the-cost-at-home.txt  # an altered quotation
  student: Student Three
  marks:
    - [4, keep their hours, You set a clear condition and hold to it.]
    - [2, Buses may need, Your main evidence is a quotation that differs from the reading.]
    - [3, Supporters reply, You grant the gain in sleep and answer it.]
    - [4, kitchen, The sentences are exact and easy to follow.]
  strength: [waiting at a gate, The child at the gate makes the cost easy to picture.]
  step: [nearly every household, "Copy the quotation exactly, then see whether this conclusion still follows."]

- file: class/a-broken-promise.txt  # shares a paragraph with the next
  student: Student Four
  marks:
    - [4, start at nine, You give a time and a reason of fairness.]
    - [3, Seattle, "Seattle supports the gain in sleep, though not the point about journeys."]
    - [3, sport would suffer, You answer the objection about sport.]
    - [4, rise in the dark, The writing is controlled and vivid.]
  strength: [slept longer, You say what the Seattle result rules out.]
  step: [furthest away, Give evidence that long journeys cost pupils sleep.]

- file: class/mornings.txt
  student: Student Five
  marks:
    - [3, bad for everyone, "Your position is clear, but its reason is broad."]
    - [2, My friends, The support is general and comes from friends.]
    - [1, that is why, No other view appears.]
    - [2.5, Teachers is, The opening and ending are much looser than the middle.]
  strength: [I think school, You state your position at once.]
  step: [My friends, Replace the opinion of your friends with a finding from the reading.]
  note: [usually right, Unsupported claim, Agreement among friends does not show that a claim is true.]

- file: class/a-modest-timetable.txt  # the writer and the red team never agree, so a teacher decides
  student: Student Six
  marks:
    - [2, ring it at five, You argue for an earlier start but give no serious reason.]
    - [2, Doctors complain, You mention the body clock without a source.]
    - [3, Some will object, You name an objection and reply to it.]
    - [4, sense of proportion, The sentences are precise and well paced.]
  strength: [detention, Your comic images hold the reader.]
  step: [Doctors complain, Bring in a finding from the reading.]
  objection: [mark 1, "The essay is satire and argues for a later start, but this mark takes it literally."]

- file: class/try-it-for-a-year.txt
  student: Student Seven
  marks:
    - [4, for one year, A precise proposal with a test guides the whole essay.]
    - [4, That matters, Each finding is specific and you say why it matters.]
    - [4, best objection, You meet the strongest objection and build on it.]
    - [4, year of convenience, The language is exact throughout.]
  strength: [I accept this, You turn the limit of your evidence into a reason for your plan.]
  step: [Sleep diaries, Say how large a gain would be enough to keep the change.]

- file: class/phones-first.txt
  student: Student Eight
  marks:
    - [3, real reason, Your position is clear from the first sentence.]
    - [2, my family, The evidence comes only from people you know.]
    - [2, body clock, You name the body clock but do not answer it.]
    - [3.5, good habits, The sentences are plain and correct.]
  strength: [scroll for an hour, You make a prediction that can be tested.]
  step: [scroll for an hour, Test your prediction against what happened in Seattle.]
  note: [When my family, Unsupported claim, One family cannot show what makes most teenagers tired.]

- file: class/tired.txt
  student: Student Nine
  marks:
    - [1, might be good, You do not choose a side.]
    - [1.5, get the bus, Your details are not tied to the question.]
    - [1, on the person, No objection appears.]
    - [2, There is many, Errors of agreement slow the reader.]
  strength: [get the bus, Your own morning could become a good opening example.]
  step: [might be good, "Choose yes or no, and say so in your first paragraph."]

- file: class/after-the-last-bell.txt
  student: Student Ten
  marks:
    - [4, later finish, One clear reason guides the essay.]
    - [3, football team, Practice and jobs are specific local examples.]
    - [3.5, It is true, You grant the gain in rest and answer it.]
    - [4, spare time, The writing is clear and economical.]
  strength: [no lights, The unlit pitch shows exactly what would be lost.]
  step: [exercise also, Support the claim that lost exercise could cancel the gain.]

- file: class/two-bells.txt
  student: Student Eleven
  marks:
    - [3.5, let each family, You make a clear proposal of your own.]
    - [2, my classmates, The support is general and does not use the reading.]
    - [2, two sets of buses, You name the cost of buses and leave it unanswered.]
    - [3.5, main subjects, The plan is explained in clear sentences.]
  strength: [main subjects, You show how both timetables could fit in a day.]
  step: [two sets of buses, "Say who would pay for the buses, or how to do without them."]
  note: [choice is always better, Unsupported claim, Show why choice is worth its cost in this case.]

- file: class/what-seattle-shows.txt
  student: Student Twelve
  marks:
    - [3, it worked, Your position is clear.]
    - [3, Afterwards, The evidence is specific but comes from a single city.]
    - [1, act on it, No objection appears.]
    - [3.5, may sound small, The sentences are clear and correct.]
  strength: [may sound small, You explain why a small gain matters.]
  step: [act on it, "Before you conclude, answer one of the costs that the reading names."]
  note: [every school in the world, Fallacy, One city cannot show what would happen everywhere.]

- file: class/later-start-2.txt  # a second draft
  student: Student One
  marks:
    - [4, no earlier than, A precise proposal guides every paragraph.]
    - [3, Teenagers need, Both reasons now rest on figures from the reading.]
    - [3, strongest objection, You answer the objection about buses.]
    - [4, built around, The slips of your first draft are gone.]
  strength: [planned once, You weigh a cost paid once against a loss that comes every night.]
  step: [Researchers found, Explain why the extra sleep would lead to better grades.]

- file: class/the-first-lesson.txt  # the visitor hands this in
  marks:
    - [4, begin at nine, You name a time and a reason that runs through the essay.]
    - [3, lower figure, You apply the advice of doctors to a real night.]
    - [3, Parents may worry, You answer the worry of working parents.]
    - [3.5, give us back, The writing is clear and correct.]
  strength: [lower figure, Your arithmetic lets the reader check the claim.]
  step: [forget things, "Show that more sleep helps learning, with the Seattle study."]
