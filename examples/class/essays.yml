# The demo's essays. A model wrote them, and no student is real. What the script says of each is in replies.json.

- file: later-start.txt  # a false claim
  student: Student One
- file: class/the-cost-at-home.txt  # an altered quotation
  student: Student Three
- file: class/a-broken-promise.txt  # shares a paragraph with the next
  student: Student Four
- file: class/mornings.txt
  student: Student Five
- file: class/a-modest-timetable.txt  # the writer and the red team never agree, so a teacher decides
  student: Student Six
  objection: This mark credits a clear position, but the satire never says what change it wants.
- file: class/try-it-for-a-year.txt
  student: Student Seven
- file: class/phones-first.txt
  student: Student Eight
- file: class/tired.txt
  student: Student Nine
- file: class/after-the-last-bell.txt
  student: Student Ten
- file: class/two-bells.txt
  student: Student Eleven
- file: class/what-seattle-shows.txt
  student: Student Twelve
- file: class/later-start-2.txt  # a second draft
  student: Student One
- file: class/the-first-lesson.txt  # the visitor hands this in
