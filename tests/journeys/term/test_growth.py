"""A student's marks across the term, and what the writer knows of their last assignment."""

from tests.journeys.term.test_courses import set_up
from tests.support.essay_replies import ACTION, change, synthesis
from tests.support.school import HOLD, draft

EARLIER = "<earlier_assignment>"


def lines_on(criterion, shown):
    return [line for line in shown.text.splitlines() if f" {criterion}: " in line and "→" in line]


def test_home_and_the_teachers_page_show_each_criterion_from_the_marks_that_the_student_may_see(school):
    student = school.student
    school.announce("First")
    school.hand_in(student, draft(1), share=0)
    assert "Across the term" not in student.open_home().text
    school.announce("Second")
    school.hand_in(student, draft(2), share=1)
    school.announce("Third", **HOLD)
    school.hand_in(student, draft(3), share=1 / 3)

    for shown in (student.open_home(), school.open(student)):
        assert lines_on("Evidence", shown) == ["▃█ Evidence: 1/4 → 4/4"]
        assert "First → Second · Includes provisional marks" in shown.text

    school.press("Release held marks")
    assert lines_on("Evidence", student.open_home()) == ["▃█▅ Evidence: 1/4 → 4/4 → 2/4"]


def test_growth_and_last_faults_stay_in_their_course(school):
    student = school.student
    for teacher, name, share in ((school.teacher, "Biology", 0), (school.other_teacher, "History", 1)):
        channel = set_up(school, teacher, name, [student]).channel
        for number in (1, 2):
            school.announce(f"{name} {number}", teacher, channel)
            school.model.on("Synthesis", synthesis(share, changes=[change(f"Say more of {name}.")]))
            school.hand_in(student, draft(number + 2 * share))

    home, prompts = student.open_home(), school.model.prompts("Synthesis")

    assert "Across the term: Biology" in home.text and "Across the term: History" in home.text
    assert lines_on("Evidence", school.open(student)) == ["▃▃ Evidence: 1/4 → 1/4"]
    assert lines_on("Evidence", school.open(student, teacher=school.other_teacher)) == ["██ Evidence: 4/4 → 4/4"]
    assert [EARLIER in prompt for prompt in prompts] == [False, True, False, True]
    assert "Say more of History" in prompts[3] and "Biology" not in prompts[3]


def test_an_assignments_own_assistant_sees_no_other_assignments_marks(school):
    assistant = school.add_student("Assistant")
    school.announce("First")
    school.hand_in(school.student, draft(1))
    school.announce("Second", Assistant=assistant.id)
    school.hand_in(school.student, draft(2))

    assert "Across the term" in school.open(school.student).text
    assert "Across the term" not in school.open(school.student, teacher=assistant).text


def test_the_writer_knows_the_faults_of_the_last_letter_that_the_student_was_shown(school):
    school.announce("First")
    school.hand_in(school.student, draft(1))
    school.announce("Second")
    school.model.on("Synthesis", synthesis(changes=[change("Cut the long opening.")]))
    school.hand_in(school.student, draft(2))
    school.hand_in(school.classmate, draft(3))
    first, second, newcomers = school.model.prompts("Synthesis")

    assert f"- Face the other side: A doubter is not yet met. {ACTION}" in second.partition(EARLIER)[2]
    assert EARLIER in school.model.prompts("Critique")[1]
    assert EARLIER not in first and EARLIER not in newcomers

    school.title = "Second"
    school.db.change(school.work(school.student).counting.draft, feedback_held=True)
    school.announce("Third")
    school.hand_in(school.student, draft(4))

    assert ACTION in (third := school.model.prompts("Synthesis")[-1]) and "Cut the long opening" not in third


def test_growth_follows_the_term_and_not_the_order_in_which_assignments_were_prepared(school):
    final = school.propose("Final essay")
    school.announce("Week 1")
    school.hand_in(school.student, draft(1), share=0)
    school.teacher.click(final, "Confirm and announce")
    school.announcement = school.teacher.wait_for("Final essay", "CCLASS")
    school.hand_in(school.student, draft(2), share=1)

    assert lines_on("Evidence", school.student.open_home()) == ["▃█ Evidence: 1/4 → 4/4"]
    assert EARLIER in school.model.prompts("Synthesis")[-1]
