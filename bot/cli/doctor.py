"""`rubricate doctor`."""

from dataclasses import asdict

import typer

from bot.cli.console import AsJson, print_json

SIGNS = {"ok": "ok", "off": "off", "warning": "WARN", "failed": "FAIL"}


def doctor(as_json: AsJson = False) -> None:
    """Check the settings and everything that they point to, and say how to mend each fault. Exits 1 if one failed."""
    from bot.doctor import examine
    from bot.settings import load_settings

    failures = 0
    for finding in examine(load_settings()):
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
