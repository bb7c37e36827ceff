"""Made-up papers from outside machine learning."""

TRIAL = """\
Evening Walks and Sleep in Older Adults

Abstract

Background: Poor sleep is common in later life. Exercise improves sleep in 60% of younger adults. \
We aimed to learn whether an evening walk helps older people sleep.

Methods: We randomised 212 adults aged over 70 to a daily walk or to usual care.

Results: Walkers slept 24 minutes longer than controls (95% CI 11 to 37). Falls did not differ between the groups.

Introduction

Lindqvist et al. (2019) found that a morning swim increased sleep by 9.5% in a larger sample. \
Previous studies have shown that daylight reduces waking by 30%.

Methods

Participants

Volunteers were recruited through 14 general practices in Fife, and 212 were enrolled.

Measures

Sleep was recorded with a wrist actigraph, worn for seven nights before and after the programme.

Discussion

Our study has several limitations. The walkers knew their group, so we cannot rule out an effect of expectation.

Funding

The trial was supported by a grant from the Harbour Trust.

References

Lindqvist, A., Moss, B., & Tan, C. (2019). Swimming and actigraph records. Journal of Made-Up Results, 3, 1-9.
"""

HISTORY = """\
Salt and Credit in a Northern Port

This article examines how fishing families borrowed money between 1780 and 1830. Drawing on the letters of two \
merchants, it follows forty households through good seasons and bad. I argue that salt, and not cash, was the usual \
security for a loan.

Introduction

Historians have long treated the port as a cash economy. Marr (1987) shows that wages rose by 12% in these years.
"""
