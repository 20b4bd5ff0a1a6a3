"""`descent-lab serve`."""

import os
from pathlib import Path
from typing import Annotated

import typer


def serve(
    host: Annotated[str | None, typer.Option(help="Address to listen on.", show_default="127.0.0.1")] = None,
    port: Annotated[int | None, typer.Option(help="Port to listen on.", show_default="8000")] = None,
    data_dir: Annotated[Path | None, typer.Option(help="Folder for runs and uploads.")] = None,
    open_page: Annotated[bool, typer.Option("--open", help="Open the page in a browser.")] = False,
) -> None:
    """Serve the playground and the REST API."""
    # The matrices here are small, and BLAS's idle threads would spin on the cores that training needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from descent_lab.app.launch import launch

    given = {"host": host, "port": port, "data_dir": data_dir}
    launch({name: value for name, value in given.items() if value is not None}, open_page)
