"""The command that prepares a machine for work without a network."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def download(
    models: Annotated[
        list[str] | None,
        Argument(help="base, fast, a checkpoint's folder or a hub id. Default: base."),
    ] = None,
    model: Annotated[
        list[str] | None, Option("--model", "-m", help="The same, as other commands take it.")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Also save a pipeline that needs no cache, in a new folder."),
    ] = None,
) -> None:
    """Fetch all that the models need, so that they work offline. Run it again to resume."""
    from ...api import load
    from ...components.pipelines import ORDERER, blank_pipeline
    from ...io.outputs import check_unused
    from ...ml.architectures import network_of
    from ..run import write

    names = [*(models or ()), *(model or ())] or ["base"]
    if output:
        if len(names) > 1:
            raise ValueError("--output holds one model. Name only one.")
        check_unused(output)
    for name in names:
        # Loading it is the one sure way to fetch every file, and shows that they are sound.
        nlp = blank_pipeline(name, {ORDERER: {}})
        network = network_of(getattr(nlp.get_pipe(ORDERER), "model", None))
        if output:
            languages = network.languages if network and network.languages else ("en",)
            output.parent.mkdir(parents=True, exist_ok=True)
            load(name, "en" if "en" in languages else languages[0]).to_disk(output)
        write(f"{name} is ready to work offline{f', and saved in {output}' if output else ''}.\n")
