"""`rubricate doctor`."""

from dataclasses import asdict
from itertools import chain
from typing import Annotated

import typer

from bot.cli.console import AsJson, print_json

SIGNS = {"ok": "ok", "off": "off", "warning": "WARN", "failed": "FAIL"}


def doctor(
    as_json: AsJson = False,
    live: Annotated[
        bool, typer.Option("--live", help="Also post a review of the example essay in your own DM.")
    ] = False,
    user: Annotated[str | None, typer.Option(metavar="ID", help="For --live: your member id in Slack.")] = None,
) -> None:
    """Check the settings and everything that they point to, and say how to mend each fault. Exits 1 if one failed."""
    from bot.doctor import examine
    from bot.settings import load_settings

    settings, failures = load_settings(), 0
    findings = examine(settings)
    if live:
        from bot.doctor.live import examine as examine_live

        findings = chain(findings, examine_live(settings, user))
    for finding in findings:
        failures += finding.status == "failed"
        if as_json:
            print_json(asdict(finding))
        else:
            print(f"{SIGNS[finding.status]:<5} {finding.check:<18} {finding.detail}", flush=True)
            if finding.fix:
                print(f"{'':<24} To do: {finding.fix}", flush=True)
    if not as_json:
        print(f"\n{failures} to mend. Then run this again." if failures else "\nReady for `rubricate serve`.")
    raise typer.Exit(1 if failures else 0)
