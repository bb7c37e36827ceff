"""What a teacher is told of how well the marks agree with theirs."""

import re

from bot.classroom.scale import agreement
from tests.bot.classroom.test_scale import Class


def test_every_figure_is_out_of_the_assignments_total(db):
    group = Class(db, 8)
    group.mark(*range(6))

    def said_out_of(total):
        db.change(group.assignment, settings=group.assignment.settings | {"total": total})
        return agreement(db, group.assignment)

    small, large = said_out_of(50), said_out_of(500)
    assert re.findall(r"out of (\d+)", small) == ["50", "50"]
    apart = [float(re.search(r"guessing your average would be ([\d.]+)", said)[1]) for said in (small, large)]
    assert apart[0] > 0 and abs(apart[1] - 10 * apart[0]) < 0.6
