"""`rubricate stats`."""

from bot.cli.console import AsJson, open_services, print_json, warn


def stats(as_json: AsJson = False) -> None:
    """Report the health of the quality loops."""
    from bot.classroom.loop_statistics import loop_health

    with open_services() as services:
        kinds = loop_health(services.db)
    if not kinds:
        warn("Nothing has been run yet.")
    for health in kinds:
        if as_json:
            print_json(health)
            continue
        rates = ", ".join(f"round {number} {rate:.0%}" for number, rate in health["pass_rate_by_round"].items())
        print(
            "{kind}: {runs} runs, {attempts_a_run:g} attempts a run, {escalations} escalated\n"
            "  pass rate: {rates}\n"
            "  retries that helped: {retries_that_helped} of {retries}\n"
            "  a run takes {seconds_a_run:g} s and {tokens_a_run:,} tokens".format(**health, rates=rates)
        )
