"""The command that opens the workbench."""

from typing import Any

import click

from . import options
from .command import Command
from .terminal import note, say


@click.command(cls=Command)
@options.question
@click.option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Any free one unless given.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@options.reading
def explore(puzzle: str | None, port: int, no_browser: bool, **keys: Any) -> None:
    """Draw questions, watch them solved, and play, in a browser.

    PUZZLE is a TOML file, a saved answer or game, or a name from 'tilewright examples'. The workbench is served to this
    machine alone, until Ctrl-C.

    \b
    Examples:
      tilewright explore
      tilewright explore largest-city
      tilewright explore --tiles countryside --size 40x25
    """
    import webbrowser
    from threading import Thread

    from .workbench.server import listening

    with listening(puzzle, options.given(keys), port) as server:
        say(server.address)
        note("The workbench is at that address. Ctrl-C ends it.")
        if not no_browser:  # Some browsers do not return until they are closed.
            Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.run_until_interrupted()
