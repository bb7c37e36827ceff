# The guide on the demo's page. `place` is where a step's button leads, and `file` is what the step needs.

about: A model wrote these essays as examples, and no student is real.
without_a_model: >-
  A scripted server plays the model for these examples alone. Anything else that you send is handled with no model.
with_a_model: A scripted server played the model for the work that is already in. What you send goes to your own model.

steps:
  - title: Be a student
    place: {as: USTUDENT2, channel: DSTUDENT2}
    file: class/the-first-lesson.txt
    text: >-
      Save this essay, press *+ Attach* and send it. The review comes in its thread.
      Student One's thread has a false claim and a second draft, and Student Three altered a quotation.
  - title: Mark five
    place: {as: UTEACHER1, channel: DTEACHER1, tab: home}
    text: >-
      Press *Mark five blind* and give your own marks. The other grades move to your scale, and *Messages* has both
      sets side by side. On Home, *See shared wording* shows two essays that overlap.
  - title: Decide a case
    place: {as: UTEACHER1, channel: CTEACHERS, thread: none}
    text: >-
      Student Six wrote a satire, and its review never passed Rubricate's own check.
      Press *Edit* on the card, and give the marks that it deserves.
  - title: Ask about a paper
    place: {as: USTUDENT2, channel: DSTUDENT2}
    file: class/paper.txt
    text: >-
      Save this invented paper, send `/paper` and choose it. Then reply in its thread: _How was sleep measured?_
  - title: Fill a gradebook
    place: {as: UTEACHER1, channel: DTEACHER1, tab: home}
    file: class/gradebook.csv
    text: >-
      Save this Canvas gradebook, press *Canvas or Moodle* and give it as the *Grade sheet*.
      It comes back under *Messages*, with the marks that you have approved.
